"""Summaries and synthetic children for lldb. Children are made on demand, so none is left out."""

from __future__ import annotations

import re

import lldb

from . import display, model
from .display import Part
from .lldb_values import Value, lineage

# The program has no type for a strided row, so a row is the whole under a name such as [1, :].
ROW_NAME = re.compile(r"\[(\d+, )+:\]")
MOST_CHILDREN = 2**31 - 1
BYTE_FORMATS = {"signed char": lldb.eFormatDecimal, "unsigned char": lldb.eFormatUnsigned}


def describe(raw: lldb.SBValue) -> tuple[str, Part[Value] | None]:
    heading, part = display.describe(Value(raw))
    if part and ROW_NAME.fullmatch(raw.GetName() or ""):
        heading = ""
        for position in re.findall(r"\d+", raw.GetName()):
            part = part[int(position)]
    return heading, part


def name_of(raw: lldb.SBValue) -> str:
    return str(raw.GetType().GetCanonicalType().GetUnqualifiedType().GetName())


def element_text(element: Value) -> str:
    raw = element.raw
    if name_of(raw) in BYTE_FORMATS:
        return str(raw.signed if name_of(raw) == "signed char" else raw.unsigned)
    if text := raw.GetValue() or raw.GetSummary():
        return str(text)
    members = [element_text(Value(member)) for member in raw]
    if name_of(raw).startswith("std::complex<") and len(members) == 1:
        return members[0]
    return "{" + ", ".join(members) + "}" if members else "?"


def is_expression(of: lldb.SBType, _: object) -> bool:
    return model.is_expression(lineage(of))


def summary(raw: lldb.SBValue, _: object) -> str:
    heading, part = describe(raw)
    try:
        return " = ".join(filter(None, [heading, part.text(element_text) if part else ""]))
    except model.Unavailable as reason:
        return f"{heading} <{reason}>"


def float16_summary(raw: lldb.SBValue, _: object) -> str:
    value = Value(raw)
    try:
        return display.float16_text(value.member("bits_").integer() & 0xFFFF, value.lineage()[0])
    except model.Unavailable as reason:
        return f"<{reason}>"


class Children:
    def __init__(self, raw: lldb.SBValue, _: object) -> None:
        self.raw = raw
        self.part: Part[Value] | None = None

    def update(self) -> bool:
        self.part = describe(self.raw)[1]
        return False  # so that lldb asks again after each stop

    def get_type_name(self) -> str | None:
        """A formula's own would fill the screen."""
        name = lineage(Value(self.raw).raw.GetType())[0]
        return f"{model.class_of(name)}<...>" if len(name) > 80 else None

    def num_children(self) -> int:
        if not self.part:
            return 0
        return min(self.part.extent(), MOST_CHILDREN) if self.part.rank() > 0 else 1

    def get_child_index(self, name: str) -> int:
        position = re.fullmatch(r"\[(?:\d+, )*(\d+)(, :)?\]", name)
        return int(position[1]) if position else -1

    def get_child_at_index(self, position: int) -> lldb.SBValue | None:
        if not self.part or not 0 <= position < self.num_children():
            return None
        part = self.part[position] if self.part.rank() > 0 else self.part
        index = ", ".join(map(str, part.index))
        if part.rank() > 0:
            # Only then does lldb take the second subscript of x[1][2].
            return renamed(Value(self.raw).raw, f"[{index}, :]").GetNonSyntheticValue()
        element = renamed(part.item().raw, f"[{index}]")
        if byte_format := BYTE_FORMATS.get(name_of(element)):
            element.SetFormat(byte_format)
        return element


def renamed(raw: lldb.SBValue, name: str) -> lldb.SBValue:
    """It stays in the program's memory if it is there, so that it can be set and watched."""
    if Value(raw).is_in_memory():
        return raw.CreateValueFromAddress(name, raw.GetLoadAddress(), raw.GetType())
    return raw.CreateValueFromData(name, raw.GetData(), raw.GetType())


def register(debugger: lldb.SBDebugger) -> None:
    matching = f"--skip-pointers --recognizer-function {__name__}.is_expression"
    for command in (
        f"summary add --python-function {__name__}.summary {matching}",
        f"synthetic add --python-class {__name__}.Children {matching}",
        f"summary add --python-function {__name__}.float16_summary --skip-pointers"
        " --regex '^tenfold::[a-z_:]*basic_float16<[^<>]*>$'",
    ):
        debugger.HandleCommand(f"type {command} --category tenfold")
    debugger.HandleCommand("type category enable tenfold")
