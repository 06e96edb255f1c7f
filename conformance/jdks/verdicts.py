"""What a cell's measurements allow one to say."""

from typing import Any

from tools.catalogue import Fault

Cell = dict[str, Any]


def shows(fault: Fault, probes: dict[str, Cell]) -> bool:
    return any(kind in fault.symptoms[name] for name in probes for kind in probes[name]["found"])


def reading(fault: Fault, jdk: str) -> Cell | None:
    return next((each for each in fault.source
                 if jdk in each["jdks"] and each["verdict"] != "remark"), None)


def of_fault(fault: Fault, jdk: str, cell: Cell) -> str:
    """A run outweighs a reading of the source, and only a reading can say "fixed"."""
    if shows(fault, cell["real"]) or cell.get("example", "").startswith("FAULT"):
        return "present"
    if shows(fault, cell["scheduled"]):
        return "lead"
    if source := reading(fault, jdk):
        return str(source["verdict"])
    return "not found" if cell["real"] or cell["scheduled"] else "not tested"


def in_words(fault: Fault, jdk: str, cell: Cell) -> str:
    verdict = cell["verdict"]
    if verdict == "fixed":
        return f"fixed by {(reading(fault, jdk) or {})['by']}"
    if verdict == "not found":
        schedules, runs = (sum(probe["runs"] for probe in cell[mode].values())
                           for mode in ("scheduled", "real"))
        return "not found in " + (f"{schedules:,} schedules" if schedules else f"{runs:,} runs")
    return str(verdict)


def facts(cell: Cell) -> dict[str, list[str]]:
    hangs = cell["found"].get("unfinished", 0)
    main = ["ends"] * (hangs < cell["runs"]) + ["hangs"] * (hangs > 0)
    return {**cell["facts"], "main": main}


def of_difference(row: dict[str, Cell], jdk: str) -> str:
    if not row[jdk]["runs"]:
        return "API absent"
    own = facts(row[jdk])
    if any(len(values) > 1 for values in own.values()):
        return "varies"
    return next((f"as {old}" for old in ("8", "7") if row[old]["runs"] and facts(row[old]) == own),
                "neither")
