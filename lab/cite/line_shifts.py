"""Where an access really stands, if javac has recorded another line of its statement.

javac notes a line only at some places in a statement, such as a call. A read in between gets the
last line that it noted.
"""

import itertools
import re
from collections.abc import Iterator

from conformance.lockstep.line_map import OUTER, samples_of

ACCESS = re.compile(r"^T\d+ (ldv?|st[vr]?|cas) \w+(?:\.(\w+))?.*\t(\w+)\S*:(\d+)$", re.M)
ELEMENT = r"\w\[[\w(]"
UNSAFE = r"\b(U|UNSAFE)\."


def statement_around(code: list[str], line: int) -> Iterator[int]:
    """The line itself, then the rest of its statement, and then the part before it."""
    def ends_one(number: int) -> bool:
        return code[number - 1].endswith((";", "{", "}"))

    yield from range(line, next(filter(ends_one, itertools.count(line))) + 1)
    yield from itertools.takewhile(lambda number: not ends_one(number), range(line - 1, 0, -1))


def pattern_of(op: str, field: str) -> str:
    """An access through Unsafe names an offset, and not the field."""
    if op == "cas":
        return "compareAndSwap"
    if not field:
        return f"{ELEMENT}|{UNSAFE}" if op != "ld" else rf"{ELEMENT}|\.getObject\b"
    return rf"\b{field}\b" if op.startswith("ld") else rf"\b{field}\b|{UNSAFE}"


def rows(variant: str, texts: dict[str, str]) -> Iterator[list[str]]:
    codes = {outer: [line.partition("//")[0].rstrip() for line in text.splitlines()]
             for outer, text in texts.items()}
    sites = {(outer, int(line), op, field)
             for op, field, owner, line in set(ACCESS.findall(samples_of(variant)))
             if (outer := OUTER.get(owner, owner)) in codes}
    for outer, line, op, field in sorted(sites):
        real = next((number for number in statement_around(codes[outer], line)
                     if re.search(pattern_of(op, field), codes[outer][number - 1])), line)
        if real != line:
            yield [variant[-1], f"{outer}.java", str(line), op, field, str(real)]
