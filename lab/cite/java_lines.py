"""Check the tables of Java's lines against the sources of the JDKs that ./run lockstep uses."""

import argparse
import difflib
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from lab.cite import line_shifts
from lab.cite.outline import Declaration, declarations
from lab.cite.sources import HERE, read_table
from lab.cite.terms import java_line
from tools.catalogue import JAVA_LINES, LINE_SHIFTS
from tools.project import RELEASES, Unusable, jdk_home, run_main

CLASSES = ["ForkJoinPool", "ForkJoinTask", "ForkJoinWorkerThread", "RecursiveAction",
           "RecursiveTask", "CountedCompleter"]
INITIALIZER = re.compile(r"^( +)static \{$.*?^\1\}", re.M | re.S)


def first_line_of_comment(lines: list[str], number: int) -> int:
    """Where the comment and annotations that lead up to this line begin."""
    while lines[number - 2].strip().startswith(("/", "*", "@")):
        number -= 1
    return number


def members(text: str) -> Iterator[Declaration]:
    """With the table's kinds, and the names that a stack trace uses."""
    lines = text.splitlines()
    found = declarations(text, "Java")
    classes = [each._replace(owner=f"{each.owner}.{each.name}".lstrip("."), name="-")
               for each in found if each.kind == "class"]
    yield from classes
    methods = [each for each in found if each.kind == "function"]
    for each in methods:
        is_constructor = each.name == each.owner.split(".")[-1]
        yield each._replace(kind="method", name="<init>" if is_constructor else each.name)
    # A constructor that the compiler supplies is cited as the line of its class.
    for each in classes:
        names = {method.name for method in methods if method.owner == each.owner}
        simple = each.owner.split(".")[-1]
        if names and simple not in names and f"class {simple}" in lines[each.first - 1]:
            yield each._replace(kind="method", name="<init>", last=each.first)
    for each in found:
        if each.kind == "variable":
            is_constant = each.name.isupper() or each.name == "serialVersionUID"
            yield each._replace(kind="constant" if is_constant else "field")
    for block in INITIALIZER.finditer(text):
        first, last = (text.count("\n", 0, offset) + 1 for offset in block.span())
        owner = [each.owner for each in classes if each.first < first < each.last][-1]
        yield Declaration("initializer", owner, "<clinit>", first, last)


def overloads_in(text: str) -> dict[tuple[str, str, str], list[Declaration]]:
    overloads: dict[tuple[str, str, str], list[Declaration]] = {}
    for each in members(text):
        overloads.setdefault((each.kind, each.owner, each.name), []).append(each)
    return overloads


def spans_of(group: list[Declaration]) -> str:
    return " ".join(str(each.first) if each.first == each.last else f"{each.first}-{each.last}"
                    for each in group)


def rows(variant: str, outer: str, text: str) -> Iterator[list[str]]:
    lines = text.splitlines()
    for (kind, owner, name), group in sorted(overloads_in(text).items()):
        # The licence and the imports go with the file's class.
        leads = ["1" if (kind, owner) == ("class", outer)
                 else str(first_line_of_comment(lines, each.first)) for each in group]
        yield [variant[-1], kind, owner, name, spans_of(group), " ".join(leads)]


def misplaced_terms(variant: str, texts: dict[str, str]) -> Iterator[str]:
    for row in (row for row in read_table("terms.tsv", variant) if row["java"]):
        outer, line = java_line(row, variant)
        word = row["words"].split()[0].lstrip("@")
        if not re.search(rf"\b{word}\b", texts[outer].splitlines()[int(line) - 1]):
            yield f"terms.tsv: {word} is not on line {line} of {variant}'s {outer}"


def sources_of(name: str, release: str) -> Path:
    home = jdk_home(name, release)
    sources = next(home.rglob("src.zip"), None)
    if sources is None:
        raise Unusable(f"there is no src.zip under {home}")
    return sources


def asks_to_write(description: str | None) -> bool:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--write", action="store_true", help="replace the table instead")
    return bool(parser.parse_args().write)


def is_current(table: Path, cells: list[list[str]], is_to_write: bool) -> bool:
    found = ["\t".join(row).rstrip() + "\n" for row in cells]
    if is_to_write:
        table.write_text("".join(found))
    changes = list(difflib.unified_diff(table.read_text().splitlines(True), found, n=0))
    print("".join(changes) or f"all {len(found) - 1} rows of {table.name} are right")
    return not changes


def main() -> bool:
    is_to_write = asks_to_write(__doc__)
    places = [["jdk", "kind", "class", "name", "lines", "comments"]]
    checksums = [["jdk", "file", "adler32"]]
    shifts = [["jdk", "javaFile", "recorded", "op", "field", "real"]]
    misplaced: list[str] = []
    for variant, release in RELEASES.items():
        with zipfile.ZipFile(sources_of(variant, release)) as archive:
            texts = {outer: archive.read(f"java/util/concurrent/{outer}.java").decode()
                     for outer in (CLASSES if variant == "jdk8" else CLASSES[:-1])}
        for outer, text in texts.items():
            places += rows(variant, outer, text)
            checksums.append([variant[-1], f"{outer}.java", str(zlib.adler32(text.encode()))])
        shifts += line_shifts.rows(variant, texts)
        misplaced += misplaced_terms(variant, texts)
    print("\n".join(misplaced) or "each term is on its line")
    return all([is_current(JAVA_LINES, places, is_to_write),
                is_current(LINE_SHIFTS, shifts, is_to_write),
                is_current(HERE / "java_files.tsv", checksums, is_to_write), not misplaced])


if __name__ == "__main__":
    run_main("java_lines", main)
