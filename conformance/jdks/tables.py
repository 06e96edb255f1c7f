"""Check that the stored results are whole, and agree with the catalogue."""

import sys
from collections.abc import Iterator
from typing import Any

from conformance.jdks import installs, measuring, stored, verdicts
from tools import catalogue
from tools.manual import tables as manual
from tools.project import Unusable, run_main

SAMPLE_JDK = "21"
# None of these depends on a race or on a short sleep.
SAMPLE_FAULTS = ("K5", "K12", "K13", "late_get")
SAMPLE_DIFFERENCES = ("ext_invoke_forking", "inner_submit_queue", "join_buried",
                      "pool_invokeAll_first_throws", "timed_get_zero_interrupted")


def probed() -> dict[str, dict[str, str]]:
    return {name: row for name, row in catalogue.differences().items() if row["probe"]}


def judged(results: dict[str, Any]) -> dict[str, Any]:
    """The same results, in the catalogue's order and with each cell's verdict worked out anew."""
    def stamped(cell: verdicts.Cell, verdict: str) -> verdicts.Cell:
        return {"verdict": verdict} | cell | {"verdict": verdict}

    faults = {name: {jdk: stamped(cell, verdicts.of_fault(fault, jdk, cell))
                     for jdk, cell in results["faults"][name].items()}
              for name, fault in catalogue.faults().items()}
    differences = {name: {jdk: stamped(row[jdk], verdicts.of_difference(row, jdk)) for jdk in row}
                   for name in probed() for row in [results["differences"][name]]}
    return {**results, "faults": faults, "differences": differences}


def gaps(results: dict[str, Any]) -> list[str]:
    return [f"{name} is not measured: ./run jdks --update-tables {name}"
            for name in [*catalogue.faults(), *probed()]
            if name not in results["faults"] | results["differences"]]


def contradictions(results: dict[str, Any]) -> Iterator[str]:
    for name, fault in catalogue.faults().items():
        for jdk, cell in results["faults"][name].items():
            source = verdicts.reading(fault, jdk)
            if source and source["verdict"] != cell["verdict"]:
                yield f"{name} was seen on JDK {jdk}, but its index says '{source['verdict']}'"
            if int(jdk) > 8 and cell["verdict"] == "present" and not fault.example:
                yield f"{name} is present on JDK {jdk}, but has no Java program"
    for name, row in results["differences"].items():
        if any({"unexpected", "unfinished"} & set(row[jdk].get("found", {})) for jdk in ("7", "8")):
            yield f"JDK 7 or 8 did not do what {name} expects; was the machine too busy?"


def problems(results: dict[str, Any]) -> list[str]:
    if missing := gaps(results):
        return missing
    fresh = judged(results)
    stale = f"{stored.FILE.name} is stale: python3 -m conformance.jdks.tables --write"
    return [*contradictions(fresh), *[stale] * (fresh != results)]


def report(found: list[str], otherwise: str) -> bool:
    print("\n".join(found) or otherwise)
    return not found


def write(results: dict[str, Any]) -> bool:
    if not gaps(results):
        results = judged(results)
    stored.save(results)
    if not gaps(results):
        manual.write()
    return report(problems(results), "the tables are up to date")


def measure(names: list[str], jdks: list[installs.Jdk]) -> dict[str, measuring.Cells]:
    faults, differences = catalogue.faults(), catalogue.differences()
    for name in names:
        if name not in faults and name not in differences:
            raise Unusable(f"'{name}' is neither a fault nor a difference in the tables")
    return {"faults": measuring.measure_faults(
                {name: faults[name] for name in names if name in faults}, jdks),
            "differences": measuring.measure_differences(
                {name: row for name, row in probed().items() if name in names}, jdks)}


def update(names: list[str]) -> bool:
    jdks = [installs.find(name) for name in installs.KNOWN]
    releases = {jdk.name: jdk.release for jdk in jdks}
    if names and releases != stored.load()["releases"]:
        raise Unusable("the other rows were measured on other releases, so update them all")
    measured = measure(names or [*catalogue.faults(), *probed()], jdks)
    results = stored.load() | {"releases": releases}
    for section, rows in measured.items():
        results[section] |= rows
    return write(results)


def check() -> bool:
    known = stored.load()
    if found := problems(known) + manual.problems():
        return report(found, "")
    jdk = installs.find(SAMPLE_JDK)
    sample = measure([*SAMPLE_FAULTS, *SAMPLE_DIFFERENCES], [jdk])
    for name, row in sample["faults"].items():
        before, now = known["faults"][name][jdk.name], row[jdk.name]
        if (verdicts.of_fault(catalogue.faults()[name], jdk.name, now) != before["verdict"]
                or now["scheduled"] != before["scheduled"]
                or now.get("example", "")[:5] != before.get("example", "")[:5]):
            found.append(f"{name}: stored {before}, but measured {now}")
    for name, row in sample["differences"].items():
        before, now = known["differences"][name][jdk.name], row[jdk.name]
        if verdicts.facts(now) != verdicts.facts(before):
            found.append(f"{name}: stored {before}, but measured {now}")
    return report(found, f"the tables are up to date, and a sample holds on JDK {jdk.release}")


def main() -> bool:
    """Needs no JDK."""
    if sys.argv[1:] == ["--write"]:
        return write(stored.load())
    if sys.argv[1:]:
        raise Unusable("the only option is --write, which rewrites the pages from results.json")
    return report(problems(stored.load()), "the tables are up to date")


if __name__ == "__main__":
    run_main("tables", main)
