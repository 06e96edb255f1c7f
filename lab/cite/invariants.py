"""Citations of the invariants, from the comments in the variants that define them."""

import functools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lab.cite.design import RELEASES, Design, Method, briefs
from lab.cite.sources import Definition, Json, StaleMap, lines_of, sources_in
from lab.cite.statements import MOST_LINES

ID = re.compile(r"\bJ[78]-[A-Z]+-\d+\b")
DEFINITION = re.compile(rf"({ID.pattern}): ")


class Invariant(NamedTuple):
    id: str
    file: str
    line: int
    text: str


def comment_on(line: str) -> str:
    return line.strip().removeprefix("//").strip() if line.strip().startswith("//") else ""


def defined_in(file: str) -> Iterator[Invariant]:
    """A definition runs to the end of its paragraph, or to the next definition."""
    comments = [*map(comment_on, lines_of(file)), ""]
    for index, comment in enumerate(comments):
        for match in DEFINITION.finditer(comment):
            paragraph = " ".join(comments[index:comments.index("", index)])
            text = DEFINITION.split(paragraph[match.end():])[0].strip()
            yield Invariant(match.group(1), file, index + 1, text)


@functools.cache
def defined() -> dict[str, Invariant]:
    return {each.id: each for variant in RELEASES for file in sources_in(f"{variant}_variant")
            for each in defined_in(file)}


def named(variant: str, cell: str, parts: Iterable[Definition]) -> list[Invariant]:
    """Those in a table's cell, which leaves out their prefix, and those in the code's comments."""
    ids = {f"J{variant[-1]}-{name}" for name in cell.split()}
    ids.update(*(ID.findall(f"{part.comment}\n{part.code}") for part in parts))
    for unknown in ids - defined().keys():
        raise StaleMap(f"{unknown} is named, but is not defined")
    return [defined()[each] for each in sorted(ids)]


def of_method(method: Method) -> list[Invariant]:
    return named(method.member.variant, method.row["invariants"], method.parts)


def excerpt_of(invariant: Invariant, design: Design, keepers: list[Method]) -> Json:
    """The function that defines it, or else the shortest to cite it, or else one that keeps it."""
    for each in design.functions:
        if each.file == invariant.file and each.lead <= invariant.line <= each.last:
            return each.excerpt((invariant.line, invariant.line))
    for each in sorted(design.functions, key=lambda function: len(function.code)):
        if invariant.id in each.comment + each.code:
            return each.excerpt(each.span_with(invariant.id))
    return min((method.source[0] for method in keepers),
               key=lambda each: abs(each.last + 1 - each.first - MOST_LINES)).excerpt()


def entries(design: Design) -> Iterator[Json]:
    prefix = f"J{design.variant[-1]}"
    for each in sorted(each for each in defined().values() if each.id.startswith(prefix)):
        keepers = [method for method in design.methods if each in of_method(method)]
        if not keepers:
            raise StaleMap(f"no method keeps {each.id}; add it to a row of lab/cite/methods.tsv")
        excerpt = excerpt_of(each, design, keepers)
        twins = [other for other in defined() if other != each.id and other[2:] == each.id[2:]]
        yield {"kind": "invariant", "variant": design.variant, "name": each.id,
               "summary": each.text[0].upper() + each.text[1:],
               "source": [{"file": each.file, "first": each.line, "last": each.line}],
               "excerpt": excerpt, "methods": briefs(keepers, excerpt),
               "counterpart": twins[0] if twins else None}
