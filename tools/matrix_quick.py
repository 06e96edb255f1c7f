"""A verdict on an edit: a little of every checker, on each design."""

import gzip
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from matrix_cells import Recipe
from matrix_report import Cell, with_lists
from outcomes import Tally, canaries, ctest, failed_case, passed_case
from project import RELEASES, ROOT, Unusable, build, designs

WRONG, DIFFERS = "is wrong", "differs from the JDK"
GENERATED_SCHEDULES = 5_000
SCHEDULES_OF_A_SCENARIO = 1_000
# An edit can make the pool loop without a step.
SECONDS_FOR_A_PROGRAM = 120
SANITIZER_REPORT = re.compile(r"(Thread|Address|Leak)Sanitizer: |: runtime error: ")

Tallies = dict[str, Tally]


def failure_of(program: str, *arguments: object, given: bytes = b"") -> str | None:
    """What a program of the release build printed, if it failed."""
    try:
        done = subprocess.run([ROOT / "build" / "release" / program, *map(str, arguments)],
                              cwd=ROOT, input=given, timeout=SECONDS_FOR_A_PROGRAM, check=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except subprocess.TimeoutExpired:
        return f"no end after {SECONDS_FOR_A_PROGRAM} s"
    if done.returncode == 0:
        return None
    output = done.stdout.decode(errors="replace")
    return output if done.returncode == 1 else f"it died with status {done.returncode}\n{output}"


def suite(preset: str, design: str) -> Tallies:
    """A test that pins what one JDK does shows a fault only if the sanitizer reports one."""
    tests = ["--tests-regex", rf"^({design}\.repaired\.|soak\.{design}$)", "--stop-on-failure"]
    wrong = ctest(preset, [*tests, "--label-exclude", "-slow$|^one-jdk$"])
    if wrong.failures:
        return {WRONG: wrong}
    differs = Tally([])
    for case in ctest(preset, [*tests, "--label-exclude", "-slow$", "-L", "^one-jdk$"]).cases:
        reported = SANITIZER_REPORT.search(case.findtext("system-out", ""))
        (wrong if reported else differs).cases.append(case)
    return {WRONG: wrong, DIFFERS: differs}


def scenarios(design: str) -> list[Path]:
    """Those of the known faults, and those that show why a line of this design's Java is there."""
    mutants = ROOT / "conformance" / "mutants"
    original = f"jdk{designs()[design]}"
    names = {mutant.get("scenario") for mutant in json.loads((mutants / "mutants.json").read_text())
             if mutant["variant"] == original}
    return [*sorted(ROOT.glob("explorer/scenarios/defects/*.json")),
            *sorted(file for file in mutants.glob("scenarios/*.json") if file.stem in names)]


def explorer(_: str, design: str) -> Tallies:
    searches = {"generated": GENERATED_SCHEDULES} | {
        str(file.relative_to(ROOT)): SCHEDULES_OF_A_SCENARIO for file in scenarios(design)}
    cases = []
    for subject, schedules in searches.items():
        output = failure_of("conformance/mutants/mutant_probe", subject, design, "default",
                            schedules)
        if output is None:
            cases.append(passed_case(Path(subject).stem))
            continue
        print(output, file=sys.stderr)
        kind = re.search(r"^Found after \d+ schedules?: ([^:]+)", output, re.M)
        cases.append(failed_case(
            f"./run explore {subject} --variant {design} --schedules {schedules}"
            f"  # {kind[1] if kind else output.splitlines()[0]}"))
        break
    return {WRONG: Tally(cases)}


def weak_memory(preset: str, design: str) -> Tallies:
    others = "|".join(["canary", *(name for name in designs() if name != design)])
    return {WRONG: ctest(preset, ["--tests-regex", r"^weak\.", "--label-exclude", f"^({others})$"])}


def lockstep(_: str, design: str) -> Tallies:
    samples = ROOT / "conformance/lockstep/samples" / f"jdk{designs()[design]}.trace.gz"
    output = failure_of("conformance/lockstep/lockstep_replay", "--stop-at-mismatch", design,
                        given=gzip.decompress(samples.read_bytes()))
    if output is None:
        return {DIFFERS: Tally([passed_case("the recorded runs")])}
    steps = re.search(r"(?:^ +\d+  T\d.*\n)*^ +Java  (.*)\n +port  (.*)", output, re.M)
    if not steps:
        print(output, file=sys.stderr)
        return {WRONG: Tally([failed_case(output.splitlines()[0])])}
    print(steps[0], file=sys.stderr)
    java, port = (" ".join(step.split()) for step in steps.groups())
    return {DIFFERS: Tally([failed_case(f"Java: {java}; {design}: {port}")])}


class Checker(NamedTuple):
    preset: str
    targets: tuple[str, ...]  # {} stands for the design
    check: Callable[[str, str], Tallies]
    recipe: Recipe = Recipe("c++")


SUITE = ("canary", "conformance_{}", "soak_{}")
CHECKERS = {
    "TSan": Checker("clang-tsan", SUITE, suite, Recipe("clang++", has_canaries=True)),
    "ASan": Checker("clang-asan", SUITE, suite, Recipe("clang++", has_canaries=True)),
    "explorer": Checker("release", ("mutant_probe",), explorer),
    "weak memory": Checker("weak", ("weak_checks",), weak_memory,
                           Recipe("g++", ("relacy-dev",), has_canaries=True)),
    "lockstep": Checker("release", ("lockstep_replay",), lockstep),
}


def consult(checker: Checker, design: str, cell: Cell) -> None:
    if not build(checker.preset, *(target.format(design) for target in checker.targets)):
        cell.problem = "the build failed"
        return
    if checker.recipe.has_canaries and not canaries(checker.preset).is_clean:
        cell.problem = "the checker is not live"
        return
    cell.tallies = checker.check(checker.preset, design)
    if not any(tally.cases for tally in cell.tallies.values()):
        cell.problem = "no test was selected"
    if design not in RELEASES and DIFFERS in cell.tallies:
        cell.tallies[DIFFERS].excuse("a copy is meant to differ")


def run(only: str | None) -> Iterator[Cell]:
    for design in [only] if only else designs():
        for name, checker in CHECKERS.items():
            cell = Cell(f"{design}.{name}", "")
            print(f"== {design}: {name}", file=sys.stderr, flush=True)
            start = time.monotonic()
            try:
                checker.recipe.prepare()
                consult(checker, design, cell)
            except Unusable as reason:
                cell.skipped_because = str(reason)
            cell.seconds = time.monotonic() - start
            yield cell


def objections(cell: Cell, column: str) -> list[str]:
    tally = cell.tallies.get(column, Tally([]))
    return [*tally.failures, *tally.excused]


def answer(cell: Cell, column: str) -> str:
    if cell.problem or cell.skipped_because:
        return "not run"
    return "-" if column not in cell.tallies else "YES" if objections(cell, column) else "no"


def table(cells: list[Cell]) -> str:
    rows = [["design", "checker", WRONG, DIFFERS, "time"],
            *([*cell.name.split("."), answer(cell, WRONG), answer(cell, DIFFERS),
               f"{cell.seconds:.0f} s"] for cell in cells)]
    lists = {title: [f"- {cell.name}: `{text}`" for cell in cells
                     for text in objections(cell, column)]
             for title, column in (("Differs from the JDK:", DIFFERS), ("Is wrong:", WRONG))}
    problems = [f"- {cell.name}: {cell.problem}" for cell in cells if cell.problem]
    return with_lists(rows, cells, lists | {"No verdict:": problems})


def markdown(cells: list[Cell], provenance: str) -> str:
    return f"### forkjoin: a little of every checker\n\n{provenance}\n\n{table(cells)}\n"
