"""Times torch.einsum beside each pattern of products.cpp, on its operands, and compares results."""

import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch


def time_pytorch(subscripts: str, folder: Path) -> float:
    """The least nanoseconds of a contraction, which must give what tenfold has saved."""
    files = [folder / f"{k}.npy" for k in range(subscripts.count(",") + 1)]
    run = partial(torch.einsum, subscripts, *(torch.from_numpy(np.load(file)) for file in files))
    expected = run().numpy()
    margin = 1e-4 * max(np.abs(expected).max(), 100)
    np.testing.assert_allclose(np.load(folder / "result.npy"), expected, atol=margin)
    calls = int(2e-4 / timeit.timeit(run, number=1)) + 1
    return min(timeit.repeat(run, number=calls, repeat=8)) / calls * 1e9


def one_round(program: Path, only: str) -> Iterator[tuple[str, float, float]]:
    """The start of each pattern's row in the table, tenfold's time and PyTorch's."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [program, folder, only], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as child,
    ):
        assert child.stdin and child.stdout
        for line in child.stdout:
            name, subscripts, nanoseconds = line.decode().split("\t")
            theirs = time_pytorch(subscripts, Path(folder))
            yield f"| {name} | `{subscripts}`", float(nanoseconds), theirs
            child.stdin.write(b"\n")
    if child.returncode != 0:
        raise SystemExit(f"{program} failed")


def table(program: Path, only: str = "") -> str:
    torch.set_num_threads(1)
    lines = ["| Pattern | Subscripts | Time | Over PyTorch's |", "|---|---|---|---|"]
    ratios = []
    for rounds in zip(*(list(one_round(program, only)) for _ in range(5)), strict=True):
        titles, ours, theirs = zip(*rounds, strict=True)
        ratios.append(min(ours) / min(theirs))
        lines.append(f"{titles[0]} | {min(ours) / 1e3:.1f} us | {ratios[-1]:.2f} |")
    if not ratios:
        raise SystemExit(f"{program} has no pattern called {only!r}")
    for title, average in ("mean", statistics.geometric_mean), ("median", statistics.median):
        lines.append(f"| {title} | | | {average(ratios):.2f} |")
    rates = "" if only else subprocess.check_output([program], text=True)
    return "\n".join(lines) + "\n" + rates


if __name__ == "__main__":
    print(table(Path(sys.argv[1]), *sys.argv[2:]))
