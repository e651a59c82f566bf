"""gdb's values, as the model takes them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import gdb

from .model import Unavailable


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (gdb.MemoryError, OverflowError) as error:
        raise Unavailable("unreadable memory") from error
    except gdb.error as error:
        raise Unavailable("optimised out" if "optimized out" in str(error) else error) from error


def lineage(of: gdb.Type) -> list[str]:
    of = of.strip_typedefs().unqualified()
    if of.code != gdb.TYPE_CODE_STRUCT or not (of.tag or "").startswith("tenfold::"):
        return []
    bases = [field.type for field in of.fields() if field.is_base_class and field.type]
    return [str(of.tag), *(lineage(bases[0]) if bases else [])]


class Value:
    def __init__(self, raw: gdb.Value) -> None:
        if raw.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            raw = raw.referenced_value()
        self.raw = raw

    def lineage(self) -> list[str]:
        return lineage(self.raw.type)

    def member(self, name: str) -> Value:
        with reading():
            return Value(self.raw[name])

    def item(self, position: int) -> Value:
        with reading():
            return Value(self.raw[position])

    def integer(self) -> int:
        with reading():
            return int(self.raw)

    def probe(self) -> None:
        with reading():
            self.raw.fetch_lazy()
