"""fjlab explore, and with it every repair: each scenario fails exactly, and passes by default."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from lab.tests.fjlab_case import FjlabCase
from tools import catalogue

SHOWINGS = {name: each for fault in catalogue.faults().values()
            for name, each in fault.scenarios.items()}


def faults() -> list[tuple[str, str, str]]:
    """Each scenario and design, with what the explorer finds there in exact mode."""
    return [(name, *found) for name, each in SHOWINGS.items() for found in each.exact.items()]


class Repairs(FjlabCase):
    def test_each_fault_shows_in_exact_mode_and_not_by_default_with_the_same_seeds(self) -> None:
        for name, variant, kind in faults():
            with self.subTest(name=name, variant=variant):
                search = ("explore", name, "--variant", variant, "--seed", SHOWINGS[name].firstSeed)
                exact = self.report(*search, "--exact", status=1)["variants"][variant]
                self.assertEqual((exact["finding"]["kind"], exact["repairs"]), (kind, []))
                self.report(*search, "--schedules", exact["schedules"] + 10)

    def test_the_catalogues_tokens_replay_their_faults(self) -> None:
        for name, each in SHOWINGS.items():
            for token in each.tokens:
                with self.subTest(name=name, token=token):
                    report = self.report("explore", name, "--replay", token, status=1)
                    [(variant, run)] = report["variants"].items()
                    self.assertEqual(run["finding"]["kind"], each.exact[variant])

    def test_an_escape_in_a_long_random_schedule_is_named_by_its_seed(self) -> None:
        search = ("explore", "generated", "--variant", "jdk8", "--schedules")
        token = self.report(*search, 10)["variants"]["jdk8"]["escapedExceptions"]["token"]
        [seed] = re.findall(r"in the run with seed (\d+)\.", self.fjlab(*search, 10).stdout)
        again = self.report(*search, 1, "--seed", seed)["variants"]["jdk8"]
        self.assertEqual(again["escapedExceptions"]["token"], token)

    def test_generated_scenarios_use_every_operation_and_find_nothing_by_default(self) -> None:
        for variant in self.report("explore", "generated", "--schedules", 100)["variants"].values():
            self.assertEqual(variant["schedules"], 100)
            self.assertEqual([name for name, calls in variant["operations"].items() if not calls],
                             [])

    def test_a_token_names_the_generator_that_made_its_scenario(self) -> None:
        def calls(*options: object) -> Any:
            return self.report("explore", "generated", *options)["variants"]["jdk8"]["operations"]

        one = ("--variant", "jdk8", "--seed", 5, "--schedules", 1)
        first, second = calls(*one, "--generator", 1), calls(*one, "--generator", 2)
        self.assertNotEqual(first["pool.submit"], second["pool.submit"])
        for token, seeded in [("jdk8-fj2-s5", first), ("JDK8-G2-fj2-s5", second),
                              ("jdk8-g3-fj3-s5", calls(*one))]:
            self.assertEqual(calls("--replay", token)["pool.submit"], seeded["pool.submit"])
        self.assert_refused("generator 4", "explore", "generated", "--replay", "jdk8-g4-fj3-s5")
        self.assert_refused("not a replay token", "explore", "generated", "--replay", "jdk8-g")
        self.assert_refused("--generator is for", "explore", "K3", "--generator", 1)


class CommandLine(FjlabCase):
    def finding(self, path: Path) -> dict[str, str]:
        report = self.report("explore", path, "--variant", "jdk8", status=1)
        return dict(report["variants"]["jdk8"]["finding"])

    def test_a_failure_is_explained_with_source_lines(self) -> None:
        text = self.fjlab("explore", "k3", "--variant", "JDK8", "--exact", status=1).stdout
        self.assertRegex(text, r"preempted after .* externalPush \(jdk8_variant/submission.cpp:\d+")
        self.assertIn("main: join c", text)

    def test_a_body_that_runs_twice_is_found(self) -> None:
        twice = self.scenario(tasks={"a": [["sleep", "1ms"]]},
                              main=[["pool.execute", "a"], ["pool.execute", "a"]])
        self.assertEqual(self.finding(twice)["message"], "a ran 2 times")

    def test_a_failed_expectation_is_found(self) -> None:
        wrong = self.scenario(tasks={"a": [1]}, main=[["expect", ["pool.invoke", "a"], 2]])
        self.assertEqual(self.finding(wrong)["kind"], "unexpected outcome")

    def test_a_bounded_search_finishes(self) -> None:
        report = self.report("explore", "K3", "--variant", "jdk7", "--preemptions", 1)
        self.assertTrue(report["variants"]["jdk7"]["exhausted"])

    def test_the_reduction_saves_schedules_and_still_finds_the_fault(self) -> None:
        def search(*more: str, status: int = 0) -> Any:
            return self.report("explore", "K3", "--variant", "jdk8", "--preemptions", 1, *more,
                               status=status)["variants"]["jdk8"]

        self.assertLess(search()["schedules"] * 3, search("--no-reduce")["schedules"])
        self.assertEqual(search("--exact", status=1)["finding"]["kind"], "stranded task")

    def test_a_search_that_runs_out_of_time_says_what_it_covered(self) -> None:
        for arguments, tried in [(["sum", "--preemptions", "2"], "Not tried: the rest of those"),
                                 (["generated", "--schedules", "999999"], "to 999999.")]:
            variants = self.report("explore", *arguments, "--time-limit", 0.01)["variants"]
            for report in variants.values():
                self.assertTrue(report["timedOut"])
                self.assertIn(tried, report["coverage"])

    def test_progress_is_shown_on_a_terminal_and_nowhere_else(self) -> None:
        search = ["explore", "sum", "--variant", "jdk8", "--preemptions=2", "--time-limit=1.5"]
        self.assertEqual(self.fjlab(*search).stderr, "")
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        with os.fdopen(terminal) as errors:
            subprocess.run([os.environ["FJLAB"], *search], stdout=subprocess.DEVNULL, stderr=errors,
                           check=True, timeout=300)
        self.assertRegex(os.read(screen, 4096).decode(),
                         r"\d+ schedules; bound \d of 2: .*%, .* left.*\r\x1b\[K$")

    def test_a_saved_scenario_fails_as_the_original_did(self) -> None:
        saved = self.scenario()
        self.fjlab("explore", "K5", "--exact", "--schedules", 1, "--save", saved, status=1)
        self.fjlab("explore", saved, "--exact", "--schedules", 1, status=1)

    def test_bad_input_is_refused(self) -> None:
        self.assert_refused("neither a file nor one of", "explore", "nothing")
        self.assert_refused("name a scenario", "explore")
        self.assert_refused("not a replay token", "explore", "K3", "--replay", "abc")
        self.assert_refused("version 4", "explore", "K3", "--replay", "jdk8-fj4-s1")
        self.assert_refused("does not fit", "explore", "K3", "--replay", "jdk8-fj1-s1-0t9")
        self.assert_refused("is for jdk8", "explore", "K3", "--replay", "jdk8-fj1-s1", "--exact")
        self.assert_refused("JDK 7 lacks", "explore", "completers", "--variant", "jdk7")
        self.assert_refused("whole number", "explore", "K3", "--schedules", 0)
        self.assert_refused("needs one scenario", "explore", "generated", "--preemptions", 1)
        self.assert_refused("--preemptions", "explore", "K3", "--no-reduce")
        for limit in ("0", "-1", "nan", "soon"):
            self.assert_refused("imit", "explore", "K3", "--time-limit", limit)
        self.assert_refused("main", "explore", self.scenario())
