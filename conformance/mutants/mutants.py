"""Why is this line here? Remove it from a copy of the sources, and show what breaks."""

import argparse
import difflib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from conformance.mutants.mutation import Copy, Mutant, all_mutants, todays
from tools import catalogue
from tools.matrix_quick import DIFFERS, WRONG
from tools.project import ROOT, Unusable, between, run_main

SCHEDULES = 20_000
TIME_LIMIT = 600
# The end of Relacy's history is where the threads came to rest.
HISTORY_LINES = 25


class Verdict(NamedTuple):
    name: str
    broke: bool
    failure: str
    schedules: int
    report: str


def checker_of(mutant: Mutant) -> str:
    return "conformance/" + ("weak/weak_checks" if mutant.weak else "mutants/mutant_probe")


def subject_of(mutant: Mutant) -> list[str]:
    file = catalogue.FOLDER / "mutants" / f"{mutant.scenario}.json"
    return [str(file) if file.exists() else mutant.scenario, mutant.variant,
            "exact" if mutant.exact else "default"]


def search_of(mutant: Mutant, schedules: int) -> list[str]:
    if mutant.weak:
        return [mutant.weak, str(schedules)]
    return [*subject_of(mutant), str(schedules),
            *([] if mutant.preemptions is None else [str(mutant.preemptions)])]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, text=True, errors="replace", check=False, timeout=TIME_LIMIT,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unusable(str(error)) from error


def read_failure(mutant: Mutant, output: str) -> tuple[str, int, str]:
    """The kind of failure, the schedule that it came in, and what to show of it."""
    if mutant.weak:
        found = re.search(r"^(?P<kind>[A-Z][A-Z ]+).*\niteration: (?P<count>\d+)", output, re.M)
        history = re.findall(r"^\[\d+\] .*", output.partition("\nthread 0:")[0], re.M)
        output = "\n".join([found[0] if found else "", *history[-HISTORY_LINES:], ""])
    else:
        found = re.search(r"Found after (?P<count>\d+) schedules?: (?P<kind>[^:]+)", output)
    if not found:
        raise Unusable(f"{mutant.name} ended without a verdict:\n{output}")
    return found["kind"].strip().lower(), int(found["count"]), output


def judge(mutant: Mutant, copy: Copy) -> Verdict:
    with copy.holding(mutant):
        mutated = run(copy.build(checker_of(mutant)), *search_of(mutant, SCHEDULES))
    if mutated.returncode == 0:
        return Verdict(mutant.name, False, "no failure found", SCHEDULES, mutated.stdout)

    failure, schedules, report = read_failure(mutant, mutated.stdout.replace(f"{copy.source}/", ""))
    original = run(copy.binary / Path(checker_of(mutant)).name,
                   *search_of(mutant, max(schedules, 1000)))
    if original.returncode != 0:
        return Verdict(mutant.name, False, "fails unchanged too", schedules, original.stdout)
    return Verdict(mutant.name, True, failure, schedules, report)


def reduction_holds(mutant: Mutant, copy: Copy, seconds: int) -> bool:
    """Whether the reduced search meets, in the mutant, all that the plain search does."""
    with copy.holding(mutant):
        compared = run(copy.build("conformance/mutants/reduction_check"), "2", str(seconds),
                       *subject_of(mutant))
    print(f"{mutant.name:<27} {compared.stdout.strip().splitlines()[0]}", flush=True)
    return compared.returncode == 0


