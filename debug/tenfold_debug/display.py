"""Which elements are shown, and the text that goes with them."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from .model import Elements, Expression, Index, Unavailable, V, number_of

EDGE = 3
threshold = 1000


def shown_positions(shape: Index) -> list[list[int | None]]:
    """For each axis, with None for a gap. Past the threshold, only the ends of long axes."""
    if math.prod(shape) <= threshold:
        return [list(range(extent)) for extent in shape]
    axes: list[list[int | None]] = []
    count = 1
    for extent in reversed(shape):
        count *= min(extent, 2 * EDGE)
        if extent > 1 and count > max(threshold, (2 * EDGE) ** 3):
            axes.append([0, None])  # at a high rank, even the ends are too many
        elif extent > 2 * EDGE:
            axes.append([*range(EDGE), None, *range(extent - EDGE, extent)])
        else:
            axes.append(list(range(extent)))
    return axes[::-1]


@dataclass
class Part(Generic[V]):
    """The elements whose index starts with `index`."""

    elements: Elements[V]
    shape: Index
    shown: list[list[int | None]]
    index: Index = ()

    def rank(self) -> int:
        return len(self.shape) - len(self.index)

    def extent(self) -> int:
        return self.shape[len(self.index)]

    def positions(self) -> list[int | None]:
        return self.shown[len(self.index)]

    def __getitem__(self, position: int) -> Part[V]:
        return Part(self.elements, self.shape, self.shown, (*self.index, position))

    def item(self) -> V:
        return self.elements.numbered(number_of(self.index, self.shape))

    def text(self, of_element: Callable[[V], str]) -> str:
        if self.rank() == 0:
            return of_element(self.item())
        texts = ("..." if k is None else self[k].text(of_element) for k in self.positions())
        return "{" + ", ".join(texts) + "}"


def listed(numbers: Index) -> str:
    return "(" + ", ".join(map(str, numbers)) + ")"


def describe(value: V) -> tuple[str, Part[V] | None]:
    """A heading, and the elements if there are any to show."""
    words = []
    whole = None
    try:
        x = Expression(value)
        words += [x.element_name, x.kind()]
        if x.memory == "sharded":
            words.insert(1, x.memory)
        shape = x.shape()
        words.append(listed(shape))
        if "basic_view" in x.classes and shape:
            words += ["strides", listed(x.strides())]
        if x.has_elements and x.size() > 0:
            whole = Part(x.elements(), shape, shown_positions(shape))
    except Unavailable as reason:
        words.append(f"<{reason}>")
    return " ".join(words), whole


def float16_text(bits: int, type_name: str) -> str:
    """The fewest digits that tell a half or a bfloat16 from its neighbours."""

    def decoded(word: int) -> float:
        if "half_format" in type_name:
            return float(struct.unpack("<e", struct.pack("<H", word))[0])
        return float(struct.unpack("<f", struct.pack("<I", word << 16))[0])

    exact = decoded(bits)
    if math.isfinite(exact) and exact != 0:
        slack = min(abs(exact - decoded(bits + step)) for step in (-1, 1)) / 2
        rounded = (float(f"{exact:.{digits}g}") for digits in range(1, 7))
        exact = next(near for near in rounded if abs(near - exact) < slack)
    return f"{exact:g}"
