"""What the two tables have a row for, and the stored results that fill them."""

import csv
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from tools.project import ROOT

HERE = Path(__file__).resolve().parent
RESULTS = HERE / "results.json"
EXAMPLES = ROOT / "docs" / "examples"


class Fault(NamedTuple):
    title: str
    # Each scenario, with the kinds of finding that are this fault's symptom in it.
    scenarios: dict[str, list[str]] = {}
    # A narrow race, which gets more runs.
    rare: bool = False
    example: str | None = None
    # What reading the source showed: for some "jdks", a "reason" and a "verdict", which is
    # "fixed" (and "by" which method), "does not apply" or "remark".
    source: list[dict[str, Any]] = []
    untested: str | None = None


class Difference(NamedTuple):
    scenario: str | None
    untested: str | None


def rows_of(file: Path) -> list[dict[str, str]]:
    with file.open(newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def faults() -> dict[str, Fault]:
    rows = json.loads((HERE / "faults.json").read_text())
    return {name: Fault(**row) for name, row in rows.items()}


def faults_in_manual() -> list[str]:
    return re.findall(r"^### (K\d+):", (ROOT / "docs" / "learn" / "defects.md").read_text(), re.M)


def differences() -> dict[str, Difference]:
    """A row's scenario has the row's name, unless differences.tsv says otherwise."""
    special = {row["id"]: Difference(row["scenario"] or None, row["reason"] or None)
               for row in rows_of(HERE / "differences.tsv")}
    return {row["id"]: special.get(row["id"], Difference(row["id"], None))
            for row in rows_of(HERE.parent / "checklists" / "behaviours.tsv")
            if row["verdict"] == "differs"}


def related(scenario: str) -> list[str]:
    """The other scenarios of the same fault."""
    return [other for name, fault in faults().items() if scenario in (name, *fault.scenarios)
            for other in fault.scenarios if other != scenario]


def load_results() -> dict[str, Any]:
    results: dict[str, Any] = json.loads(RESULTS.read_text())
    return results


def save_results(results: dict[str, Any]) -> None:
    """A line for each cell keeps the file small and its changes legible."""
    def spell(value: object, depth: int) -> str:
        if depth == 3 or not isinstance(value, dict) or not value:
            return json.dumps(value)
        lines = [f"{'  ' * (depth + 1)}{json.dumps(key)}: {spell(part, depth + 1)}"
                 for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{'  ' * depth}}}"

    RESULTS.write_text(spell(results, 0) + "\n")
