"""Make a working copy of a design, which the build and the tools then find by themselves."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.project import ROOT, Unusable, designs, output_of, run_main

# What a column of 'fjlab compare' holds.
LONGEST = 16
SOURCE_FOLDERS = ["port", "*_variant", "explorer", "conformance", "lab", "tools", "cmake"]


def text_of(*patterns: str) -> str:
    return "\n".join(file.read_text() for folder in SOURCE_FOLDERS for pattern in patterns
                     for file in ROOT.glob(f"{folder}/**/{pattern}"))


def compiles_as_namespace(name: str) -> bool:
    """The compiler knows its keywords and macros, and what the public headers declare."""
    source = "".join(f"#include <forkjoin/{header}.hpp>\n" for header in ("explore", "trace"))
    source += (f"#ifdef {name}\n#error\n#endif\n"
               f"namespace forkjoin::inline FORKJOIN_BACKEND::{name} {{ struct Probe; }}\n"
               f"using forkjoin::{name}::Probe;\n"
               # It clashes with a function too, which a name before '::' does not.
               f"namespace forkjoin {{ int {name}; }}\n")
    return subprocess.run(
        [os.environ.get("CXX", "c++"), "-std=gnu++20", "-fsyntax-only", "-DFORKJOIN_SIM", "-xc++",
         "-", *(f"-I{folder}" for folder in ROOT.glob("*/include"))],
        input=source, text=True, capture_output=True, check=False).returncode == 0


def check(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise Unusable(f"'{name}' is not a name: start with a lower-case letter, and use only "
                       "those, digits and single underscores between them")
    if len(name) > LONGEST:
        raise Unusable(f"'{name}' is too long: the most is {LONGEST} characters")
    if os.path.lexists(ROOT / f"{name}_variant"):
        raise Unusable(f"'{name}' is taken: {name}_variant/ exists")
    if (name.endswith("_tsan") or any(ROOT.glob(f"*/include/forkjoin/{name}.hpp")) or re.search(
            rf"\b(forkjoin(_|::|_library\()|(fjlab|conformance|bench)_|add_benchmark\(){name}\b",
            text_of("CMakeLists.txt", "*.cmake"))):
        raise Unusable(f"'{name}' is taken: the project has a target or a header of that name")
    if not compiles_as_namespace("a_name_that_is_free"):
        raise Unusable("the C++ compiler cannot compile the project's headers")
    # A namespace in forkjoin would hide any other of its name, such as std.
    code = re.sub(r"//.*", "", text_of("*.[ch]pp"))
    if (re.search(rf"\b{name}::|\bnamespace (\w+::)*{name}\b|(?<!\w)forkjoin::{name}\b", code)
            or not compiles_as_namespace(name)):
        raise Unusable(f"'{name}' is a C++ keyword or macro, or already means something in "
                       "namespace forkjoin")


def copy(original: str, name: str) -> None:
    """The folder appears whole or not at all."""
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as scratch:
        folder = Path(scratch) / f"{name}_variant"
        shutil.copytree(ROOT / f"{original}_variant", folder)
        for suffix in ("", ".hpp"):
            headers = folder / "include" / "forkjoin"
            (headers / f"{original}{suffix}").rename(headers / f"{name}{suffix}")
        sources = sorted(folder.rglob("*.[ch]pp"))
        # Only where it names the design: a copy's own name may also be some variable's.
        own = re.compile(rf"(?:(?<=BACKEND::)|(?<=forkjoin[/_])|(?<=library\()|(?<=\.name = \"))"
                         rf"{original}\b|\b{original}(?=::)")
        for file in [*sources, folder / "CMakeLists.txt"]:
            text = own.sub(name, file.read_text())
            file.write_text(re.sub(r'\.title = "[^"]*"', f'.title = "{name}"', text))
        # The new name moves the ends of lines, and the order of includes.
        output_of("clang-format", "-i", f"--style=file:{ROOT / '.clang-format'}", *sources)
        shutil.move(folder, ROOT)


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./run variant", description=__doc__)
    parser.add_argument("name", metavar="NAME", help="of the folder NAME_variant/, the namespace "
                        "forkjoin::NAME, and the design in the tools")
    parser.add_argument("--from", dest="original", required=True, type=str.lower,
                        choices=designs(), help="the design to copy")
    arguments = parser.parse_args()
    check(arguments.name)
    copy(arguments.original, arguments.name)
    print(f"Made {arguments.name}_variant/. Change it, and see the effect with './run compare'. "
          "Delete the folder to remove it.")
    return True


if __name__ == "__main__":
    run_main("variant", main)
