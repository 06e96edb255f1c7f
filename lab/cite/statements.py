"""Choosing an excerpt that cuts no statement of the C++ in two."""

import functools
import re
from collections.abc import Iterator

MOST_LINES = 16
NOT_CODE = re.compile(r""""(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])'|//.*""")

Lines = tuple[str, ...]
Span = tuple[int, int]  # the first line and the last, counted from 1


@functools.cache
def shape_of(line: str) -> tuple[str, int]:
    """Its code, and how many more brackets that opens than it closes."""
    code = NOT_CODE.sub("", line).strip()
    return code, sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def statements_in(lines: Lines, body: Span) -> Iterator[Span]:
    """Each begins with the comment above it."""
    first, depth = 0, 0
    for number in range(body[0], body[1] + 1):
        code, opened = shape_of(lines[number - 1])
        first = first or (number if lines[number - 1].strip() else 0)
        depth += opened
        if depth == 0 and code.endswith((";", "}")):
            yield first, number
            first = 0


def bodies_of(lines: Lines, statement: Span) -> Iterator[Span]:
    """What stands between its outermost braces. An `if` with an `else` has several."""
    first, depth = 0, 0
    for number in range(statement[0], statement[1] + 1):
        code, opened = shape_of(lines[number - 1])
        if first and depth == 1 and code.startswith("}"):
            yield first, number - 1
            first = 0
        depth += opened
        if not first and depth == 1 and code.endswith("{"):
            first = number + 1


def around(lines: Lines, statement: Span, point: Span) -> Span:
    """The point with as many of its neighbours as fit, or all of `statement` if that fits."""
    if statement[1] - statement[0] < MOST_LINES:
        return statement
    body = next((each for each in bodies_of(lines, statement)
                 if each[0] <= point[0] and point[1] <= each[1]), None)
    siblings = list(statements_in(lines, body)) if body else []
    if not siblings:
        return statement
    start = max(sum(first <= point[0] for first, _ in siblings) - 1, 0)
    end = max(sum(first <= point[1] for first, _ in siblings) - 1, 0)
    if start == end and siblings[start][1] - siblings[start][0] >= MOST_LINES:
        return around(lines, siblings[start], point)

    while True:
        before = (start, end)
        if end + 1 < len(siblings) and siblings[end + 1][1] - siblings[start][0] < MOST_LINES:
            end += 1
        if start > 0 and siblings[end][1] - siblings[start - 1][0] < MOST_LINES:
            start -= 1
        if (start, end) == before:
            return siblings[start][0], siblings[end][1]
