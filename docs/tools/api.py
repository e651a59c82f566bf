"""Writes docs/api/ from the `///` comments of the headers. With --check, fails if that is stale.

docs/extending.md describes the commands that a comment may hold.
"""

import argparse
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from declarations import Declaration, declarations

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include" / "tenfold"
NOTICE = "<!-- Written by docs/tools/api.py from the headers' comments. -->"
DEVICE_HEADERS = {"cuda.hpp", "cublas.hpp", "cufft.hpp"}
COMMANDS = {"call", "family", "like", "page", "throws", "under", "unlisted"}


@dataclass
class Comment:
    prose: str = ""
    commands: list[tuple[str, str]] = field(default_factory=list)

    @staticmethod
    def of(lines: list[str]) -> "Comment":
        result = Comment()
        for line in lines:
            if line.startswith("@"):
                command, _, rest = line[1:].partition(" ")
                if command not in COMMANDS:
                    raise ValueError(f"@{command} is no command")
                result.commands.append((command, rest))
            elif result.commands and result.commands[-1][0] == "throws":
                result.commands[-1] = ("throws", f"{result.commands[-1][1]} {line}")
            else:
                result.prose = f"{result.prose} {line}".strip()
        return result

    def all(self, command: str) -> list[str]:
        return [rest for each, rest in self.commands if each == command]


@dataclass
class Form:
    """The signatures that share a comment."""

    comment: Comment
    signatures: list[str] = field(default_factory=list)


@dataclass
class Entry:
    names: list[str]
    header: str
    is_function: bool
    forms: list[Form] = field(default_factory=list)
    members: list[Form] = field(default_factory=list)

    def add(self, signatures: list[str]) -> None:
        known = [each for form in self.forms for each in form.signatures]
        known += [each.replace("[policy], ", "") for each in known]
        self.forms[-1].signatures += [each for each in signatures if each not in known]


@dataclass
class Page:
    title: str = ""
    introduction: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)


def public_headers() -> dict[Path, str]:
    """For each file, the line that includes it. A device's header is named only if none else is."""

    def reach(path: Path, seen: dict[Path, None]) -> list[Path]:
        seen[path] = None
        for name in re.findall(r"^#include <tenfold/(.*)>", path.read_text(), re.MULTILINE):
            if INCLUDE / name not in seen:
                reach(INCLUDE / name, seen)
        return list(seen)

    reached = {header.name: reach(header, {}) for header in sorted(INCLUDE.glob("*.hpp"))}
    result = {}
    for path in [path for paths in sorted(reached.values(), key=len) for path in paths]:
        names = {name for name in reached if path in reached[name]}
        names = names - DEVICE_HEADERS or names
        least = [
            n for n in names if not any(INCLUDE / other in reached[n] for other in names - {n})
        ]
        result[path] = "#include " + "  // or ".join(f"<tenfold/{n}>" for n in sorted(least))
    return result


def signatures_of(declared: Declaration, comment: Comment) -> list[str]:
    scope = declared.name[: declared.name.rfind(":") + 1]
    given = [call if scope in call else scope + call for call in comment.all("call")]
    made = [
        scope + each.signatures[0]
        for each in declared.members
        if scope + each.name == declared.name
    ]
    return given or declared.signatures + made


