"""Reads what cuda_benchmark printed, times the same workloads in PyTorch, and prints the table."""

import argparse
import itertools
import json
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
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
    "var_rows": lambda a, b: a.var(1, correction=0),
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
    parser.add_argument("log", type=Path, help="the output of cuda_benchmark")
    lines = parser.parse_args().log.read_text().splitlines()
    rows = [json.loads(line) for line in lines if line.startswith("{")]

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}", end="; ")
    print(f"a copy moves {statistics.median(row['copy_gb_per_s'] for row in rows):.0f} GB/s\n")
    print("| Workload | Row | ms | Of the copy's bandwidth | Over Thrust/CUB | Over PyTorch |")
    print("|---|---|---|---|---|---|")
    for row in rows:
        name, columns, time = row["workload"], row["columns"], row["ms"]
        a, b = (torch.rand(ELEMENTS // columns, columns, device="cuda") for _ in range(2))
        pytorch = median_time(partial(PYTORCH[name], a, b))
        print(
            f"| {name} | {columns} | {time:.3f} | {row['of_copy']:.0%} "
            f"| {row['peer_ms'] / time:.2f} | {pytorch / time:.2f} |"
        )
    print(*(line for line in lines if not line.startswith("{")), sep="\n")  # any failures


if __name__ == "__main__":
    main()
