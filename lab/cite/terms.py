"""Citations of names that are no members: Java's locals and idioms, and the library's own."""

import re
from collections.abc import Iterator

from lab.cite.design import RELEASES, Design, java_place
from lab.cite.sources import (HERE, Definition, Json, Row, StaleMap, definitions_in, lines_of,
                              read_table)
from tools.project import read_tsv

# What the library's users and the designs see of port/.
PORT_HEADERS = re.compile(r"port/include/(?!.*/native/)")


def java_line(row: Row, variant: str) -> tuple[str, str]:
    """The class and the line. A row that is for both designs has a place for each."""
    places = dict(zip(row["jdk"].split(), row["java"].split(), strict=True))
    outer, line = places[variant[-1]].split(":")
    return outer, line


def entry_of(row: Row, variant: str | None, definitions: list[Definition]) -> Json:
    name, *others = row["words"].split()
    source = [each for each in definitions
              if f"{each.owner}::{each.name}" == row["cpp"] and each.kind != "prototype"][:1]
    if row["cpp"] and not source:
        raise StaleMap(f"terms.tsv names {row['cpp']}, which the C++ does not have")
    return {"kind": "term", "variant": variant, "name": name, "otherNames": others,
            "summary": row["summary"], "source": [each.place() for each in source],
            "excerpt": source[0].excerpt() if source else None}


def entries(designs: list[Design], members: list[Json]) -> Iterator[Json]:
    port = definitions_in("port")
    for design in designs:
        for row in read_table("terms.tsv", design.variant):
            endings = tuple(f".{name}" for name in row["members"].split())
            yield entry_of(row, design.variant, design.definitions + port) | {
                "java": java_place(RELEASES[design.variant], *java_line(row, design.variant))
                if row["java"] else None,
                "methods": [{key: each[key] for key in ("variant", "name", "java", "source")}
                            for each in members if each["variant"] == design.variant
                            and f".{each['name']}".endswith(endings)]}
    for row in read_tsv(HERE / "terms.tsv"):
        if not row["jdk"]:
            yield entry_of(row, None, port)


def prose_of(comment: str) -> str:
    """Its first paragraph."""
    lines = [line.strip().removeprefix("//").strip() for line in comment.split("\n")]
    return " ".join(lines[:[*lines, ""].index("")])


def summary_of(each: Definition, classes: dict[str, Definition]) -> str:
    """Its own comment, or else that of its class or of its file."""
    if own := prose_of(each.comment):
        return own
    if each.kind == "alias":
        return f"Another name for `{' '.join(each.code.split('=', 1)[-1].split()).rstrip(';')}`."
    if each.owner in classes and (about := prose_of(classes[each.owner].comment)):
        return f"Part of `{each.owner}`, of which the source says: {about}"
    heading = re.match(r"(//.*\n)*", "\n".join(lines_of(each.file)[:12]))
    return f"Part of `{each.file}`, which begins: {prose_of(heading[0] if heading else '')}"


def cpp_names() -> Iterator[Json]:
    """The classes, functions and constants of the C++, in their own words."""
    for variant in (*RELEASES, None):
        found = [each for each in definitions_in(f"{variant}_variant" if variant else "port")
                 if (variant or PORT_HEADERS.match(each.file)) and "description" not in each.file]
        classes = {each.name: each for each in found if each.kind == "class"}
        # Many classes repeat an alias, and some only bring a name in from another namespace.
        found = [each._replace(owner="") if each.kind == "alias" else each for each in found
                 if each.kind != "alias" or not each.code.endswith(f"::{each.name};")]
        # Of a function's declarations, one with a comment is the best, and then its definition.
        best = {(each.owner, each.name): each for each in sorted(
            found, key=lambda each: (bool(each.comment), each.kind != "prototype"))
            if each.name.isidentifier() and each.name != each.owner
            and (each.kind != "variable" or not each.owner)}
        for each in best.values():
            yield {"kind": "C++ name", "variant": variant,
                   "name": f"{each.owner}::{each.name}".lstrip(":").replace(".", "::"),
                   "summary": summary_of(each, classes), "hasComment": bool(each.comment),
                   "source": [each.place()], "excerpt": each.excerpt()}
