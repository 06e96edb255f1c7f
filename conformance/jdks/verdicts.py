"""What a cell's measurements allow one to say."""

from operator import itemgetter
from typing import Any

from tools.catalogue import Fault

Cell = dict[str, Any]


def hits(fault: Fault, probes: dict[str, Cell]) -> dict[str, tuple[str, int]]:
    """For each scenario that showed the fault, its commonest symptom and how often."""
    symptoms = {name: [(kind, count) for kind, count in probe["found"].items()
                       if kind in fault.symptoms[name]] for name, probe in probes.items()}
    return {name: max(seen, key=itemgetter(1)) for name, seen in symptoms.items() if seen}


def reading(fault: Fault, jdk: str) -> Cell | None:
    return next((each for each in fault.source
                 if jdk in each["jdks"] and each["verdict"] != "remark"), None)


def of_fault(fault: Fault, jdk: str, cell: Cell) -> str:
    """A run outweighs a reading of the source, and only a reading can say "fixed"."""
    if hits(fault, cell["real"]) or cell.get("example", "").startswith("FAULT"):
        return "present"
    if hits(fault, cell["scheduled"]):
        return "lead"
    if source := reading(fault, jdk):
        return str(source["verdict"])
    return "not found" if cell["real"] or cell["scheduled"] else "not tested"


def facts(cell: Cell) -> dict[str, list[str]]:
    hangs = cell["found"].get("unfinished", 0)
    main = ["ends"] * (hangs < cell["runs"]) + ["hangs"] * (hangs > 0)
    return {**cell["facts"], "main": main}


def of_difference(row: dict[str, Cell], jdk: str) -> str:
    if not row[jdk]["runs"]:
        return "API absent" if row["8"]["runs"] else "not tested"
    own = facts(row[jdk])
    if any(len(values) > 1 for values in own.values()):
        return "varies"
    return next((f"as {old}" for old in ("8", "7") if row[old]["runs"] and facts(row[old]) == own),
                "neither")
