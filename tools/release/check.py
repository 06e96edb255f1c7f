"""Check that the programs, commands, files and tokens of every release still work."""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tools.project import run_main
from tools.release.stored import releases, unpack_scenarios
from tools.release.surface import BUILD, answer_to, offered_names
from tools.release.tokens import read_runs, replayed

PROGRAMS = BUILD / "tools" / "release"
REPLAY = PROGRAMS / "release_replay"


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
        answer = answer_to(command)
        # A key that could be null must stay, but need not be null for any entry today.
        lost = set(facts) - answer - {f"{fact.split()[0]} null" for fact in answer}
        if lost:
            yield f"'fjlab {command}' no longer gives: {', '.join(sorted(lost))}"


def changed_runs(folder: Path) -> Iterator[str]:
    released = {run[:2]: run.outcome for run in read_runs(folder)}
    for run in replayed(REPLAY, unpack_scenarios(folder, PROGRAMS / folder.name), released):
        if run.outcome != released[run[:2]]:
            yield (f"{run.subject} {run.token}\n"
                   f"  gave  {released[run[:2]]}\n  gives {run.outcome}")


def main() -> bool:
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
    return not broken


if __name__ == "__main__":
    run_main("release", main)
