"""Check formatting and run the static analysers, on the named files or on the whole project."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tools.project import ROOT, output_of

BUILD = ROOT / "build" / "lint"
DATABASE = BUILD / "unique"
LANGUAGES = {".cpp": "c++", ".hpp": "c++", ".py": "python", ".rs": "rust", ".sh": "shell"}


class Check(NamedTuple):
    title: str
    command: list[str | Path]


def project_files(paths: list[Path]) -> list[Path]:
    """The files at or under `paths` that git does not ignore, committed or not."""
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths],
        cwd=ROOT, text=True)
    files = {ROOT / name for name in listing.split("\0")}
    return sorted(file for file in files if file.is_file())


def language(file: Path) -> str | None:
    if file.suffix:
        return LANGUAGES.get(file.suffix)
    first_line = file.read_bytes().partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return None
    return "python" if b"python" in first_line else "shell"


def write_compile_commands() -> dict[Path, list[Path]]:
    """Keeps one command for each source and unit, and gives the sources of each unity unit."""
    output_of("cmake", "--preset", "lint")
    first_of_each: dict[Path, dict[str, str]] = {}  # or each variant would repeat it
    units = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.parent.name == "Unity":
            units[file] = [Path(name) for name in re.findall('#include "(.*)"', file.read_text())]
        for source in [file, *units.get(file, [])]:
            words = [str(source) if word == str(file) else word
                     for word in shlex.split(entry["command"])]
            first_of_each.setdefault(
                source, entry | {"file": str(source), "command": shlex.join(words)})
    DATABASE.mkdir(exist_ok=True)
    (DATABASE / "compile_commands.json").write_text(json.dumps(list(first_of_each.values())))
    return units


def script_checks(files: list[Path]) -> Iterator[Check]:
    shell = [file for file in files if language(file) == "shell"]
    if shell:
        yield Check("shellcheck", ["shellcheck", "--external-sources", *shell])
    for crate in sorted({file.parent for file in files if language(file) == "rust"}):
        yield Check("rustfmt", ["rustfmt", "--check", "--edition=2021", *crate.glob("*.rs")])
        yield Check("clippy", ["env", "-C", crate, "cargo", "clippy", "--offline", "--",
                               "--deny=warnings"])
    python = [file for file in files if language(file) == "python"]
    if python:
        yield Check("flake8", ["flake8", *python])
        yield Check("mypy", ["mypy", "--strict", "--explicit-package-bases",
                             "--cache-dir", BUILD / "mypy", *python])


def cpp_checks(files: list[Path], named: list[Path]) -> Iterator[Check]:
    cpp = [file for file in files if language(file) == "c++"]
    if not cpp:
        return
    yield Check("clang-format", ["clang-format", "--dry-run", "--Werror", *cpp])
    units = write_compile_commands()
    # A header is analysed with each source that includes it, and alone only on request.
    left = {file for file in cpp if file.suffix == ".cpp" or file in named}
    # The standard headers are most of the work, so the whole project goes in the build's units.
    for unit, sources in units.items():
        if not named and left.issuperset(sources):
            left -= set(sources)
            yield tidy(unit)
    yield from map(tidy, sorted(left))


def tidy(file: Path) -> Check:
    return Check(f"clang-tidy {file.relative_to(ROOT)}",
                 ["clang-tidy", "--quiet", "-p", DATABASE, file])


def execute(check: Check) -> subprocess.CompletedProcess[str]:
    return subprocess.run(check.command, cwd=ROOT, text=True, check=False,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run lint", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files or directories")
    named = [path.resolve() for path in parser.parse_args().files]
    for path in named:
        if not path.exists() or not path.is_relative_to(ROOT):
            parser.error(f"{path} is not a file or directory of this project")

    files = project_files(named)
    if not any(map(language, files)):
        parser.error("none of these files is C++, Python, Rust or shell")
    checks = [Check("layers", [sys.executable, "-B", "-m", "tools.layers"]),
              *script_checks(files), *cpp_checks(files, named)]

    failed = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for number, (check, result) in enumerate(zip(checks, pool.map(execute, checks)), 1):
            print(f"[{number}/{len(checks)}] {check.title}", file=sys.stderr)
            if result.returncode != 0:
                failed += 1
                print(result.stdout, flush=True)
    print(f"lint: {len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
