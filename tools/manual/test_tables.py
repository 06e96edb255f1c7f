"""The manual agrees with the catalogue, and the check fails for each kind of disagreement."""

import shutil
from unittest import mock

from tools import catalogue
from tools.manual.tables import problems
from tools.scratch_case import ScratchCase

K5 = "faults/K5/index.json"
# A file, an edit to it, and what the check must then say.
SLIPS = [
    (K5, "is blocked", "is stuck", "defects.md is stale"),
    (K5, '"K5":', '"K5_typo":', "disagree about the scenario K5_typo"),
    (K5, '{"jdk8": "stranded task"}', "{}", "K5 is built in"),
    (K5, '"jdk8-exact-fj1-s1"', "", "K5 has no token"),
    (K5, "managed_one_at_a_time", "typo", "K5 changes typo"),
    ("differences/behaviours.tsv", "ext_fork\t", "typo\t", "the difference typo has no scenario"),
    ("differences/behaviours.tsv", "ctl_idle\tcounters", "ctl_idle\ttypo", "no section typo"),
    ("differences/behaviours.tsv", "non-worker", "stray", "observable-behaviour.md is stale"),
]


class Tables(ScratchCase):
    def test_the_manual_is_up_to_date(self) -> None:
        self.assertEqual(problems(), [])

    def test_each_planted_slip_is_reported(self) -> None:
        for number, (name, old, new, complaint) in enumerate(SLIPS):
            copy = shutil.copytree(catalogue.FOLDER, self.scratch / str(number))
            (copy / name).write_text((copy / name).read_text().replace(old, new))
            shutil.copy(copy / "workloads" / "sum.json", copy / "lessons" / "SUM.json")
            with self.subTest(complaint), mock.patch.object(catalogue, "FOLDER", copy):
                found = problems()
                self.assertIn(complaint, "\n".join(found))
                self.assertIn("2 scenarios are named sum", found)
