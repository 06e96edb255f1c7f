"""Check that each folder knows only those to its left, and what a source may not use.

    port/ <- NAME_variant/ <- explorer/ <- conformance/ <- lab/

The parts inside a folder are ordered too. tools/ stands outside: it may know the whole tree, and
scripts may import from it.
"""

import json
import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tools.project import ROOT, output_of, run_main

LAYERS = ["port", r"\w+_variant", "explorer", "conformance", "lab"]
PARTS = {"port": ["base", "memory", "jvm", "api", "lambdas", "pool", "native"],
         "explorer": ["sim", "search", "trace", "language"],
         "lab": ["workloads", "bench", "compare", "sweep", "decode", "cite", "diagnose", "cli"]}
# These choose a back end's header, which port/native/ or explorer/ supplies.
SEAMS = {Path("port/include/forkjoin") / name
         for name in ("port/base/backend.hpp", "atomic.hpp", "mutex.hpp")}
BACK_END = re.compile(r"<forkjoin/(sim|port/native)/")
FOLDER = "|".join(LAYERS)
COMMENT = {"pp": r"//.*", ".js": r"//.*", ".java": r"//.*|/\*\*.*", ".py": r"#.*",
           ".cmake": r"#.*", "CMakeLists.txt": r"#.*"}
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"](.*)[">]')
IMPORT = re.compile(r"^\s*(?:from|import) (\w+)")
PATH = re.compile(rf'(?<![\w-])({FOLDER})/|/ "({FOLDER})"')
NOT_FOR_VARIANTS = re.compile(
    r"^\s*#\s*if\w*|<(?:atomic|(?:shared_)?mutex|thread|condition_variable|pthread\.h)>"
    r"|\bstd::(?:atomic\w*|\w*mutex|j?thread|this_thread|condition_variable\w*)\b"
    r"|\b(?:steady|system|high_resolution)_clock\b|\bclock_gettime\b")
# clang 19 warns of a deprecated call inside these in libstdc++ 12, which only the matrix would see.
BUFFERED_ALGORITHM = re.compile(r"::(stable_sort|stable_partition|inplace_merge)\b")


def rank(folder: str) -> int | None:
    return next((index for index, name in enumerate(LAYERS) if re.fullmatch(name, folder)), None)


def may_know(folder: str, other: str) -> bool:
    own, theirs = rank(folder), rank(other)
    return own is None or folder == other or (theirs is not None and theirs < own)


def part_of(file: Path, files: list[Path]) -> str | None:
    """A public header that is in no part's folder belongs with its source file."""
    parts = PARTS.get(file.parts[0], [])
    sources = (each for each in files if each.parts[0] == file.parts[0]
               and each.name == f"{file.stem}.cpp" and "include" in file.parts)
    return next((name for each in chain([file], sources) for name in each.parent.parts
                 if name in parts), None)


def part_problem(file: Path, other: Path, files: list[Path]) -> str | None:
    folder = file.parts[0]
    own, theirs = part_of(file, files), part_of(other, files)
    if other.parts[0] != folder or own is None or theirs is None:
        return None
    is_later = PARTS[folder].index(theirs) > PARTS[folder].index(own)
    return f"{folder}/{own}/ may not know {folder}/{theirs}/" if is_later else None


def meant_by(line: str, file: Path, files: list[Path]) -> list[Path]:
    """The project's files that an include or an import may mean."""
    found = (IMPORT if file.suffix == ".py" else INCLUDE).match(line)
    if not found:
        return []
    name = found[1]
    if file.suffix == ".py":
        return [each for each in files if each.parts[0] == name]
    beside = Path(os.path.normpath(file.parent / name))
    ending = "/" + name.rpartition("../")[2]
    return [beside] if beside in files else [each for each in files if f"/{each}".endswith(ending)]


def source_problems(root: Path) -> Iterator[str]:
    files = [file.relative_to(root) for top in sorted(root.iterdir())
             if rank(top.name) is not None or top.name == "tools"
             for file in sorted(top.rglob("*")) if file.name.endswith(tuple(COMMENT))]
    for file in files:
        folder = file.parts[0]
        [comment] = [COMMENT[end] for end in COMMENT if file.name.endswith(end)]
        code = re.sub(comment, "", (root / file).read_text())
        for number, line in enumerate(code.split("\n"), 1):
            if file in SEAMS and BACK_END.search(line):
                continue
            included = meant_by(line, file, files)
            if len(included) == 1 and (problem := part_problem(file, included[0], files)):
                yield f"{file}:{number}: {problem}"
            named = {slashed or quoted for slashed, quoted in PATH.findall(line)}
            meant = {each.parts[0] for each in included}
            if not any(may_know(folder, other) or (other, file.suffix) == ("tools", ".py")
                       for other in meant):
                named |= meant
            yield from (f"{file}:{number}: {folder}/ may not know {other}/"
                        for other in sorted(named) if not may_know(folder, other))
            if folder.endswith("_variant") and (banned := NOT_FOR_VARIANTS.search(line)):
                yield f"{file}:{number}: a variant may not use {banned[0].strip()}"
            if file.name.endswith("pp") and (banned := BUFFERED_ALGORITHM.search(line)):
                yield f"{file}:{number}: {banned[1]} does not build in the clang19 cells"


def link_problems(root: Path) -> Iterator[str]:
    """CMake itself says what each target depends on and includes, through its file API."""
    api = root / "build" / "lint" / ".cmake" / "api" / "v1"
    (api / "query").mkdir(parents=True, exist_ok=True)
    (api / "query" / "codemodel-v2").touch()
    output_of("cmake", "--preset", "lint", cwd=root)
    targets = [json.loads(file.read_text()) for file in sorted(api.glob("reply/target-*.json"))]
    folders = {target["id"]: target["paths"]["source"].split("/")[0] for target in targets}
    for target in targets:
        folder = folders[target["id"]]
        for other in target.get("dependencies", []):
            if not may_know(folder, folders[other["id"]]):
                yield (f"{target['name']} in {folder}/ may not link "
                       f"{other['id'].partition('::')[0]} in {folders[other['id']]}/")
        searched = {Path(include["path"]) for group in target.get("compileGroups", [])
                    for include in group.get("includes", [])}
        for path in sorted(path.relative_to(root) for path in searched if root in path.parents):
            if rank(path.parts[0]) is not None and not may_know(folder, path.parts[0]):
                yield f"{target['name']} in {folder}/ may not search {path}/ for headers"


def main() -> bool:
    found = [*source_problems(ROOT), *link_problems(ROOT)]
    print("\n".join(found) or "every include, import, path and link follows the arrows")
    return not found


if __name__ == "__main__":
    run_main("layers", main)
