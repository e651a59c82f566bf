"""lldb's values, as the model takes them."""

from __future__ import annotations

import lldb

from .model import Unavailable


def lineage(of: lldb.SBType) -> list[str]:
    of = of.GetCanonicalType().GetUnqualifiedType()
    if not (of.GetName() or "").startswith("tenfold::") or of.IsPointerType() or of.IsArrayType():
        return []
    has_base = of.GetNumberOfDirectBaseClasses() > 0
    return [of.GetName(), *(lineage(of.GetDirectBaseClassAtIndex(0).GetType()) if has_base else [])]


class Value:
    def __init__(self, raw: lldb.SBValue, is_pointee: bool = False) -> None:
        self.is_pointee = is_pointee  # lldb forgets the address of what it fails to read
        raw = raw.GetNonSyntheticValue()
        if raw.GetType().IsReferenceType():
            raw = raw.Dereference().GetNonSyntheticValue()
        self.raw = raw

    def lineage(self) -> list[str]:
        return lineage(self.raw.GetType())

    def member(self, name: str) -> Value:
        member = self.raw.GetChildMemberWithName(name)
        if not member.IsValid():
            raise Unavailable("optimised out")
        return Value(member)

    def item(self, position: int) -> Value:
        of = self.raw.GetType().GetCanonicalType()
        if not of.IsPointerType():
            return Value(self.raw.GetChildAtIndex(position))
        element = of.GetPointeeType()
        address = (self.integer() + position * element.GetByteSize()) % 2**64
        return Value(self.raw.CreateValueFromAddress("item", address, element), is_pointee=True)

    def integer(self) -> int:
        error = lldb.SBError()
        number = int(self.raw.GetValueAsSigned(error))
        if error.Fail():
            raise self.failure()
        return number

    def probe(self) -> None:
        error = self.raw.GetError()
        if self.is_in_memory():
            self.raw.GetProcess().ReadMemory(self.raw.GetLoadAddress(), 1, error)
        if error.Fail():
            raise self.failure()

    def failure(self) -> Unavailable:
        was_read = self.is_pointee or self.is_in_memory()
        return Unavailable("unreadable memory" if was_read else "optimised out")

    def is_in_memory(self) -> bool:
        return bool(self.raw.GetLoadAddress() != lldb.LLDB_INVALID_ADDRESS)