class Manual:
    def __init__(self) -> None:
        self.pages: dict[str, Page] = {}
        self.families: dict[str, Comment] = {}

    def read(self, path: Path, header: str) -> None:
        page, previous = "types", None
        for declared in declarations(path):
            try:
                comment = Comment.of(declared.comment)
                if not declared.name:
                    page = self.note(comment) or page
                elif not comment.all("unlisted"):
                    entries = self.pages.setdefault(page, Page()).entries
                    previous = self.enter(entries, declared, comment, header, previous)
            except ValueError as error:
                sys.exit(f"{path}:{declared.line}: {error}")

    def note(self, comment: Comment) -> str | None:
        """Takes a comment that stands alone, and returns the page that it turns to."""
        for name in comment.all("family"):
            if self.families.setdefault(name, comment) is not comment:
                raise ValueError(f"the family {name} is defined twice")
        for rest in comment.all("page"):
            name, _, title = rest.partition(" ")
            if title:
                page = self.pages.setdefault(name, Page())
                page.title, page.introduction = title, comment.prose
            return name
        return None

    @staticmethod
    def enter(
        entries: dict[str, Entry],
        declared: Declaration,
        comment: Comment,
        header: str,
        previous: Entry | None,
    ) -> Entry | None:
        name = next(iter(comment.all("under")), declared.name)
        entry = entries.get(name)
        if comment.prose or comment.all("like"):
            entry = entries.setdefault(name, Entry([name], header, declared.is_function))
            entry.forms.append(Form(comment))
            for member in declared.members:
                about = Comment.of(member.comment)
                if about.prose and not about.all("unlisted"):
                    entry.members.append(Form(about, signatures_of(member, about)))
        elif declared.signatures[0].startswith("struct") and name.endswith("_t"):
            return previous  # the type of an option
        elif not entry:
            # A constant, an alias or an operator may share the comment before it.
            if not previous or (declared.is_function and not name.startswith("operator")):
                raise ValueError(f"{name} is public, and has no comment")
            entry = previous
            entry.names += [] if name in entry.names else [name]
        entry.add(signatures_of(declared, comment))
        return entry

    def with_families(self, comment: Comment) -> list[Comment]:
        """The comment and all that it is like. Each one comes before those that it names."""
        names = " ".join(comment.all("like")).split()
        for name in set(names) - set(self.families):
            sys.exit(f"@like {name}: there is no such family")
        return [comment, *(each for n in names for each in self.with_families(self.families[n]))]

    def prose(self, form: Form) -> str:
        return " ".join(each.prose for each in self.with_families(form.comment) if each.prose)

    def errors(self, entry: Entry) -> list[str]:
        causes: dict[str, dict[str, None]] = {}
        for form in entry.forms + entry.members:
            family = self.with_families(form.comment)
            for thrown in [each for c in family[1:] + family[:1] for each in c.all("throws")]:
                name, _, cause = thrown.partition(" ")
                causes.setdefault(name, {})[cause.removesuffix(".")] = None
        return [f"`{name}` {'; '.join(each)}." for name, each in causes.items()]

    def entry_text(self, entry: Entry) -> list[str]:
        blocks = [f"## {', '.join(f'`{n}`' for names in entry.names for n in names.split(', '))}"]
        include = [entry.header]
        for form in entry.forms:
            blocks += ["\n".join(["```cpp", *include, *form.signatures, "```"]), self.prose(form)]
            include = []
        if entry.members:
            rows = [f"| `{each.signatures[0]}` | {self.prose(each)} |" for each in entry.members]
            blocks.append("\n".join(["| Member | Notes |", "|---|---|", *rows]))
        if (errors := self.errors(entry)) or entry.is_function:
            blocks.append(f"**Errors:** {' '.join(errors) or 'none of its own.'}")
        return blocks

    def texts(self) -> dict[str, str]:
        result, index = {}, [NOTICE, "# All names"]
        listed = re.findall(r"api/(\w+)\.md", (ROOT / "docs/tools/mkdocs.yml").read_text())
        for name in set(self.pages) - set(listed):
            sys.exit(f"@page {name}: mkdocs.yml does not list api/{name}.md")
        index.append("[The guide](../reference.md#reading-a-signature) explains the signatures.")
        for name in sorted(self.pages, key=listed.index):
            page, links = self.pages[name], []
            blocks = [NOTICE, f"# {page.title}", page.introduction]
            order = sorted(page.entries.items(), key=lambda e: (not e[1].is_function, e[0].lower()))
            for _, entry in order:
                own = self.entry_text(entry)
                anchor = re.sub(r"[^\w ]", "", own[0][3:]).strip().replace(" ", "-").lower()
                links += [f"[{each}]({name}.md#{anchor})" for each in own[0][3:].split(", ")]
                blocks += own
            result[f"{name}.md"] = "\n\n".join(blocks) + "\n"
            index += [f"## [{page.title}]({name}.md)", "\n".join(links)]
        return result | {"README.md": "\n\n".join(index) + "\n"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    is_check = parser.parse_args().check

    manual = Manual()
    for path, header in public_headers().items():
        if path.parent.name != "once" and path.name != "advice.hpp":  # definitions, and refusals
            manual.read(path, header)

    folder = ROOT / "docs" / "api"
    folder.mkdir(exist_ok=True)
    wanted, found = manual.texts(), {path.name: path.read_text() for path in folder.glob("*.md")}
    stale = sorted(name for name in wanted | found if wanted.get(name) != found.get(name))
    if is_check and stale:
        sys.exit(f"docs/api is stale ({', '.join(stale)}): run python docs/tools/api.py")
    for name in stale:
        if name in wanted:
            (folder / name).write_text(wanted[name])
        else:
            (folder / name).unlink()


if __name__ == "__main__":
    main()
