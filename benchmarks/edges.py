"""Times the edge detector of the examples beside Halide and NumPy, on one thread.

It needs `halide` from PyPI, and the library of the target edges_benchmark as its argument.
"""

import ctypes
import os
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import halide as hl
import numpy as np

THRESHOLD = 0.125
SIZES = [(254, 318), (1080, 1920), (2562, 3842)]


def pipeline(xp: Any, image: Any, at: Callable[..., Any], step: Callable[[Any], Any]) -> Any:
    """`at(f, down, right)` reads a neighbour; a shift of None keeps that axis whole."""
    rows = step(at(image, None, -1) + 2 * at(image, None, 0) + at(image, None, 1))
    smooth = step((at(rows, -1, None) + 2 * at(rows, 0, None) + at(rows, 1, None)) / 16)
    dx = step(at(smooth, 0, 1) - at(smooth, 0, -1))
    dy = step(at(smooth, 1, 0) - at(smooth, -1, 0))
    x, y = at(dx, None, None), at(dy, None, None)
    steepness = step(x * x + y * y)
    rival = xp.where(
        xp.abs(at(dx, 0, 0)) > xp.abs(at(dy, 0, 0)),
        xp.maximum(at(steepness, 0, -1), at(steepness, 0, 1)),
        xp.maximum(at(steepness, -1, 0), at(steepness, 1, 0)),
    )
    return at(steepness, 0, 0) >= xp.maximum(rival, THRESHOLD**2)


def in_numpy(image: Any, out: Any) -> None:
    def at(f: Any, *shifts: int | None) -> Any:
        return f[tuple(slice(None) if k is None else slice(1 + k, k - 1 or None) for k in shifts)]

    np.multiply(pipeline(np, image, at, lambda f: f), np.uint8(255), out=out)


class HalideOps:
    where, maximum, abs = (staticmethod(f) for f in (hl.select, hl.max, hl.abs))


def in_halide(image: Any, out: Any, schedule: str) -> Callable[[], object]:
    x, y, strip, row = (hl.Var() for _ in range(4))
    steps: list[Any] = []

    def step(value: Any) -> Any:
        steps.append(hl.Func())
        steps[-1][x, y] = value
        return steps[-1]

    def at(f: Any, down: int | None, right: int | None) -> Any:
        return f[x if right is None else x + 1 + right, y if down is None else y + 1 + down]

    source = hl.ImageParam(hl.Float(32), 2)
    # Sliding windows start by reading a few rows too early, so those have to exist.
    margin = hl.Buffer(np.pad(image, ((16, 16), (0, 0))))
    margin.set_min([0, -16])
    source.set(margin)
    step(hl.u8(hl.select(pipeline(HalideOps, source, at, step), 255, 0)))
    result = steps.pop()
    whole, target = hl.Pipeline(result), hl.get_jit_target_from_environment()
    if schedule == "automatic":
        source.set_estimates([(0, n) for n in image.shape[::-1]])
        result.set_estimates([(0, n) for n in out.shape[::-1]])
        whole.apply_autoscheduler(target, hl.AutoschedulerParams("Adams2019", {"parallelism": "1"}))
    else:
        lanes = target.natural_vector_size(hl.Float(32))
        result.split(y, strip, row, 8 if schedule == "strips" else 48).vectorize(x, lanes)
        for f in steps:
            f.vectorize(x, lanes).store_at(result, strip)
            f.compute_at(result, strip if schedule == "strips" else row)
    whole.compile_jit(target)
    buffer = hl.Buffer(out)
    return lambda: (whole.realize(buffer), source, margin)


def contestants(library: Any, image: Any, out: Any) -> Iterator[tuple[str, Callable[[], object]]]:
    pointers = (ctypes.c_void_p(a.ctypes.data) for a in (image, out))
    shape = map(ctypes.c_int64, image.shape)
    yield "tenfold", partial(library.find_edges, *pointers, *shape, ctypes.c_float(THRESHOLD))
    for schedule in "strips", "lines", "automatic":
        yield "Halide", in_halide(image, out, schedule)
    yield "NumPy", partial(in_numpy, image, out)


def main() -> None:
    os.environ["HL_NUM_THREADS"] = "1"
    hl.load_plugin(str(next(Path(hl.__file__).parent.rglob("*autoschedule_adams2019.*"))))
    library = ctypes.CDLL(sys.argv[1])
    for shape in SIZES:
        image = np.random.default_rng(0).random(shape, np.float32)
        out, wanted = np.empty((2, shape[0] - 6, shape[1] - 6), np.uint8)
        in_numpy(image, wanted)
        entries = list(contestants(library, image, out))
        for name, run in entries:
            out[...] = 1
            run()
            # Halide fuses products and sums, which may tip a comparison.
            if np.mean(out != wanted) > (1e-4 if name == "Halide" else 0):
                sys.exit(f"{name} is wrong")
        best: dict[str, float] = {}
        calls = max(1, 2_000_000 // image.size)
        for name, run in entries * 7:
            best[name] = min(best.get(name, np.inf), timeit.timeit(run, number=calls) / calls)
        print(shape, *(f"{name} {seconds * 1e3:.3f} ms;" for name, seconds in best.items()))


if __name__ == "__main__":
    main()
