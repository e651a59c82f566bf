"""Turns times into Markdown tables and a chart."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

from matplotlib import rcParams
from matplotlib.figure import Figure

PEERS = ("Eigen", "xtensor", "NumPy", "PyTorch")
MAIN_SIZES = ("cache", "dram", "small")


@dataclass
class Case:
    group: str
    workload: str
    size: str
    dims: tuple[int, int, int]
    seconds: dict[str, float] = field(default_factory=dict)

    def record(self, contestant: str, seconds: float) -> None:
        self.seconds[contestant] = min(seconds, self.seconds.get(contestant, seconds))

    @property
    def peer(self) -> str | None:
        return min(
            (p for p in PEERS if p in self.seconds), key=self.seconds.__getitem__, default=None
        )

    def ratio(self, contestant: str = "tenfold") -> float | None:
        """The time of the fastest peer over the contestant's."""
        if self.peer is None or contestant not in self.seconds:
            return None
        return self.seconds[self.peer] / self.seconds[contestant]


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    scale, unit = (1e9, "ns") if seconds < 1e-6 else (1e6, "µs") if seconds < 1e-3 else (1e3, "ms")
    return f"{seconds * scale:.3g} {unit}"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def summary(cases: Iterable[Case], contestant: str = "tenfold") -> list[str]:
    """The geometric mean of the ratios, their median, and how many are under 1."""
    ratios = [r for case in cases if (r := case.ratio(contestant))]
    if not ratios:
        return [""] * 3
    losses = f"{sum(r < 1 for r in ratios)} of {len(ratios)}"
    return [number(geometric_mean(ratios)), number(median(ratios)), losses]


