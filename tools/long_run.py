"""Run lockstep or the explorer up to a goal, in pieces that a ledger adds up."""

import argparse
import hashlib
import json
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tools.project import RELEASES, ROOT, Unusable, aligned_table, between, run_main, writable_file


class Check(NamedTuple):
    command: tuple[str, ...]
    runs: str  # the flag that says how many seeds to take, and the key that says how many were
    counts: str  # the field of a piece that the goal is in
    goal: int
    piece: int
    sources: tuple[str, ...]


SHARED = ("port", "jdk7_variant", "jdk8_variant", "explorer/sim", "explorer/include/forkjoin/sim",
          "explorer/language")
CHECKS = {
    "lockstep": Check(("lockstep",), "runs", "steps", 500_000_000, 5_000,
                      (*SHARED, "explorer/catalogue", "conformance/lockstep")),
    "explore": Check(("explore", "generated"), "schedules", "runs", 2_000_000, 20_000,
                     (*SHARED, "explorer/search")),
}
SOURCE_SUFFIXES = {".cpp", ".hpp", ".java", ".json"}


@dataclass
class Piece:
    """A line of the ledger: the seeds from `seed` up to `seed + runs`, on one design."""

    check: str
    variant: str
    code: str
    seed: int
    runs: int
    steps: int
    seconds: float
    found: bool
    report: dict[str, Any]


def digest_of(check: Check) -> str:
    """Changes with any source that decides what the check does."""
    digest = hashlib.sha256()
    for file in sorted(file for folder in check.sources for file in (ROOT / folder).rglob("*")):
        if file.suffix in SOURCE_SUFFIXES and "tests" not in file.relative_to(ROOT).parts:
            digest.update(f"{file.relative_to(ROOT)}\0".encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def read_ledger(ledger: Path, name: str, variant: str) -> list[Piece]:
    text = ledger.read_text("utf-8-sig", errors="replace") if ledger.exists() else ""
    pieces = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            piece = Piece(**json.loads(line))
            if not all(isinstance(each, int) for each in (piece.seed, piece.runs, piece.steps)):
                raise TypeError("seed, runs and steps are whole numbers")
        except (ValueError, TypeError) as error:
            raise Unusable(f"{ledger}:{number}: not a line of a ledger: {error}") from error
        if (piece.check, piece.variant) == (name, variant):
            pieces[number] = piece
    end = 0
    for number, piece in sorted(pieces.items(), key=lambda each: each[1].seed):
        if piece.seed < end:
            raise Unusable(f"{ledger}:{number}: its seeds are also in another piece")
        end = piece.seed + piece.runs
    return list(pieces.values())


def run_piece(name: str, variant: str, code: str, seed: int, runs: int) -> Piece:
    check = CHECKS[name]
    command = ["./run", *check.command, "--variant", variant, "--seed", str(seed),
               f"--{check.runs}", str(runs)]
    print(" ".join(command), file=sys.stderr)
    start = time.monotonic()
    done = subprocess.run([*command, "--json"], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1) or not done.stdout:
        raise Unusable(f"that piece ended with status {done.returncode}, and is not counted")
    if digest_of(check) != code:
        raise Unusable("the sources changed during that piece, which is not counted")
    report = json.loads(done.stdout)["variants"][variant]
    return Piece(name, variant, code, seed, report[check.runs], report["steps"],
                 round(time.monotonic() - start, 1), done.returncode == 1, report)


def advance(options: argparse.Namespace, variant: str, code: str) -> list[Piece]:
    """The pieces that count, once they meet the goal or one of them has found something."""
    check = CHECKS[options.check]
    goal = check.goal if options.goal is None else options.goal
    while True:
        every = read_ledger(options.ledger, options.check, variant)
        counted = [piece for piece in every if piece.code == code]
        left = goal - sum(getattr(piece, check.counts) for piece in counted)
        if left <= 0 or any(piece.found for piece in counted):
            return counted
        seed = max([options.seed, *(piece.seed + piece.runs for piece in every)])
        runs = min(options.piece or check.piece, left)
        piece = run_piece(options.check, variant, code, seed, runs)
        with options.ledger.open("a") as ledger:
            ledger.write(json.dumps(asdict(piece)) + "\n")


def coverage(name: str, pieces: list[Piece]) -> str:
    if not pieces:
        return ""
    if name == "explore":
        counts = [piece.report["operations"] for piece in pieces]
        used = sum(any(each[operation] for each in counts) for operation in counts[0])
        return f"{used} of {len(counts[0])} operations"
    sites = [piece.report["sites"] for piece in pieces]
    missed = set.intersection(*({site["index"] for site in each["unreached"]} for each in sites))
    return f"{sites[0]['total'] - len(missed)} of {sites[0]['total']} sites"


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./run long", description=__doc__)
    add = parser.add_argument
    add("check", type=str.lower, choices=CHECKS)
    add("ledger", type=writable_file, help="a file that gains a line of JSON with each piece")
    add("--goal", type=between(0, 10**15), metavar="N",
        help="for each design: lockstep's steps (500 million) or the explorer's schedules "
             "(2 million); 0 only adds up")
    add("--piece", type=between(1, 10**7), metavar="N",
        help="seeds in a piece (default: 5,000 for lockstep, 20,000 for the explorer)")
    add("--seed", type=between(0, 2**61), default=1, metavar="S",
        help="use no seed below this (default: 1)")
    add("--variant", type=str.lower, choices=RELEASES, help="only this design")
    options = parser.parse_args()

    code = digest_of(CHECKS[options.check])
    rows = [["", "Pieces", "Runs", "Steps", "Minutes", "Reached", "Found"]]
    passed = True
    for variant in [options.variant] if options.variant else RELEASES:
        pieces = advance(options, variant, code)
        found = [f"with --seed {each.seed} --{CHECKS[each.check].runs} {each.runs}"
                 for each in pieces if each.found]
        passed &= not found
        rows.append([variant, str(len(pieces)), f"{sum(each.runs for each in pieces):,}",
                     f"{sum(each.steps for each in pieces):,}",
                     f"{sum(each.seconds for each in pieces) / 60:.0f}",
                     coverage(options.check, pieces), ", ".join(found) or "nothing"])
    print(aligned_table(rows))
    return passed


if __name__ == "__main__":
    try:
        run_main("long", main)
    except KeyboardInterrupt:
        print("long: interrupted; the same command goes on from the last whole piece",
              file=sys.stderr)
        sys.exit(130)
