"""A verdict on an edit: a little of every checker, on each design."""

import gzip
import json
import re
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tools import catalogue, failure_reasons, wait_patterns
from tools.matrix_cells import Recipe
from tools.matrix_report import Cell, with_lists
from tools.outcomes import Tally, canaries, ctest, failed_case, passed_case
from tools.project import RELEASES, ROOT, Unusable, build, designs

WRONG, DIFFERS = "is wrong", "differs from the JDK"
GENERATED_SCHEDULES = 5_000
SCHEDULES_OF_A_SCENARIO = 1_000
SCHEDULES_OF_A_PATTERN = 10
# An edit can make the pool loop without a step. It is processor time, so that a busy machine is
# not taken for a hang.
SECONDS_FOR_A_PROGRAM = 120
WAITS = Path("build/release/waits")


class Answer(NamedTuple):
    tallies: dict[str, Tally]
    scope: str  # what was checked


def failure_of(program: str, *arguments: object, given: bytes = b"") -> str | None:
    """What a program of the release build printed, if it failed."""
    def limit_time() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_FOR_A_PROGRAM, SECONDS_FOR_A_PROGRAM + 5))

    try:
        done = subprocess.run([ROOT / "build" / "release" / program, *map(str, arguments)],
                              cwd=ROOT, input=given, timeout=10 * SECONDS_FOR_A_PROGRAM,
                              preexec_fn=limit_time, check=False, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
    except subprocess.TimeoutExpired as expiry:
        return f"no end after {expiry.timeout:.0f} s"
    if done.returncode == -signal.SIGXCPU:
        return f"no end after {SECONDS_FOR_A_PROGRAM} s of processor time"
    if done.returncode == 0:
        return None
    output = done.stdout.decode(errors="replace")
    if done.returncode < 0:
        return f"it crashed: {signal.strsignal(-done.returncode)}\n{output}"
    return output if done.returncode == 1 else f"it ended with status {done.returncode}\n{output}"


def suite(preset: str, design: str) -> Answer:
    """It stops at a fault, since the next tests may hang. A test that pins what one JDK does, or
    that asks for more workers than the design allows, shows none unless the sanitizer reports."""
    wrong, differs = Tally([]), Tally([])
    tests = ["--tests-regex", rf"^({design}\.repaired\.|soak\.{design}$)", "--stop-on-failure"]

    def run_part(labels: list[str], pins_a_jdk: bool) -> None:
        done = "|".join(re.escape(case.attrib["name"]) for case in wrong.cases + differs.cases)
        part = ctest(preset, [*tests, *labels, "--exclude-regex", f"^({done})$"])
        for case in part.cases:
            only_differs = failure_reasons.is_only_a_refusal(case) or (
                pins_a_jdk and not failure_reasons.has_sanitizer_report(case))
            (differs if only_differs else wrong).add(case, failure_reasons.under_a_sanitizer(case))
        if part.failures and not wrong.failures and not pins_a_jdk:
            run_part(labels, pins_a_jdk)

    run_part(["--label-exclude", "-slow$|^one-jdk$"], pins_a_jdk=False)
    if not wrong.failures:
        run_part(["--label-exclude", "-slow$", "-L", "^one-jdk$"], pins_a_jdk=True)
    scope = f"{len(wrong.cases + differs.cases)} groups of tests, once each, and no slow one"
    return Answer({WRONG: wrong, DIFFERS: differs} if differs.cases else {WRONG: wrong}, scope)


def scenarios(design: str) -> list[Path]:
    """Those of the known faults, and those that show why a line of this design's Java is there."""
    original = f"jdk{designs()[design]}"
    names = {mutant.get("scenario") for mutant in catalogue.mutants()
             if mutant["variant"] == original}
    return [*catalogue.scenarios_in("faults/*"),
            *(file for file in catalogue.scenarios_in("mutants") if file.stem in names)]


def search(subject: str, design: str, schedules: int, tallies: dict[str, Tally]) -> bool:
    """Whether it found no fault."""
    output = failure_of("conformance/mutants/mutant_probe", subject, design, "default", schedules)
    if output is None:
        tallies[WRONG].add(passed_case(Path(subject).stem))
        return True
    print(output, file=sys.stderr)
    found = re.search(r"^Found after \d+ schedules?: (.*)", output, re.M)
    reason = found[1] if found else output.partition("\n")[0]
    if within_folder := re.match(r"In (\S+)( --seed \d+)\n", output):
        subject = within_folder[1] + within_folder[2]
        reason = f"{json.loads((ROOT / within_folder[1]).read_text())['about']}: {reason}"
    is_refused = bool(failure_reasons.REFUSED_PARALLELISM.search(reason))
    tallies.setdefault(DIFFERS if is_refused else WRONG, Tally([])).add(
        failed_case(f"./run explore {subject} --variant {design} --schedules {schedules}"),
        failure_reasons.one_line(reason))
    return is_refused


def explorer(_: str, design: str) -> Answer:
    """Each of its three parts stops at its first fault."""
    tallies = {WRONG: Tally([])}
    patterns = wait_patterns.write_scenarios(ROOT / WAITS)
    files = [str(file.relative_to(ROOT)) for file in scenarios(design)]
    search("generated", design, GENERATED_SCHEDULES, tallies)
    search(str(WAITS), design, SCHEDULES_OF_A_PATTERN, tallies)
    for file in files:
        if not search(file, design, SCHEDULES_OF_A_SCENARIO, tallies):
            break
    return Answer(tallies, (
        f"up to {GENERATED_SCHEDULES:,} generated schedules, "
        f"{SCHEDULES_OF_A_PATTERN * len(wait_patterns.PARALLELISMS)} of each of {patterns:,} "
        f"patterns of waits, and {SCHEDULES_OF_A_SCENARIO:,} of each of {len(files)} scenarios, "
        "all sequentially consistent and in default mode"))


def weak_memory(preset: str, design: str) -> Answer:
    others = "|".join(["canary", *(name for name in designs() if name != design)])
    wrong = Tally([])
    for case in ctest(preset,
                      ["--tests-regex", r"^weak\.", "--label-exclude", f"^({others})$"]).cases:
        wrong.add(case, failure_reasons.under_relacy(case))
    return Answer({WRONG: wrong}, f"a sample of the schedules of {len(wrong.cases)} small programs")


def lockstep(_: str, design: str) -> Answer:
    java = designs()[design]
    samples = ROOT / "conformance/lockstep/samples" / f"jdk{java}.trace.gz"
    output = failure_of("conformance/lockstep/lockstep_replay", "--stop-at-mismatch", design,
                        given=gzip.decompress(samples.read_bytes()))
    scope = f"the recorded runs of JDK {java}, in exact mode"
    tally = Tally([])
    if output is None:
        tally.add(passed_case("the recorded runs"))
        return Answer({DIFFERS: tally}, scope)
    steps = re.search(r"(?:^ +\d+  T\d.*\n)*^ +Java  (.*)\n +port  (.*)", output, re.M)
    print(steps[0] if steps else output, file=sys.stderr)
    if not steps:
        tally.add(failed_case(output.partition("\n")[0]), "the replay did not reach its end")
        return Answer({WRONG: tally}, scope)
    theirs, ours = (" ".join(step.split()) for step in steps.groups())
    tally.add(failed_case(f"Java: {theirs}; {design}: {ours}"), "the first step that differs")
    return Answer({DIFFERS: tally}, scope)


class Checker(NamedTuple):
    preset: str
    targets: tuple[str, ...]  # {} stands for the design
    check: Callable[[str, str], Answer]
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
    cell.tallies, cell.scope = checker.check(checker.preset, design)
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
    return [f"`{name}`: {tally.reasons[name]}" for name in [*tally.failures, *tally.excused]]


def answer(cell: Cell, column: str) -> str:
    if cell.problem or cell.skipped_because:
        return "not run"
    return "-" if column not in cell.tallies else "YES" if objections(cell, column) else "no"


def table(cells: list[Cell]) -> str:
    rows = [["design", "checker", WRONG, DIFFERS, "time"],
            *([*cell.name.split("."), answer(cell, WRONG), answer(cell, DIFFERS),
               f"{cell.seconds:.0f} s"] for cell in cells)]
    lists = {title: [f"- {cell.name}: {text}" for cell in cells
                     for text in objections(cell, column)]
             for title, column in (("Differs from the JDK:", DIFFERS), ("Is wrong:", WRONG))}
    problems = [f"- {cell.name}: {cell.problem}" for cell in cells if cell.problem]
    scopes = [f"- {cell.name}: {cell.scope}" for cell in cells if cell.scope]
    return with_lists(rows, cells, lists | {"No verdict:": problems, "What was checked:": scopes})


def markdown(cells: list[Cell], provenance: str) -> str:
    return f"### forkjoin: a little of every checker\n\n{provenance}\n\n{table(cells)}\n"
