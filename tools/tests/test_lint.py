"""Lint reaches each source of a tiny project. It needs clang-tidy, so .ci/run calls this."""

import shutil
import sys
import unittest
from pathlib import Path

from tools.project import ROOT
from tools.scratch_case import ScratchCase, tiny_project

PROJECT = """
enable_language(CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall)
add_library(joined lab/first.cpp lab/second.cpp lab/apart.cpp)
set_target_properties(joined PROPERTIES UNITY_BUILD ON)
set_source_files_properties(lab/apart.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(plain lab/plain.cpp)
"""
SOURCES = ["first.cpp", "second.cpp", "apart.cpp", "plain.cpp"]


class LintTest(ScratchCase):
    def setUp(self) -> None:
        tiny_project(self.scratch, PROJECT)
        for name in (".clang-format", ".clang-tidy"):
            shutil.copy(ROOT / name, self.scratch)
        (self.scratch / ".gitignore").write_text("/build\n/run\n/tools\n")
        self.outcome("git", "init", self.scratch)
        (self.scratch / "lab").mkdir()
        self.write_each("int {}(int value) {{ return value; }}\n")

    def write_each(self, code: str) -> None:
        for name in SOURCES:
            (self.scratch / "lab" / name).write_text(code.format(Path(name).stem))

    def lint(self, *files: str, status: int) -> str:
        return self.outcome(sys.executable, "-m", "tools.lint", *files, status=status,
                            cwd=self.scratch).stdout

    def test_a_sound_tree_passes_and_then_a_fault_in_each_source_is_reported_once(self) -> None:
        self.assertIn("lint: 5 passed", self.lint(status=0))  # layers, format, and three units
        self.write_each("int {}(int value) {{ return value - value; }}\n")
        report = self.lint(status=1)
        for name in SOURCES:
            self.assertEqual(report.count(f"lab/{name}:1:"), 1, report)

    def test_a_named_source_is_read_apart_from_its_unit(self) -> None:
        (self.scratch / "lab/second.cpp").write_text("int second() { return first(2); }\n")
        self.assertIn("undeclared identifier 'first'", self.lint("lab", status=1))


if __name__ == "__main__":
    unittest.main()
