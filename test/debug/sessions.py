"""Runs commands in a real gdb or lldb that has loaded tenfold's script."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
SCRIPTS = HERE.parent.parent / "debug"
SOURCE = (HERE / "program.cpp").read_text().splitlines()
MARK = "@@@"


def line_of(comment: str) -> int:
    return next(k for k, line in enumerate(SOURCE, 1) if line.endswith(f"// {comment}"))


def output_of(*command: str, given: str = "") -> str:
    """The time limit is what catches a printer that walks all of a huge tensor."""
    return subprocess.run(
        command,
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1", "DEBUGINFOD_URLS": ""},
    ).stdout


def answers(output: str, count: int) -> list[str]:
    parts = [part.strip() for part in output.split(MARK)[1:]]
    assert len(parts) == count and "Traceback" not in output, output
    return parts


class Gdb:
    name = "gdb"
    start = (os.environ.get("GDB", "gdb"), "-nx", "-q", "-ex", f"source {SCRIPTS}/tenfold_gdb.py")
    show = "print"
    where = "python print(gdb.selected_frame().find_sal())"
    stop_skipping = "set tenfold-skip off"
    delete_breakpoints = "delete"

    def run(self, program: str, commands: list[str], core: str | None = None) -> list[str]:
        options = [word for command in commands for word in ("-ex", f"echo {MARK}", "-ex", command)]
        files = [program, core] if core else [program]
        return answers(output_of(*self.start, "-batch", *options, *files), len(commands))


class Lldb:
    name = "lldb"
    start = (os.environ.get("LLDB", "lldb-19"), "--no-lldbinit", "--batch")
    show = "v"
    where = "frame info"
    stop_skipping = "tenfold-skip off"
    delete_breakpoints = "breakpoint delete --force"

    def run(self, program: str, commands: list[str], core: str | None = None) -> list[str]:
        # Through Python, since a batch ends at the first error, and prints errors out of order.
        driver = f"""
lldb.debugger.SetAsync(False)
for command in {commands!r}:
    result = lldb.SBCommandReturnObject()
    target = lldb.debugger.GetSelectedTarget()
    context = lldb.SBExecutionContext(target.process.selected_thread.GetSelectedFrame() or target)
    print({MARK!r}, flush=True)
    lldb.debugger.GetCommandInterpreter().HandleCommand(command, context, result)
    print(result.GetOutput() + result.GetError(), flush=True)
"""
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(driver)
            file.flush()
            output = output_of(
                *self.start,
                *("-o", f"command script import {SCRIPTS}/tenfold_lldb.py"),
                *("-o", "settings set target.disable-aslr false"),  # which containers refuse
                *("-o", f"script exec(open({file.name!r}).read())"),
                *(["--core", core] if core else []),
                program,
            )
        return answers(output, len(commands))


def place(text: str) -> tuple[str, int]:
    """The file and the line in the answer to `where`."""
    found = re.search(r"(\w+\.\w+)(?::|, line )(\d+)", text)
    assert found, text
    return found[1], int(found[2])
