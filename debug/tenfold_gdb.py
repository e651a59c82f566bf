"""In .gdbinit: source /path/to/tenfold_gdb.py"""

import importlib
import os
import sys

sys.path.append(os.path.dirname(os.path.realpath(os.path.expanduser(__file__))))
for _part in ("printers", "methods", "steps"):
    importlib.import_module(f"tenfold_debug.gdb_{_part}")
