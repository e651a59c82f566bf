"""check.py FOLDER: tries the debuggers on the builds of program.cpp in that folder."""

import re
import sys

from sessions import HERE, Gdb, Lldb, line_of, output_of, place

Debugger = Gdb | Lldb
VALUES = dict(line.split(" = ", 1) for line in (HERE / "values.txt").read_text().splitlines())


def stop_at(comment: str) -> str:
    return f"b program.cpp:{line_of(comment)}"


def shown(debugger: Debugger, program: str, names: list[str], core: str | None = None) -> list[str]:
    start = [] if core else [stop_at("shown"), "run"]
    commands = [*start, *(f"{debugger.show} {name}" for name in names)]
    texts = debugger.run(program, commands, core)[len(start) :]
    return [re.sub(r"^.*? = (0x\w+ )?", "", text) for text in texts]


def check_values(debugger: Debugger, program: str, core: str | None = None) -> None:
    *texts, deep = shown(debugger, program, [*VALUES, "deep"], core)
    for text, expected in zip(texts, VALUES.values(), strict=True):
        assert text == expected, f"{text} is not {expected}"
    assert 0 < deep.count("2.5") <= 1000, deep


def check_optimised(debugger: Debugger, program: str) -> None:
    texts = shown(debugger, program, list(VALUES))
    for text, expected in zip(texts, VALUES.values(), strict=True):
        assert text == expected or re.search("optimi[sz]ed out|not available", text), text
    assert VALUES["flipped"] in texts


def check_transcript(debugger: Debugger, program: str) -> None:
    entries = (HERE / f"{debugger.name}.txt").read_text().split(f"({debugger.name}) ")[1:]
    commands = [entry.partition("\n")[0] for entry in entries]
    texts = debugger.run(program, [stop_at("shown"), "run", *commands])[2:]
    for command, text, entry in zip(commands, texts, entries, strict=True):
        assert f"{command}\n{text}".strip() == entry.strip(), f"{entry}gave {text}"


def steps(debugger: Debugger, program: str, first: list[str]) -> list[tuple[str, int]]:
    """The places that `step` visits, up to the program's last line."""
    commands = [*first, stop_at("first step"), "run", *["step", debugger.where] * 12]
    places = []
    for text in debugger.run(program, commands)[len(first) + 3 :: 2]:
        places.append(place(text))
        if places[-1] == ("program.cpp", line_of("last step")):
            break
    return places


def check_steps(debugger: Debugger, program: str) -> None:
    places = steps(debugger, program, [])
    assert {file for file, _ in places} == {"program.cpp"}, places
    for comment in ("counted loop", "range loop", "in own_template", "statement", "last step"):
        assert ("program.cpp", line_of(comment)) in places, (comment, places)
    places = steps(debugger, program, [debugger.stop_skipping])
    assert any(file.endswith(".hpp") for file, _ in places), places


def check_lambda(debugger: Debugger, program: str) -> None:
    commands = [stop_at("statement"), "run", stop_at("in twice"), "step", debugger.where]
    commands += [debugger.delete_breakpoints, "tenfold-out", debugger.where]
    texts = debugger.run(program, commands)
    assert place(texts[4]) == ("program.cpp", line_of("in twice")), texts
    assert place(texts[7]) in {("program.cpp", line_of(c)) for c in ("statement", "last step")}


def check_machine_interface(program: str) -> None:
    """As an IDE drives gdb: it opens a row, and learns of a change to it."""
    commands = [
        "-enable-pretty-printing",
        stop_at("shown"),
        "run",
        "-var-create v * turned",
        "-var-list-children v",
        "-var-list-children --all-values v.[0]",
        stop_at("changed"),
        "continue",
        "-var-update --all-values v",
    ]
    options = [f"-ex=interpreter-exec mi '{c}'".replace("'", '"') for c in commands]
    output = output_of(*Gdb.start, "-batch", *options, program)
    assert 'numchild="3"' in output, output
    assert re.search(r'name="v\.\[0\]\.\[1\]"[^}]*value="4"', output), output
    assert re.search(r'changelist=.*name="v\.\[0\]\.\[0\]",value="9"', output), output


def main(folder: str) -> None:
    for compiler in ("g++", "clang++-19"):
        program = f"{folder}/{compiler}-O0"
        core = f"{program}.core"
        Gdb().run(program, [stop_at("shown"), "run", f"generate-core-file {core}"])
        check_machine_interface(program)
        for debugger in (Gdb(), Lldb()):
            print(f"{debugger.name} on {program}", flush=True)
            check_values(debugger, program)
            check_values(debugger, program, core)
            check_transcript(debugger, program)
            check_steps(debugger, program)
            check_lambda(debugger, program)
    for debugger in (Gdb(), Lldb()):
        check_optimised(debugger, f"{folder}/g++-Og")


if __name__ == "__main__":
    main(sys.argv[1])
