"""What the pages in docs/learn quote of fjlab's output, and the edits that they ask for.

A `text` block, or a table whose first column is "Step", quotes the last `./run` command before it.
"""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tools.project import ROOT

PARTS = re.compile(r"^\./run (?P<command>[^\n]*)|^```text\n(?P<text>.*?)^```"
                   r"|^(?P<table>\| Step \|.*?)\n(?!\|)", re.M | re.S)


class Quote(NamedTuple):
    arguments: list[str]
    lines: list[str]


def page(name: str) -> str:
    return (ROOT / "docs" / "learn" / f"{name}.md").read_text()


def quotes(text: str, kind: str) -> Iterator[Quote]:
    """`kind` is "text" or "table"."""
    arguments: list[str] = []
    for part in PARTS.finditer(text):
        if part["command"]:
            arguments = shlex.split(part["command"], comments=True)
        elif part[kind]:
            yield Quote(arguments, part[kind].splitlines())


def as_quoted(quote: Quote, output: str) -> list[str]:
    """Of a trace, every event, under its design if there are several. Else the lines it has."""
    if quote.arguments[0] != "trace":
        return [line for line in quote.lines if line in " ".join(output.split())]
    narratives = re.findall(r"^(.*)\n(step .*)event\n((?:.+\n)*)", output, re.M)
    lines = []
    for title, columns, events in narratives:
        lines += [title] if len(narratives) > 1 else []
        lines += [event[len(columns):] for event in events.splitlines()]
    return lines


def edits(text: str) -> Iterator[tuple[str, str, str]]:
    """For each `diff` block: the file, its old line, and the new one or nothing."""
    for edit in re.finditer(r"^```diff\n--- (.*)\n-(.*\n)(?:\+(.*\n))?```", text, re.M):
        yield edit[1], edit[2], edit[3] or ""
