"""Builds and runs the CPU benchmarks, checks their results, and writes a table and a chart."""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import report

ROOT = Path(__file__).resolve().parent.parent
MARK = "<!-- benchmarks/run --manual writes the rest -->"


def build(folder: Path, options: list[str]) -> None:
    subprocess.run(["cmake", "--preset", "benchmark", "-B", folder, *options], cwd=ROOT, check=True)
    build_targets(folder, "all")


def run_cpp(folder: Path, only: str, rounds: int, huge: bool) -> list[report.Case]:
    output = folder / "times.json"
    cases: dict[str, report.Case] = {}
    for _ in range(rounds):
        command = [
            str(folder / "benchmarks/cpu_benchmark"),
            f"--benchmark_filter={only}",
            f"--benchmark_out={output}",
        ]
        subprocess.run(command + ["--huge"] * huge, check=True)
        if output.stat().st_size == 0:
            raise SystemExit(f"no case matches {only}")
        for run in json.loads(output.read_text())["benchmarks"]:
            if run.get("error_occurred"):
                raise SystemExit(f"{run['name']}: {run['error_message']}")
            group, workload, size, contestant = run["name"].split("/")[:4]
            rows, columns, depth = map(int, run["label"].split())
            case = report.Case(group, workload, size, (rows, columns, depth))
            cases.setdefault(f"{workload}/{size}", case).record(contestant, run["real_time"] / 1e9)
    return [case for case in cases.values() if "tenfold" in case.seconds]


def run_python(cases: list[report.Case], real: str) -> None:
    import peers  # PyTorch takes seconds to load, and --cpp-only does without it

    for k, case in enumerate(cases):
        print(f"[{k + 1}/{len(cases)}] NumPy and PyTorch: {case.workload}/{case.size}", flush=True)
        for library, seconds in peers.time_case(case.workload, case.dims, real):
            case.record(library, seconds)


def build_targets(folder: Path, *targets: str) -> None:
    subprocess.run(
        ["cmake", "--build", folder, "--parallel", "4", "--target", *targets], check=True
    )


def time_compiler(folder: Path) -> str:
    build_targets(folder, "precompiled_probes")
    commands = json.loads((folder / "compile_commands.json").read_text())
    probes = [c for c in commands if Path(c["file"]).parent.name == "compile"]
    least: dict[tuple[str, bool], float] = {}
    for probe in probes * 2:
        key = Path(probe["file"]).stem, "TENFOLD_PRECOMPILED" in probe["command"]
        print(f"compiling {probe['file']}", flush=True)
        start = time.perf_counter()
        subprocess.run(probe["command"], shell=True, cwd=probe["directory"], check=True)
        least[key] = min(time.perf_counter() - start, least.get(key, float("inf")))
    return report.compile_times(least)


def time_debug_builds(folder: Path) -> str:
    build_targets(folder, "debug_g", "debug_2")
    programs = (folder / f"benchmarks/debug_{level}" for level in "0g2")
    return report.debug_times([subprocess.check_output([p], text=True) for p in programs])


def run_programs(folder: Path) -> str:
    titles = {
        "ladder": "From 2 x 2 to 333 x 333",
        "overheads": "Small statements and deep formulas",
        "sweep": "Layouts",
        "float16": "16-bit floats",
        "product_tiles": "Formulas around products",
    }
    return "".join(
        f"## {title}\n\n{subprocess.check_output([folder / 'benchmarks' / name], text=True)}\n"
        for name, title in titles.items()
    )


def run_beside_python(folder: Path) -> str:
    import linalg
    import ops
    import products
    import signals
    from stencils import timing

    sections: dict[str, tuple[Callable[[Path], str], str]] = {
        "Stencils": (timing.table, "libpipelines.so"),
        "NumPy's everyday ops": (ops.table, "everyday_ops"),
        "Decompositions": (linalg.table, "linalg"),
        "Products": (products.table, "products"),
        "Signals": (signals.table, "signals"),
    }
    return "".join(
        f"## {title}\n\n{table(folder / 'benchmarks' / name).strip()}\n\n"
        for title, (table, name) in sections.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("--only", metavar="REGEX", help="of group/workload/size/contestant")
    parser.add_argument(
        "--rounds", type=int, default=3, help="of the C++ entries; the least time counts"
    )
    parser.add_argument("--double", action="store_true", help="instead of float")
    parser.add_argument(
        "--huge", action="store_true", help="add ten times the size, which needs 8 GB"
    )
    parser.add_argument("--cpp-only", action="store_true", help="leave out NumPy and PyTorch")
    parser.add_argument("--manual", action="store_true", help="also renew docs/performance.md")
    parser.add_argument("--build", type=Path, default=ROOT / "build/benchmark", metavar="FOLDER")
    parser.add_argument("-D", dest="options", action="append", default=[], help="passed to CMake")
    args = parser.parse_args()

    folder = args.build.resolve()
    real = "double" if args.double else "float"
    build(folder, [f"-D{option}" for option in [f"TENFOLD_BENCHMARK_REAL={real}", *args.options]])
    cases = run_cpp(folder, args.only or ".", args.rounds, args.huge)
    if not args.cpp_only:
        run_python(cases, "float64" if args.double else "float32")
    text = report.tables(cases)
    if not args.only:
        text += run_programs(folder) + ("" if args.cpp_only else run_beside_python(folder))
        text += time_compiler(folder) + time_debug_builds(folder)
    (folder / "results.md").write_text(text)
    report.draw(cases, folder / "results.svg")
    if args.manual:
        page = ROOT / "docs/performance.md"
        page.write_text(f"{page.read_text().split(MARK)[0]}{MARK}\n\n{text.strip()}\n")
        report.draw(cases, page.with_suffix(".svg"))
    print(f"\n{text}Written to {folder / 'results.md'}, with a chart in results.svg.")


if __name__ == "__main__":
    main()
