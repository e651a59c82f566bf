"""Times NumPy beside each case of the program in ops/, on its operands, and compares results."""

import statistics
import sys
from functools import partial
from pathlib import Path

import numpy as np
from turns import least_nanoseconds, least_times


def time_numpy(name: str, statement: str, folder: Path) -> float:
    """The least nanoseconds of a statement, which must give what tenfold has saved."""
    scope = {file.stem: np.load(file) for file in folder.glob("*.npy")}
    expected = scope.get("r")
    z = scope["u"] + 1j * scope["v"]
    scope.update(np=np, rng=np.random.default_rng(1), r=scope["x"].copy(), z=z)
    run = partial(exec, compile(statement, name, "exec"), scope)
    run()
    if expected is not None:
        np.testing.assert_allclose(scope["r"], expected, rtol=1e-3, atol=1e-3, err_msg=name)
    return least_nanoseconds(run, 9)


def times_of(fields: list[str], folder: Path) -> tuple[str, list[float]]:
    """A case's name, and the times of tenfold, of its loop and of NumPy."""
    name, statement, nanoseconds, ratio = fields
    ours = float(nanoseconds)
    return name, [ours, ours / float(ratio), time_numpy(name, statement, folder)]


def table(program: Path, only: str = "") -> str:
    lines = ["| Op | Time | Speed over NumPy's | Time over its loop's |", "|---|---|---|---|"]
    speeds, ratios = [], []
    for name, (ours, loop, numpy) in least_times(program, only, times_of).items():
        speeds.append(numpy / ours)
        ratios.append(ours / loop)
        lines.append(f"| {name} | {ours / 1e3:.1f} µs | {speeds[-1]:.2f} | {ratios[-1]:.2f} |")
    for title, average in ("mean", statistics.geometric_mean), ("median", statistics.median):
        lines.append(f"| {title} | | {average(speeds):.2f} | {average(ratios):.2f} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(table(Path(sys.argv[1]), *sys.argv[2:]))
