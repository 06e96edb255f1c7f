"""Measuring the cells of the two tables."""

import subprocess
from typing import Any

from conformance.jdks import jvms
from conformance.jdks.installs import Jdk
from conformance.jdks.scenario import Scenario
from conformance.jdks.tally import Tally
from conformance.lockstep.recording import compile_java
from tools.catalogue import FOLDER, Fault
from tools.project import Unusable

DIFFERENCE_RUNS = 3
# A first try, and how far to go on if it finds nothing: for most faults, and for a narrow race.
REAL_RUNS = (3, 3, 300)
SCHEDULES = (20, 200, 2000)
EXAMPLE_SECONDS = 120

Cells = dict[str, dict[str, dict[str, Any]]]


def run(jobs: list[jvms.Job], scheduled: bool) -> None:
    jvms.run(jobs, jvms.Settings(scheduled))
    for job in jobs:
        if job.error:
            raise Unusable(f"{job.scenario.name} on JDK {job.jdk.name}: {job.error}")


def probe(faults: dict[str, Fault], jdks: list[Jdk], scheduled: bool) -> list[jvms.Job]:
    first, usual, most = SCHEDULES if scheduled else REAL_RUNS
    rare = {name: fault.rare for fault in faults.values() for name in fault.symptoms}
    jobs = [jvms.Job(jdk, scenario, range(1, first + 1)) for scenario in map(Scenario, rare)
            for jdk in jdks if not scenario.obstacle(jdk.feature, scheduled)]
    run(jobs, scheduled)
    empty_handed = [job for job in jobs if not job.tally.counts]
    for job in empty_handed:
        job.numbers = range(first + 1, (most if rare[job.scenario.name] else usual) + 1)
    run(empty_handed, scheduled)
    return jobs


def evidence(tally: Tally, scheduled: bool) -> dict[str, Any]:
    seeds = {"seeds": {kind: seed for kind, (seed, _) in sorted(tally.firsts.items())}}
    return {"runs": tally.runs, "found": dict(sorted(tally.counts.items())),
            **(seeds if scheduled and tally.firsts else {})}


def run_example(name: str, jdk: Jdk) -> str:
    """The one line that it prints."""
    classes = compile_java("examples", list(FOLDER.rglob("*.java")), ".", release=11)
    try:
        result = subprocess.run([jdk.java, "-cp", classes, name], capture_output=True, text=True,
                                check=False, timeout=EXAMPLE_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Unusable(f"{name} hung on JDK {jdk.name}") from error
    if not result.stdout.startswith(("FAULT: ", "not seen: ")):
        raise Unusable(f"{name} failed on JDK {jdk.name}: {result.stdout}{result.stderr}")
    return result.stdout.strip()


def measure_faults(faults: dict[str, Fault], jdks: list[Jdk]) -> Cells:
    jobs = {"real": probe(faults, jdks, False), "scheduled": probe(faults, jdks, True)}
    cells: Cells = {name: {} for name in faults}
    for name, fault in faults.items():
        for jdk in jdks:
            cell: dict[str, Any] = {
                mode: {job.scenario.name: evidence(job.tally, mode == "scheduled") for job in done
                       if job.jdk == jdk and job.scenario.name in fault.symptoms}
                for mode, done in jobs.items()}
            if fault.example and jdk.feature >= 11:
                cell["example"] = run_example(fault.example.stem, jdk)
            cells[name][jdk.name] = cell
    return cells


def measure_differences(differences: dict[str, dict[str, str]], jdks: list[Jdk]) -> Cells:
    scenarios = {name: Scenario(row["probe"]) for name, row in differences.items()}
    jobs = {(name, jdk): jvms.Job(jdk, scenario, range(DIFFERENCE_RUNS))
            for name, scenario in scenarios.items() for jdk in jdks
            if not scenario.obstacle(jdk.feature, False)}
    run(list(jobs.values()), False)
    cells: Cells = {name: {jdk.name: {"runs": 0} for jdk in jdks} for name in differences}
    for (name, jdk), job in jobs.items():
        facts = {step: sorted(values) for step, values in job.tally.facts.items()}
        cells[name][jdk.name] = {**evidence(job.tally, False), "facts": dict(sorted(facts.items()))}
    return cells
