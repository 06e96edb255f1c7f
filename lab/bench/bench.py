"""Time the variants beside the real JDKs, oneTBB, OpenMP, Taskflow and rayon, taking turns."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from lab.bench import chart, model
from lab.bench.contenders import (BUILD, DESIGN, FORKING, LAMBDA_FIB, LOOPS, OWN_JDK, SCALING,
                                  SUBMITTING, Contender, Native, assemble)
from lab.bench.results import PEERS, Results
from tools.project import Unusable, aligned_table, between, writable_file

WORKLOADS = (*FORKING, LAMBDA_FIB, *LOOPS, *SUBMITTING, *DESIGN, *SCALING)
# Not a workload, but chosen like one.
MODEL = "model"
AT_TWO_THREADS_ONLY = ("blocking", "rampUp", "wakeUp", *SCALING)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD",
                        help=f"{', '.join(WORKLOADS)}; or {MODEL}, to check fjlab's --cores")
    parser.add_argument("--variant", type=str.lower, choices=OWN_JDK, help="only this design")
    parser.add_argument("--rounds", type=between(1, 100), default=3,
                        help="processes for each figure (3)")
    parser.add_argument("--seconds", type=float, default=0.4,
                        help="how long each process measures, and a JVM warms up (0.4)")
    parser.add_argument("--chart", type=writable_file, default=BUILD / "chart.svg", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    BUILD.mkdir(parents=True, exist_ok=True)
    arguments = parser.parse_args()

    spelling = {workload.lower(): workload for workload in (*WORKLOADS, MODEL)}
    for word in arguments.workloads:
        if word.lower() not in spelling:
            parser.error(f"'{word}' is not a workload; choose from {', '.join(spelling.values())}")
    asked = {spelling[word.lower()] for word in arguments.workloads}
    if LAMBDA_FIB in asked:
        asked.add("fib")
    arguments.workloads = [workload for workload in WORKLOADS if workload in asked or not asked]
    arguments.model = MODEL in asked or not (asked or arguments.variant)
    if MODEL in asked and arguments.variant:
        parser.error(f"'{MODEL}' compares jdk7 with jdk8, so it excludes --variant")
    if not 0 < arguments.seconds <= 60:
        parser.error("--seconds must be above 0 and at most 60")
    return arguments


def measure(contenders: Sequence[Contender], arguments: argparse.Namespace,
            thread_counts: Sequence[int]) -> Results:
    """Contenders take turns, so that a slow spell of the machine falls on all of them."""
    results = Results()
    for turn in range(1, arguments.rounds + 1):
        for workload in arguments.workloads:
            print(f"round {turn} of {arguments.rounds}: {workload}", file=sys.stderr)
            for threads in (2,) if workload in AT_TWO_THREADS_ONLY else thread_counts:
                for contender in contenders:
                    if workload in contender.workloads:
                        sample = contender.sample(workload, threads, arguments.seconds)
                        results.samples[contender.name, workload, threads].append(sample)
    print("counting instructions", file=sys.stderr)
    results.instructions = {
        (each.name, workload): each.instructions(workload) for each in contenders
        if isinstance(each, Native) and each.name in OWN_JDK
        for workload in ("fib", LAMBDA_FIB) if workload in arguments.workloads}
    return results


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n{title}\n\n{aligned_table([header, *rows])}")


def print_figures(results: Results, names: Sequence[str], workloads: Sequence[str],
                  threads: int) -> None:
    measured = [workload for workload in workloads if any(
        results.best(name, workload, threads) for name in names)]
    if not measured:
        return
    times = [[results.best(name, workload, threads) for name in names] for workload in measured]
    print_table(f"Best time in milliseconds, threads = {threads}", ["Workload", *names],
                [[workload, *(f"{time:.1f}" if time else "" for time in row)]
                 for workload, row in zip(measured, times)])

    pairs = [(variant, other) for variant, jdk in OWN_JDK.items() if variant in names
             for other in (jdk, PEERS[0])]
    groups: dict[str, Sequence[str]] = {workload: (workload,) for workload in measured}
    groups["forking (mean)"] = FORKING
    rows = [[label, *(str(results.ratio(variant, other, group, threads) or "")
                      for variant, other in pairs)] for label, group in groups.items()]
    print_table(f"Ratio of best times (and its range over the rounds), threads = {threads}",
                ["Workload", *(f"{variant} / {other}" for variant, other in pairs)],
                [row for row in rows if any(row[1:])])


def time_workloads(arguments: argparse.Namespace, report: dict[str, Any]) -> int:
    thread_counts = sorted({1, 2, len(os.sched_getaffinity(0))})
    contenders, missing = assemble(arguments.variant)
    report["missing"].update(missing)
    results = measure(contenders, arguments, thread_counts)

    names = [contender.name for contender in contenders]
    targets = [*results.targets(1), *results.targets(2)]
    shared = [each for each in arguments.workloads if each in FORKING + LOOPS + SUBMITTING]
    status = 0
    try:
        chart.draw(results, names, shared or arguments.workloads, 2, arguments.chart)
    except (OSError, ValueError) as error:  # the second is for a suffix that names no format
        print(f"bench: cannot write '{arguments.chart}': {error}", file=sys.stderr)
        status = 2
    report["samples"] = [{"contender": name, "workload": workload, "threads": threads,
                          "ms": results.times(name, workload, threads)}
                         for name, workload, threads in results.samples]
    report["targets"] = [target._asdict() for target in targets]
    if arguments.json:
        return status

    for threads in thread_counts:
        print_figures(results, names, arguments.workloads, threads)
    if targets:
        print_table("Targets", ["Variant", "Threads", "Figure", "Value", "Target", "Met"],
                    [[target.variant, str(target.threads), target.what, f"{target.value:.2f}",
                      target.bound, "yes" if target.met else "NO"] for target in targets])
    print(f"\nChart: {arguments.chart if status == 0 else 'not written'}")
    return status


def check_model(arguments: argparse.Namespace, report: dict[str, Any]) -> None:
    """Without the JDKs it is only left out, unless nothing else was asked for."""
    if arguments.workloads and {"JDK 7", "JDK 8"} & report["missing"].keys():
        report["missing"]["the model"] = "it needs both JDKs"
        return
    checked = model.hold_to_reality(arguments.rounds, arguments.seconds)
    report["model"] = checked.as_json()
    if not arguments.json:
        print(checked)


def main() -> int:
    arguments = parse_arguments()
    report: dict[str, Any] = {"samples": [], "targets": [], "missing": {}}
    try:
        status = time_workloads(arguments, report) if arguments.workloads else 0
        if arguments.model:
            check_model(arguments, report)
    except Unusable as failure:
        print(f"bench: {failure}", file=sys.stderr)
        status = 1
    if not arguments.json:
        for name, advice in report["missing"].items():
            print(f"Not measured: {name} ({advice})")
    elif report["samples"] or "model" in report:
        print(json.dumps(report, indent=2))
    return status


if __name__ == "__main__":
    sys.exit(main())