def quick_verdict(mutant: Mutant, copy: Copy) -> bool:
    """Whether './run matrix --quick' objects, though it is not told what has changed."""
    # A line that is gone can leave a variable unused, and a warning is no verdict.
    with copy.holding(mutant):
        done = subprocess.run([copy.source / "run", "matrix", "--quick", "--variant",
                               mutant.variant], env=os.environ | {"CXXFLAGS": "-w"}, text=True,
                              errors="replace", capture_output=True, check=False)
    if done.returncode not in (0, 1) or "not run" in done.stdout:
        raise Unusable(f"{mutant.name} got no whole verdict:\n{done.stderr}{done.stdout}")
    suites = ElementTree.parse(copy.source / "build" / "matrix" / "junit.xml").getroot()
    failed = [suite.attrib["name"].split(".") for suite in suites if suite.get("failures") != "0"]
    said = {verdict: ", ".join(checker for _, checker, column in failed if column == verdict)
            for verdict in (WRONG, DIFFERS)}
    print(f"{mutant.name:<27}", "; ".join(f"{verdict}: {checkers}" for verdict, checkers
                                          in said.items() if checkers) or "MISSED", flush=True)
    print(done.stdout, file=sys.stderr)
    return bool(failed)


def explain(mutant: Mutant, verdict: Verdict) -> None:
    print(f"{mutant.name}, in {mutant.method}: {mutant.change}.\n{mutant.why}.\n")
    for file, text in mutant.sources().items():
        before = (ROOT / file).read_text().splitlines(keepends=True)
        sys.stdout.writelines(difflib.unified_diff(before, text.splitlines(keepends=True),
                                                   file, file, n=2))
    print(f"\n{verdict.report}")


def choose(parser: argparse.ArgumentParser, mutants: list[Mutant],
           words: list[str]) -> list[Mutant]:
    by_name = {mutant.name: mutant for mutant in mutants}
    for word in words:
        if word.lower() not in by_name:
            near = difflib.get_close_matches(word.lower(), by_name, cutoff=0.4)
            parser.error(f"no mutant is named '{word}'; try {', '.join([*near, '--list'])}")
    return [by_name[word.lower()] for word in words] or mutants


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./run mutants", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="show these in full; with none, a line for each")
    parser.add_argument("--list", action="store_true", help="list them, and build nothing")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    parser.add_argument("--sample", type=between(1, 1000), metavar="N",
                        help="only N of them, chosen by the date")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--reduction", type=between(1, 250), metavar="SECONDS",
                         help="instead, compare the reduced and the plain search for so long")
    instead.add_argument("--quick", action="store_true",
                         help="instead, show which checkers of './run matrix --quick' object")
    arguments = parser.parse_args()
    listed = [mutant for mutant in all_mutants() if mutant.name]
    mutants = todays(choose(parser, listed, arguments.names), arguments.sample)

    if arguments.list:
        entries = [{"name": mutant.name, "method": mutant.method, "change": mutant.change}
                   for mutant in mutants]
        print(json.dumps({"mutants": entries}, indent=2) if arguments.json else
              "\n".join("{name:<27} {method}: {change}".format(**entry) for entry in entries))
        return True

    print("building the unchanged sources", file=sys.stderr)
    copy = Copy("mutants", "weak", "-DFORKJOIN_BUILD_LAB=ON")
    if arguments.reduction:
        held = [reduction_holds(mutant, copy, arguments.reduction)
                for mutant in mutants if not mutant.weak]
        return all(held)
    if arguments.quick:
        caught = sum(quick_verdict(mutant, copy) for mutant in mutants)
        print(f"{caught} of {len(mutants)} caught")
        return caught == len(mutants)
    for program in {checker_of(mutant) for mutant in mutants}:
        shutil.copy(copy.build(program), copy.binary)
    verdicts = []
    for mutant in mutants:
        verdicts.append(verdict := judge(mutant, copy))
        if arguments.names and not arguments.json:
            explain(mutant, verdict)
        print(f"{mutant.name:<27} {verdict.failure} (schedules: {verdict.schedules})", flush=True,
              file=sys.stderr if arguments.json else sys.stdout)
    broke = sum(verdict.broke for verdict in verdicts)
    print(json.dumps({"mutants": [verdict._asdict() for verdict in verdicts]}, indent=2)
          if arguments.json else f"{broke} of {len(verdicts)} break, and pass without the change")
    return broke == len(verdicts)


if __name__ == "__main__":
    run_main("mutants", main)
