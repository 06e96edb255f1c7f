"""The invariants, from the comments in the variants that define them."""

import re
from pathlib import Path
from typing import NamedTuple

ID = re.compile(r"\bJ[78]-[A-Z]+-\d+\b")
DEFINITION = re.compile(rf"({ID.pattern}): ")


class Invariant(NamedTuple):
    id: str
    file: str
    line: int
    text: str


def variant_sources(root: Path, variant: str) -> list[Path]:
    return sorted((root / f"{variant}_variant").rglob("*.[ch]pp"))


def comment_on(line: str) -> str:
    return line.strip().removeprefix("//").strip() if line.strip().startswith("//") else ""


def defined_in(root: Path, file: Path) -> list[Invariant]:
    """A definition runs to the end of its paragraph, or to the next definition."""
    comments = [comment_on(line) for line in file.read_text().splitlines()] + [""]
    found = []
    for index, comment in enumerate(comments):
        for match in DEFINITION.finditer(comment):
            paragraph = " ".join(comments[index:comments.index("", index)])
            text = DEFINITION.split(paragraph[match.end():])[0].strip()
            found.append(Invariant(match.group(1), str(file.relative_to(root)), index + 1, text))
    return found


def all_definitions(root: Path) -> list[Invariant]:
    return [invariant for variant in ("jdk7", "jdk8") for file in variant_sources(root, variant)
            for invariant in defined_in(root, file)]
