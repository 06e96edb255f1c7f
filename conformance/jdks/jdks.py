"""Run a scenario many times on real JDKs, and show the results beside the two ports'."""

import argparse
import json
import shlex
import signal
import sys
from typing import Any

from conformance.jdks import installs, jvms, scenario, tables
from conformance.jdks.tally import KINDS, Tally
from tools import catalogue
from tools.project import RELEASES, Unusable, between, run_main

REAL_RUNS = 20
SCHEDULED_RUNS = 200
# A stuck simulation keeps its memory.
MOST_PORT_RUNS = 1000


def jdk_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(f"'{text}' is not a list such as 8,17,25")
    return list(dict.fromkeys(names))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run jdks", description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True).add_argument
    mode("scenario", nargs="?", metavar="SCENARIO", help="a file, or a name from --list")
    mode("--list", action="store_true", help="list the named scenarios")
    mode("--update-tables", nargs="*", metavar="ID",
         help="measure every fault and difference, or only these, and rewrite the manual's tables")
    mode("--check-tables", action="store_true",
         help=f"check the tables, and measure a sample again on JDK {tables.SAMPLE_JDK}")
    add = parser.add_argument
    add("--jdk", type=jdk_names, metavar="LIST",
        help=f"versions or paths, with commas between (default: {','.join(installs.KNOWN)})")
    add("--runs", type=between(1, 10**6), metavar="N",
        help=f"runs on each JDK (default: {REAL_RUNS}, or {SCHEDULED_RUNS} with --scheduled)")
    add("--scheduled", action="store_true",
        help="rewrite the JDK's classes, and run them under seeded schedules in virtual time")
    add("--seed", type=between(0, 2**62), metavar="S",
        help="the first schedule's seed; later ones count up from it (default: 1)")
    add("--time-limit", type=between(1, 86400), metavar="SECONDS",
        help=f"for each run (default: the scenario's own waits, plus {scenario.SPARE_SECONDS})")
    add("--thread-cap", type=between(1, 4096), metavar="N",
        help=f"end a run that wants more live workers (default: {jvms.DEFAULT_THREAD_CAP})")
    add("--no-ports", action="store_true", help="leave out the ports, and so their build")
    add("--notes", action="store_true", help="show what each call gave")
    add("--json", action="store_true", help="print the result as JSON")
    options = parser.parse_args()
    if options.scenario is None:
        for name, value in vars(options).items():
            if value is not None and value is not False and name not in (
                    "list", "update_tables", "check_tables"):
                parser.error(f"--{name.replace('_', '-')} needs a SCENARIO")
    if options.seed is not None and not options.scheduled:
        parser.error("--seed needs --scheduled: real threads do not replay")
    return options


def run_ports(chosen: scenario.Scenario, numbers: range) -> dict[str, Tally]:
    tallies: dict[str, Tally] = {}
    numbers = numbers[:MOST_PORT_RUNS]
    answer = scenario.ask("jdks_ports", chosen.file, str(numbers.start), str(len(numbers)))
    for variant in RELEASES:
        for number, outcome in zip(numbers, answer.get(variant, [])):
            tallies.setdefault(variant, Tally()).add(number, outcome)
    return tallies


def replay_command(job: jvms.Job, seed: int, options: argparse.Namespace) -> str:
    words = ["./run", "jdks", job.scenario.name, "--jdk", job.jdk.name, "--scheduled",
             "--seed", str(seed), "--runs", "1"]
    for flag, value in (("--time-limit", options.time_limit), ("--thread-cap", options.thread_cap)):
        words += [flag, str(value)] if value else []
    return shlex.join(words)


def describe(job: jvms.Job, options: argparse.Namespace) -> dict[str, Any]:
    findings = job.tally.findings()
    for finding in findings:
        finding["lead"] = options.scheduled
        if options.scheduled:
            finding["replay"] = replay_command(job, finding["run"], options)
    entry = {**job.tally.summary(), "release": job.jdk.release, "findings": findings,
             "ignored": job.scenario.ignored(job.jdk.feature, options.scheduled)}
    return {**entry, "notes": dict(sorted(job.tally.notes.items()))} if options.notes else entry


def print_table(rows: dict[str, dict[str, Any]]) -> None:
    width = max(map(len, rows)) + 1
    line = "{:<{width}}{:>8}{:>10}{:>12}{:>12}{:>9}{:>6}  {}"
    print(line.format("", "runs", "finished", "unfinished", "unexpected", "threads", "peak",
                      "also found", width=width))
    for label, row in rows.items():
        numbers = [f"{row[key]:,}" for key in ("runs", "finished", "unfinished", "unexpected",
                                               "medianThreads", "peakThreads")]
        also = ", ".join(f"{row[kind]:,} {kind}" for kind in KINDS[2:] if row[kind])
        print(line.format(label, *numbers, also, width=width).rstrip())


