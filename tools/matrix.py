"""Build and test with each compiler, checker and target, and report them in one table."""

import argparse
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools import matrix_quick, matrix_report
from tools.matrix_cells import CELLS, labels_left_out, targets_of
from tools.matrix_report import Cell, junit
from tools.outcomes import Tally, canaries, ctest
from tools.project import RELEASES, ROOT, Unusable, between, build, designs, shell_function

VARIANTS = list(RELEASES)
# Tests labelled `asleep` wait out real idle timeouts, and need no core meanwhile.
SLEEPERS_AT_ONCE = 10


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout


def test_column(cell: str, column: str, options: argparse.Namespace) -> Tally:
    excluded = ["canary", "slow"] if options.quick or CELLS[cell].emulated else ["canary"]
    if not options.filter:
        excluded += labels_left_out(cell)
    selection = ["--tests-regex", options.filter or ".",
                 "--repeat", f"until-fail:{options.repeat}"]
    if column != "other":
        selection += ["--label-regex", f"^{column}(-slow)?$"]
    else:
        excluded += VARIANTS
    busy = ctest(cell, [*selection, "--label-exclude", "|".join([*excluded, "asleep"])])
    asleep = ctest(cell, [*selection, "--label-exclude", "|".join(excluded),
                          "--label-regex", "asleep", "--parallel", str(SLEEPERS_AT_ONCE)])
    return Tally(busy.cases + asleep.cases)


def test_cell(cell: Cell, options: argparse.Namespace) -> None:
    if CELLS[cell.name].has_canaries:
        cell.tallies["canaries"] = canaries(cell.name)
        if not cell.tallies["canaries"].is_clean:
            cell.problem = "the checker is not live"
            return
    columns = [options.variant] if options.variant else [*VARIANTS, "other"]
    for column in columns:
        cell.tallies[column] = test_column(cell.name, column, options)
    if not any(cell.tallies[column].cases for column in columns):
        cell.problem = "no test was selected"


def prepare(name: str) -> Cell:
    try:
        compiler = CELLS[name].prepare()
    except Unusable as reason:
        return Cell(name, "-", skipped_because=str(reason))
    return Cell(name, output_of(compiler, "-dumpversion").strip())


def targets(cell: Cell, options: argparse.Namespace) -> list[str]:
    """A filter may name a test of any part."""
    return ["all"] if options.filter else targets_of(cell.name)


@contextmanager
def building_meanwhile(cell: Cell | None, options: argparse.Namespace) -> Iterator[None]:
    """Builds with the processor time that is left idle. The cell's own turn shows any error."""
    if not cell:
        yield
        return
    command = shell_function("build", cell.name, *targets(cell, options))
    with subprocess.Popen(["nice", "-n", "19", *command], cwd=ROOT,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        yield
        print(f"== building {cell.name}", file=sys.stderr, flush=True)


def run_cells(options: argparse.Namespace) -> Iterator[Cell]:
    # Any installing comes first, while someone is there to give a password.
    cells = [prepare(name) for name in options.cells]
    for number, cell in enumerate(cells, 1):
        print(f"== [{number}/{len(cells)}] {cell.name}", file=sys.stderr, flush=True)
        if cell.skipped_because:
            yield cell
            continue
        following = next((each for each in cells[number:] if not each.skipped_because), None)
        built = build(cell.name, *targets(cell, options))
        with building_meanwhile(following, options):
            start = time.monotonic()
            if built:
                test_cell(cell, options)
            else:
                cell.problem = "the build failed"
            cell.seconds = time.monotonic() - start
            yield cell


def provenance() -> str:
    commit = output_of("git", "describe", "--always", "--dirty") if shutil.which("git") else ""
    command = shlex.join(["./run", "matrix", *sys.argv[1:]])
    return (f"`{command}` at commit {commit.strip() or 'unknown'}, "
            f"on {platform.system()} {platform.machine()}.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run matrix", description=__doc__)
    parser.add_argument("cells", nargs="*", metavar="CELL", type=str.lower,
                        help="a cell (clang-tsan), compiler (gcc) or mode (asan); default: all")
    parser.add_argument("--list", action="store_true", help="print the cells and stop")
    parser.add_argument("--filter", metavar="REGEX", help="only tests of these names, of any part")
    parser.add_argument("--variant", type=str.lower, choices=designs(),
                        help="only this design's tests")
    parser.add_argument("--quick", action="store_true",
                        help="a little of every checker, for a verdict on an edit; with a CELL, "
                             "--filter or --repeat, only leave out the tests labelled slow")
    parser.add_argument("--repeat", type=between(1, 1_000_000), default=1, metavar="N",
                        help="run each test N times, or until it fails")
    parser.add_argument("--output", type=Path, default=ROOT / "build" / "matrix", metavar="DIR",
                        help="where junit.xml and summary.md go (default: build/matrix)")
    options = parser.parse_args()

    picks_tests = options.cells or options.filter or options.repeat != 1
    options.verdict = options.quick and not picks_tests
    chosen = [] if options.cells else list(CELLS)
    for word in options.cells:
        matching = [cell for cell in CELLS if word in (cell, *cell.split("-"))]
        if not matching:
            parser.error(f"no cell is called '{word}'; choose from {', '.join(CELLS)}")
        chosen += matching
    options.cells = [cell for cell in CELLS if cell in chosen]
    if options.list:
        for name in ("filter", "variant", "quick", "repeat", "output"):
            if getattr(options, name) != parser.get_default(name):
                parser.error(f"--list excludes --{name}")
        return options
    try:
        options.output.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=options.output).close()
    except OSError as error:
        parser.error(f"cannot write to {options.output}: {error.strerror}")
    return options


def main() -> int:
    options = parse_options()
    if options.list:
        print("\n".join(options.cells))
        return 0

    report = matrix_quick if options.verdict else matrix_report
    cells = []
    written = False
    for cell in matrix_quick.run(options.variant) if options.verdict else run_cells(options):
        cells.append(cell)
        # Written after every cell, so that an interrupted run keeps what it found.
        try:
            junit(cells).write(options.output / "junit.xml", encoding="utf-8", xml_declaration=True)
            (options.output / "summary.md").write_text(report.markdown(cells, provenance()))
            written = True
        except OSError as error:
            print(f"cannot write to {options.output}: {error.strerror}", file=sys.stderr)
            written = False

    print(report.table(cells))
    if written:
        print(f"Wrote junit.xml and summary.md in {options.output}", file=sys.stderr)
    if any(cell.failures for cell in cells):
        return 1
    return 0 if written and any(cell.green for cell in cells) else 2


if __name__ == "__main__":
    sys.exit(main())
