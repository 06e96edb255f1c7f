"""What the project's scripts share: running commands, building, and installing from conda-forge."""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "forkjoin"
RELEASES = {"jdk7": "7.0.161", "jdk8": "8.0.472"}


class Unusable(Exception):
    """Bad input, or something missing from this machine."""


def run_main(name: str, main: Callable[[], bool]) -> NoReturn:
    """The exit status is 0 if all is well, 1 if something was found, and 2 for bad input."""
    try:
        sys.exit(0 if main() else 1)
    except (Unusable, OSError) as error:
        print(f"{name}: {error}", file=sys.stderr)
        sys.exit(2)


def between(least: int, most: int) -> Callable[[str], int]:
    """A type for argparse."""
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least} and {most}")
        return int(text)
    return number


def writable_file(text: str) -> Path:
    path = Path(text)
    try:
        (path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent)).close()
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot write '{text}': {error.strerror}") from error
    return path


def succeeds(*command: str | Path) -> bool:
    """Run a command with its output shown as progress, which keeps standard output for results."""
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


def output_of(*command: str | Path, cwd: Path = ROOT, seconds: int = 1800) -> str:
    try:
        return subprocess.run(command, cwd=cwd, text=True, capture_output=True, check=True,
                              timeout=seconds).stdout
    except subprocess.CalledProcessError as error:
        raise Unusable(f"{error}\n{error.stdout}{error.stderr}") from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unusable(str(error)) from error


def shell_function(name: str, *arguments: str) -> list[str]:
    """The command that calls a function of tools/common.sh."""
    return ["bash", "-c", f'source tools/common.sh && {name} "$@"', name, *arguments]


def build(preset: str, *targets: str) -> bool:
    return succeeds(*shell_function("build", preset, *targets))


def designs() -> dict[str, str]:
    """Each design's name, and the Java whose API it has. The originals come first."""
    found = [file.parents[1].name.removesuffix("_variant")
             for file in sorted(ROOT.glob("*_variant/added/description.cpp"))]
    return {name: "8" if any(ROOT.glob(f"{name}_variant/include/**/completer.hpp")) else "7"
            for name in [*RELEASES, *found]}


def conda_package(folder: str, *packages: str) -> Path | None:
    """The cache's folder with conda-forge packages in it, if it is there or can be installed."""
    prefix = CACHE / folder
    if not any(prefix.glob("conda-meta/*.json")) and shutil.which("micromamba"):
        print(f"installing {' '.join(packages)} in {prefix}", file=sys.stderr)
        succeeds("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", *packages)
    return prefix if any(prefix.glob("conda-meta/*.json")) else None


def jdk_home(name: str, release: str) -> Path:
    """For jdk8, say: $JDK8_HOME, or else conda-forge's OpenJDK of that release."""
    variable = f"{name.upper()}_HOME"
    home = os.environ.get(variable) or conda_package(name, f"openjdk={release}")
    if not home and shutil.which("micromamba"):
        raise Unusable(f"micromamba could not get openjdk={release} from conda-forge, for the "
                       f"reason that it gave; to use a JDK of your own, set {variable}")
    if not home:
        raise Unusable(f"set {variable} to an OpenJDK {release}, or put micromamba on the PATH so "
                       "that conda-forge's can be installed")
    return Path(home)


def read_tsv(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def aligned_table(rows: Sequence[Sequence[str]]) -> str:
    """Markdown that also reads well in a terminal. The first row has the headings."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |"
                     for row in (rows[0], ["-" * width for width in widths], *rows[1:]))