def print_findings(label: str, findings: list[dict[str, Any]]) -> None:
    runs: dict[int, list[dict[str, Any]]] = {}
    for finding in findings:
        runs.setdefault(finding["run"], []).append(finding)
    for number, together in runs.items():
        first = together[0]
        print(f"\n{label}, {'a lead from seed' if first['lead'] else 'run'} {number}:")
        for finding in together:
            print(f"  {finding['kind']}: {finding['message']}")
        print(f"  pool: {first['pool']}")
        for call in dict.fromkeys(first["calls"]):
            count = first["calls"].count(call)
            print(f"  in {call}" + (f" ({count} threads)" if count > 1 else ""))
        if first["lead"]:
            print(f"  replay: {first['replay']}")


def print_report(report: dict[str, Any]) -> None:
    jdks = {(f"JDK {row['release']}" if name.isdecimal() else f"JDK {row['release']} in {name}"):
            row for name, row in report["jdks"].items()}
    how = ("rewritten JDKs, in virtual time" if report["scheduled"] else
           f"unmodified JDKs, with real threads and {report['timeLimit']:.0f} s for each run")
    print(f"{report['scenario']} on {how}\n")
    print_table(jdks | {f"{name} port": row for name, row in report["ports"].items()})
    print("\nthreads: the most live workers, in the median run; peak: in any run."
          + (" The ports are simulated, in exact mode." if report["ports"] else ""))
    for label, row in jdks.items():
        for key in row["ignored"]:
            print(f"{label} cannot set {key}, and ran without it.")
    if report["related"]:
        print(f"Other scenarios of this fault: {', '.join(report['related'])}.")
    for label, row in jdks.items():
        for number, notes in row.get("notes", {}).items():
            print(f"\n{label}, run {number}:", *notes, sep="\n  ")
        print_findings(label, row["findings"])
    if report["scheduled"] and any(row["findings"] for row in jdks.values()):
        print("\nThese are leads. To reproduce one on the unmodified JDK, leave out --scheduled.")


def compare(options: argparse.Namespace) -> bool:
    chosen = scenario.Scenario(options.scenario)
    first = 1 if options.seed is None else options.seed
    numbers = range(first, first + (options.runs or (
        SCHEDULED_RUNS if options.scheduled else REAL_RUNS)))
    skipped: dict[str, str] = {}
    unusable: list[str] = []

    def skip(name: str, reason: str) -> None:
        skipped[name] = reason
        print(f"jdks: not run on JDK {name}: {reason}", file=sys.stderr)

    jobs = []
    for name in options.jdk or installs.KNOWN:
        try:
            jdk = installs.find(name)
        except Unusable as error:
            unusable.append(name)
            skip(name, str(error))
            continue
        if obstacle := chosen.obstacle(jdk.feature, options.scheduled):
            skip(name, obstacle)
        else:
            jobs.append(jvms.Job(jdk, chosen, numbers))
    jvms.run(jobs, jvms.Settings(options.scheduled, options.time_limit,
                                 options.thread_cap or jvms.DEFAULT_THREAD_CAP, options.notes))
    for job in jobs:
        if job.error:
            unusable.append(job.jdk.name)
            skip(job.jdk.name, job.error)
    done = [job for job in jobs if not job.error]
    ports = run_ports(chosen, numbers) if done and not options.no_ports else {}

    report = {"scenario": chosen.name, "scheduled": options.scheduled,
              "timeLimit": options.time_limit or chosen.time_limit(options.scheduled),
              "jdks": {job.jdk.name: describe(job, options) for job in done},
              "ports": {name: {**tally.summary(), "findings": tally.findings()}
                        for name, tally in ports.items()},
              "skipped": skipped,
              "related": [other for fault in catalogue.faults().values()
                          if chosen.name in fault.scenarios
                          for other in fault.symptoms if other != chosen.name]}
    if options.json:
        print(json.dumps(report))
    elif done:
        print_report(report)
    if any(job.tally.counts for job in done):
        return False
    if unusable or not done:
        raise Unusable(f"could not run on JDK {', '.join(unusable or skipped)}")
    return True


def run() -> bool:
    options = parse_arguments()
    if options.list:
        print(*sorted(file.stem for file in catalogue.scenarios().values()), sep="\n")
        return True
    if options.check_tables:
        return tables.check()
    if options.update_tables is not None:
        return tables.update(options.update_tables)
    return compare(options)


if __name__ == "__main__":
    # Leaving by an exception ends the JVMs too.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    run_main("jdks", run)
