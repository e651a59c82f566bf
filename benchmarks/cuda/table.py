"""Reads what cuda_benchmark printed, checks and times the same workloads in PyTorch, and prints the
table."""

import argparse
import itertools
import json
import multiprocessing
import os
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F

EPS = 1e-5  # as in peers.hpp
COMPILERS = 8  # processes, each with up to 8 GiB of the GPU's memory
SUFFIXES = {"_bf16": torch.bfloat16, "_f16": torch.float16}

Formula = Callable[[Any, Any], Any]
Measurement = dict[str, Any]


def gated_norm(a: Any, b: Any) -> Any:
    gated = a * torch.sigmoid(b)
    return gated * torch.rsqrt((gated * gated).mean(1, keepdim=True) + EPS)


def laplace(a: Any, b: Any) -> Any:
    return a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1]


# The results come from PyTorch's cache of device memory.
PYTORCH: dict[str, Formula] = {
    "axpby": lambda a, b: (2 * a).add_(b, alpha=3),
    "add_row": lambda a, b: a + b[-1],
    "scale_rows": lambda a, b: a * b[:, :1],
    "gelu": lambda a, b: F.gelu(a),
    "swiglu": lambda a, b: F.silu(a) * b,
    "to_bytes": lambda a, b: (a * 128).to(torch.uint8),
    "transpose": lambda a, b: torch.mul(a.T, 2, out=a.new_empty(a.T.shape)),
    "laplace": laplace,
    "roll": lambda a, b: a.roll(1, 1) - a,
    "pad": lambda a, b: F.pad(a, (1, 1, 1, 1)),
    "concat": lambda a, b: torch.cat([a, 2 * b], 1),
    "take_rows": lambda a, b: a[torch.arange(len(a), device=a.device) * 7919 % len(a)],
    "sum": lambda a, b: a.sum(1),
    "sum_rows": lambda a, b: a.sum(1),
    "sum_columns": lambda a, b: a.sum(0),
    "distance": lambda a, b: torch.linalg.vector_norm(a - b, dim=1),
    "var_rows": lambda a, b: a.var(1, correction=0),
    "var_columns": lambda a, b: a.var(0, correction=0),
    "argmax_rows": lambda a, b: a.argmax(1),
    "cumsum": lambda a, b: a[0].cumsum(0),
    "cumsum_rows": lambda a, b: a.cumsum(1),
    "cumsum_columns": lambda a, b: a.cumsum(0),
    "nonzero": lambda a, b: (a[0] > 0.9).nonzero(),
    "softmax": lambda a, b: a.softmax(1),
    "softmax_columns": lambda a, b: a.softmax(0),
    "masked_softmax": lambda a, b: torch.where(b > 0.25, a * 0.125, -1e9).softmax(1),
    "logsumexp": lambda a, b: a.logsumexp(1),
    "layer_norm": lambda a, b: F.layer_norm(a, a.shape[1:], eps=EPS),
    "affine_layer_norm": lambda a, b: F.layer_norm(a, a.shape[1:], b[0], b[-1], EPS),
    "residual_rms_norm": lambda a, b: F.rms_norm(a + b, a.shape[1:], b[0], EPS),
    "gated_norm": gated_norm,
    "softmax_gradient": lambda a, b: a * (b - (a * b).sum(1, keepdim=True)),
    "unit_rows": lambda a, b: a / (torch.linalg.vector_norm(a, dim=1, keepdim=True) + EPS),
}


def formula_and_type(m: Measurement) -> tuple[Formula, Any]:
    for suffix, dtype in SUFFIXES.items():
        if m["workload"].endswith(suffix):
            return PYTORCH[m["workload"].removesuffix(suffix)], dtype
    return PYTORCH[m["workload"]], torch.float32


def operands(m: Measurement) -> list[Any]:
    """As in workloads.cu."""

    def noise(seed: int) -> Any:
        mixed = torch.arange(m["rows"] * m["columns"], device="cuda")
        mixed.add_(seed * 12345).mul_(2654435761).bitwise_right_shift_(8).bitwise_and_(0xFFFFFF)
        mixed.mul_(mixed).bitwise_right_shift_(16).bitwise_and_(0xFF)
        return mixed.to(formula_and_type(m)[1]).div_(256).view(m["rows"], m["columns"])

    return [noise(0), noise(1)]


