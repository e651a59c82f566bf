"""Pretty-printers for gdb. A tensor's children are its rows, so an IDE shows a tree."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import gdb
import gdb.printing

from . import display, model
from .display import Part
from .gdb_values import Value

# A child has to be a gdb.Value, and the program has no type for a strided row. So a row is handed
# over as a made-up pointer, by which `Printers` finds it here straight afterwards.
rows: dict[int, tuple[gdb.Type, Part[Value]]] = {}
addresses = itertools.count(0xFF7E0001, 2)
MOST_ROWS = 4096


def as_child(part: Part[Value]) -> gdb.Value:
    if part.rank() == 0:
        return plain(part.item().raw)
    row = part.elements.numbered(0).raw.type.pointer()
    address = next(addresses)
    rows[address] = row, part
    if len(rows) > MOST_ROWS:
        del rows[next(iter(rows))]
    return gdb.Value(address).cast(row)


def plain(element: gdb.Value) -> gdb.Value:
    """Bytes are numbers here, and a complex number needs no braces."""
    of = element.type.strip_typedefs().unqualified()
    if of.name in ("signed char", "unsigned char"):
        return element.cast(gdb.lookup_type("int"))
    if (of.tag or "").startswith("std::complex<") and "_M_value" in of.keys():
        return element["_M_value"]
    return element


class Text:
    def __init__(self, text: str | None) -> None:
        self.text = text

    def to_string(self) -> str | None:
        return self.text


class Tree(Text):
    def __init__(self, heading: str | None, part: Part[Value]) -> None:
        super().__init__(heading)
        self.part = part

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, gdb.Value | str]]:
        if self.part.rank() == 0:
            yield "[]", as_child(self.part)
            return
        for k in self.part.positions():
            yield ("...", "...") if k is None else (f"[{k}]", as_child(self.part[k]))


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, raw: gdb.Value) -> Text | None:
        try:
            value = Value(raw)
            if raw.type.code == gdb.TYPE_CODE_PTR:
                row, part = rows.get(value.integer(), (None, None))
                return Tree(None, part) if part and raw.type == row else None
            lineage = value.lineage()
            if lineage and model.class_of(lineage[0]) == "basic_float16":
                return Text(display.float16_text(value.member("bits_").integer(), lineage[0]))
        except (model.Unavailable, gdb.error):
            return None  # gdb says why
        if not model.is_expression(lineage):
            return None
        heading, whole = display.describe(value)
        return Tree(heading, whole) if whole else Text(heading)


class Threshold(gdb.Parameter):
    """A tensor with more elements shows only the ends of its long axes."""

    set_doc = "Set the size of the largest tensor that is shown whole."
    show_doc = "Show the size of the largest tensor that is shown whole."

    def __init__(self) -> None:
        super().__init__("tenfold-threshold", gdb.COMMAND_DATA, gdb.PARAM_ZUINTEGER)
        self.value = display.threshold

    def get_set_string(self) -> str:
        display.threshold = int(str(self.value))
        return ""


gdb.printing.register_pretty_printer(None, Printers("tenfold"))
Threshold()
