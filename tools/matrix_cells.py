"""The cells of the matrix, and the tools that each needs. Each has a preset of its name."""

import os
from dataclasses import dataclass
from pathlib import Path

from tools.project import Unusable, conda_package, shell_function, succeeds

CLANG19 = ("clang-19", "libclang-rt-19-dev", "llvm-19")
CONDA_PACKAGES = {
    "newest": ("gxx", "clangxx", "fmt", "cli11", "gtest", "gmock", "nlohmann_json"),
    "systems": ("zig", "gxx", "sysroot_linux-64=2.28", "fmt", "cli11", "nlohmann_json"),
}


@dataclass
class Recipe:
    compiler: str
    packages: tuple[str, ...] = ()  # Debian's, beyond those that './run test' needs
    has_canaries: bool = False
    emulated: bool = False  # too slowly for the tests labelled slow

    def prepare(self) -> str:
        """Installs what is missing, and gives the compiler. Raises Unusable with the reason."""
        if not succeeds(*shell_function("need", *self.packages)):
            raise Unusable(f"could not get Debian's {', '.join(self.packages)}")
        return self.compiler


@dataclass
class CondaRecipe(Recipe):
    folder: str = "newest"  # a key of CONDA_PACKAGES

    def prepare(self) -> str:
        super().prepare()
        variable = f"FORKJOIN_{self.folder.upper()}"
        packages = CONDA_PACKAGES[self.folder]
        prefix = os.environ.get(variable) or conda_package(self.folder, *packages)
        if not prefix:
            raise Unusable("could not get conda-forge's compilers, which needs micromamba")
        compiler = Path(prefix).resolve() / "bin" / self.compiler
        if not compiler.exists():
            raise Unusable(f"there is no {self.compiler} in {compiler.parent}")
        os.environ[variable] = str(compiler.parents[1])  # for the preset
        return str(compiler)


CELLS = {
    **{f"{name}-{mode}": Recipe(compiler, packages, has_canaries=mode.endswith("san"))
       for name, compiler, packages in (("gcc", "g++", ()), ("clang", "clang++", ()),
                                        ("clang19", "clang++-19", CLANG19))
       for mode in ("debug", "release", "tsan", "asan")},
    "gcc-newest": CondaRecipe("g++"),
    "clang-newest": CondaRecipe("clang++"),
    "clang19-libcxx": Recipe("clang++-19", ("clang-19", "libc++-19-dev", "libc++abi-19-dev"),
                             has_canaries=True),
    "gcc-hardened": Recipe("g++", has_canaries=True),
    "gcc-valgrind": Recipe("g++", ("valgrind",), has_canaries=True, emulated=True),
    "gcc-aarch64": Recipe("aarch64-linux-gnu-g++", ("g++-aarch64-linux-gnu", "qemu-user"),
                          has_canaries=True, emulated=True),
    "gcc-i686": Recipe("i686-linux-gnu-g++", ("g++-i686-linux-gnu",), has_canaries=True),
    "clang-portable": Recipe("clang++", has_canaries=True),
    "systems": CondaRecipe("g++", ("pkg-config",), folder="systems"),
    "weak": Recipe("g++", ("relacy-dev",), has_canaries=True),
}

# The labels of the tests that only some cells run, and those cells. The table of parts in
# docs/verification/matrix.md says what each cell adds.
PARTS = {
    "part-explorer": ("gcc-release", "clang-asan", "clang-portable", "clang19-libcxx",
                      "gcc-aarch64", "gcc-i686"),
    "part-lab": ("gcc-release", "clang-asan", "clang-portable"),
    "part-scripts": ("gcc-release",),
}
IN_BULK = {"in-bulk": ("gcc-release", "clang19-asan", "gcc-i686")}
WITHOUT_THE_SUITE = {"systems": ["all"], "weak": ["part-weak"]}


def targets_of(cell: str) -> list[str]:
    parts = [part for part, cells in PARTS.items() if cell in cells]
    return WITHOUT_THE_SUITE.get(cell, ["part-pools", *parts])


def labels_left_out(cell: str) -> list[str]:
    return [label for label, cells in (PARTS | IN_BULK).items() if cell not in cells]
