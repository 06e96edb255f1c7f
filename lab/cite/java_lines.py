"""Check java_lines.tsv against the sources of the real JDKs that ./run lockstep uses."""

import argparse
import difflib
import re
import sys
import zipfile
from collections.abc import Iterator

from lab.cite.outline import Declaration, declarations
from tools.catalogue import JAVA_LINES
from tools.project import RELEASES, jdk_home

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


def rows(variant: str, archive: zipfile.ZipFile) -> Iterator[str]:
    for outer in CLASSES if variant == "jdk8" else CLASSES[:-1]:
        text = archive.read(f"java/util/concurrent/{outer}.java").decode()
        lines = text.splitlines()
        overloads: dict[tuple[str, str, str], list[Declaration]] = {}
        for each in members(text):
            overloads.setdefault((each.kind, each.owner, each.name), []).append(each)
        for (kind, owner, name), group in sorted(overloads.items()):
            spans = [str(each.first) if each.first == each.last else f"{each.first}-{each.last}"
                     for each in group]
            # The licence and the imports go with the file's class.
            leads = ["1" if (kind, owner) == ("class", outer)
                     else str(first_line_of_comment(lines, each.first)) for each in group]
            cells = [variant[-1], kind, owner, name, " ".join(spans), " ".join(leads)]
            yield "\t".join(cells) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the table instead")
    arguments = parser.parse_args()

    found = ["jdk\tkind\tclass\tname\tlines\tcomments\n"]
    for variant, release in RELEASES.items():
        home = jdk_home(variant, release)
        sources = next(home.rglob("src.zip"), None)
        if sources is None:
            parser.error(f"there is no src.zip under {home}")
        with zipfile.ZipFile(sources) as archive:
            found += rows(variant, archive)
    if arguments.write:
        JAVA_LINES.write_text("".join(found))
    changes = list(difflib.unified_diff(JAVA_LINES.read_text().splitlines(True), found, n=0))
    print("".join(changes) or f"the Java lines of all {len(found) - 1} members are right")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())
