"""Pin a release: write the data that ./run release holds every later tree to.

The earlier releases are checked too, so this one leaves out what they already pin.
"""

import argparse
import json
import re
import sys
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import TypeVar

from tools import catalogue
from tools.project import ROOT, output_of
from tools.release.check import PROGRAMS, REPLAY
from tools.release.stored import STORED, list_scenarios, releases, unpack_scenarios
from tools.release.surface import FJLAB, answer_to, library_names, offered_names, scenario_names
from tools.release.tokens import replayed, write_runs

Key = TypeVar("Key")
LONGEST_TOKEN = 6000
LATER_GENERATORS = (2, 3)  # up to kGeneratorVersion


def cover(candidates: dict[Key, set[Hashable]]) -> Iterator[Key]:
    """Few candidates that between them have everything."""
    left = set().union(*candidates.values())
    while left:
        best = max(candidates, key=lambda key: len(candidates[key] & left))
        left -= candidates[best]
        yield best


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def pinned_before(name: str) -> list[str]:
    return [(folder / name).read_text() for folder in releases() if (folder / name).exists()]


def record_examples(folder: Path) -> None:
    known = "".join(pinned_before("examples.md"))
    (folder / "examples.md").write_text("\n".join(
        f"From {page.name}:\n\n{block}\n" for page in pages()
        for block in re.findall(r"^```cpp\n#include.*?^```", page.read_text(), re.M | re.S)
        if block not in known))


def record_names(folder: Path) -> None:
    """Every command, flag and scenario is promised, but of the libraries only what is shown."""
    shown = set(re.findall(r"[\w:/.-]*\w", "".join(page.read_text() for page in pages())))
    hidden = {name for name in library_names()
              if not any(word.endswith(name.split()[1].removeprefix("forkjoin/"))
                         for word in shown)}
    names = offered_names() - hidden - {*"".join(pinned_before("names.txt")).splitlines()}
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(names)))


def record_commands(folder: Path) -> None:
    earlier = [json.loads(text) for text in pinned_before("commands.json")]
    answers = []
    for command in Path(__file__).with_name("commands.txt").read_text().splitlines():
        facts = answer_to(command).difference(*(each.get(command, []) for each in earlier))
        if facts:
            answers.append(f"{json.dumps(command)}: {json.dumps(sorted(facts))}")
    (folder / "commands.json").write_text("{\n" + ",\n".join(answers) + "\n}\n")


def record_scenarios(folder: Path) -> None:
    """A sample that has each key and operation that any named scenario uses."""
    reference = (ROOT / "docs" / "tools" / "scenarios.md").read_text()
    documented = set(re.findall(r"[\w.]+", " ".join(re.findall(r"`(.*?)`", reference))))
    words: dict[Path, set[Hashable]] = {
        file: {word for word in re.findall(r'"([\w.]+)"', file.read_text())
               if {word, f"pool.{word}"} & documented}
        for file in catalogue.scenarios().values()}
    list_scenarios(folder, cover(words))


def seeds_for(subject: str, exact: bool) -> int:
    """Lockstep holds exact mode to the JDKs, but only tokens hold the repairs."""
    if exact or subject.endswith(".json"):
        return 4
    return 300 if re.match(r"K\d|generated|body:", subject) else 12


def choose_tokens(folder: Path, replay: Path) -> Iterator[tuple[str, str]]:
    """For each subject, design and mode a plain run and a busy one, and then every path seen."""
    files = [str(file.relative_to(folder)) for file in sorted(folder.glob("scenarios/*"))]
    subjects = [*scenario_names(), "generated", *output_of(replay, "bodies").split(), *files]
    version = json.loads(output_of(FJLAB, "trace", "fib", "--json"))[
        "variants"]["jdk8"]["token"].split("-")[1]
    manual = "".join(page.read_text() for page in pages())
    for subject, token in re.findall(r"run explore (\w+) --replay (\S+)", manual):
        yield from [(subject, token), (subject, token.replace("-exact", ""))]

    for target in ("jdk7", "jdk8", "jdk7-exact", "jdk8-exact"):
        first = f"{target}-{version}-s1"
        starts = [(subject, first) for subject in subjects]
        starts += [("generated", f"{target}-g{number}-{version}-s1") for number in LATER_GENERATORS]
        paths: dict[tuple[str, str], set[Hashable]] = {}
        for run in replayed(replay, folder, starts):
            if run.outcome.startswith("refused"):
                continue
            yield run.subject, run.token
            found = output_of(replay, "search", run.subject, run.token,
                              str(seeds_for(run.subject, "exact" in target)), cwd=folder)
            short = {(run.subject, token): set[Hashable](taken)
                     for token, *taken in map(str.split, found.splitlines())
                     if len(token) <= LONGEST_TOKEN}
            if "exact" not in target:
                yield from sorted(short, key=lambda key: len(key[1]))[-1:]
            paths.update(short)
        yield from cover(paths)


def record(folder: Path, replay: Path) -> None:
    record_examples(folder)
    record_scenarios(folder)
    record_names(folder)
    record_commands(folder)
    files = unpack_scenarios(folder, PROGRAMS / folder.name)
    runs = replayed(replay, files, dict.fromkeys(choose_tokens(files, replay)))
    write_runs(folder, [run for run in runs if not run.outcome.startswith("refused")])


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run release record", description=__doc__)
    parser.add_argument("version", help="such as 0.2")
    version = parser.parse_args().version
    folder = STORED / version
    if not re.fullmatch(r"\d+\.\d+", version):
        parser.error(f"'{version}' is not a version such as 0.2")
    if folder.exists():
        parser.error(f"release {version} is already pinned")
    folder.mkdir()
    record(folder, REPLAY)
    print(f"wrote {folder}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
