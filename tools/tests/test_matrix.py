"""Runs the matrix, with the real presets, on a tiny project whose outcomes are known."""

import gzip
import os
import re
import shutil
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

from tools.matrix_cells import CELLS, IN_BULK, PARTS, labels_left_out, targets_of
from tools.project import ROOT
from tools.scratch_case import ScratchCase, tiny_project

PROJECT = """
enable_testing()
foreach(part pools explorer lab scripts weak)
  add_custom_target(part-${part})
endforeach()
function(sample name labels)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}")
endfunction()
sample(seven jdk7 true)
sample(eight jdk8 true)
"""


@unittest.skipUnless(shutil.which("g++") and shutil.which("ninja"), "the cells need g++ and Ninja")
class MatrixCase(ScratchCase):
    def write(self, name: str, text: str) -> Path:
        (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (self.scratch / name).write_text(text)
        return self.scratch / name

    def setUp(self) -> None:
        for design in ("jdk7", "jdk8", "mine"):
            self.write(f"{design}_variant/added/description.cpp", "")
        for design in ("jdk8", "mine"):
            self.write(f"{design}_variant/include/completer.hpp", "")

    def matrix(self, cmake: str, *arguments: str, status: int, **environment: str) -> str:
        tiny_project(self.scratch, PROJECT + cmake)
        with (self.scratch / "tools" / "wait_patterns.py").open("a") as patterns:
            patterns.write("MOST_JOINS = {2: 1}\n")
        result = self.outcome(sys.executable, "-m", "tools.matrix", *arguments, cwd=self.scratch,
                              status=status, env=os.environ | environment)
        return result.stderr + result.stdout if status == 2 else result.stdout

    def packages(self, installed: bool) -> str:
        """A PATH with stand-ins for the package manager, which can install nothing."""
        for name, body in {"dpkg-query": "printf installed" if installed else "exit 1",
                           "apt-get": "exit 100", "sudo": 'exec "$@"'}.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)
        return f"{self.scratch / 'bin'}:{os.environ['PATH']}"


