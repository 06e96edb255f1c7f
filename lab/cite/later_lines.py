"""Check later_lines.tsv against the sources of the JDKs after 8, which ./run jdks uses too."""

import zipfile

from conformance.jdks.installs import KNOWN
from lab.cite import java_lines, later_jdks
from lab.cite.topics import TOPICS
from tools.catalogue import JAVA_LINES, LATER_LINES
from tools.project import read_tsv, run_main


def wanted_names() -> set[str]:
    """Those of JDK 8's members, what stands in their place, and what the topics cite."""
    names = {row["name"] for row in read_tsv(JAVA_LINES) if row["jdk"] == "8"}
    names.update(*(later_jdks.names_of("jdk8", name)["laterNames"] for name in set(names)))
    return names | {place.partition(":")[0].split(".")[-1]
                    for topic in TOPICS.values() for place in topic["java"].values()}


def main() -> bool:
    is_to_write = java_lines.asks_to_write(__doc__)
    wanted = wanted_names()
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    for jdk in later_jdks.LATER:
        with zipfile.ZipFile(java_lines.sources_of(f"jdk{jdk}", KNOWN[jdk])) as archive:
            for outer in java_lines.CLASSES:
                text = archive.read(f"java.base/java/util/concurrent/{outer}.java").decode()
                for key, group in java_lines.overloads_in(text).items():
                    if key[2] in wanted:
                        cells.setdefault(key, {})[jdk] = java_lines.spans_of(group)
    rows = [[*key, *(lines.get(jdk, "") for jdk in later_jdks.LATER)]
            for key, lines in sorted(cells.items())]
    return java_lines.is_current(LATER_LINES, [["kind", "class", "name", *later_jdks.LATER], *rows],
                                 is_to_write)


if __name__ == "__main__":
    run_main("later_lines", main)
