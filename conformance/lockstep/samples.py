"""Choosing the recorded traces that the tests replay without Java."""

import gzip
from collections.abc import Iterable

from conformance.lockstep.recording import HERE

LONGEST_SAMPLE = 6000


def features(trace: bytes) -> set[tuple[bytes, ...]]:
    """Each kind of step at each Java source line, with failed and successful CASes apart."""
    found: set[tuple[bytes, ...]] = set()
    for line in trace.splitlines()[2:-1]:
        step, _, place = line.partition(b"\t")
        words = step.split()
        if words[1] in (b"cas", b"wake"):
            found.add((place, words[1], words[-1]))
        elif words[1] == b"note":
            found.add((words[1], words[2]))
        elif place:
            found.add((place, *words[1:2], *b"".join(words[2:3]).split(b".")[1:]))
    return found


def update(variant: str, traces: Iterable[bytes]) -> str:
    """Keep a few short traces that between them have every feature. Returns a summary."""
    candidates = [(trace, features(trace)) for trace in traces
                  if trace.count(b"\n") <= LONGEST_SAMPLE]
    missing = set().union(*(found for _, found in candidates))
    chosen = []
    while missing:
        trace, found = max(candidates, key=lambda each: len(each[1] & missing) / len(each[0]))
        chosen.append(trace)
        missing -= found
    text = b"".join(chosen)
    file = HERE / "samples" / f"{variant}.trace.gz"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(gzip.compress(text, mtime=0))
    steps = text.count(b"\n") - 3 * len(chosen)
    return f"{file}: {len(chosen)} runs, {steps:,} steps"
