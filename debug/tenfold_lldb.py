"""In .lldbinit: command script import /path/to/tenfold_lldb.py"""

import lldb
import tenfold_debug.lldb_commands
import tenfold_debug.lldb_printers


def __lldb_init_module(debugger: lldb.SBDebugger, session: dict[str, object]) -> None:
    session["tenfold_debug"] = tenfold_debug  # where lldb looks up the functions' names
    tenfold_debug.lldb_printers.register(debugger)
    tenfold_debug.lldb_commands.register(debugger)
