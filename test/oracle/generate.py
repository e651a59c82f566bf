"""Writes the sources of the oracle's runner, and prints their paths as a CMake list."""

import argparse
import json
from pathlib import Path

from signatures import Signature, signatures_in

# Enough to spread the cost of the headers, and few enough for a compiler's memory.
CALLS_PER_FILE = 120


def definitions(signature: Signature, number: int) -> str:
    name = f"call_{number}" if signature.is_selected else "nullptr"
    text = ""
    if signature.is_selected:
        text = (
            f"void {name}([[maybe_unused]] const arguments& c, values::outcome& out) {{\n"
            f"    keep(out, {signature.call});\n}}\n"
        )
    for k, (path, lines) in enumerate(signature.lines.items()):
        file = json.dumps(str(path), ensure_ascii=False)
        listed = ", ".join(map(str, lines))
        text += f"const signature cases_{number}_{k}({file}, {{{listed}}}, {name});\n"
    return text


def source(signatures: list[Signature]) -> str:
    needs_eigen = any(signature.op == "matmul" for signature in signatures)
    return (
        '#include "oracle/calls.hpp"\n'
        + ("#include <tenfold/eigen.hpp>\n" if needs_eigen else "")
        + "namespace oracle {\nnamespace {\n"
        + "".join(definitions(signature, k) for k, signature in enumerate(signatures))
        + "}\n}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("share", type=int)
    parser.add_argument("output", type=Path)
    given = parser.parse_args()

    runnable = [s for s in signatures_in(given.folder, given.share) if not s.is_refused]
    given.output.mkdir(parents=True, exist_ok=True)
    step = CALLS_PER_FILE * given.share
    paths = []
    for first in range(0, len(runnable), step):
        path = given.output / f"calls_{first // step}.cpp"
        text = source(runnable[first : first + step])
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
        paths.append(str(path))
    print(";".join(paths), end="")


if __name__ == "__main__":
    main()
