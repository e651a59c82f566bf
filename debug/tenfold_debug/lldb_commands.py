"""Commands for lldb, whose expressions cannot call a method that the program lacks."""

from __future__ import annotations

import re

import lldb
from lldb import SBCommandReturnObject as Result
from lldb import SBDebugger as Debugger
from lldb import SBExecutionContext as Context

from . import display, model
from .lldb_printers import element_text
from .lldb_values import Value

CALL = re.compile(r"(.+?)(?:(?:\.|->)(rank|size|extent|stride|at))?\(([^()]*)\)")
AVOIDED = "target.process.thread.step-avoid-regexp"


def variable(frame: lldb.SBFrame, path: str) -> Value:
    raw = frame.GetValueForVariablePath(path.strip())
    if not raw.IsValid() or raw.GetError().Fail():
        raise model.Unavailable(f"there is no variable {path.strip()}")
    return Value(raw.Dereference() if raw.GetType().IsPointerType() else raw)


def call(_: Debugger, text: str, context: Context, result: Result, __: object) -> None:
    """Answers x(i, j), x.extent(k), x.stride(k), x.size() or x.rank(), and runs no code."""
    try:
        parts = CALL.fullmatch(text.strip())
        if not parts:
            raise model.Unavailable("write x(i, j), x.extent(k), x.stride(k), x.size() or x.rank()")
        value = variable(context.frame, parts[1])
        if not model.is_expression(value.lineage()):
            raise model.Unavailable(f"{parts[1]} is not a tensor, a view or a formula")
        arguments = [
            int(word) if re.fullmatch(r"-?\d+", word) else variable(context.frame, word).integer()
            for word in parts[3].replace(",", " ").split()
        ]
        answer = getattr(model.Expression(value), parts[2] or "at")(*arguments)
        result.AppendMessage(element_text(answer) if isinstance(answer, Value) else str(answer))
    except (model.Unavailable, TypeError) as reason:
        result.SetError(f"tenfold: {reason}")


def threshold(_: Debugger, text: str, __: Context, result: Result, ___: object) -> None:
    """Sets the size of the largest tensor that is shown whole."""
    if not text.strip().isdecimal():
        result.SetError("tenfold: give a number of elements")
        return
    display.threshold = int(text)


def skip(debugger: Debugger, text: str, _: Context, result: Result, __: object) -> None:
    """With on, `step` goes over the functions of tenfold and xsimd. With off, it enters them."""
    if text.strip() not in ("on", "off"):
        result.SetError("tenfold: write on or off")
        return
    name = debugger.GetInstanceName()
    now = debugger.GetInternalVariableValue(AVOIDED, name).GetStringAtIndex(0) or ""
    others = now.replace(model.LIBRARY_FUNCTIONS, "").replace("||", "|").strip("|")
    ours = model.LIBRARY_FUNCTIONS if text.strip() == "on" else ""
    debugger.SetInternalVariable(AVOIDED, "|".join(filter(None, [others, ours])) or "^$", name)


def out(debugger: Debugger, _: str, context: Context, result: Result, __: object) -> None:
    """Runs until the outermost of tenfold's functions on the stack has returned."""
    ours = [
        frame
        for frame in context.thread
        # A demangled name may start with the return type.
        if re.match(model.LIBRARY_FUNCTIONS, frame.function.mangled or frame.name or "")
    ]
    if not ours:
        result.SetError("tenfold: none of its functions is running")
        return
    context.thread.StepOutOfFrame(ours[-1])


def register(debugger: Debugger) -> None:
    for function in ("call", "threshold", "skip", "out"):
        name = "tenfold" if function == "call" else f"tenfold-{function}"
        debugger.HandleCommand(
            f"command script add --overwrite --function {__name__}.{function} {name}"
        )
    debugger.HandleCommand("tenfold-skip on")
