"""What tenfold's objects hold, in terms that suit any debugger."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

Index = tuple[int, ...]
V = TypeVar("V", bound="Value")

# gdb 13 cannot demangle the names that clang gives to constrained templates.
LIBRARY_FUNCTIONS = "^((tenfold|xsimd)::|_ZZ*N[KRO]*(7tenfold|5xsimd))"
BASE = "tenfold::expression_base<"
BASE_ARGUMENTS = re.compile(r"<(.*), [\w:]*extents<([^<>]*)>, [\w:]*::(\w+)_memory ?>$")
ELEMENT_NAMES = {
    r".*::half_format>$": "half",
    r".*::bfloat_format>$": "bfloat16",
    r"^(long|short) int$": r"\1",
    r"^signed char$": "int8_t",
    r"^unsigned char$": "uint8_t",
}
DYN = -1


class Unavailable(Exception):
    """Says why something cannot be shown."""


class Value(Protocol):
    """An object in the program. Reading one may raise Unavailable."""

    def lineage(self) -> list[str]:
        """The names of its class, of its first base and so on, while they are tenfold's."""

    def member(self: V, name: str) -> V:
        """Its own or inherited."""

    def item(self: V, position: int) -> V:
        """Of an array or a pointer."""

    def integer(self) -> int: ...

    def probe(self) -> None:
        """Raises Unavailable if it cannot be read."""


def is_expression(lineage: Sequence[str]) -> bool:
    return any(name.startswith(BASE) for name in lineage)


def class_of(name: str) -> str:
    """Without its namespace and its template arguments."""
    return name.partition("<")[0].rpartition("::")[2]


def type_arguments(lineage: Sequence[str]) -> tuple[str, Index, str]:
    """The element type, the static extents and the memory. gdb has packs only as text."""
    arguments = BASE_ARGUMENTS.search(next(name for name in lineage if name.startswith(BASE)))
    if not arguments:
        raise Unavailable("its type has no template arguments in the debug information")
    element, extents, memory = arguments.groups()
    for pattern, name in ELEMENT_NAMES.items():
        element = re.sub(pattern, name, element.strip())
    return element, tuple(map(int, re.findall(r"-?\d+", extents))), memory


def numbers(array: Value, count: int) -> Index:
    items = array.member("items")
    return tuple(items.item(k).integer() for k in range(count))


def row_major(shape: Index) -> Index:
    return tuple(math.prod(shape[k + 1 :]) for k in range(len(shape)))


def number_of(index: Index, shape: Index) -> int:
    """Counts in row-major order."""
    return sum(k * stride for k, stride in zip(index, row_major(shape), strict=True))


def checked(index: int, count: int, what: str) -> int:
    if not -count <= index < count:
        raise Unavailable(f"{what} {index} is not in [{-count}, {count})")
    return index % count


@dataclass
class Elements(Generic[V]):
    """Strided memory."""

    first: V
    shape: Index
    strides: Index

    def numbered(self, number: int) -> V:
        """Counts in row-major order."""
        position = 0
        for extent, stride in zip(self.shape[::-1], self.strides[::-1], strict=True):
            number, index = divmod(number, extent)
            position += index * stride
        return self.first.item(position)


class Expression(Generic[V]):
    """A tensor, a view or a formula. Its methods answer as those of the same names do in C++."""

    def __init__(self, value: V) -> None:
        self.value = value
        lineage = value.lineage()
        self.classes = set(map(class_of, lineage))
        self.element_name, self.statics, self.memory = type_arguments(lineage)
        self.is_stored = bool(self.classes & {"basic_view", "heap_storage", "inline_storage"})
        self.has_elements = self.is_stored or "reshaped_view" in self.classes

    def kind(self) -> str:
        if "lazy" in self.classes:
            return "formula"
        if "selection_base" in self.classes:
            return "selection"
        return "view" if self.classes & {"basic_view", "reshaped_view"} else "tensor"

    def shape(self) -> Index:
        if "masked_view" in self.classes:
            raise Unavailable("its shape depends on the mask")
        if DYN not in self.statics:
            return self.statics
        held = numbers(self.value.member("extents_").member("values_"), self.rank())
        shape = tuple(h if s == DYN else s for h, s in zip(held, self.statics, strict=True))
        if min(shape) < 0 or math.prod(filter(None, shape)) >= 2**63:
            raise Unavailable("not initialised")
        return shape

    def strides(self) -> Index:
        if not self.is_stored:
            raise Unavailable("it has no strides")
        if "basic_view" in self.classes:
            return numbers(self.value.member("at_").member("strides"), self.rank())
        return row_major(self.shape())

    def elements(self) -> Elements[V]:
        """There must be some."""
        if self.memory == "device":
            raise Unavailable("in device memory")
        if not self.has_elements:
            raise Unavailable("it has no elements in memory")
        if "reshaped_view" in self.classes:
            return Expression(self.value.member("source_")).elements()
        if "basic_view" in self.classes:
            first = self.value.member("at_").member("data")
        elif "heap_storage" in self.classes:
            first = self.value.member("first_")
        else:
            first = self.value.member("elements_").member("items")
        elements = Elements(first, self.shape(), self.strides())
        for number in (0, math.prod(elements.shape) - 1):
            elements.numbered(number).probe()
        return elements

    def rank(self) -> int:
        return len(self.statics)

    def size(self) -> int:
        return math.prod(self.shape())

    def extent(self, axis: int) -> int:
        return self.shape()[checked(axis, self.rank(), "axis")]

    def stride(self, axis: int) -> int:
        return self.strides()[checked(axis, self.rank(), "axis")]

    def at(self, *index: int) -> V:
        if len(index) != self.rank():
            raise Unavailable(f"rank {self.rank()} takes as many indices, not {len(index)}")
        shape = self.shape()
        within = tuple(checked(k, extent, "index") for k, extent in zip(index, shape, strict=True))
        return self.elements().numbered(number_of(within, shape))