class MatrixTest(MatrixCase):
    def test_a_failure_shows_under_its_variant_in_every_report(self) -> None:
        table = self.matrix("sample(broken jdk8 false)", "gcc-debug", status=1)
        self.assertRegex(table, r"gcc-debug .*\| 1 passed \| 1 passed, 1 FAILED \|")
        reports = self.scratch / "build" / "matrix"
        self.assertIn("gcc-debug: `broken`", (reports / "summary.md").read_text())
        failed = ElementTree.parse(reports / "junit.xml").findall(".//testcase[failure]")
        self.assertEqual([case.get("classname") for case in failed], ["gcc-debug.jdk8"])

    def test_the_junit_file_has_the_attributes_of_the_usual_schema(self) -> None:
        self.matrix("sample(broken jdk8 false)", "gcc-debug", status=1)
        report = ElementTree.parse(self.scratch / "build/matrix/junit.xml")
        for tag, names in {"testsuite": "name tests failures errors skipped",
                           "testcase": "name classname time"}.items():
            self.assertEqual({" ".join(each.attrib) for each in report.iter(tag)}, {names})

    def test_a_part_is_built_and_tested_only_in_its_own_cells_or_by_name(self) -> None:
        tests = """add_custom_target(tool ALL touch built)
                   add_dependencies(part-lab tool)
                   sample(tool part-lab rm built)
                   sample(many "jdk7;in-bulk" false)"""
        self.matrix(tests, "gcc-debug", status=0)
        self.assertFalse((self.scratch / "build/gcc-debug/built").exists())
        self.matrix(tests, "gcc-debug", "--filter", "tool", status=0)
        self.assertRegex(self.matrix(tests, "gcc-release", status=1),
                         r"\| 1 passed, 1 FAILED \| 1 passed \| 1 passed \|")

    def test_each_part_of_the_project_has_a_cell_and_one_cell_runs_them_all(self) -> None:
        parts = re.findall(r"forkjoin_part\((\w+)", (ROOT / "CMakeLists.txt").read_text())
        built = {target for cell in CELLS for target in targets_of(cell)}
        self.assertEqual({f"part-{part}" for part in parts}, built - {"all"})
        self.assertLessEqual({cell for cells in (PARTS | IN_BULK).values() for cell in cells},
                             {*CELLS})
        self.assertEqual(labels_left_out("gcc-release"), [])

    def test_a_test_that_cannot_start_fails_the_cell(self) -> None:
        self.matrix("sample(absent jdk7 ./no-such-program)", "gcc-debug", status=1)

    def test_a_failed_build_fails_the_cell(self) -> None:
        table = self.matrix("add_custom_target(bad false)\nadd_dependencies(part-pools bad)",
                            "gcc-debug", "gcc-release", status=1)
        self.assertEqual(table.count("the build failed"), 2)

    def test_the_next_cell_is_built_while_one_is_tested(self) -> None:
        waiting = """
            add_custom_target(mark touch ${CMAKE_SOURCE_DIR}/${CMAKE_BUILD_TYPE})
            add_dependencies(part-pools mark)
            sample(wait jdk7 timeout 120 sh -c
              "while test ! -e ${CMAKE_SOURCE_DIR}/Release\ndo sleep 0.1\ndone")"""
        self.matrix(waiting, "gcc-debug", "gcc-release", status=0)

    def test_a_sanitizer_cell_needs_a_canary_that_passes(self) -> None:
        self.assertIn("not live", self.matrix("", "gcc-tsan", status=1))
        self.assertIn("not live", self.matrix("sample(c canary false)", "gcc-tsan", status=1))
        self.matrix("sample(c canary true)", "gcc-tsan", status=0)

    def test_every_other_checker_needs_one_too(self) -> None:
        self.assertIn("not live", self.matrix("", "weak", status=1, PATH=self.packages(True)))

    def test_a_cell_without_its_tools_is_skipped_with_the_reason_in_every_report(self) -> None:
        table = self.matrix("", "gcc-debug", "weak", status=0, PATH=self.packages(False))
        self.assertRegex(table, r"weak .*\| skipped \|\n\nSkipped:\n- weak: .*relacy-dev")
        reports = self.scratch / "build" / "matrix"
        self.assertIn("1 of 2 configurations pass, 1 skipped", (reports / "summary.md").read_text())
        [skip] = ElementTree.parse(reports / "junit.xml").findall(".//skipped")
        self.assertIn("relacy-dev", skip.attrib["message"])

    def test_a_run_that_skips_every_cell_does_not_pass(self) -> None:
        self.assertIn("no g++ in", self.matrix("", "gcc-newest", status=2,
                                               FORKJOIN_NEWEST=str(self.scratch)))

    def test_every_cell_is_a_preset_and_a_job_of_the_workflow(self) -> None:
        cells = self.matrix("", "--list", status=0).split()
        presets = self.outcome("ctest", "--list-presets", cwd=self.scratch).stdout
        jobs = re.findall(r"[\w-]+", (ROOT / ".github/workflows/ci.yml").read_text())
        for cell in cells:
            self.assertIn(f'"{cell}"', presets)
            self.assertIn(cell, jobs)

    def test_slow_tests_run_unless_quick_or_emulated(self) -> None:
        tests = 'sample(long "jdk7;slow" false)'
        self.assertIn("`long`", self.matrix(tests, "gcc-debug", status=1))
        self.matrix(tests, "gcc-debug", "--quick", status=0)
        self.matrix(tests + "\nsample(c canary true)", "gcc-valgrind", status=0,
                    PATH=self.packages(True))

    def test_sleeping_tests_run_once_each_and_under_their_own_variant(self) -> None:
        tests = 'sample(a "jdk7;asleep" mkdir a)\nsample(b "jdk8;asleep" false)'
        self.assertRegex(self.matrix(tests, "gcc-debug", status=1),
                         r"\| 2 passed \| 1 passed, 1 FAILED \|")

    def test_a_filter_selects_tests_and_must_match_one(self) -> None:
        self.matrix("sample(broken jdk8 false)", "gcc-debug", "--filter", "seven", status=0)
        self.assertIn("no test", self.matrix("", "gcc-debug", "--filter", "nine", status=1))

    def test_a_copy_gets_a_column_of_its_own(self) -> None:
        table = self.matrix("sample(own mine false)", "gcc-debug", "--variant", "mine", status=1)
        self.assertRegex(table, r"(?s)\| mine .*\| 1 FAILED \|")

    def test_repeat_finds_a_test_that_passes_only_once(self) -> None:
        self.matrix("sample(once jdk7 mkdir made)", "gcc-debug", "--repeat", "2", status=1)

    def test_bad_arguments_are_named(self) -> None:
        self.assertIn("no cell is called 'msan'", self.matrix("", "msan", status=2))
        self.assertIn("not between 1", self.matrix("", "--repeat", "0", status=2))
        self.assertIn("excludes --quick", self.matrix("", "--list", "--quick", status=2))

    def test_a_report_that_cannot_be_written_does_not_lose_the_table(self) -> None:
        (self.scratch / "build" / "matrix").mkdir(parents=True)
        (self.scratch / "build" / "matrix" / "junit.xml").symlink_to("/dev/full")
        table = self.matrix("sample(broken jdk8 false)", "gcc-debug", status=1)
        self.assertIn("broken", table)
        self.assertIn("No space left", self.matrix("", "gcc-debug", status=2))


