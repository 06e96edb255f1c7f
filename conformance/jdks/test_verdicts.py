"""A cell of the tables says no more than its evidence allows. Needs no JDK."""

import unittest
from typing import Any

from conformance.jdks import stored, tables, verdicts
from tools.catalogue import Fault, Showing

FAULT = Fault("a title", scenarios={"probe": Showing(symptoms=["lost"])}, source=[
    {"jdks": ["17"], "verdict": "fixed", "by": "`push`", "reason": "a reason"},
    {"jdks": ["21"], "verdict": "remark", "reason": "a reason"}])


def cell(real: dict[str, int], scheduled: dict[str, int]) -> dict[str, Any]:
    return {"real": {"probe": {"runs": 9, "found": real}},
            "scheduled": {"probe": {"runs": 9, "found": scheduled}}}


def seen(*values: str, hangs: int = 0) -> dict[str, Any]:
    return {"runs": 3, "found": {"unfinished": hangs}, "facts": {"step": list(values)}}


class Faults(unittest.TestCase):
    def test_only_the_source_can_say_fixed(self) -> None:
        nothing = cell({}, {})
        self.assertEqual([verdicts.of_fault(FAULT, jdk, nothing) for jdk in ("11", "17", "21")],
                         ["not found", "fixed", "not found"])

    def test_a_scheduled_finding_is_a_lead_until_it_is_reproduced(self) -> None:
        lead = cell({}, {"lost": 1})
        self.assertEqual(verdicts.of_fault(FAULT, "11", lead), "lead")
        self.assertEqual(verdicts.of_fault(FAULT, "11", lead | {"example": "not seen: x"}), "lead")
        self.assertEqual(verdicts.of_fault(FAULT, "11", lead | {"example": "FAULT: x"}), "present")
        self.assertEqual(verdicts.of_fault(FAULT, "11", cell({"lost": 1}, {})), "present")

    def test_another_symptom_is_not_this_fault(self) -> None:
        self.assertEqual(verdicts.of_fault(FAULT, "11", cell({"spinning": 9}, {})), "not found")


class Differences(unittest.TestCase):
    def test_a_later_jdk_is_like_an_old_one_only_in_every_run(self) -> None:
        row = {"7": seen("1"), "8": seen("2"), "11": seen("1"), "17": seen("2"),
               "21": seen("1", "2"), "25": seen("2", hangs=3)}
        self.assertEqual([verdicts.of_difference(row, jdk) for jdk in ("11", "17", "21", "25")],
                         ["as 7", "as 8", "varies", "neither"])


class StoredResults(unittest.TestCase):
    def setUp(self) -> None:
        self.results = stored.load()

    def test_a_missing_row_is_named(self) -> None:
        del self.results["differences"]["join_buried"]
        self.assertIn("join_buried is not measured", tables.problems(self.results)[0])

    def test_a_sighting_overrules_a_reading_and_outdates_the_verdict(self) -> None:
        self.results["faults"]["K5"]["11"]["real"]["K5"]["found"] = {"stranded": 1}
        found = "\n".join(tables.problems(self.results))
        self.assertIn("K5 was seen on JDK 11, but its index says 'fixed'", found)
        self.assertIn("results.json is stale", found)


if __name__ == "__main__":
    unittest.main()
