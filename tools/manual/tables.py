"""Check the parts of the manual that are made from the catalogue, and the catalogue itself."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tools import catalogue
from tools.project import ROOT, run_main

PAGES = [ROOT / "docs" / f"{name}.md" for name in (
    "learn/defects", "learn/observable-behaviour", "learn/jdk8-to-today", "tools/cite",
    "tools/compare-command")]
BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [headings, ["---"] * len(headings), *rows])


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def filled(page: Path, blocks: dict[str, str]) -> str:
    """The page, with each `<!-- generated: NAME -->` block made anew."""
    return BLOCK.sub(lambda block: f"{block[1]}\n{blocks[block[2]]}\n{block[3]}", page.read_text())


def fault_section(name: str, fault: catalogue.Fault) -> str:
    changes = listed([f"`{row}`" for row in fault.changes])
    commands = "".join(f"./run {command}\n" for command in fault.commands)
    parts = [f"### {name}: {fault.title} ({fault.jdks})", fault.cause,
             fault.repair + (changes and f" Changes {changes}."), "\n".join(fault.details),
             commands and f"```sh\n{commands}```"]
    return "\n\n".join(filter(None, parts)) + "\n"


def pages() -> dict[Path, str]:
    faults, names = catalogue.faults(), catalogue.rows("later_names.tsv")
    groups: dict[str, list[str]] = {}
    for name, fault in faults.items():
        if fault.repair:
            groups.setdefault(fault.group, [f"## {fault.group}\n"]).append(
                fault_section(name, fault))
    blocks = {
        "faults": "\n".join(part for parts in groups.values() for part in parts),
        "changes": table(["Row", "Repair", "Variant", "Outcome with the repair"], (
            [f"`{row}`", name, change["in"], change["outcome"]]
            for name, fault in faults.items() for row, change in fault.changes.items())),
        "names": table([f"JDK {jdk}" for jdk in names[0]], ([*row.values()] for row in names)),
        "topics": table(["Topic", "For code that"], (
            [f"`{name}`", topic["forCodeThat"]]
            for name, topic in catalogue.index("topics").items())),
        "workloads": table(["Name", "Shape", "Default N", "Largest N"], (
            [f"`{name}`", each["shape"], *(f"{size:,}" for size in each["size"].values())]
            for name, each in catalogue.index("workloads").items())),
    }
    return {page: filled(page, blocks) for page in PAGES}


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


def problems() -> list[str]:
    return [*loose_ends(), *(f"{page.name} is stale: python3 -m tools.manual.tables --write"
                             for page, text in pages().items() if text != page.read_text())]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="bring the pages up to date")
    if parser.parse_args().write:
        for page, text in pages().items():
            page.write_text(text)
    found = problems()
    print("\n".join(found) or "the catalogue is whole, and the manual agrees with it")
    return not found


if __name__ == "__main__":
    run_main("tables", main)
