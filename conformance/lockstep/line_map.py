"""Write the map from each step of the port to its line in the Java.

A replay of the recorded samples knows both lines of every step, so this needs no Java.
"""

import argparse
import gzip
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from conformance.lockstep.recording import HERE, build
from tools.catalogue import LINE_MAP, LINE_SHIFTS
from tools.project import RELEASES, Unusable, read_tsv, run_main

STEP = re.compile(r"^(T\d+) (\w+)(?: \w+\.(\w+))?", re.M)
PLACES = re.compile(r"^  (?:(\w+)\S*:(\d+))?\t(?:(.*):(\d+))?\t(.*)$", re.M)
# The recorder names a nested class without the one around it. Only these two make steps.
OUTER = {"WorkQueue": "ForkJoinPool", "QueueingFuture": "ExecutorCompletionService"}


class Row(NamedTuple):
    """A helper serves several of Java's methods, and a line may make several kinds of step."""

    jdk: str
    file: str
    line: int
    op: str
    field: str
    method: str  # the one that a trace gives the step
    javaFile: str
    javaLine: int


def samples_of(variant: str) -> str:
    return gzip.decompress((HERE / "samples" / f"{variant}.trace.gz").read_bytes()).decode()


def rows_of(variant: str, replayer: Sequence[str | Path]) -> Iterator[Row]:
    samples = samples_of(variant)
    replay = subprocess.run([*replayer, "--methods"], input=samples, capture_output=True,
                            encoding="utf-8", check=False)
    if replay.returncode != 0:
        raise Unusable(f"{variant} does not make the steps of the samples; see ./run lockstep")

    shifts = {(row["javaFile"], row["recorded"], row["op"], row["field"]): row["real"]
              for row in read_tsv(LINE_SHIFTS) if row["jdk"] == variant[-1]}
    latest: dict[str, Row] = {}
    for (thread, op, field), (owner, java_line, file, line, method) in zip(
            STEP.findall(samples), PLACES.findall(replay.stdout), strict=True):
        before = latest.pop(thread, None)
        if owner:
            java_file = f"{OUTER.get(owner, owner)}.java"
            real = int(shifts.get((java_file, java_line, op, field), java_line))
            latest[thread] = Row(variant[-1], file, int(line), op, field, method, java_file, real)
        elif before and (before.file, str(before.line)) == (file, line):
            # The recorder gives a call's place only to its first step, so a wake-up has none.
            latest[thread] = before._replace(op=op, field=field)
        if thread in latest:
            yield latest[thread]


def lines_of(variant: str, replayer: Sequence[str | Path]) -> list[str]:
    return ["\t".join(map(str, row)) for row in sorted(set(rows_of(variant, replayer)))]


def main() -> bool:
    argparse.ArgumentParser(description=__doc__).parse_args()
    replayer = [build("release", "lockstep_replay")]
    lines = [line for variant in RELEASES for line in lines_of(variant, replayer)]
    LINE_MAP.write_text("\n".join(["\t".join(Row._fields), *lines, ""]))
    print(f"{LINE_MAP}: {len(lines)} rows")
    return True


if __name__ == "__main__":
    run_main("line_map", main)
