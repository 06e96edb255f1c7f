"""The C++ that citations point at, and the tables beside this file."""

import functools
import re
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

from lab.cite import statements
from lab.cite.outline import declarations
from lab.cite.statements import Lines, Span
from tools.project import read_tsv

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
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
        return "\n".join(line for line in lines_of(self.file)[self.lead - 1:self.first - 1]
                         if line.lstrip().startswith("//"))

    @property
    def code(self) -> str:
        return "\n".join(lines_of(self.file)[self.first - 1:self.last])

    def place(self) -> Json:
        return {"name": self.name, "class": self.owner, "file": self.file, "first": self.first,
                "last": self.last}

    def window(self, point: Span | None = None) -> Span:
        """The whole statements around a point, or else those with which it begins."""
        if self.kind in ("variable", "alias"):
            return self.lead, self.last
        lines, whole = lines_of(self.file), (self.first, self.last)
        start, end = next(statements.bodies_of(lines, whole), whole)
        first, last = (min(max(line, start), end) for line in point or (start, start))
        return statements.around(lines, whole, (first, last))

    def excerpt(self, point: Span | None = None) -> Json:
        first, last = self.window(point)
        return {"file": self.file, "first": first, "last": last, "function": self.name,
                "isWhole": first <= self.first and last == self.last,
                "text": textwrap.dedent("\n".join(lines_of(self.file)[first - 1:last]))}

    def line_with(self, text: str, start: int = 0) -> int | None:
        lines = lines_of(self.file)
        return next((number for number in range(max(start, self.first), self.last + 1)
                     if text in lines[number - 1]), None)

    def span_with(self, opening: str, closing: str = "") -> Span | None:
        """From the line with one text to the next with the other."""
        first = self.line_with(opening)
        last = first and self.line_with(closing, first)
        return (first, last) if first and last else None


def read_table(name: str | Path, variant: str) -> list[Row]:
    return [row for row in read_tsv(HERE / name) if variant[-1] in row["jdk"]]


@functools.cache
def lines_of(file: str) -> Lines:
    return tuple((ROOT / file).read_text(encoding="utf-8-sig").splitlines())


def sources_in(folder: str) -> list[str]:
    return sorted(str(file.relative_to(ROOT)) for file in (ROOT / folder).rglob("*.[ch]pp"))


@functools.cache
def definitions_in(folder: str) -> list[Definition]:
    found = []
    for file in sources_in(folder):
        lines = lines_of(file)
        for kind, owner, name, first, last in declarations("\n".join(lines)):
            lead = first
            while lines[lead - 2].lstrip().startswith(("//", "template <")):
                lead -= 1
            found.append(Definition(kind, owner, name, file, first, last, lead))
    return found
