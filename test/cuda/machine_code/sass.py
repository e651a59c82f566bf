"""The kernels in a cubin, and the paths through their instructions."""

import heapq
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# As in cuda/arguments.hpp.
GEOMETRIES = ("vector", "strided", "general", "short_row", "held", "held_short")


@dataclass
class Kernel:
    name: str  # mangled
    opcodes: list[str]
    successors: list[list[int]]

    @property
    def geometry(self) -> str | None:
        found = re.search(r"(?:rows|held)_kernelILN\w+?8geometryE(\d)E", self.name)
        return GEOMETRIES[int(found[1])] if found else None

    @property
    def root(self) -> str | None:
        """The kind of the stage that it writes: map, reduce or scan."""
        found = re.search(r"\d(map|reduce|scan)_stage", self.name)
        return found[1] if found else None

    def places(self, pattern: str) -> list[int]:
        return [k for k, opcode in enumerate(self.opcodes) if re.match(pattern, opcode)]

    def cheapest_path(self, start: int, end: int, cost: Callable[[str], int]) -> list[str]:
        """The opcodes after `start` and up to `end`, or none if there is no way."""
        queue: list[tuple[int, int, list[str]]] = [(0, k, []) for k in self.successors[start]]
        seen: set[int] = set()
        while queue:
            total, k, path = heapq.heappop(queue)
            if k in seen:
                continue
            seen.add(k)
            path = [*path, self.opcodes[k]]
            if k == end:
                return path
            for after in self.successors[k]:
                heapq.heappush(queue, (total + cost(self.opcodes[k]), after, path))
        return []

    def shortest_turn(self, through: int) -> list[str]:
        """One turn of the innermost loop around an instruction."""
        return self.cheapest_path(through, through, lambda _: 1)

    def loop_around(self, inside: int) -> list[str]:
        """All of the innermost loop around an instruction, if that is laid out in one piece."""
        end, begin = next(
            (k, target)
            for k in range(inside, len(self.opcodes))
            for target in self.successors[k]
            if target <= inside
        )
        return self.opcodes[begin : end + 1]


def parse(name: str, text: str) -> Kernel:
    labels: dict[str, int] = {}
    instructions: list[tuple[bool, str, str]] = []
    for line in text.splitlines():
        if label := re.match(r"(\.L\w+):", line):
            labels[label[1]] = len(instructions)
        elif found := re.match(r"\s+/\*[0-9a-f]+\*/\s+(@\S+ )?([\w.]+)(.*);", line):
            instructions.append((bool(found[1]), found[2], found[3]))

    def successors(k: int) -> list[int]:
        is_guarded, opcode, operands = instructions[k]
        target = re.search(r"`\((\.L\w+)\)", operands) if opcode.startswith("BRA") else None
        ends = opcode.startswith(("BRA", "EXIT", "RET")) and not is_guarded and "," not in operands
        after = [] if ends or k + 1 == len(instructions) else [k + 1]
        return after + ([labels[target[1]]] if target else [])

    return Kernel(
        name, [i[1] for i in instructions], list(map(successors, range(len(instructions))))
    )


def kernels_in(cubin: Path, nvdisasm: str) -> list[Kernel]:
    listing = subprocess.check_output([nvdisasm, "--print-code", cubin], text=True)
    _, *parts = re.split(r"^\.text\.(\w+):$", listing, flags=re.MULTILINE)
    return list(map(parse, parts[::2], parts[1::2]))
