"""Check that deleting the marked lines leaves Java's methods.

In a copy of the sources, delete each line that is marked `Repair` or `not in Java`, and the
repairs' own files. What is left must build, and make every step of the recorded samples.
"""

import gzip
import re
from pathlib import Path

from conformance.lockstep.replaying import first_mismatch
from conformance.mutants.mutation import Copy
from tools.project import RELEASES, run_main

MARKED_LINE = re.compile(r"^.*\S +// (?:Repair|not in Java)\b.*\n", re.M)
SAMPLES = Path(__file__).with_name("samples")


def strip(root: Path) -> int:
    """Returns how many marked lines it has deleted."""
    for file in root.glob("*_variant/added/repairs*"):
        file.unlink()
    deleted = 0
    for file in [*root.glob("*_variant/**/*.?pp"), *root.glob("port/**/api/*.?pp")]:
        text, count = MARKED_LINE.subn("", file.read_text())
        if count:
            file.write_text(text)
        deleted += count
    return deleted


def main() -> bool:
    copy = Copy("stripped", "gcc-debug", "-DCMAKE_CXX_FLAGS_DEBUG=-O0 -w")
    print(f"deleted {strip(copy.source)} marked lines")
    replayer = copy.build("conformance/lockstep/lockstep_replay")
    mismatches = {
        design: first_mismatch(replayer,
                               gzip.decompress((SAMPLES / f"{design}.trace.gz").read_bytes()))
        for design in RELEASES}
    for design, place in mismatches.items():
        print(f"{design} differs from Java at {place}" if place else f"{design} makes Java's steps")
    return not any(mismatches.values())


if __name__ == "__main__":
    run_main("stripped", main)
