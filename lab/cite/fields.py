"""Citations of the fields and constants, and of the Java lines that are in no member."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from lab.cite import invariants, later_jdks
from lab.cite.design import Design, Member, Method
from lab.cite.sources import ROOT, Definition, Json, Row, StaleMap, read_table
from tools.project import read_tsv

# The types that hold what Java keeps in the pool or the worker. "" is no class.
PARTS = ["TaskRing", "Ctl", "RunState", "ScanState", "EventCount", "ScanGuard", ""]
ABSENT = read_tsv(ROOT / "conformance" / "checklists" / "members_elsewhere.tsv")
NO_MEMBER = {
    "class": "The class itself, outside its methods and fields. The manual's "
             "docs/learn/mechanisms.md describes the design.",
    "initializer": "It gives the class's static fields their values, when the class is first used.",
}


def java_only(member: Member) -> Row:
    for row in ABSENT:
        if row["variant"] in (member.variant, "both") and row["reason"].startswith("Java only") \
                and any(fnmatchcase(member.full_name, each) for each in row["members"].split()):
            return {"cpp": "-", "counterpart": "", "invariants": "", "summary": row["reason"] + "."}
    raise StaleMap(f"fields.tsv has no row for {member.variant} {member.full_name}")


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


def outline_entry(design: Design, member: Member) -> Json:
    classes = [each for home in member.homes for each in design.find(f"::{home}", "class")]
    return {"kind": member.kind, "variant": design.variant, "name": member.full_name,
            "summary": NO_MEMBER[member.kind], "java": member.java(),
            "source": [each.place() for each in classes[:1] if member.kind == "class"]}


def entries(design: Design, members: list[Member]) -> Iterator[Json]:
    rows = {(row["class"], name): row for row in read_table("fields.tsv", design.variant)
            for name in row["names"].split()}
    for member in design.members:
        if member.kind in NO_MEMBER:
            yield outline_entry(design, member)
        elif member.kind != "method":
            row = rows.pop((member.owner, member.name), None) or java_only(member)
            yield field_entry(design, member, row, members)
    # The rows that are left are for what only the port has.
    for (owner, name), row in rows.items():
        member = Member(design.variant, "field", owner, name, lines="", comments="")
        yield field_entry(design, member, row, members)
