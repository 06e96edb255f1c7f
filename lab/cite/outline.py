"""Finds the functions in a Java or C++ source file, by matching braces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?\*/|^#.*|"(\\.|[^"\\\n])*"|(?<!\w)'(\\.|[^'\\])'""", re.M)
DECORATION = re.compile(
    r"\[\[\w+\]\]|@[\w.]+(\([^)]*\))?|alignas\([^)]*\)|\b(public|protected|private):(?!:)"
    r"|template <.*>\n")
CONTAINER = re.compile(r"\b(?:class|struct|interface) +(\w+)|\bnamespace\b")
FUNCTION = re.compile(r"[^=(]*?((?:\w+::)*~?\w+)\s*\(")


class Function(NamedTuple):
    owner: str  # nested classes are joined by dots, and a free function has none
    name: str
    first: int
    last: int
    has_body: bool


def blank(match: re.Match[str]) -> str:
    """Keep the offsets and the line numbers of everything else."""
    return re.sub(r"[^\n]", " ", match.group())


def outer_marks(code: str) -> Iterator[tuple[int, str]]:
    """Each brace and semicolon that is not inside parentheses."""
    depth = 0
    for mark in re.finditer(r"[(){};]", code):
        depth += {"(": 1, ")": -1}.get(mark.group(), 0)
        if depth == 0 and mark.group() != ")":
            yield mark.start(), mark.group()


def end_of_block(marks: Iterator[tuple[int, str]]) -> int:
    depth = 1
    for offset, mark in marks:
        depth += {"{": 1, "}": -1}.get(mark, 0)
        if depth == 0:
            return offset
    raise ValueError("a brace is never closed")


def functions(text: str) -> Iterator[Function]:
    code = DECORATION.sub(blank, NOT_CODE.sub(blank, text))
    classes: list[str] = []
    marks = outer_marks(code)
    start = 0
    for offset, mark in marks:
        head = code[start:offset].lstrip()
        container = CONTAINER.search(head)
        function = FUNCTION.match(head)
        end = offset
        if mark == "}":
            classes.pop()
        elif mark == "{" and container:
            classes.append(container.group(1) or "")
        else:
            end = end_of_block(marks) if mark == "{" else offset
            if function:
                *owner, name = [each for each in classes if each] + function.group(1).split("::")
                yield Function(".".join(owner), name, code.count("\n", 0, offset - len(head)) + 1,
                               code.count("\n", 0, end) + 1, mark == "{")
        start = end + 1
