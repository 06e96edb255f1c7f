"""The mutants, and a copy of the sources in which to build one."""

import datetime
import filecmp
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tools import catalogue
from tools.project import ROOT, Unusable, output_of


class Mutant(NamedTuple):
    """A small change to the sources, and the checks that must object to it."""

    variant: str
    change: str
    file: str
    old: str
    new: str
    also: dict[str, str] | None = None
    lockstep: bool = False
    # The rest is for one that breaks the pool.
    name: str = ""
    method: str = ""
    why: str = ""
    scenario: str = ""
    exact: bool = False
    preemptions: int | None = None
    weak: str = ""

    def sources(self) -> dict[str, str]:
        """The new text of each file that it changes."""
        texts: dict[str, str] = {}
        for edit in filter(None, [self._asdict(), self.also]):
            file, old = edit["file"], edit["old"]
            text = texts.get(file) or (ROOT / file).read_text()
            if text.count(old) != 1:
                raise Unusable(f"{self.name or self.change}: {file} has {text.count(old)} places "
                               f"that match {old!r}, not one")
            texts[file] = text.replace(old, edit["new"])
        return texts


def all_mutants() -> list[Mutant]:
    """Refuses them if the place of any is gone from the source."""
    mutants = [Mutant(**entry) for entry in catalogue.mutants()]
    for mutant in mutants:
        mutant.sources()
    return mutants


def todays(items: list[Mutant], count: int | None) -> list[Mutant]:
    """All of them, or `count` that follow yesterday's, so that each has its turn."""
    start = datetime.date.today().toordinal() * (count or 0) % len(items)
    return (items[start:] + items[:start])[:count]


def copy_if_changed(source: str, target: str) -> None:
    if not Path(target).exists() or not filecmp.cmp(source, target, shallow=False):
        shutil.copy(source, target)


class Copy:
    """It is kept under build/NAME, so that a later run compiles only what has changed."""

    def __init__(self, name: str, preset: str, *options: str) -> None:
        self.source = ROOT / "build" / name / "source"
        self.binary = ROOT / "build" / name / preset
        shutil.copytree(ROOT, self.source, dirs_exist_ok=True, copy_function=copy_if_changed,
                        ignore=shutil.ignore_patterns("build", ".*", "__pycache__"))
        for file in self.source.rglob("*.*"):
            path = file.relative_to(self.source)
            if path.parts[0] != "build" and file.is_file() and not (ROOT / path).exists():
                file.unlink()
        output_of("cmake", "-S", self.source, "-B", self.binary, "--preset", preset,
                  "-DBUILD_TESTING=OFF", "-DFORKJOIN_WERROR=OFF", *options)

    def build(self, program: str) -> Path:
        output_of("cmake", "--build", self.binary, "--target", Path(program).name)
        return self.binary / program

    @contextmanager
    def holding(self, mutant: Mutant) -> Iterator[None]:
        texts = mutant.sources()
        try:
            for file, text in texts.items():
                (self.source / file).write_text(text)
            yield
        finally:
            for file in texts:
                shutil.copy(ROOT / file, self.source / file)
