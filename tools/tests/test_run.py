"""./run on a tiny project, with stand-ins for the package manager."""

import os
import re
import shutil
import subprocess
import unittest

from tools.project import ROOT
from tools.scratch_case import ScratchCase, tiny_project

PROJECT = """
file(GLOB scripts CONFIGURE_DEPENDS *.sh)
file(COPY fjlab DESTINATION lab)
add_custom_command(OUTPUT built COMMAND echo building COMMAND touch built)
add_custom_target(fjlab DEPENDS built)
"""


@unittest.skipUnless(shutil.which("g++") and shutil.which("ninja"), "./run needs g++ and Ninja")
class RunTest(ScratchCase):
    def setUp(self) -> None:
        self.root = self.scratch / "with space"
        tiny_project(self.root, PROJECT)
        (self.root / "bin").mkdir()
        self.script("fjlab", 'printf "%s\\n" "$PWD" "$@"; exit 3')
        self.script("bin/dpkg-query", "printf installed")
        self.script("bin/apt-get", 'echo "apt-get $*"')
        self.script("bin/sudo", 'exec "$@"')

    def script(self, name: str, body: str) -> None:
        (self.root / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.root / name).chmod(0o755)

    def call(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        path = f"{self.root / 'bin'}:{os.environ['PATH']}"
        return self.outcome("../run", *arguments, status=None, cwd=self.root / "tools",
                            env=os.environ | {"PATH": path})

    def test_other_words_reach_fjlab_untouched_and_only_it_writes_to_standard_output(self) -> None:
        result = self.call("word", "two words", "$HOME")
        self.assertEqual(result.stdout, f"{self.root / 'tools'}\nword\ntwo words\n$HOME\n")
        self.assertEqual(result.returncode, 3)
        self.assertIn("building", result.stderr)
        self.assertEqual(self.call("word").stderr, "")

    def test_the_help_has_each_command_of_run_and_of_fjlab(self) -> None:
        own = re.findall(r"^run_(?!fjlab)(\w+)", (ROOT / "run").read_text(), re.M)
        released = "".join(file.read_text() for file in ROOT.glob("conformance/releases/*/names*"))
        self.assertLessEqual({*own, *re.findall(r"^fjlab (\w+)", released, re.M)},
                             {*re.findall(r"^  (\w+)", self.call("help").stdout, re.M)})

    def test_the_tools_are_built_for_a_test_only_if_it_is_none_of_the_pools(self) -> None:
        tiny_project(self.root, """
            enable_testing()
            add_custom_target(part-pools)
            add_custom_target(tool ALL touch built)
            add_test(pool true)
            set_tests_properties(pool PROPERTIES LABELS part-pools)
            add_test(tool rm built)""")
        self.assertEqual(self.call("test").stdout.count("0 tests failed out of 1"), 2)
        self.assertEqual([*self.root.glob("build/*/built")], [])
        self.assertEqual(self.call("test", "-R", "tool").returncode, 0)
        self.assertEqual(self.call("test", "-R", "neither").returncode, 1)

    def test_a_closed_standard_error_changes_no_status(self) -> None:
        for arguments, status in (("word", 3), ("soak never", 2)):
            self.outcome("sh", "-c", f"PATH=$PWD/bin:$PATH ./run {arguments} 2>&-", status=status,
                         cwd=self.root)

    def test_a_failed_build_does_not_start_fjlab(self) -> None:
        self.call("word")
        tiny_project(self.root, PROJECT + "message(FATAL_ERROR broken)")
        result = self.call("word")
        self.assertEqual((result.returncode, result.stdout), (1, ""))

    def test_gcc_is_asked_for_only_if_there_is_no_other_compiler(self) -> None:
        self.script("bin/dpkg-query", 'case "$*" in *g++) exit 1;; esac; printf installed')
        for name in ("dirname", "getconf", "env"):
            (self.root / "bin" / name).symlink_to(str(shutil.which(name)))

        def asks(**environment: str) -> bool:
            return "installing g++" in self.outcome(
                shutil.which("bash"), "-c", "source tools/common.sh && need_build_tools",
                cwd=self.root, env={"PATH": str(self.root / "bin"), **environment}).stderr

        self.assertTrue(asks())
        self.assertFalse(asks(CXX="clang++-19"))
        self.script("bin/c++", "")
        self.assertFalse(asks())

    def test_only_missing_packages_are_installed_and_a_failure_names_them(self) -> None:
        self.script("bin/dpkg-query", 'case "$*" in *libfmt-dev) exit 1;; esac; printf installed')
        self.assertIn("install --no-install-recommends libfmt-dev\n", self.call("word").stderr)
        self.script("bin/apt-get", "exit 100")
        result = self.call("word")
        self.assertEqual(result.returncode, 2)
        self.assertIn("could not install libfmt-dev", result.stderr)
