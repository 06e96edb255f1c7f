"""The check has to fail for each kind of gap, so each is planted in a copy of the project."""

import shutil

from conformance.checklists.check import find_problems
from conformance.checklists.declarations import expand
from tools.project import ROOT
from tools.scratch_case import ScratchCase

QUEUES = "conformance/contract/queues_test.cpp"

# A file, an edit to it, and what the check must then say.
GAPS = [
    (QUEUES, " row:order_async\n", "\n", "no test covers row:order_async"),
    (QUEUES, "row:order_lifo", "row:order_lifo row:typo", "covers unknown row:typo"),
    (QUEUES, "row:order_lifo", "row:timed_get_null_unit", "covered and excused"),
    (QUEUES, "row:order_async\n", "row:order_async\n\n", "no test follows"),
    (QUEUES, '"steals=5"', '"steals=50"', "expects 'steals=5' of jdk7"),
    (QUEUES, '"steals=5"', 'perVariant("steals=5", "steals=5")', "branches on the variant"),
    (QUEUES, "TakingASubmission", "DISABLED_TakingASubmission", "disables a test"),
    ("explorer/catalogue/java_lines.tsv", "\tscan\t", "\tscanned\t", "lacks ForkJoinPool.scanned"),
    ("jdk8_variant/scanning.cpp", "  // helper", "", "tryInactivate must be either"),
]


class CheckTest(ScratchCase):
    def test_braces_nest_and_may_hold_an_empty_choice(self) -> None:
        self.assertEqual(expand("{a,b{1,2}}{,x}"), {"a", "ax", "b1", "b1x", "b2", "b2x"})

    def test_each_planted_gap_is_reported(self) -> None:
        copy = self.scratch
        for name in ["conformance", "explorer/catalogue", "jdk7_variant", "jdk8_variant", "port"]:
            shutil.copytree(ROOT / name, copy / name)
        for name, old, new, complaint in GAPS:
            with self.subTest(complaint):
                original = (copy / name).read_text(encoding="utf-8")
                (copy / name).write_text(original.replace(old, new), encoding="utf-8")
                problems = "\n".join(find_problems(copy))
                (copy / name).write_text(original, encoding="utf-8")
                self.assertIn(complaint, problems)
