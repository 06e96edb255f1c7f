"""fjlab explore --audit: a repair acts where it is needed, and nowhere else."""

from typing import Any

from lab.tests.fjlab_case import FjlabCase
from lab.tests.test_explore import SHOWINGS, faults


class Audit(FjlabCase):
    def repairs(self, *arguments: object, status: int = 0) -> list[Any]:
        report = self.report("explore", *arguments, status=status)
        return [each for variant in report["variants"].values() for each in variant["repairs"]]

    def test_each_repair_acts_in_its_own_scenario_and_is_needed_there(self) -> None:
        for name, variant, _ in faults():
            with self.subTest(name=name, variant=variant):
                search = (name, "--variant", variant, "--seed", SHOWINGS[name].firstSeed)
                fault = "K6" if (name, variant) == ("K7_spare", "jdk8") else name.partition("_")[0]
                # A repair's own steps shift the schedules, so a rare race takes a longer search.
                own = (each for schedules in (5, 200, 2000)
                       for each in self.repairs(*search, "--schedules", schedules, "--audit")
                       if each["fault"] == fault)
                self.assertTrue(any(each["runs"] > each["needlessRuns"] for each in own))

    def test_the_first_releases_repairs_are_reported_where_they_were_needless(self) -> None:
        for name, token, fault in [("quiesce_no_spare", "jdk7-fj1-s62-33t1-44t0-13t2", "K5"),
                                   ("join_other_pool_at_stop", "jdk8-fj1-s2", "K10")]:
            with self.subTest(name=name):
                needless = [(each["fault"], each["needlessToken"])
                            for each in self.repairs(name, "--replay", token, "--audit", status=1)
                            if each["needlessRuns"] and not each["precaution"]]
                self.assertEqual(needless, [(fault, token)])

    def test_todays_take_only_precautions_there(self) -> None:
        for name in ("quiesce_no_spare", "join_other_pool_at_stop"):
            with self.subTest(name=name):
                acted = self.repairs(name, "--schedules", 200)
                self.assertEqual([each for each in acted if not each["precaution"]], [])

    def test_generated_scenarios_show_no_needless_act(self) -> None:
        self.assertTrue(self.repairs("generated", "--schedules", 20, "--audit"))
