"""What the release build offers by name, and what its commands answer."""

import json
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tools.project import ROOT, output_of

BUILD = ROOT / "build" / "release"
FJLAB = BUILD / "lab" / "fjlab"


def scenario_names() -> list[str]:
    return [line.split()[0] for line in output_of(FJLAB, "explore", "--list").splitlines()]


def library_names() -> Iterator[str]:
    for include in ROOT.glob("*/include"):
        for header in include.rglob("*.hpp"):
            if "/forkjoin/port/" not in str(header):
                yield f"header {header.relative_to(include)}"
    for export in BUILD.glob("CMakeFiles/Export/*/forkjoin-targets.cmake"):
        yield from (f"target {name}"
                    for name in re.findall(r"add_library\((\S+)", export.read_text()))
    installed = (BUILD / "cmake_install.cmake").read_text()
    yield from (f"pkg-config {name}" for name in re.findall(r'/([\w-]+)\.pc"', installed))
    cache = (BUILD / "CMakeCache.txt").read_text()
    yield from (f"option {name}"
                for name in re.findall(r"^(FORKJOIN_\w+):(?:BOOL|STRING)", cache, re.M))


def run_names() -> Iterator[str]:
    """Read from the scripts, since running one may first install packages."""
    text = (ROOT / "run").read_text()
    for command, body in re.findall(r"^run_(?!fjlab)(\w+)\(\) \{\n(.*?)^\}", text, re.M | re.S):
        yield f"./run {command}"
        for script in re.findall(r'exec .*python3 .*"\$root/(\S+\.py)"', body):
            source = (ROOT / script).read_text()
            yield from (f"./run {command} {flag}"
                        for flag in re.findall(r'\(\s*"(--[\w-]+)"', source))


def fjlab_names() -> Iterator[str]:
    commands = output_of(FJLAB, "--help").partition("Subcommands:")[2]
    for command in [[], *([name] for name in re.findall(r"^  (\w+)", commands, re.M))]:
        text = output_of(FJLAB, *command, "--help")
        flags = ",".join(re.findall(r"^  (-\S+)", text, re.M)).split(",")
        yield from (" ".join(["fjlab", *command, flag]) for flag in flags)
    yield from (f"scenario {name}" for name in scenario_names())


def offered_names() -> set[str]:
    return {*library_names(), *run_names(), *fjlab_names()}


def keys_of(value: Any, path: str = "") -> Iterator[str]:
    """Each path into a JSON value, with the type that is found there."""
    if isinstance(value, dict):
        yield f"{path or '.'} object"
        for key, member in value.items():
            yield from keys_of(member, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path or '.'} array"
        for element in value:
            yield from keys_of(element, f"{path}[]")
    elif path.endswith(".version"):
        yield f"{path} {value!r}"
    else:
        yield f"{path} {'null' if value is None else type(value).__name__}"


def answer_to(command: str) -> set[str]:
    """The exit status of fjlab, the files that it wrote, and the keys of the JSON in either."""
    with tempfile.TemporaryDirectory() as scratch:
        result = subprocess.run([FJLAB, *shlex.split(command)], cwd=scratch, text=True,
                                capture_output=True, timeout=600, check=False)
        facts = {f"exit {result.returncode}"}
        if result.stdout.startswith("{"):
            facts.update(keys_of(json.loads(result.stdout)))
        for file in Path(scratch).iterdir():
            facts.add(f"writes {file.name}")
            if file.suffix == ".json":
                facts.update(keys_of(json.loads(file.read_text()), file.name))
    return facts
