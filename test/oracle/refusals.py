"""Checks the oracle's cases whose error the types show: tenfold must refuse to compile them."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from signatures import Signature, signatures_in


def fault_of(signature: Signature, compiler: list[str]) -> str:
    """What is wrong with how a call is refused, or nothing."""
    if signature.expects_result:
        return "the oracle expects a result"
    header = "#include <tenfold/eigen.hpp>\n" if signature.op == "matmul" else ""
    text = (
        f'#include "oracle/calls.hpp"\n{header}using namespace oracle;\n'
        f"void run(const arguments& c, values::outcome& out) {{ keep(out, {signature.call}); }}\n"
    )
    command = [*compiler, "-fsyntax-only", "-Wfatal-errors", "-x", "c++", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    errors = [line for line in done.stderr.splitlines() if "error: " in line]
    if not errors:
        return "it compiles"
    return "" if "tenfold: " in errors[0] else f"the first error gives no reason: {errors[0]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("share", type=int)
    parser.add_argument("compiler", nargs=argparse.REMAINDER)
    given = parser.parse_args()

    refused = [s for s in signatures_in(given.folder, given.share) if s.is_refused]
    selected = [s for s in refused if s.is_selected]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(lambda s: fault_of(s, given.compiler), selected))

    failed = 0
    for signature, fault in zip(selected, faults, strict=True):
        if fault:
            failed += signature.count
            print(f"{signature.call}: {fault}")
    tried = sum(s.count for s in selected)
    skipped = sum(s.count for s in refused) - tried
    print(f"oracle: {tried - failed} passed, {failed} failed, {skipped} skipped")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
