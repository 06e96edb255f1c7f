"""Find dead links, stale places and bad invariant ids in the manual and the sources."""

import argparse
import collections
import re
import sys
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^```.*?^```", re.M | re.S)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")
TOP = r"(?:port|jdk[78]_variant|explorer|conformance|lab|tools|cmake|docs)"
PATH = re.compile(rf"(?<![\w/.<-])(?<!\]\()({TOP}/[\w/.-]*\.(?:[ch]pp|md|py|json|tsv|cmake))\b")
PLACE = re.compile(rf"{PATH.pattern}:(\d+)(?: \((\w+)\))?")
ID = re.compile(r"\bJ[78]-[A-Z]+-\d+\b")
SOURCES = ["port", "jdk7_variant", "jdk8_variant", "explorer", "conformance", "lab"]


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def anchors_of(page: Path) -> set[str]:
    return set(map(anchor_of, re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.M)))


def dead_links(page: Path) -> Iterator[str]:
    for path, anchor in LINK.findall(FENCED.sub("", page.read_text())):
        target = page.parent / path if path else page
        if not target.exists():
            yield f"the link to {path} is dead"
        elif anchor and (target.suffix != ".md" or anchor not in anchors_of(target)):
            yield f"{target.name} has no heading #{anchor}"


def function_around(lines: list[str], number: int) -> str:
    """The head of the definition that has this line, in a file formatted as ours are."""
    heads = [line for line in lines[:number] if re.match(r"[\w}]", line)]
    return heads[-1] if heads and number <= len(lines) else ""


def stale_places(root: Path, text: str) -> Iterator[str]:
    """A line number can be checked only if its function is named: `path:line (function)`.

    A fenced block may quote a program's output as it was, bare numbers included.
    """
    prose = FENCED.sub("", text)
    for path, number, function in PLACE.findall(text):
        if not function:
            if f"{path}:{number}" in prose:
                yield f"{path}:{number} would go stale unseen; name its function, or drop the line"
        elif (root / path).exists():
            head = function_around((root / path).read_text().splitlines(), int(number))
            if f"{function}(" not in head:
                yield f"{path}:{number} is not in {function}"


def problems(root: Path) -> Iterator[str]:
    pages = [root / "README.md", *root.glob("port/*.md"), *sorted(root.glob("docs/**/*.md"))]
    sources = [file for top in SOURCES for file in sorted((root / top).rglob("*.[ch]pp"))]
    definitions = collections.Counter(
        name for file in sources if file.relative_to(root).parts[0].endswith("_variant")
        for name in re.findall(rf"({ID.pattern}): ", file.read_text()))
    yield from (f"{name} is defined {count} times" for name, count in definitions.items()
                if count > 1)

    for file in pages + sources:
        text = file.read_text()
        found = [f"{name} is not defined" for name in ID.findall(text) if name not in definitions]
        found += [f"there is no {path}" for path in PATH.findall(text) if not (root / path).exists()
                  and (file in pages or path.startswith("docs/"))]
        if file in pages:
            found += [*dead_links(file), *stale_places(root, text)]
        yield from (f"{file.relative_to(root)}: {problem}" for problem in dict.fromkeys(found))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[2])
    found = list(problems(parser.parse_args().root))
    print("\n".join(found) or "every link, place and invariant id is sound")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
