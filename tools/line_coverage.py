"""Run the tests in an instrumented build and report the line coverage of each library."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from tools.project import ROOT, build, succeeds

BUILD = ROOT / "build" / "coverage"
REPORT = BUILD / "report"
VARIANTS = ["jdk7_variant", "jdk8_variant"]
LIBRARIES = [*VARIANTS, "port"]


def run_tests(quick: bool) -> bool:
    for counts in BUILD.rglob("*.gcda"):
        counts.unlink()
    selection = ["--label-exclude", "slow"] if quick else []
    return succeeds("ctest", "--preset", "coverage", "--progress", *selection)


def count_lines() -> dict[str, tuple[int, int]]:
    """Write the reports, and return the lines run and the lines in all for each library."""
    REPORT.mkdir(exist_ok=True)
    subprocess.run(
        ["gcovr", BUILD, "-j", str(len(os.sched_getaffinity(0))),
         *(f"--filter={library}/" for library in LIBRARIES), "--exclude=.*/tests?/",
         "--txt", REPORT / "missed.txt", "--html-details", REPORT / "index.html",
         "--json-summary", REPORT / "summary.json"],
        cwd=ROOT, stdout=sys.stderr, check=True)
    files = json.loads((REPORT / "summary.json").read_text())["files"]

    def total(library: str, key: str) -> int:
        return sum(file[key] for file in files if Path(file["filename"]).is_relative_to(library))

    return {name: (total(name, "line_covered"), total(name, "line_total")) for name in LIBRARIES}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run coverage", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the tests labelled slow")
    parser.add_argument("--minimum", type=float, default=95, metavar="PERCENT",
                        help="fail if a variant is below this (default: %(default)s)")
    options = parser.parse_args()
    if not 0 <= options.minimum <= 100:
        parser.error("--minimum must be from 0 to 100")

    if not build("coverage"):
        return 1
    passed = run_tests(options.quick)
    if not passed:
        print("Some tests failed.")
    for library, (covered, lines) in count_lines().items():
        percent = 100 * covered / lines if lines else 0
        too_low = library in VARIANTS and percent < options.minimum
        verdict = f"  below {options.minimum:g}%" if too_low else ""
        print(f"{library:<14}{percent:5.1f}%  {covered} of {lines} lines{verdict}")
        passed = passed and not too_low
    print(f"Line by line: index.html and missed.txt in {REPORT}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
