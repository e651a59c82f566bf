"""Times NumPy beside each decomposition of linalg.cpp, on its matrices."""

import statistics
import sys
from pathlib import Path

import numpy as np
from turns import least_nanoseconds, least_times


def times_of(fields: list[str], folder: Path) -> tuple[str, list[float]]:
    """A call and its shape, tenfold's time and NumPy's."""
    call, nanoseconds = fields
    operands = {name: np.load(folder / f"{name}.npy") for name in ("a", "gram")}
    code = compile(call, "call", "eval")
    samples = 1 if operands["a"].size > 100_000 else 8
    names = vars(np.linalg) | operands
    theirs = least_nanoseconds(lambda: eval(code, names), samples)
    return f"{call.split('(')[0]}\t{operands['a'].shape}", [float(nanoseconds), theirs]


def table(program: Path, only: str = "") -> str:
    """The speed over NumPy's, with a row for each function and a column for each shape."""
    speeds = {
        tuple(title.split("\t")): theirs / ours
        for title, (ours, theirs) in least_times(program, only, times_of).items()
    }
    functions, shapes = (list(dict.fromkeys(names)) for names in zip(*speeds, strict=True))
    rows = [["Function", *shapes], ["---"] * (len(shapes) + 1)]
    for name in functions:
        cells = (f"{speeds[name, s]:.2f}" if (name, s) in speeds else "" for s in shapes)
        rows.append([f"`{name}`", *cells])
    ratios = list(speeds.values())
    body = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return (
        f"The speed over NumPy's, for each shape of a batch:\n\n{body}"
        f"\nMean {statistics.geometric_mean(ratios):.2f}, median {statistics.median(ratios):.2f}; "
        f"{sum(ratio < 1 for ratio in ratios)} of {len(ratios)} lose.\n"
    )


if __name__ == "__main__":
    print(table(Path(sys.argv[1]), *sys.argv[2:]))
