"""verify.py NVDISASM NVCC...: compiles watched.cu, and checks its instructions."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sass import Kernel, kernels_in

WIDE_LOAD, WIDE_STORE = r"LD[GS]?\..*128", r"ST[GS]?\..*128"
DOUBLE = r"D(ADD|MUL|FMA|SETP)|\S*\.F64|MUFU\.\w+64H"
EXP = r"MUFU\.EX2"
STEP = 16  # the elements that a thread of a vector kernel takes at once
ROWS_OF_5 = 12  # those of a thread, in a large tensor: schedule_test.cpp holds the planner to it

Finding = tuple[str, bool]


def count(opcodes: list[str], pattern: str) -> int:
    return sum(bool(re.match(pattern, opcode)) for opcode in opcodes)


def one(kernels: list[Kernel], geometry: str, root: str, part: str, without: str = "$^") -> Kernel:
    (found,) = (
        k
        for k in kernels
        if (k.geometry, k.root) == (geometry, root)
        and part in k.name
        and not re.search(without, k.name)
    )
    return found


def wide_accesses(kernels: list[Kernel]) -> Iterator[Finding]:
    """A step of floats is four accesses. A window adds just one of each kind."""
    for name, root, part, wanted in [
        ("axpby", "map", "add_fn", 4),
        ("softmax", "map", "exp_fn", 4),
        ("cumsum", "scan", "cumsum", 4),
        ("a chain of doubles", "map", "minimum_fn", 8),
    ]:
        kernel = one(kernels, "vector", root, part)
        loads, stores = (len(kernel.places(p)) for p in (WIDE_LOAD, WIDE_STORE))
        yield f"{name}: {loads} loads and {stores} stores of 16 bytes", min(loads, stores) >= wanted
    held = one(kernels, "held", "map", "exp_fn")
    loads, stores = (len(held.places(p)) for p in (r"LDG\..*128", r"STG\..*128"))
    yield f"softmax, held: {loads} loads and {stores} stores of 16 bytes", min(loads, stores) >= 8
    stores = len(one(kernels, "vector", "map", "xor_fn").places(r"ST[GS]?\..*64"))
    yield f"a chain of shorts: {stores} stores of 8 bytes", stores >= 4


def exp_once(kernels: list[Kernel]) -> Iterator[Finding]:
    """The last pass has its own exp for rows that are too long to keep, and a way around it."""
    for geometry in "vector", "strided", "general", "short_row":
        kernel = one(kernels, geometry, "map", "exp_fn")
        last_division = max(k for k in kernel.places(r"MUFU\.RCP") if kernel.shortest_turn(k))
        turn = kernel.cheapest_path(last_division, last_division, lambda op: count([op], EXP))
        yield f"softmax, {geometry}: {count(turn, EXP)} exp in its last pass", not count(turn, EXP)


def short_rows(kernels: list[Kernel]) -> Iterator[Finding]:
    """An upper bound: it counts all that is outside the loops, whether it is skipped or not."""
    kernel = one(kernels, "short_row", "reduce", "sum_reducer", without="exp_fn")
    (load,), (store,) = kernel.places(r"LD\."), kernel.places(r"ST\.")
    element, row = len(kernel.shortest_turn(load)), len(kernel.shortest_turn(store))
    fetch = len(kernel.shortest_turn(kernel.places(r"LDGSTS.*128")[0]))
    start = len(kernel.opcodes) - count(kernel.opcodes, "NOP") - row - fetch
    total = row + 4 * element + fetch * 5 * 4 / 16 + start / ROWS_OF_5
    yield f"sum: {total:.0f} instructions for a row of 5", total < 80


def doubles(kernels: list[Kernel]) -> Iterator[Finding]:
    scans = [k for k in kernels if "cumsum" in k.name]
    found = sum(len(k.places(DOUBLE)) for k in scans)
    yield (
        f"cumsum: {found} instructions on doubles in {len(scans)} kernels",
        bool(scans) and not found,
    )

    kernel = one(kernels, "vector", "reduce", "variance")
    load = next(k for k in kernel.places(WIDE_LOAD) if not kernel.opcodes[k].startswith("LDS"))
    found = count(kernel.loop_around(load), DOUBLE)
    # The loop has one copy for whole steps and one for the rest.
    yield f"var: {found} instructions on doubles in the loop over steps", 0 < found < 2 * STEP


def empty(kernels: list[Kernel]) -> Iterator[Finding]:
    found = sum("sin_fn" in k.name for k in kernels)
    yield f"{found} kernels for a statically empty result", not found


def main() -> int:
    nvdisasm, *nvcc = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder, "watched.cubin")
        subprocess.run([*nvcc, Path(__file__).with_name("watched.cu"), "-o", cubin], check=True)
        kernels = kernels_in(cubin, nvdisasm)
    checks = wide_accesses, exp_once, short_rows, doubles, empty
    findings = [finding for check in checks for finding in check(kernels)]
    for text, holds in findings:
        print(text if holds else f"FAILED: {text}")
    return not all(holds for _, holds in findings)


if __name__ == "__main__":
    sys.exit(main())
