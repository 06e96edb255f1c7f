"""Write the source map behind `fjlab cite`. The build runs this, so its lines are never stale."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from lab.cite import alignment, faults, fields, invariants, later_jdks, methods, terms, topics
from lab.cite.design import RELEASES, Design
from lab.cite.sources import ROOT, Json, StaleMap, lines_of, read_table

# Each release's tag on GitHub, and the folder in which its packages begin.
OPENJDK = "https://github.com/openjdk"
JAVA_PAGES = {
    "7u161": f"{OPENJDK}/jdk7u/blob/jdk7u161-b01/jdk/src/share/classes",
    "8u472": f"{OPENJDK}/jdk8u/blob/jdk8u472-b08/jdk/src/share/classes",
    "11.0.30": f"{OPENJDK}/jdk11u/blob/jdk-11.0.30-ga/src/java.base/share/classes",
    "17.0.18": f"{OPENJDK}/jdk17u/blob/jdk-17.0.18%2B8/src/java.base/share/classes",
    "21.0.10": f"{OPENJDK}/jdk21u/blob/jdk-21.0.10%2B7/src/java.base/share/classes",
    "25.0.2": f"{OPENJDK}/jdk25u/blob/jdk-25.0.2%2B10/src/java.base/share/classes"}


def git(*arguments: str) -> str:
    """Empty where the answer is not known, as in an unpacked tarball."""
    if not (ROOT / ".git").exists():
        return ""
    return subprocess.run(["git", "--no-optional-locks", "-C", ROOT, *arguments], text=True,
                          capture_output=True, check=False).stdout.strip()


def source_map(designs: list[Design]) -> Json:
    members = [member for design in designs for member in design.members]
    cited = [*(f"{variant}_variant" for variant in RELEASES), "conformance", "port"]
    is_committed = not git("status", "--porcelain", "--", *cited)
    entries = [*topics.entries(designs), *faults.entries(designs)]
    for design in designs:
        entries += [*invariants.entries(design), *methods.entries(design, members),
                    *fields.entries(design, members)]
    entries += list(terms.entries(designs, entries))
    return {
        # A remote's address may hold a password, which must not end up in the program.
        "remote": re.sub(r"(?<=://)[^/]*@", "", git("remote", "get-url", "origin")),
        "revision": git("log", "-1", "--format=%H", "--", *cited) if is_committed else "",
        "variants": list(RELEASES),
        "releases": RELEASES,
        "javaPages": JAVA_PAGES,
        "entries": entries,
    }


def details(designs: list[Design], entries: list[Json]) -> Json:
    """What only some citations need, so that the others do not wait for it to be read."""
    listings = {design.variant: alignment.listings(design) for design in designs}
    names = list(terms.cpp_names())
    files = {block["file"] for each in listings.values() for blocks in each.values()
             for block in blocks} | {name["excerpt"]["file"] for name in names}
    files |= {each["excerpt"]["file"] for each in entries if each.get("excerpt")}
    listed = {(block["file"], row[0]) for each in listings.values() for blocks in each.values()
              for block in blocks for row in block["rows"]}
    windows: Json = {}
    for part in (part for design in designs for part in design.functions):
        for line in range(part.first, part.last + 1):
            if (part.file, line) in listed:
                windows.setdefault(part.file, {})[line] = part.window((line, line))
    return {
        "listings": listings,
        "windows": windows,
        "cppNames": [name | {"excerpt": name["excerpt"] | {"text": None}} for name in names],
        "files": {file: "\n".join(lines_of(file)) for file in sorted(files) if file},
        "checksums": {variant: {row["file"]: int(row["adler32"])
                                for row in read_table("java_files.tsv", variant)}
                      for variant in RELEASES},
        "later": {member.full_name: {jdk: later_jdks.places_of(member, jdk)
                                     for jdk in later_jdks.LATER}
                  for member in designs[-1].members},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("details", type=Path)
    outputs = parser.parse_args()
    try:
        designs = [Design(variant) for variant in RELEASES]
        common = source_map(designs)
        outputs.map.write_text(json.dumps(common, separators=(",", ":")))
        outputs.details.write_text(
            json.dumps(details(designs, common["entries"]), separators=(",", ":")))
    except StaleMap as error:
        sys.exit(f"source map: {error}")


if __name__ == "__main__":
    main()
