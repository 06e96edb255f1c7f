"""Citations of the JDKs' faults, from the catalogue and the lines marked as their repairs."""

import re
from collections.abc import Iterator

from lab.cite import later_jdks, methods
from lab.cite.design import Design, briefs
from lab.cite.sources import REPAIR, ROOT, Definition, Json, StaleMap
from tools.catalogue import Fault

REPAIR_CALL = re.compile(r"(?:\brepairs\.|\b(?=repair[A-Z]))(\w+)\(")


def prose(paragraph: str) -> str:
    """Without links that would be dead outside the manual."""
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", paragraph)


def marks_of(name: str, designs: list[Design]) -> list[tuple[Definition, int]]:
    """The lines that say 'Repair NAME'. A call that is made only there is the repair proper."""
    def is_the_repair(design: Design, line: str) -> bool:
        return any(sum(part.code.count(f"{call}(") for part in design.functions
                       if part.name != call) == 1 for call in REPAIR_CALL.findall(line))

    marks = {(part, number): is_the_repair(design, line)
             for design in reversed(designs) for part in design.functions
             for number, line in enumerate(part.code.split("\n"), part.first)
             if name in REPAIR.findall(line)}
    if not marks:
        raise StaleMap(f"no line of the variants is marked 'Repair {name}'")
    return sorted(marks, key=marks.__getitem__, reverse=True)


def repaired(name: str, fault: Fault, designs: list[Design]) -> Json:
    marks = marks_of(name, designs)
    function, line = marks[0]
    excerpt = function.excerpt((line, line))
    return {"title": f"{fault.title}, in JDK {fault.jdks.replace(', ', ' and ')}",
            "summary": prose(fault.cause), "repair": prose(fault.repair),
            "source": [{"name": part.name, "file": part.file, "first": number, "last": number}
                       for part, number in marks],
            "excerpt": excerpt,
            "methods": briefs((method for design in designs for method in design.methods
                               if name in methods.repairs_in(method)), excerpt),
            "commands": fault.commands}


def of_later_jdks_only(fault: Fault) -> Json:
    return {"summary": f"{fault.cause} Neither JDK 7 nor JDK 8 has shown it.", "source": []}


def entries(designs: list[Design]) -> Iterator[Json]:
    for name, fault in later_jdks.FAULTS.items():
        details = repaired(name, fault, designs) if fault.repair else of_later_jdks_only(fault)
        yield {"kind": "fault", "variant": None, "name": name, "title": fault.title, **details,
               "example": fault.example and str(fault.example.relative_to(ROOT)),
               "laterJdks": later_jdks.of_fault(name)}