def median_time(elements: int, run: Callable[[], Any]) -> float:
    """As in main.cu."""
    batch = min(max((1 << 27) // elements, 1), 32)
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(16)]
    for mark in marks:
        for _ in range(batch):
            run()
        mark.record()
    torch.cuda.synchronize()
    times = (a.elapsed_time(b) for a, b in itertools.pairwise(marks))
    return float(statistics.median(times)) / batch


def time_compiled(some: list[Measurement], all_compiled: Any, turn: Any) -> list[float]:
    """Several processes compile at once, and then take turns on the GPU."""
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    functions = [torch.compile(formula_and_type(m)[0], dynamic=False) for m in some]
    try:
        for m, function in zip(some, functions, strict=True):
            function(*operands(m))
            torch.cuda.empty_cache()
    finally:
        all_compiled.wait()
    with turn:
        times = [
            median_time(m["rows"] * m["columns"], partial(function, *operands(m)))
            for m, function in zip(some, functions, strict=True)
        ]
        torch.cuda.empty_cache()
    return times


def add_compiled_times(large: list[Measurement]) -> None:
    shares = [large[k::COMPILERS] for k in range(COMPILERS)]
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(COMPILERS, context) as pool:
        job = partial(time_compiled, all_compiled=manager.Barrier(COMPILERS), turn=manager.Lock())
        for some, times in zip(shares, pool.map(job, shares), strict=True):
            for m, time in zip(some, times, strict=True):
                m["compiled_ms"] = time


def agrees(m: Measurement, result: Any) -> bool:
    samples = len(m["sample"])
    places = torch.arange(samples, device="cuda") * (result.numel() - 1) // (samples - 1)
    tolerance = 3e-2 if result.dtype in SUFFIXES.values() else 1e-3
    theirs = result.flatten()[places].float().cpu()
    return bool(torch.allclose(torch.tensor(m["sample"]).float(), theirs, tolerance, tolerance / 8))


def compare(m: Measurement) -> None:
    run = partial(formula_and_type(m)[0], *operands(m))
    m["agrees"] = agrees(m, run())
    m["eager_ms"] = median_time(m["rows"] * m["columns"], run)


def ratio(m: Measurement, key: str) -> str:
    return f"{m[key] / m['ms']:.2f}" if m.get(key) else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="the output of cuda_benchmark")
    parser.add_argument("--eager", action="store_true", help="leave out torch.compile")
    options = parser.parse_args()
    measurements = [json.loads(line) for line in options.log.read_text().splitlines()]
    large, middling, small = (measurements[k::3] for k in range(3))

    if not options.eager:
        add_compiled_times(large)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}", end="; ")
    print(f"a copy moves {large[0]['copy_gb_per_s']} GB/s\n")
    print("| Workload | Row | Of a copy | Thrust, CUB | Compiled | Eager | at 2^22 | at 2^16 |")
    print("|---|---|---|---|---|---|---|---|")
    for sizes in zip(large, middling, small, strict=True):
        first = sizes[0]
        for m in sizes:
            compare(m)
        cells = [first["workload"], first["columns"], f"{first['of_copy']:.0%}"]
        cells += [ratio(first, "peer_ms"), ratio(first, "compiled_ms")]
        print("|", " | ".join(map(str, cells + [ratio(m, "eager_ms") for m in sizes])), "|")

    print()
    for name, key, some in [
        ("Thrust and CUB", "peer_ms", large),
        ("torch.compile", "compiled_ms", large),
        ("eager", "eager_ms", large),
        ("eager at 2^22", "eager_ms", middling),
        ("eager at 2^16", "eager_ms", small),
    ]:
        if ratios := [m[key] / m["ms"] for m in some if m.get(key)]:
            print(
                f"{name}: mean {statistics.geometric_mean(ratios):.2f}, "
                f"median {statistics.median(ratios):.2f}, "
                f"{sum(r < 1 for r in ratios)} of {len(ratios)} lost, worst {min(ratios):.2f}"
            )
    wrong = [m for m in measurements if not m["agrees"]]
    for m in wrong:
        print(f"WRONG: {m['workload']}, {m['rows']} x {m['columns']}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
