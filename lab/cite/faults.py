"""Citations of the JDKs' faults, from the manual's page and the table of later JDKs."""

import re
from collections.abc import Iterator

from lab.cite import later_jdks, methods
from lab.cite.design import Design, briefs
from lab.cite.sources import ROOT, Definition, Json, StaleMap

PAGE = ROOT / "docs" / "learn" / "defects.md"
SECTION = re.compile(r"^### (K\d+): .* \((.*)\)\n\n((?s:.*?))\n\n(?=##)", re.M)


def prose(paragraph: str) -> str:
    """On one line, and without links that would be dead outside the manual."""
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", " ".join(paragraph.split()))


def marks_of(name: str, designs: list[Design]) -> list[tuple[Definition, int]]:
    """The lines that say 'Repair NAME'. A call that is made only there is the repair proper."""
    def is_the_repair(design: Design, line: str) -> bool:
        return any(sum(part.code.count(f"{call}(") for part in design.functions
                       if part.name != call) == 1 for call in re.findall(r"\b(repair\w+)\(", line))

    marks = {(part, number): is_the_repair(design, line)
             for design in reversed(designs) for part in design.functions
             for number, line in enumerate(part.code.split("\n"), part.first)
             if name in methods.REPAIR.findall(line)}
    if not marks:
        raise StaleMap(f"no line of the variants is marked 'Repair {name}'")
    return sorted(marks, key=marks.__getitem__, reverse=True)


def repaired(name: str, jdks: str, section: str, designs: list[Design]) -> Json:
    cause, repair = section.split("\n\n")[:2]
    marks = marks_of(name, designs)
    excerpt = Definition.excerpt(*marks[0])
    return {"title": f"{later_jdks.FAULTS[name].title}, in JDK {jdks.replace(', ', ' and ')}",
            "summary": prose(cause), "repair": prose(repair).partition(" Changes `")[0],
            "source": [{"name": part.name, "file": part.file, "first": number, "last": number}
                       for part, number in marks],
            "excerpt": excerpt,
            "methods": briefs((method for design in designs for method in design.methods
                               if name in methods.repairs_in(method)), excerpt),
            "commands": re.findall(r"^\./run (.*)", section, re.M)}


def of_later_jdks_only(name: str) -> Json:
    remarks = [each["reason"] for each in later_jdks.FAULTS[name].source
               if each["verdict"] == "remark"]
    summary = " ".join(each[0].upper() + each[1:] for each in remarks)
    return {"summary": f"{summary} Neither JDK 7 nor JDK 8 has shown it.".strip(), "source": []}


def entries(designs: list[Design]) -> Iterator[Json]:
    sections = {name: (jdks, text) for name, jdks, text in SECTION.findall(PAGE.read_text())}
    for name, fault in later_jdks.FAULTS.items():
        details = (repaired(name, *sections[name], designs) if name in sections
                   else of_later_jdks_only(name))
        yield {"kind": "fault", "variant": None, "name": name, "title": fault.title, **details,
               "example": fault.example and f"docs/examples/{fault.example}.java",
               "laterJdks": later_jdks.of_fault(name)}
