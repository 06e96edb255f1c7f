"""Check that the programs, commands, files and tokens of every release still work."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.project import ROOT
from tools.release.surface import BUILD, answer_to, offered_names
from tools.release.tokens import read_runs, replayed

STORED = ROOT / "conformance" / "releases"
PROGRAMS = BUILD / "tools" / "release"
REPLAY = PROGRAMS / "release_replay"


def releases() -> list[Path]:
    folders = [pin.parent for pin in STORED.glob("*/examples.md")]
    return sorted(folders, key=lambda folder: [int(part) for part in folder.name.split(".")])


def failed_examples(folder: Path) -> Iterator[str]:
    for backend in ("native", "simulated"):
        result = subprocess.run([PROGRAMS / f"release_{folder.name}_{backend}"],
                                capture_output=True, text=True, timeout=300, check=False)
        if result.returncode != 0:
            yield f"an example of the manual fails:\n{result.stdout}{result.stderr}"


def lost_names(folder: Path) -> Iterator[str]:
    released = set((folder / "names.txt").read_text().splitlines())
    yield from (f"'{name}' is gone" for name in sorted(released - offered_names()))


def changed_answers(folder: Path) -> Iterator[str]:
    for command, facts in json.loads((folder / "commands.json").read_text()).items():
        lost = set(facts) - answer_to(command)
        if lost:
            yield f"'fjlab {command}' no longer gives: {', '.join(sorted(lost))}"


def changed_runs(folder: Path) -> Iterator[str]:
    released = {run[:2]: run.outcome for run in read_runs(folder)}
    for run in replayed(REPLAY, folder, released):
        if run.outcome != released[run[:2]]:
            yield (f"{run.subject} {run.token}\n"
                   f"  gave  {released[run[:2]]}\n  gives {run.outcome}")


def main() -> int:
    argparse.ArgumentParser(prog="./run release", description=__doc__, epilog=(
        "'./run release record VERSION' pins this tree as a new release.")).parse_args()
    broken = 0
    for folder in releases():
        problems = [*failed_examples(folder), *lost_names(folder), *changed_answers(folder),
                    *changed_runs(folder)]
        for problem in problems:
            print(f"release {folder.name}: {problem}")
        print(f"release {folder.name}: {len(problems) or 'nothing'} broken in the API, the "
              f"examples, the names, the commands and {len(read_runs(folder))} tokens")
        broken += len(problems)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
