"""Times NumPy beside each case of the program in ops/, on its operands, and compares results."""

import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np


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
    calls = int(2e-4 / timeit.timeit(run, number=1)) + 1
    return min(timeit.repeat(run, number=calls, repeat=9)) / calls * 1e9


def one_round(program: Path, only: str) -> Iterator[tuple[str, float, float, float]]:
    """Each case's name, and the times of tenfold, of its loop and of NumPy."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [program, folder, only], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as child,
    ):
        assert child.stdin and child.stdout
        for line in child.stdout:
            name, statement, nanoseconds, ratio = line.decode().split("\t")
            ours = float(nanoseconds)
            yield name, ours, ours / float(ratio), time_numpy(name, statement, Path(folder))
            child.stdin.write(b"\n")
    if child.returncode != 0:
        raise SystemExit(f"{program} failed")


def table(program: Path, only: str = "") -> str:
    lines = ["| Op | Time | Speed over NumPy's | Time over its loop's |", "|---|---|---|---|"]
    speeds, ratios = [], []
    for rounds in zip(*(list(one_round(program, only)) for _ in range(5)), strict=True):
        name, ours, loop, numpy = map(min, zip(*rounds, strict=True))
        speeds.append(numpy / ours)
        ratios.append(ours / loop)
        lines.append(f"| {name} | {ours / 1e3:.1f} us | {speeds[-1]:.2f} | {ratios[-1]:.2f} |")
    if not speeds:
        raise SystemExit(f"{program} has no case called {only!r}")
    for title, average in ("mean", statistics.geometric_mean), ("median", statistics.median):
        lines.append(f"| {title} | | {average(speeds):.2f} | {average(ratios):.2f} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(table(Path(sys.argv[1]), *sys.argv[2:]))
