"""Methods that gdb can call whether or not the program has instantiated them."""

from __future__ import annotations

import gdb
import gdb.xmethod

from . import model
from .gdb_values import Value, lineage

# Not `rank`: gdb aborts on an xmethod that has the name of a static member function.
COUNTS = {"size": 0, "extent": 1, "stride": 1}  # of arguments
ELEMENT_METHODS = ("at", "operator()", "operator[]")


class Worker(gdb.xmethod.XMethodWorker):
    def __init__(self, name: str, count: int) -> None:
        self.name = name
        self.count = count

    def get_arg_types(self) -> list[gdb.Type]:
        return [gdb.lookup_type("long")] * self.count

    def get_result_type(self, this: gdb.Value, *arguments: gdb.Value) -> gdb.Type:
        if self.name != "at":
            return gdb.lookup_type("long")
        base = this.type.strip_typedefs().target().strip_typedefs()
        while not str(base.tag).startswith(model.BASE):
            base = next(f.type for f in base.fields() if f.is_base_class and f.type)
        return base.template_argument(0)

    def __call__(self, this: gdb.Value, *arguments: gdb.Value) -> gdb.Value:
        try:
            method = getattr(model.Expression(Value(this.dereference())), self.name)
            result = method(*(Value(argument).integer() for argument in arguments))
        except model.Unavailable as reason:
            raise gdb.GdbError(f"tenfold: {reason}") from None
        return result.raw if self.name == "at" else gdb.Value(result)


class Matcher(gdb.xmethod.XMethodMatcher):
    def match(self, class_type: gdb.Type, method_name: str) -> Worker | None:
        classes = lineage(class_type)
        if not model.is_expression(classes):
            return None
        if method_name in COUNTS:
            return Worker(method_name, COUNTS[method_name])
        if method_name in ELEMENT_METHODS:
            return Worker("at", len(model.type_arguments(classes)[1]))
        return None


class Rank(gdb.Function):
    """$rank(x): the number of axes of a tensor, a view or a formula."""

    def invoke(self, *arguments: gdb.Value) -> int:
        classes = Value(arguments[0]).lineage() if len(arguments) == 1 else []
        if not model.is_expression(classes):
            raise gdb.GdbError("tenfold: $rank takes one tensor, view or formula")
        return len(model.type_arguments(classes)[1])


Rank("rank")
gdb.xmethod.register_xmethod_matcher(None, Matcher("tenfold"))
