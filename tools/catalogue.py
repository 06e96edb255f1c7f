"""Reading explorer/catalogue, whose README says what each key means."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from tools.project import ROOT, read_tsv

FOLDER = ROOT / "explorer" / "catalogue"
INDEX = "index.json"
JAVA_LINES = FOLDER / "java_lines.tsv"
LATER_LINES = FOLDER / "later_lines.tsv"
LINE_MAP = FOLDER / "line_map.tsv"
LINE_SHIFTS = FOLDER / "line_shifts.tsv"


class Showing(NamedTuple):
    """How one scenario shows its fault."""

    exact: dict[str, str] = {}
    firstSeed: int = 1
    tokens: list[str] = []
    symptoms: list[str] = []


class Fault(NamedTuple):
    title: str
    group: str = ""
    jdks: str = ""
    cause: str = ""
    repair: str = ""
    details: list[str] = []
    changes: dict[str, dict[str, str]] = {}
    scenarios: dict[str, Showing] = {}
    rare: bool = False
    untested: str = ""
    source: list[dict[str, Any]] = []
    example: Path | None = None

    @property
    def commands(self) -> list[str]:
        return [f"explore {name} --replay {token}"
                for name, each in self.scenarios.items() for token in each.tokens]

    @property
    def symptoms(self) -> dict[str, list[str]]:
        """By scenario, for those that are run on the real JDKs."""
        return {name: each.symptoms for name, each in self.scenarios.items() if each.symptoms}


def index(folder: str | Path) -> dict[str, Any]:
    entries: dict[str, Any] = json.loads((FOLDER / folder / INDEX).read_text())
    return entries


def rows(table: str) -> list[dict[str, str]]:
    return read_tsv(FOLDER / "differences" / table)


def read_fault(folder: Path) -> Fault:
    keys = index(folder)
    scenarios = {name: Showing(**each) for name, each in keys.pop("scenarios", {}).items()}
    return Fault(**keys, scenarios=scenarios, example=next(folder.glob("*.java"), None))


def faults() -> dict[str, Fault]:
    """The numbered ones in order, and then those that only later JDKs have."""
    folders = sorted((file.parent for file in FOLDER.glob(f"faults/*/{INDEX}")),
                     key=lambda folder: (len(folder.name), folder.name))
    return {folder.name: read_fault(folder) for folder in folders}


def differences() -> dict[str, dict[str, str]]:
    """The behaviours in which JDK 7 and 8 differ. Each has a "probe" or is "untested"."""
    return {row["id"]: row | {"probe": "" if row["untested"] else row["probe"] or row["id"]}
            for row in rows("behaviours.tsv") if row["section"]}


def mutants() -> list[dict[str, Any]]:
    """An entry names its variant only if its file is in no variant's folder."""
    entries = json.loads((ROOT / "conformance" / "mutants" / "mutants.json").read_text())
    return [{"variant": entry["file"].partition("_variant/")[0]} | entry for entry in entries]


def scenarios() -> dict[str, Path]:
    """Every scenario's file, by its name in lower case."""
    return {file.stem.lower(): file for file in sorted(FOLDER.rglob("*.json"))
            if file.name != INDEX}


def scenarios_in(*folders: str) -> list[Path]:
    """In the order of their names, and without the probes. A folder may be a pattern."""
    return sorted((file for folder in folders for file in FOLDER.glob(f"{folder}/*.json")
                   if file.name != INDEX), key=lambda file: file.name)
