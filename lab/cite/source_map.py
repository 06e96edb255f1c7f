"""Write the source map behind `fjlab cite`. The build runs this, so its lines are never stale."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from lab.cite import faults, fields, invariants, methods, topics
from lab.cite.design import RELEASES, Design
from lab.cite.sources import ROOT, Json, StaleMap


def git(*arguments: str) -> str:
    """Empty where the answer is not known, as in an unpacked tarball."""
    if not (ROOT / ".git").exists():
        return ""
    return subprocess.run(["git", "--no-optional-locks", "-C", ROOT, *arguments], text=True,
                          capture_output=True, check=False).stdout.strip()


def source_map() -> Json:
    designs = [Design(variant) for variant in RELEASES]
    members = [member for design in designs for member in design.members]
    cited = [*(f"{variant}_variant" for variant in RELEASES), "conformance", "port"]
    is_committed = not git("status", "--porcelain", "--", *cited)
    entries = [*topics.entries(designs), *faults.entries(designs)]
    for design in designs:
        entries += [*invariants.entries(design), *methods.entries(design, members),
                    *fields.entries(design, members)]
    return {
        # A remote's address may hold a password, which must not end up in the program.
        "remote": re.sub(r"(?<=://)[^/]*@", "", git("remote", "get-url", "origin")),
        "revision": git("log", "-1", "--format=%H", "--", *cited) if is_committed else "",
        "variants": list(RELEASES),
        "entries": entries,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    try:
        parser.parse_args().output.write_text(json.dumps(source_map(), separators=(",", ":")))
    except StaleMap as error:
        sys.exit(f"source map: {error}")


if __name__ == "__main__":
    main()
