"""Checks the pipelines against NumPy, and times them beside Halide on one thread."""

import ctypes
import os
import timeit
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import formulas, in_halide

SIZES = (254, 318), (2562, 3842)
NUMPY = SimpleNamespace(
    step=lambda x: x,
    to_bytes=lambda mask: mask * np.uint8(255),
    where=np.where,
    minimum=np.minimum,
    maximum=np.maximum,
    abs=np.abs,
)


class Argument(ctypes.Structure):
    _fields_ = ("data", ctypes.c_void_p), ("shape", ctypes.c_int64 * 3)


def measure(formula: formulas.Formula, inputs: list[Any], library: ctypes.CDLL) -> dict[str, float]:
    """The least seconds of each contestant."""
    wanted = formula(NUMPY, *inputs)
    out = np.empty_like(wanted)
    arguments = (Argument * 3)(*(Argument(a.ctypes.data, a.shape) for a in [*inputs, out]))
    entries: list[tuple[str, Any]] = [("tenfold", partial(library[formula.__name__], arguments))]
    entries += [("Halide", run) for run in in_halide.schedules(formula, inputs, out)]
    for name, run in entries:
        out[...] = 77
        run()
        # Halide fuses products and sums, which may tip a comparison.
        wrong = np.mean(~np.isclose(out, wanted, rtol=0, atol=1e-4 * np.abs(wanted).max()))
        if wrong > (1e-3 if name == "Halide" else 0):
            raise SystemExit(f"{name} is wrong on {formula.__name__}")
    entries.append(("NumPy", partial(formula, NUMPY, *inputs)))
    least: dict[str, float] = {}
    calls = max(1, 2_000_000 // inputs[0].size)
    for name, run in entries * 5:
        least[name] = min(least.get(name, np.inf), timeit.timeit(run, number=calls) / calls)
    return least


def table(module: Path) -> str:
    os.environ["HL_NUM_THREADS"] = "1"
    library, random = ctypes.CDLL(str(module)), np.random.default_rng(0)
    titles = [
        f"{rows} x {columns}, ms | Speed over Halide's | Over NumPy's" for rows, columns in SIZES
    ]
    lines = [f"| Pipeline | {' | '.join(titles)} |", "|---" * 7 + "|"]
    speeds: list[list[float]] = [[], []]
    for formula, leading in formulas.CASES:
        cells = [formula.__name__.replace("_", " ")]
        for size, listed in zip(SIZES, speeds, strict=True):
            inputs = [0.5 + random.random((*front, *size), np.float32) for front in leading]
            least = measure(formula, inputs, library)
            ours = least["tenfold"]
            listed.append(least["Halide"] / ours)
            cells += [f"{ours * 1e3:.3g}", f"{listed[-1]:.2f}", f"{least['NumPy'] / ours:.1f}"]
        lines.append(f"| {' | '.join(cells)} |")
    totals = (
        f"| {geometric_mean(s):.2f}; {median(s):.2f}; {sum(r < 1 for r in s)} |" for s in speeds
    )
    lines.append(f"| mean; median; losses | {' | '.join(totals)} |")
    return "\n".join(lines) + "\n"