QUICK = """
foreach(target canary conformance_jdk8 conformance_mine soak_jdk8 soak_mine weak_checks
    mutant_probe lockstep_replay)
  add_custom_target(${target})
endforeach()
file(COPY programs/ DESTINATION conformance)
sample(alive canary true)
foreach(design jdk8 mine)
  sample(${design}.repaired.Contract ${design} true)
  sample(weak.${design}.deque ${design} true)
endforeach()
"""
FAILED = """[ RUN      ] Pool.Counts
a_test.cpp:7: Failure
{}
[  FAILED  ] Pool.Counts (0 ms)
 1 FAILED TEST
"""
MISMATCH = "echo '    Java  T0 stv q0.qlock 0'; echo '    port  T0 str q0.qlock 0'; exit 1"


class QuickTest(MatrixCase):
    def verdict(self, design: str, status: int, cmake: str = "", explorer: str = "true",
                lockstep: str = "true") -> dict[str, tuple[str, str]]:
        """For each checker: whether the design is wrong, and whether it differs."""
        self.write("conformance/mutants/mutants.json", "[]")
        self.write("explorer/catalogue/faults/K1/K1.json", "")
        self.write("conformance/lockstep/samples/jdk8.trace.gz", "").write_bytes(gzip.compress(b""))
        for name, body in {"mutants/mutant_probe": explorer,
                           "lockstep/lockstep_replay": lockstep}.items():
            self.write(f"programs/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)
        self.table = self.matrix(QUICK + cmake, "--quick", "--variant", design, status=status,
                                 PATH=self.packages(True))
        rows = re.findall(rf"^\| {design} +\| (.*?) +\| (.*?) +\| (.*?) +\|", self.table, re.M)
        return {checker: (wrong, differs) for checker, wrong, differs in rows}

    def test_a_copy_that_only_differs_passes(self) -> None:
        pinned = 'sample(mine.repaired.Order "mine;one-jdk" false)'
        self.assertEqual(self.verdict("mine", 0, pinned, lockstep=MISMATCH), {
            "TSan": ("no", "YES"), "ASan": ("no", "YES"), "explorer": ("no", "-"),
            "weak memory": ("no", "-"), "lockstep": ("-", "YES")})
        self.assertIn("Java: T0 stv q0.qlock 0; mine: T0 str q0.qlock 0", self.table)
        self.assertEqual(ElementTree.parse(self.scratch / "build/matrix/junit.xml")
                         .findall(".//failure"), [])

    def test_an_original_that_differs_fails(self) -> None:
        self.assertEqual(self.verdict("jdk8", 1, lockstep=MISMATCH)["lockstep"], ("-", "YES"))

    def test_each_checker_can_say_that_a_copy_is_wrong(self) -> None:
        tests = """sample(weak.pin port false)
                   sample(mine.repaired.Order "mine;one-jdk" sh race)"""
        self.write("build/clang-tsan/race", "echo 'WARNING: ThreadSanitizer: data race'; exit 66")
        self.write("build/clang-asan/race", "true")
        found = 'case $1 in *K1.json) echo "Found after 3 schedules: deadlock: all"; exit 1; esac'
        verdict = self.verdict("mine", 1, tests, explorer=found, lockstep="kill -SEGV $$")
        self.assertEqual([checker for checker, (wrong, _) in verdict.items() if wrong == "YES"],
                         ["TSan", "explorer", "weak memory", "lockstep"])
        self.assertRegex(self.table, r"explore \S+/K1.json --variant mine .*`: deadlock: all\n")
        self.assertIn("TSan: `mine.repaired.Order`: ThreadSanitizer: data race\n", self.table)

    def failing(self, name: str, output: str, labels: str = "mine") -> str:
        file = self.write(f"outputs/{name}", output)
        return f'sample({name} {labels} sh -c "cat {file} && false")\n'

    def test_a_failure_that_no_sanitizer_reports_says_so_and_why(self) -> None:
        for output, reason in [
                (FAILED.format("Expected: 4"), "Pool.Counts: Expected: 4"),
                ("[ RUN      ] A.B\nwatchdog: A.B hangs\na snapshot\n", "A.B hangs"),
                ("Aborted\n", "it ended, or ran out of time, after: Aborted")]:
            self.verdict("mine", 1, self.failing("mine.repaired.Pool", output) + self.failing(
                "weak.mine.wake", "wake\nDEADLOCK (all wait)\niteration: 7\n"))
            self.assertIn(f"`mine.repaired.Pool`: no report from the sanitizer; {reason}\n",
                          self.table)
            self.assertIn("`weak.mine.wake`: DEADLOCK (all wait)\n", self.table)

    def test_a_refused_parallelism_only_differs_and_hides_no_fault(self) -> None:
        refusal = "parallelism must be between 1 and 3, not 4"
        tests = self.failing("mine.repaired.Wide", FAILED.format(refusal))
        probe = f'case $1 in *K1.json) echo "Found after 1 schedule: {refusal}"; exit 1; esac'
        verdict = self.verdict("mine", 0, tests, explorer=probe)
        self.assertEqual([verdict["TSan"], verdict["explorer"]], [("no", "YES")] * 2)
        tests += self.failing("mine.repaired.Later", FAILED.format("Expected: 4"))
        self.assertEqual(self.verdict("mine", 1, tests)["TSan"][0], "YES")

    def test_a_pattern_of_waits_that_fails_is_told_in_words(self) -> None:
        probe = """case $1 in *waits) echo "In $(grep -l 'b joins a"' $1/* | head -1) --seed 9"
                   echo "Found after 1 schedule: deadlock: all"; exit 1; esac"""
        self.verdict("mine", 1, explorer=probe)
        self.assertRegex(self.table,
                         r"explore \S+/waits/\S+ --seed 9 .*`: .*b joins a: deadlock: all\n")

    def test_a_search_is_limited_in_processor_time_and_says_so(self) -> None:
        self.verdict("mine", 1, explorer='test "$(ulimit -t)" = 120 && kill -XCPU $$')
        self.assertIn(": no end after 120 s of processor time\n", self.table)

    def test_each_no_comes_with_what_was_checked(self) -> None:
        checkers = self.verdict("mine", 0)
        scopes = self.table.partition("What was checked:")[2]
        self.assertEqual(re.findall(r"- mine\.(.*?): \w", scopes), list(checkers))

    def test_a_checker_that_is_not_live_gives_no_verdict(self) -> None:
        verdict = self.verdict("mine", 1, "sample(dead canary false)")
        self.assertEqual(verdict["TSan"], ("not run", "not run"))
        self.assertIn("mine.TSan: the checker is not live", self.table)
