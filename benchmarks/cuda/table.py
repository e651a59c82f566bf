"""Runs cuda_benchmark, times the same workloads in PyTorch, and prints the table."""

import argparse
import csv
import itertools
import statistics
import subprocess
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F

ELEMENTS, EPS, THRESHOLD = 1 << 28, 1e-5, 0.9  # as in main.cu and peers.hpp


def gated_norm(a: Any, b: Any) -> Any:
    gated = a * torch.sigmoid(b)
    return gated * torch.rsqrt((gated * gated).mean(1, keepdim=True) + EPS)


# Eager ops, whose results come from PyTorch's cache of device memory.
PYTORCH: dict[str, Callable[[Any, Any], Any]] = {
    "axpby": lambda a, b: (2 * a).add_(b, alpha=3),
    "add_row": lambda a, b: a + b[-1],
    "sum_rows": lambda a, b: a.sum(1),
    "sum_columns": lambda a, b: a.sum(0),
    "softmax": lambda a, b: a.softmax(1),
    "layer_norm": lambda a, b: F.layer_norm(a, a.shape[1:], eps=EPS),
    "gated_norm": gated_norm,
    "cumsum": lambda a, b: a.squeeze(0).cumsum(-1),
    "nonzero": lambda a, b: (a[0] > THRESHOLD).nonzero(),
}


def median_time(run: Callable[[], Any]) -> float:
    """The median of 15 runs that are queued together, in milliseconds."""
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(16)]
    for mark in marks:
        run()
        mark.record()
    torch.cuda.synchronize()
    return float(statistics.median(a.elapsed_time(b) for a, b in itertools.pairwise(marks)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of cuda_benchmark")
    output = subprocess.check_output([parser.parse_args().program], text=True)
    rows = list(csv.DictReader(output.splitlines()))
    copy_rate = int(rows[0]["bytes"]) / float(rows[0]["tenfold"])

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}", end="; ")
    print(f"a copy moves {copy_rate / 1e6:.0f} GB/s\n")
    print("| Workload | Row | ms | Of the copy's bandwidth | Over Thrust/CUB | Over PyTorch |")
    print("|---|---|---|---|---|---|")
    for row in rows[1:]:
        name, columns, time = row["workload"], int(row["columns"]), float(row["tenfold"])
        a, b = torch.rand(2, ELEMENTS // columns, columns, device="cuda")
        pytorch = median_time(partial(PYTORCH[name], a, b))
        print(
            f"| {name} | {columns} | {time:.3f} | {int(row['bytes']) / time / copy_rate:.0%} "
            f"| {float(row['peer']) / time:.2f} | {pytorch / time:.2f} |"
        )


if __name__ == "__main__":
    main()
