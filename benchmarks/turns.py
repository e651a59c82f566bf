"""Takes turns with a benchmark program, which waits after each case while Python times a peer."""

import subprocess
import tempfile
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

ROUNDS = 5


def least_nanoseconds(run: Callable[[], object], samples: int) -> float:
    calls = int(2e-4 / timeit.timeit(run, number=1)) + 1
    return min(timeit.repeat(run, number=calls, repeat=samples)) / calls * 1e9


def cases(program: Path, only: str) -> Iterator[tuple[list[str], Path]]:
    """The fields of each line that the program prints, and the folder that has its operands."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [program, folder, only], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as child,
    ):
        assert child.stdin and child.stdout
        for line in child.stdout:
            yield line.decode().split("\t"), Path(folder)
            child.stdin.write(b"\n")
    if child.returncode != 0:
        raise SystemExit(f"{program} failed")


def least_times(
    program: Path, only: str, times_of: Callable[[list[str], Path], tuple[str, list[float]]]
) -> dict[str, list[float]]:
    """By its title, the least of each of a case's times over some runs of the program."""
    least: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        for fields, folder in cases(program, only):
            title, times = times_of(fields, folder)
            least[title] = [min(pair) for pair in zip(least.get(title, times), times, strict=True)]
    if not least:
        raise SystemExit(f"{program} has no case called {only!r}")
    return least
