"""The C++ that citations point at, and the tables beside this file."""

import functools
import re
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from lab.cite.outline import declarations
from tools.project import read_tsv

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EXCERPT_LINES = 12
REPAIR = re.compile(r"Repair (K\d+)")

Row = dict[str, str]
Json = dict[str, Any]


class StaleMap(Exception):
    """A table names something that the sources do not have."""


class Definition(NamedTuple):
    kind: str  # as in outline.py
    owner: str
    name: str
    file: str
    first: int
    last: int
    lead: int  # the first line of the comment above it

    @property
    def comment(self) -> str:
        return "\n".join(lines_of(self.file)[self.lead - 1:self.first - 1])

    @property
    def code(self) -> str:
        return "\n".join(lines_of(self.file)[self.first - 1:self.last])

    def place(self) -> Json:
        return {"name": self.name, "class": self.owner, "file": self.file, "first": self.first,
                "last": self.last}

    def excerpt(self, around: int | None = None) -> Json:
        """Its start, or else the lines that lead up to one line and follow it."""
        first = self.lead if self.kind == "variable" else self.first
        if around is not None:
            first = max(self.first, min(around - 3, self.last + 1 - EXCERPT_LINES))
        lines = lines_of(self.file)
        last = min(self.last, first + EXCERPT_LINES - 1)
        while lines[first - 1].strip() in ("", "}"):
            first += 1
        while not lines[last - 1]:
            last -= 1
        return {"file": self.file, "first": first, "last": last,
                "isWhole": first <= self.first and last == self.last,
                "text": textwrap.dedent("\n".join(lines[first - 1:last]))}

    def line_with(self, text: str) -> int | None:
        return next((number for number, line in enumerate(self.code.split("\n"), self.first)
                     if text in line), None)


def read_table(name: str | Path, variant: str) -> list[Row]:
    return [row for row in read_tsv(HERE / name) if variant[-1] in row["jdk"]]


@functools.cache
def lines_of(file: str) -> list[str]:
    return (ROOT / file).read_text(encoding="utf-8-sig").splitlines()


def sources_in(folder: str) -> list[str]:
    return sorted(str(file.relative_to(ROOT)) for file in (ROOT / folder).rglob("*.[ch]pp"))


@functools.cache
def definitions_in(folder: str) -> list[Definition]:
    found = []
    for file in sources_in(folder):
        lines = lines_of(file)
        for kind, owner, name, first, last in declarations("\n".join(lines)):
            lead = first
            while lines[lead - 2].lstrip().startswith("//"):
                lead -= 1
            found.append(Definition(kind, owner, name, file, first, last, lead))
    return found
