"""Each method's C++ beside its Java, as rows of line numbers, from the map of lines."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lab.cite.design import PLUMBING, Design, Method
from lab.cite.sources import Definition, Json, read_table
from lab.cite.statements import Span
from tools.catalogue import LINE_MAP

# Beside a helper, more lines of Java than this between two accesses are some other part's.
LONGEST_GAP = 12


class Row(NamedTuple):
    """A line of 0 leaves that side empty."""

    cpp: int
    java: int
    is_access: bool = False


@functools.cache
def calls_in(part: Definition) -> set[str]:
    return set(re.findall(r"(\w+)\(", re.sub("//.*", "", part.code)))


def is_within(line: int, spans: list[Span]) -> bool:
    return any(first <= line <= last for first, last in spans)


def in_order(pairs: list[Row]) -> set[Row]:
    """The most pairs that both languages have in the same order. Accesses count before calls."""
    def weight(chain: Iterable[Row]) -> int:
        return sum(1 + pair.is_access for pair in chain)

    chains: list[list[Row]] = [[]]
    for pair in pairs:
        earlier = (chain for chain in chains if not chain or chain[-1].java <= pair.java)
        best = max(earlier, key=weight)
        chains.append([*best, pair])
    return set(max(chains, key=weight))


def rows_of(part: Definition, pairs: list[Row], span: Span | None) -> Iterator[Row]:
    """`span` is Java that is to be shown whole. A pair that is out of order repeats its line."""
    anchors = in_order([pair for pair in pairs if not span or is_within(pair.java, [span])])
    kept = [pair for pair in pairs if pair.is_access or pair in anchors]
    if span:
        kept.append(Row(part.last, span[1]))
        anchors.add(kept[-1])
    cpp, java = part.first, span[0] if span else 0
    for pair in kept:
        is_filled = pair in anchors and (span or (java and pair.java - java <= LONGEST_GAP))
        gaps = range(cpp, pair.cpp), range(java, pair.java if is_filled else java)
        yield from itertools.starmap(Row, itertools.zip_longest(*gaps, fillvalue=0))
        if pair.is_access or pair.cpp >= cpp or pair.java >= java:
            yield pair
        cpp = pair.cpp + 1
        java = pair.java + 1 if pair in anchors else java
    yield from (Row(line, 0) for line in range(cpp, part.last + 1))


def block_of(part: Definition, rows: Iterable[Row]) -> Json:
    return {"name": part.name, "file": part.file,
            "rows": [[row.cpp, row.java, int(row.is_access)] for row in rows]}


class Aligner:
    def __init__(self, design: Design) -> None:
        self.steps: dict[Definition, set[tuple[int, str, int]]] = defaultdict(set)
        by_file = defaultdict(list)
        for part in design.functions:
            by_file[part.file].append(part)
        for row in read_table(LINE_MAP, design.variant):
            line = int(row["line"])
            for part in by_file[row["file"]]:
                if part.first <= line <= part.last:
                    self.steps[part].add((line, row["javaFile"], int(row["javaLine"])))

        ported = {part for method in design.methods for part in method.source}
        self.helpers = [part for part in design.functions
                        if part not in ported and part.name not in {*PLUMBING, "get"}]
        self.marked = {part for part in self.helpers
                       if "// helper" in part.code and "/added/" not in part.file}

    def parts_of(self, method: Method, file: str) -> list[Definition]:
        """With the helpers in other files, and whatever else makes one of the Java's steps."""
        parts = list(method.parts)
        for part in parts:
            calls, home = calls_in(part), (part.file, part.owner)
            parts += [each for each in self.helpers if each.name in calls and each not in parts
                      and (each in self.marked or (each.file, each.owner) == home)]
        spans = method.member.spans
        return parts + [part for part, steps in self.steps.items() if part not in parts and any(
            other == file and is_within(java, spans) for _, other, java in steps)]

    def accesses(self, part: Definition, file: str, spans: list[Span]) -> list[Row]:
        """A line that serves several methods is paired with this one's Java, if it has any."""
        every = {Row(cpp, java, True) for cpp, other, java in self.steps.get(part, ())
                 if other == file}
        own = {pair for pair in every if is_within(pair.java, spans)}
        served = {pair.cpp for pair in own}
        return sorted(own | {pair for pair in every if pair.cpp not in served})

    def blocks_of(self, method: Method) -> Iterator[Json]:
        file, spans = method.member.file, method.member.spans
        accesses = {part: self.accesses(part, file, spans) for part in self.parts_of(method, file)}
        starts = {part.name: min(lines) for part, pairs in accesses.items()
                  if (lines := [pair.java for pair in pairs if is_within(pair.java, spans)])}
        span_of = assign(method.source, spans, accesses)
        for part, pairs in accesses.items():
            own = [pair for pair in pairs if is_within(pair.java, spans)]
            is_caller = method.member.name in calls_in(part) - {part.name}
            if own and is_caller and part not in method.parts:
                # A method that takes a `Site` makes its steps at its callers' lines.
                yield block_of(part, own)
                continue
            # A call of a helper goes beside the first line that the helper stands for.
            calls = [Row(line, java) for name, java in starts.items() if name != part.name
                     and (line := part.line_with(f"{name}("))
                     and line not in {pair.cpp for pair in pairs}]
            yield block_of(part, rows_of(part, sorted(pairs + calls), span_of.get(part)))
        for first, last in spans:
            if (first, last) not in span_of.values():
                yield {"name": method.member.name, "file": "",
                       "rows": [[0, line, 0] for line in range(first, last + 1)]}


def assign(overloads: list[Definition], spans: list[Span],
           accesses: dict[Definition, list[Row]]) -> dict[Definition, Span]:
    """Pairs the overloads by their accesses, and those without any in their order."""
    found: dict[Definition, Span] = {}
    for by_access in (True, False):
        for part, span in itertools.product(overloads, spans):
            fits = not by_access or any(is_within(pair.java, [span]) for pair in accesses[part])
            if fits and part not in found and span not in found.values():
                found[part] = span
    return found


def listings(design: Design) -> Json:
    aligner = Aligner(design)
    return {method.member.full_name: list(aligner.blocks_of(method)) for method in design.methods}
