"""The generated blocks of the manual's two pages."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from conformance.jdks import verdicts
from conformance.jdks.verdicts import Cell
from tools import catalogue
from tools.manual.tables import filled, table
from tools.project import ROOT

FOLDER = ROOT / "docs" / "verification"


def link(text: str, file: Path) -> str:
    return f"[{text}]({os.path.relpath(file, FOLDER)})"


def scenario_link(text: str, name: str) -> str:
    return link(f"`{text}`", catalogue.scenarios()[name.lower()])


def headings(first: str, results: dict[str, Any]) -> list[str]:
    return [first, *results["releases"].values()]


def fault_cell(fault: catalogue.Fault, jdk: str, cell: Cell) -> str:
    verdict = cell["verdict"]
    if verdict == "present":
        return "**present**"
    if verdict == "fixed":
        return f"fixed by {(verdicts.reading(fault, jdk) or {})['by']}"
    if verdict == "not found":
        schedules, runs = (sum(probe["runs"] for probe in cell[mode].values())
                           for mode in ("scheduled", "real"))
        return "not found in " + (f"{schedules:,} schedules" if schedules else f"{runs:,} runs")
    return str(verdict)


def fault_table(results: dict[str, Any]) -> str:
    return table(headings("Fault", results), [
        [f"[{name}](#{name.lower()}): {fault.title}",
         *(fault_cell(fault, jdk, cell) for jdk, cell in results["faults"][name].items())]
        for name, fault in catalogue.faults().items()])


def sightings(fault: catalogue.Fault, probes: dict[str, Cell]) -> str:
    seen = [f"`{name}`: {kind} in {count:,} of {probes[name]['runs']:,}"
            + (f", first at seed {probes[name]['seeds'][kind]}" if "seeds" in probes[name] else "")
            for name, (kind, count) in verdicts.hits(fault, probes).items()]
    runs = sum(probe["runs"] for probe in probes.values())
    return "<br>".join(seen) or (f"0 of {runs:,}" if runs else "cannot run")


def fault_details(name: str, fault: catalogue.Fault, row: dict[str, Cell]) -> str:
    """JDKs that gave the same evidence share a row."""
    if fault.untested:
        return f"### {name}\n\nNot tested: {fault.untested}\n"
    alike: dict[tuple[str, ...], list[str]] = {}
    for jdk, cell in row.items():
        evidence = (sightings(fault, cell["real"]), sightings(fault, cell["scheduled"]),
                    cell.get("example", ""),
                    " ".join(each["reason"] for each in fault.source if jdk in each["jdks"]))
        alike.setdefault(evidence, []).append(jdk)
    files = [scenario_link(each, each) for each in fault.symptoms]
    files += [link(fault.example.name, fault.example)] if fault.example else []
    columns = zip(["JDK", "Real runs", "Schedules", "The Java program", "In its source"],
                  *([", ".join(jdks), *evidence] for evidence, jdks in alike.items()))
    titles, *rows = zip(*(column for column in columns if any(column[1:])))
    return f"### {name}\n\nShown by {', '.join(files)}.\n\n{table(titles, rows)}"


def difference_cell(row: dict[str, Cell], jdk: str) -> str:
    """The facts that set a JDK apart from 8, or 8 from 7."""
    verdict = row[jdk]["verdict"]
    if not row[jdk]["runs"] or (jdk not in ("7", "8") and verdict.startswith("as ")):
        return str(verdict)
    own, other = verdicts.facts(row[jdk]), row["7" if jdk == "8" else "8"]
    others = verdicts.facts(other) if other["runs"] else {"main": ["ends"]}
    return "<br>".join(f"`{step}`: {' or '.join(own.get(step, ['not reached']))}"
                       for step in own | others if own.get(step) != others.get(step))


def difference_table(results: dict[str, Any]) -> str:
    return table(headings("Difference", results), [
        [scenario_link(name, each["probe"]), *(difference_cell(row, jdk) for jdk in row)]
        for name, each in catalogue.differences().items() if each["probe"]
        for row in [results["differences"][name]]])


def difference_totals(results: dict[str, Any]) -> str:
    kinds = ["as 8", "as 7", "neither", "varies", "not tested"]
    return table(["JDK", *map(str.capitalize, kinds)], [
        [release, *(str(counts[kind]) for kind in kinds)]
        for jdk, release in results["releases"].items() if int(jdk) > 8
        for counts in [Counter(row[jdk]["verdict"] for row in results["differences"].values())]])


def texts(results: dict[str, Any]) -> dict[Path, str]:
    blocks = {
        "faults": fault_table(results),
        "evidence": "\n".join(fault_details(name, fault, results["faults"][name])
                              for name, fault in catalogue.faults().items()),
        "totals": difference_totals(results),
        "differences": difference_table(results),
        "untested": table(["Difference", "Why it has no scenario"], [
            [f"`{name}`", each["untested"]] for name, each in catalogue.differences().items()
            if each["untested"]])}
    return {page: filled(page, blocks)
            for page in (FOLDER / "faults-by-jdk.md", FOLDER / "behaviour-by-jdk.md")}
