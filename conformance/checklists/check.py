"""Check that the suite covers every entry of its tables, and the variants every JDK member."""

import argparse
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from conformance.checklists.declarations import (Row, Test, facts_of, in_port_terms, read_table,
                                                 read_tests, test_sources)
from tools import catalogue
from tools.project import RELEASES, ROOT, read_tsv, run_main

VARIANT_BRANCH = re.compile(r"perVariant|FORKJOIN_VARIANT|jdk\d::")
# Where both variants inherit public methods from.
INHERITED = [f"port/include/forkjoin/port/{name}.hpp" for name in (
    "api/adapted_callable", "pool/pool_handle", "api/typed_task", "jvm/worker_thread")]
# A function outside a class: its name, and what follows its opening brace on that line.
DEFINITION = re.compile(r"^(?!//|\s)[^(\n]*?(~?\w+)\([^;{]*\{(.*)", re.M)


def check_declarations(known: set[str], tests: list[Test], excuses: list[Row]) -> Iterator[str]:
    covered = {item for test in tests for item in test.covers}
    excused = {excuse["id"] for excuse in excuses if excuse["part"] == "all"}
    for test in tests:
        yield from (f"{test.name} covers unknown {item}" for item in sorted(test.covers - known))
    yield from (f"no test covers {item}" for item in sorted(known - covered - excused))
    yield from (f"{item} is both covered and excused" for item in sorted(covered & excused))
    yield from (f"unknown {excuse['id']} is excused" for excuse in excuses
                if excuse["id"] not in known)


def check_contract(root: Path, shared: set[str], tests: list[Test]) -> Iterator[str]:
    """What both JDKs agree on has a test that cannot tell the variants apart."""
    covered = {item for test in tests for item in test.covers}
    in_contract = {item for test in tests if test.directory == "contract" for item in test.covers}
    for item in sorted(shared & covered - in_contract):
        yield f"{item} holds for both variants, so it needs a test in contract/"
    for path, source in test_sources(root).items():
        if path.parts[0] == "contract" and VARIANT_BRANCH.search(source):
            yield f"{path} branches on the variant"
        if re.search(r"DISABLED_|GTEST_SKIP", source):
            yield f"{path} disables a test"


def check_outcomes(row: Row, tests: list[Test], excuses: list[Row]) -> Iterator[str]:
    """Each fact that a real JDK showed is spelled out in a test that runs on that variant."""
    item = "row:" + row["id"]
    excused = {excuse["part"] for excuse in excuses if excuse["id"] == item}
    if "all" in excused:
        return
    for variant in RELEASES:
        expected = {fact for test in tests for fact in test.facts
                    if item in test.covers and (variant == "jdk8" or test.directory != "jdk8_only")}
        for fact in facts_of(row[variant]):
            if fact not in excused and in_port_terms(fact) not in expected:
                yield f"no test of {item} expects '{in_port_terms(fact)}' of {variant}"
    for part in sorted(excused - {*facts_of(row["jdk7"]), *facts_of(row["jdk8"])}):
        yield f"'{part}' is excused, but is not in {item}"


def identifiers(paths: list[Path]) -> set[str]:
    code = (re.sub(r'//.*|"[^"\n]*"', "", path.read_text(encoding="utf-8")) for path in paths)
    return {word.removesuffix("_") for text in code for word in re.findall(r"\w+", text)}


def members(root: Path, variant: str) -> list[tuple[str, str]]:
    """The class and name of each of the original's. A constructor has its class's name."""
    return [(row["class"], row["name"].replace("<init>", row["class"].split(".")[-1]))
            for row in read_tsv(root / catalogue.JAVA_LINES.relative_to(ROOT))
            if f"jdk{row['jdk']}" == variant and row["kind"] not in ("class", "initializer")]


def check_members(root: Path, variant: str) -> Iterator[str]:
    """By name only: lockstep is what compares the behaviour."""
    present = identifiers([*(root / f"{variant}_variant").rglob("*.?pp"),
                           *(root / header for header in INHERITED)])
    absent = [f"{owner}.{name}" for owner, name in members(root, variant) if name not in present]
    patterns = [pattern for row in read_table(root, "members_elsewhere.tsv")
                if row["variant"] in (variant, "both") for pattern in row["members"].split()]
    yield from (f"{variant} lacks {member}" for member in absent
                if not any(fnmatchcase(member, pattern) for pattern in patterns))
    yield from (f"{variant} lacks nothing that matches {pattern}" for pattern in patterns
                if not any(fnmatchcase(member, pattern) for member in absent))


def check_helpers(root: Path, variant: str) -> Iterator[str]:
    names = {"PoolCore", "Worker", "WorkerBase", "WorkQueueBase",
             *(name for _, name in members(root, variant))}
    for path in (root / f"{variant}_variant").glob("*.cpp"):
        for name, rest in DEFINITION.findall(path.read_text(encoding="utf-8")):
            if (name in names) == ("// helper" in rest):
                yield f"{variant}'s {name} must be either the original's or marked '// helper'"


def find_problems(root: Path) -> Iterator[str]:
    tests, problems = read_tests(root)
    excuses = [row | {"id": name} for row in read_table(root, "excused.tsv")
               for name in row["ids"].split()]
    behaviours = {row["id"]: row for row in catalogue.rows("behaviours.tsv")}
    items = {
        **{row["case"]: row["variants"] for row in read_table(root, "tck.tsv")},
        **{f"row:{name}": "differs" if row["section"] else "same"
           for name, row in behaviours.items()},
        **{f"hazard:{row['id']}": row["hazard"] for row in read_table(root, "hazards.tsv")},
    }

    yield from problems
    yield from check_declarations(set(items), tests, excuses)
    yield from check_contract(root, {item for item in items if items[item] in ("both", "same")},
                              tests)
    for row in behaviours.values():
        yield from check_outcomes(row, tests, excuses)
    for variant in RELEASES:
        yield from check_members(root, variant)
        yield from check_helpers(root, variant)


def main() -> bool:
    argparse.ArgumentParser(description=__doc__).parse_args()
    problems = list(find_problems(ROOT))
    print("\n".join(problems) or "every entry is covered or excused")
    return not problems


if __name__ == "__main__":
    run_main("checklists", main)
