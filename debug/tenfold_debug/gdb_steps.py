"""Keeps gdb's `step` out of the library."""

from __future__ import annotations

import re

import gdb

from .model import LIBRARY_FUNCTIONS

# gdb 18 drops the namespace from a name that it cannot demangle, so files are listed too.
HEADERS = [f"*include/tenfold/{'*/' * depth}*.hpp" for depth in range(3)]


class Skip(gdb.Parameter):
    """When on, `step` goes over the functions of tenfold and xsimd, and all that they call."""

    set_doc = "Set whether `step` goes over tenfold."
    show_doc = "Show whether `step` goes over tenfold."

    def __init__(self) -> None:
        super().__init__("tenfold-skip", gdb.COMMAND_RUNNING, gdb.PARAM_BOOLEAN)
        self.value = True
        self.get_set_string()

    def get_set_string(self) -> str:
        for line in gdb.execute("info skip", to_string=True).splitlines():
            if {LIBRARY_FUNCTIONS, *HEADERS} & set(line.split()):
                gdb.execute(f"skip delete {line.split()[0]}")
        if self.value:
            gdb.execute(f"skip -rfunction {LIBRARY_FUNCTIONS}", to_string=True)
            for headers in HEADERS:
                gdb.execute(f"skip -gfile {headers}", to_string=True)
        return ""


class Out(gdb.Command):
    """Run until the outermost of tenfold's functions on the stack has returned."""

    def __init__(self) -> None:
        super().__init__("tenfold-out", gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        frame: gdb.Frame | None = gdb.newest_frame()
        outermost = None
        while frame:
            function = frame.function()
            if function and re.match(LIBRARY_FUNCTIONS, function.linkage_name):
                outermost = frame
            frame = frame.older()
        if not outermost:
            raise gdb.GdbError("tenfold: none of its functions is running")
        outermost.select()
        gdb.execute("finish")


Skip()
Out()
