"""Groups the oracle's cases by the C++ call that runs them."""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Case = dict[str, Any]

TYPES = {
    "bool": "bool",
    "uint8": "std::uint8_t",
    "int32": "std::int32_t",
    "int64": "std::int64_t",
    "float32": "float",
    "float64": "double",
}


@dataclass
class Signature:
    """One call, and the line numbers of its cases in each file."""

    op: str
    call: str
    is_refused: bool
    lines: dict[Path, list[int]] = field(default_factory=lambda: defaultdict(list))
    expects_result: bool = False
    is_selected: bool = True

    @property
    def count(self) -> int:
        return sum(map(len, self.lines.values()))


def operands(case: Case) -> list[str]:
    meets_float = any(x.get("dtype", "").startswith("float") for x in case["inputs"])
    scalars = {"bool": "bool", "int": "std::int64_t", "float": "double" if meets_float else "float"}
    return [
        f"c.scalar<{scalars[x['kind']]}>({k})"
        if "scalar" in x
        else f"input<{TYPES[x['dtype']]}, {len(x['shape'])}>(c, {k})"
        for k, x in enumerate(case["inputs"])
    ]


def options(args: dict[str, Any]) -> list[str]:
    """The arguments after the operands, in the order in which tenfold takes them."""
    found = [
        f'c.list<{len(args[name])}>("{name}")'
        for name in ("shifts", "axes", "order", "shape")
        if name in args
    ]
    found += [f'c.integer("{name}")' for name in ("k", "axis") if name in args]
    if "eps" in args:
        found.append('c.floating("eps")')
    if "correction" in args:
        found.append('ten::correction(c.floating("correction"))')
    if args.get("keepdims"):
        found.append("ten::keepdims")
    if args.get("descending"):
        found.append("ten::descending")
    if not args.get("largest", True):
        found.append("ten::smallest")
    return found


def call_of(case: Case) -> str:
    args = case.get("args", {})
    name = {"std": "stddev"}.get(case["op"], case["op"])
    if name == "cast":
        name = f"cast<{TYPES[args['dtype']]}>"
    no_inputs = ["std::vector<ten::tensor<float, ten::dyn>>{}"]
    return f"ten::{name}({', '.join((operands(case) or no_inputs) + options(args))})"


def is_refused(case: Case) -> bool:
    """Whether the ranks and list lengths alone show the call to be wrong, so it cannot compile."""
    ranks = [len(x.get("shape", [])) for x in case["inputs"]]
    args = case.get("args", {})
    match case["op"]:
        case "concat":
            return len(set(ranks)) > 1 or 0 in ranks
        case "stack":
            return len(set(ranks)) > 1
        case "matmul":
            return 0 in ranks
        case "take_along_axis" | "scatter_add":
            return len({max(rank, 1) for rank in ranks}) > 1
        case "permute":
            return len(args["order"]) != ranks[0]
        case "broadcast_to":
            return len(args["shape"]) < ranks[0]
        case "roll":
            return len(args["shifts"]) != len(args.get("axes", [0]))
    return False


def signatures_in(folder: Path, share: int) -> list[Signature]:
    """Every signature in a folder. Only each `share`th one of an op is selected."""
    found: dict[str, Signature] = {}
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
            if not line.strip():
                continue
            try:
                case = json.loads(line)
                call = call_of(case)
                signature = found.setdefault(call, Signature(case["op"], call, is_refused(case)))
            except (ValueError, LookupError, TypeError) as error:
                sys.exit(f"{path}:{number}: not a case of the oracle: {error!r}")
            signature.lines[path].append(number)
            signature.expects_result |= "error" not in case
    if not found:
        sys.exit(f"{folder} has no cases in *.jsonl files")

    seen: dict[tuple[str, bool], int] = defaultdict(int)
    ordered = sorted(found.values(), key=lambda signature: signature.call)
    for signature in ordered:
        key = (signature.op, signature.is_refused)
        signature.is_selected = seen[key] % share == 0
        seen[key] += 1
    return ordered
