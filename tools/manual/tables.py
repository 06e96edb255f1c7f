"""Check the parts of the manual that are made from the catalogue, and the catalogue itself."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.checklists.declarations import Row, Test, facts_of, in_port_terms, read_tests
from conformance.jdks import stored, verdicts
from tools import catalogue
from tools.manual.references import anchor_of
from tools.project import ROOT, run_main

DIFFERENCES = ROOT / "docs" / "learn" / "observable-behaviour.md"
PAGES = [DIFFERENCES, *(ROOT / "docs" / f"{name}.md" for name in (
    "learn/defects", "learn/jdk8-to-today", "tools/cite", "tools/fjlab"))]
BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])


def link(text: str, file: Path) -> str:
    """From a page in docs/learn to a file of the catalogue."""
    return f"[{text}](../../explorer/catalogue/{file.relative_to(catalogue.FOLDER)})"


def heading(name: str, fault: catalogue.Fault) -> str:
    return f"{name}: {fault.title} ({fault.jdks})"


def fault_row(name: str, fault: catalogue.Fault, cells: dict[str, verdicts.Cell]) -> list[str]:
    files = [link("readings", catalogue.FOLDER / "faults" / name / catalogue.INDEX)
             if fault.source else "", link("Java", fault.example) if fault.example else ""]
    return [f"[{name}](#{anchor_of(heading(name, fault))}): {fault.title}",
            *(verdicts.in_words(fault, jdk, cell).replace("present", "**present**")
              for jdk, cell in cells.items()), ", ".join(filter(None, files))]


def fault_section(name: str, fault: catalogue.Fault) -> str:
    commands = "".join(f"./run {command}\n" for command in fault.commands)
    parts = [f"### {heading(name, fault)}", fault.cause, fault.repair, "\n".join(fault.details),
             commands and f"```sh\n{commands}```"]
    return "\n\n".join(filter(None, parts)) + "\n"


def difference_row(row: Row, tests: list[Test], results: dict[str, Any]) -> list[str]:
    def side(own: str, other: str) -> str:
        facts = [fact for fact in facts_of(own) if fact not in facts_of(other)]
        # A row that no test pins is Java's alone, and keeps Java's words.
        return "<br>".join(f"`{in_port_terms(fact) if pinned_by else fact}`"
                           for fact in facts) or own

    name, cells = row["id"], results["differences"].get(row["id"])
    file = catalogue.scenarios().get(row["probe"].lower())
    pinned_by = [f"[{test.name}](../../conformance/{test.path})" for test in tests
                 if f"row:{name}" in test.covers]
    return [f"{link(f'`{name}`', file) if file else f'`{name}`'}<br>{row['scenario']}",
            side(row["jdk7"], row["jdk8"]), side(row["jdk8"], row["jdk7"]),
            *(cells[jdk]["verdict"] if cells else "" for jdk in stored.later(results)),
            "<br>".join(pinned_by) or "Java only"]


def novelty_row(name: str, cells: dict[str, verdicts.Cell]) -> list[str]:
    """The facts in which some later JDK that is like neither of the two departs from JDK 8."""
    facts = {jdk: verdicts.facts(cell) for jdk, cell in cells.items() if cell["runs"]}
    steps = dict.fromkeys(step for jdk in facts if not cells[jdk]["verdict"].startswith("as ")
                          for step in facts[jdk] | facts["8"]
                          if facts[jdk].get(step) != facts["8"].get(step))
    return [f"`{name}`", "<br>".join(f"`{step}`" for step in steps),
            *("<br>".join(" or ".join(facts[jdk].get(step, ["not reached"])) for step in steps)
              if jdk in facts else cells[jdk]["verdict"] for jdk in cells)]


def pages() -> dict[Path, str]:
    faults, names = catalogue.faults(), catalogue.rows("later_names.tsv")
    differences, results = catalogue.differences().values(), stored.load()
    tests, _ = read_tests(ROOT)
    releases = results["releases"].values()
    groups: dict[str, list[str]] = {}
    for name, fault in faults.items():
        groups.setdefault(fault.group, [f"## {fault.group}\n"]).append(fault_section(name, fault))
    blocks = {
        "jdks": table(["Fault", *releases, "Files"], (
            fault_row(name, fault, results["faults"].get(name, {}))
            for name, fault in faults.items())),
        "faults": "\n".join(part for parts in groups.values() for part in parts),
        "novelties": table(["Row", "Step", *releases], (
            novelty_row(name, cells) for name, cells in results["differences"].items()
            if {"neither", "varies"} & {cell["verdict"] for cell in cells.values()})),
        "changes": table(["Row", "Repair", "Design", "Outcome with the repair"], (
            [f"`{row}`", name, change["in"], change["outcome"]]
            for name, fault in faults.items() for row, change in fault.changes.items())),
        "names": table([f"JDK {jdk}" for jdk in names[0]], ([*row.values()] for row in names)),
        "topics": table(["Topic", "For code that"], (
            [f"`{name}`", topic["forCodeThat"]]
            for name, topic in catalogue.index("topics").items())),
        "workloads": table(["Name", "Shape", "Default N", "Largest N"], (
            [f"`{name}`", each["shape"], *(f"{size:,}" for size in each["size"].values())]
            for name, each in catalogue.index("workloads").items())),
        "modelled": table(["With `--cores`", "Default N", "Largest N", "Default `--work`"], (
            [f"`{name}`", *(f"{number:,}" for number in (*each["model"]["size"].values(),
                                                         each["model"]["work"]))]
            for name, each in catalogue.index("workloads").items())),
    }
    for section in {row["section"] for row in differences}:
        blocks[section] = table(["Scenario", "JDK 7", "JDK 8", *stored.later(results), "Test"], (
            difference_row(row, tests, results) for row in differences
            if row["section"] == section))
    return {page: BLOCK.sub(lambda block: f"{block[1]}\n{blocks[block[2]]}\n{block[3]}",
                            page.read_text()) for page in PAGES}


def loose_ends() -> Iterator[str]:
    files = Counter(file.stem.lower() for file in catalogue.FOLDER.rglob("*.json")
                    if file.name != catalogue.INDEX)
    yield from (f"{count} scenarios are named {name}" for name, count in files.items() if count > 1)
    behaviours = {row["id"] for row in catalogue.rows("behaviours.tsv")}
    for name, fault in catalogue.faults().items():
        folder = catalogue.FOLDER / "faults" / name
        beside = {file.stem for file in folder.rglob("*.json") if file.name != catalogue.INDEX}
        yield from (f"{name}'s index and its folder disagree about the scenario {each}"
                    for each in sorted(beside ^ set(fault.scenarios)))
        yield from (f"{file.stem} is built in, so {name}'s index must say what it finds"
                    for file in catalogue.scenarios_in(f"faults/{name}")
                    if not fault.scenarios.get(file.stem, catalogue.Showing()).exact)
        if fault.repair and not fault.untested and not fault.commands:
            yield f"{name} has no token"
        yield from (f"{name} changes {row}, which is not in behaviours.tsv"
                    for row in fault.changes if row not in behaviours)
    yield from (f"the difference {name} has no scenario, and no reason to be untested"
                for name, row in catalogue.differences().items()
                if row["probe"] and row["probe"].lower() not in files)
    yield from (f"{DIFFERENCES.name} has no section {row['section']} for {name}"
                for name, row in catalogue.differences().items()
                if f"generated: {row['section']} " not in DIFFERENCES.read_text())


def problems() -> list[str]:
    return [*loose_ends(), *(f"{page.name} is stale: python3 -m tools.manual.tables --write"
                             for page, text in pages().items() if text != page.read_text())]


def write() -> None:
    for page, text in pages().items():
        page.write_text(text)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="bring the pages up to date")
    if parser.parse_args().write:
        write()
    found = problems()
    print("\n".join(found) or "the catalogue is whole, and the manual agrees with it")
    return not found


if __name__ == "__main__":
    run_main("tables", main)