def table(title: str, head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return (
        f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"
        if rows
        else ""
    )


def by_workload(cases: Iterable[Case]) -> dict[str, dict[str, Case]]:
    result: dict[str, dict[str, Case]] = {}
    for case in cases:
        result.setdefault(case.workload, {})[case.size] = case
    return result


def tables(cases: list[Case]) -> str:
    raced = [c for c in cases if c.group != "overhead"]
    main = [c for c in raced if c.size in MAIN_SIZES]
    odd = [c for c in raced if c.size.startswith("odd")]
    odd_sizes = list(dict.fromkeys(c.size for c in odd))

    def means(group: str) -> list[str]:
        own, own_odd = ([c for c in some if group in (c.group, "all")] for some in (main, odd))
        return [group, *summary(own), *summary(own_odd), summary(own, "loops")[0]]

    def details(case: Case | None) -> list[str]:
        if case is None:
            return [""] * 4
        ratios = number(case.ratio()), case.peer or "", number(case.ratio("loops"))
        return [duration(case.seconds["tenfold"]), *ratios]

    others = ["tenfold", "Eigen", "xtensor", "loops"]
    return "".join(
        [
            table(
                "Groups",
                ["Group", "Mean", "Median", "Losses", "Odd shapes", "Median", "Losses", "Loops"],
                [means(group) for group in [*dict.fromkeys(c.group for c in main), "all"]],
            ),
            table(
                "Workloads",
                [
                    "Workload",
                    "In cache",
                    "Ratio",
                    "Peer",
                    "Loops",
                    "In DRAM",
                    "Ratio",
                    "Peer",
                    "Loops",
                ],
                [
                    [
                        name,
                        *details(sizes.get("cache", sizes.get("small"))),
                        *details(sizes.get("dram")),
                    ]
                    for name, sizes in by_workload(main).items()
                ],
            ),
            table(
                "Ratios on odd shapes",
                [
                    "Workload",
                    *(f"Rows of {size[3:]}" if size[3:] else "Odd size" for size in odd_sizes),
                ],
                [
                    [name, *(number(sizes[s].ratio()) if s in sizes else "" for s in odd_sizes)]
                    for name, sizes in by_workload(odd).items()
                ],
            ),
            table(
                "Time at ten times the size",
                ["Workload", "Over the time in DRAM"],
                [
                    [
                        name,
                        number(sizes["huge"].seconds["tenfold"] / sizes["dram"].seconds["tenfold"]),
                    ]
                    for name, sizes in by_workload(raced).items()
                    if {"huge", "dram"} <= sizes.keys()
                ],
            ),
            table(
                "Rank 0 and zero extents",
                ["Workload", *others],
                [
                    [c.workload, *(duration(c.seconds.get(o)) for o in others)]
                    for c in cases
                    if c.group == "overhead"
                ],
            ),
            table(
                "Speed of par over seq",
                ["Workload", "In cache", "In DRAM"],
                [
                    [
                        name,
                        *(
                            number(c.seconds["tenfold"] / c.seconds["par"])
                            if (c := sizes.get(s))
                            else ""
                            for s in ("cache", "dram")
                        ),
                    ]
                    for name, sizes in by_workload(c for c in main if "par" in c.seconds).items()
                ],
            ),
        ]
    )


def compile_times(seconds: dict[tuple[str, bool], float]) -> str:
    """The keys are a file, and whether it has tenfold::precompiled."""
    files = {
        "eigen": "ten formulas in Eigen Tensor",
        "tenfold": "the same in tenfold",
        "training": "a training step with `einsum`, and a curve fit with `solve`",
    }

    def cells(time: float | None) -> list[str]:
        return [f"{time:.1f}", number(time / seconds["eigen", False])] if time else ["", ""]

    return table(
        "Compile time",
        ["File", "Seconds", "Over Eigen's", "Precompiled", "Over Eigen's"],
        [
            [title, *cells(seconds[name, False]), *cells(seconds.get((name, True)))]
            for name, title in files.items()
        ],
    )


def debug_times(outputs: list[str]) -> str:
    """From what debug.cpp prints at -O0, -Og and -O2."""
    ratios: dict[str, list[float]] = {}
    for lines in zip(*(output.splitlines() for output in outputs), strict=True):
        names, ours, eigens = zip(*(line.split("\t") for line in lines), strict=True)
        (a, b, c), (x, y, z) = map(float, ours), map(float, eigens)
        ratios[names[0]] = [a / x, b / y, a / c, b / c, x / z]
    columns = list(zip(*ratios.values(), strict=True))
    ratios |= {"mean": list(map(geometric_mean, columns)), "median": list(map(median, columns))}
    return table(
        "Debug builds",
        [
            "Statement",
            "Time over Eigen's at `-O0`",
            "At `-Og`",
            "`-O0` over `-O2`",
            "`-Og` over `-O2`",
            "Eigen's `-O0` over `-O2`",
        ],
        [
            [name, *map(number, row[:2]), *(f"{r:.0f}" for r in row[2:])]
            for name, row in ratios.items()
        ],
    )


def draw(cases: list[Case], path: Path) -> None:
    shown = by_workload(c for c in cases if c.size in MAIN_SIZES and c.group != "overhead")
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tenfold", "font.size": 9})
    figure = Figure(figsize=(10, 4), layout="constrained")
    axes = figure.subplots()
    for label, names, shift in ("in cache", ("cache", "small"), -0.2), ("in DRAM", ("dram",), 0.2):
        bars = [
            (k + shift, ratio)
            for k, sizes in enumerate(shown.values())
            for name in names
            if name in sizes and (ratio := sizes[name].ratio())
        ]
        axes.bar([x for x, _ in bars], [r - 1 for _, r in bars], 0.4, bottom=1, label=label)
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter("{x:g}×")
    axes.set_xticks(range(len(shown)), list(shown), rotation=60, ha="right", rotation_mode="anchor")
    axes.set_title("tenfold's speed over that of the fastest of Eigen, xtensor, NumPy and PyTorch")
    axes.axhline(1, color="black", linewidth=0.8)
    axes.margins(x=0.01)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(loc="upper left")
    figure.savefig(path, metadata={"Date": None})
