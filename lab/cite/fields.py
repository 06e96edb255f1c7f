"""Citations of the fields and constants, and of the Java lines that are in no member."""

import re
from collections.abc import Iterator

from lab.cite import invariants, later_jdks
from lab.cite.design import Design, Member, Method
from lab.cite.sources import Definition, Json, Row, StaleMap, read_table

# The types that hold what Java keeps in the pool or the worker. "" is no class.
PARTS = ["TaskRing", "Ctl", "RunState", "ScanState", "EventCount", "ScanGuard", ""]
INITIALIZER = "It gives the class's static fields their values, when the class is first used."


def source_of(design: Design, member: Member, given: str) -> list[Definition]:
    if given == "-":
        return []
    homes = member.homes + (["Status"] if member.owner == "ForkJoinTask" else PARTS)
    for name in [given] if given else [f"{home}::{member.name}{ending}"
                                       for home in homes for ending in ("", "_")]:
        if found := design.find(name, "variable") or design.find(name, "function") * bool(given):
            return found[-1:]
    raise StaleMap(f"{design.variant} has no C++ variable for {member.full_name}; "
                   "name it in the cpp column of lab/cite/fields.tsv")


def users_of(design: Design, variable: Definition) -> list[Method]:
    """Only where the text settles it: a shared field's access, or a constant with its own name."""
    namesakes = {each.owner for each in design.definitions if each.name == variable.name}
    if re.search(r"Field\b", variable.code):
        use = rf"\b{variable.name}\.(get|set|put|cas|guard|hold)"
    elif variable.name.isupper() and len(namesakes) == 1:
        use = rf"\b{variable.name}\b"
    else:
        return []
    return [method for method in design.methods
            if any(re.search(use, re.sub("//.*", "", part.code)) for part in method.parts)]


def field_entry(design: Design, member: Member, row: Row, members: list[Member]) -> Json:
    source = source_of(design, member, row["cpp"])
    return {"kind": member.kind, "variant": design.variant, "name": member.full_name,
            "summary": row["summary"], "java": member.java() if member.lines else None,
            "source": [each.place() for each in source],
            "excerpt": source[0].excerpt() if source else None,
            "counterpart": member.counterpart(row["counterpart"], members),
            "invariants": [each._asdict() for each
                           in invariants.named(design.variant, row["invariants"], source)],
            "methods": [user.brief() for each in source for user in users_of(design, each)],
            **later_jdks.names_of(design.variant, member.name)}


def class_entry(design: Design, member: Member, row: Row, members: list[Member]) -> Json:
    classes = [each for home in member.homes for each in design.find(f"::{home}", "class")]
    twins = [each.owner for each in members
             if each.kind == "class" and each.variant != design.variant
             and each.owner in (member.owner, row["counterpart"])]
    return {"kind": "class", "variant": design.variant, "name": member.full_name,
            "summary": row["summary"], "java": member.java(),
            "source": [each.place() for each in classes[:1]],
            "counterpart": twins[0] if twins else None}


def entries(design: Design, members: list[Member]) -> Iterator[Json]:
    """The class "*" stands for any, and the name "-" for the class itself."""
    rows = {(row["class"], name): row for row in read_table("fields.tsv", design.variant)
            for name in row["names"].split()}
    # What is said of all of a class's methods is said of the class.
    rows |= {(row["class"], "-"): row | {"counterpart": ""}
             for row in read_table("methods.tsv", design.variant) if row["method"] == "*"}
    for member in design.members:
        if member.kind == "initializer":
            yield {"kind": member.kind, "variant": design.variant, "name": member.full_name,
                   "summary": INITIALIZER, "java": member.java(), "source": []}
        elif member.kind != "method":
            row = rows.pop((member.owner, member.name), None) or rows.get(("*", member.name))
            if row is None:
                raise StaleMap(f"fields.tsv has no row for {member.variant} {member.full_name}")
            yield (class_entry if member.kind == "class" else field_entry)(
                design, member, row, members)
    # The rows that are left are for what only the port has.
    for (owner, name), row in rows.items():
        if owner != "*":
            member = Member(design.variant, "field", owner, name, lines="", comments="")
            yield field_entry(design, member, row, members)
