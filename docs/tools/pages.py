"""Lays out the site's pages in build/manual: docs/, and whatever it links to in the repository.

The README becomes the home page, a source file a page of code, and a folder a list. This fails if a
link has no target, or if the navigation and the pages differ. Zensical then checks the anchors.
"""

import posixpath
import re
import shutil
import sys
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
ROOT = TOOLS.parents[1]
OUT = ROOT / "build" / "manual"
AT_TOP = {"README.md": "index.md", "CHANGELOG.md": "CHANGELOG.md"}
# Code is matched too, so that what looks like a link in it is passed over.
LINK = re.compile(r"```.*?```|`[^`\n]*`|(?<=\]\()(?P<path>[^\s:#)]+)(?=[#)])", re.DOTALL)
UNSEARCHED = "---\nsearch:\n  exclude: true\n---\n"


def is_picture(path: str) -> bool:
    return path.endswith((".png", ".svg"))


def place_of(path: str) -> str:
    """Where the site has a file or a folder of the repository."""
    if path.startswith("docs/") and (path.endswith(".md") or is_picture(path)):
        return path.removeprefix("docs/")
    return AT_TOP.get(path, f"source/{path}" + ("" if is_picture(path) else ".md"))


def markdown_of(path: str) -> str:
    whole = ROOT / path
    if whole.suffix == ".md":
        return (UNSEARCHED if path == "docs/api/README.md" else "") + whole.read_text()
    heading = f"{UNSEARCHED}# `{path}`\n\n"
    if whole.is_dir():
        names = sorted(each.name for each in whole.iterdir() if each.name[0] not in "._")
        return heading + "".join(f"- [`{name}`]({whole.name}/{name})\n" for name in names)
    language = {".cu": "cuda", ".txt": "cmake"}.get(whole.suffix, whole.suffix[1:] or "text")
    try:
        return f"{heading}```{language}\n{whole.read_text()}```\n"
    except UnicodeDecodeError:
        return f"{heading}A binary file of {whole.stat().st_size:,} bytes.\n"


def lay_out(path: str, faults: list[str]) -> None:
    """Writes the page for a path, and those that it links to."""
    place = place_of(path)
    file = OUT / "docs" / place
    if file.exists():
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    if is_picture(path):
        shutil.copy(ROOT / path, file)
        return
    file.touch()

    def moved(link: re.Match[str]) -> str:
        if not link["path"]:
            return link[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link["path"]))
        if target.startswith(("..", "/")) or not (ROOT / target).exists():
            faults.append(f"{path}: the link to {link['path']} is dead")
            return link[0]
        lay_out(target, faults)
        return posixpath.relpath(place_of(target), posixpath.dirname(place) or ".")

    file.write_text(LINK.sub(moved, markdown_of(path)))


def main() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    pages = [*AT_TOP, *(each.relative_to(ROOT).as_posix() for each in ROOT.glob("docs/**/*.md"))]
    faults: list[str] = []
    for path in pages:
        lay_out(path, faults)
    shutil.copy(TOOLS / "mkdocs.yml", OUT)
    shutil.copy(TOOLS / "site.css", OUT / "docs")

    listed = set(re.findall(r"\S+\.md$", (TOOLS / "mkdocs.yml").read_text(), re.MULTILINE))
    present = {place_of(path) for path in pages}
    faults += [f"mkdocs.yml: {name} does not exist" for name in sorted(listed - present)]
    faults += [f"mkdocs.yml: {name} is not listed" for name in sorted(present - listed)]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
