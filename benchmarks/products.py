"""Times torch.einsum beside each pattern of products.cpp, on its operands, and compares results."""

import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from turns import least_nanoseconds, least_times


def time_pytorch(subscripts: str, folder: Path) -> float:
    """The least nanoseconds of a contraction, which must give what tenfold has saved."""
    files = [folder / f"{k}.npy" for k in range(subscripts.count(",") + 1)]
    run = partial(torch.einsum, subscripts, *(torch.from_numpy(np.load(file)) for file in files))
    expected = run().numpy()
    margin = 1e-4 * max(np.abs(expected).max(), 100)
    np.testing.assert_allclose(np.load(folder / "result.npy"), expected, atol=margin)
    return least_nanoseconds(run, 8)


def times_of(fields: list[str], folder: Path) -> tuple[str, list[float]]:
    """The start of a pattern's row in the table, tenfold's time and PyTorch's."""
    name, subscripts, nanoseconds = fields
    return f"| {name} | `{subscripts}`", [float(nanoseconds), time_pytorch(subscripts, folder)]


def table(program: Path, only: str = "") -> str:
    torch.set_num_threads(1)
    lines = ["| Pattern | Subscripts | Time | Time over PyTorch's |", "|---|---|---|---|"]
    ratios = []
    for start, (ours, theirs) in least_times(program, only, times_of).items():
        ratios.append(ours / theirs)
        lines.append(f"{start} | {ours / 1e3:.1f} µs | {ratios[-1]:.2f} |")
    for title, average in ("mean", statistics.geometric_mean), ("median", statistics.median):
        lines.append(f"| {title} | | | {average(ratios):.2f} |")
    rates = "" if only else subprocess.check_output([program], text=True)
    return "\n".join(lines) + "\n" + rates


if __name__ == "__main__":
    print(table(Path(sys.argv[1]), *sys.argv[2:]))
