"""Measure which conformance tests run each method, and write exercised.tsv."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab.cite.design import RELEASES, Design, Method
from lab.cite.sources import HERE, ROOT, Definition, read_table
from tools.gtests import Test, tests_in
from tools.project import build, output_of, run_main

BUILD = ROOT / "build" / "coverage"
# The suite's directories, and the designs that each is compiled for.
SUITES = {"jdk7": ["contract", "differences", "cpp_only"],
          "jdk8": ["contract", "differences", "cpp_only", "jdk8_only"]}
MOST_TESTS = 3
# A line that only a race reaches is seldom reached each time.
REPEATS = 3
# A line that more of the suite runs says nothing about what a test is for.
MOST_POPULAR = 0.15
# Of the rare lines that a test runs, where each counts for less the more tests run it.
LEAST_SHARE = 0.1
# So that a test with next to no rare lines is not about the one that it has.
LEAST_RARITY = 1.0

Line = tuple[str, int]


class Suite:
    def __init__(self, variant: str) -> None:
        self.tests = {test.name: test._replace(file=file.relative_to(ROOT))
                      for directory in SUITES[variant]
                      for file in sorted((ROOT / "conformance" / directory).glob("*.cpp"))
                      for test in tests_in(file)}
        self.measured = {row["method"]: row for row in read_table("exercised.tsv", variant)}

    def tests_of(self, method: Method) -> tuple[int, list[Test]]:
        """How many tests run it, and the few that have most to do with it."""
        row = self.measured.get(method.member.full_name, {"count": "0", "tests": ""})
        return int(row["count"]), [self.tests[name] for name in row["tests"].split()
                                   if name in self.tests]


def lines_run_once(variant: str, test: Test) -> set[Line]:
    with tempfile.TemporaryDirectory() as scratch:
        program = BUILD / "conformance" / f"conformance_{variant}"
        result = subprocess.run([program, f"--gtest_filter={test.name}:*/{test.name}/*"],
                                env=os.environ | {"GCOV_PREFIX": scratch}, capture_output=True,
                                text=True, timeout=600, check=False)
        if result.returncode != 0:
            print(f"{test.name} is left out: run alone, it fails on {variant}", file=sys.stderr)
            return set()
        # Only the library's own objects: reading the suite's would take a hundred times longer.
        counts = list(Path(f"{scratch}{BUILD}", f"{variant}_variant").rglob("*.gcda"))
        for file in counts:
            notes = file.with_suffix(".gcno")
            notes.symlink_to("/" / notes.relative_to(scratch))
        reports = output_of("gcov", "--json-format", "--stdout", *counts) if counts else ""
    return {(os.path.relpath(BUILD / file["file"], ROOT), line["line_number"])
            for report in reports.splitlines() for file in json.loads(report)["files"]
            if f"{variant}_variant" in file["file"] for line in file["lines"] if line["count"]}


def lines_run(variant: str, test: Test) -> set[Line]:
    return set.intersection(*(lines_run_once(variant, test) for _ in range(REPEATS)))


def lines_in(parts: list[Definition]) -> set[Line]:
    """A header's are left out: the linker may have kept the suite's copy of its functions."""
    return {(part.file, line) for part in parts if part.file.endswith(".cpp")
            for line in range(part.first, part.last + 1)}


def rows_of(design: Design, runs: dict[Test, set[Line]]) -> Iterator[str]:
    popularity = Counter(line for lines in runs.values() for line in lines)

    def rarity(lines: set[Line]) -> float:
        return sum(1 / popularity[line] for line in lines
                   if popularity[line] <= MOST_POPULAR * len(runs))

    totals = {test: max(rarity(lines), LEAST_RARITY) for test, lines in runs.items()}
    for method in design.methods:
        name, entry, own = method.member.name, lines_in(method.source), lines_in(method.parts)
        shares = {test: rarity(lines & own) / totals[test] for test, lines in runs.items()
                  if lines & entry}
        named = {test for test in shares if f"{name}(" in test.code and re.search(
            rf"{name[0].upper()}{name[1:]}(?![a-z])", test.name.partition(".")[2])}
        best = sorted((test for test in shares if test in named or shares[test] >= LEAST_SHARE),
                      key=lambda test: (test not in named, -shares[test]))[:MOST_TESTS]
        if best:
            yield "\t".join([design.variant[-1], method.member.full_name, str(len(shares)),
                             " ".join(test.name for test in best)])


def main() -> bool:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not build("coverage", *(f"conformance_{variant}" for variant in RELEASES)):
        return False
    rows = ["jdk\tmethod\tcount\ttests"]
    for variant in RELEASES:
        tests = [test for test in Suite(variant).tests.values() if not test.name.startswith("Slow")]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = dict(zip(tests, pool.map(lines_run, [variant] * len(tests), tests)))
        rows += rows_of(Design(variant), runs)
    (HERE / "exercised.tsv").write_text("\n".join(rows) + "\n")
    return True


if __name__ == "__main__":
    run_main("exercised", main)
