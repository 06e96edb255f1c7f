"""fjlab compare, and the options of fjlab itself."""

from typing import Any

from lab.tests.fjlab_case import FjlabCase
from tools import catalogue

NAMES = list(catalogue.index("workloads"))


class CompareTest(FjlabCase):
    def variants(self, name: str, size: int, parallelism: int) -> tuple[Any, Any]:
        report = self.report("compare", name, "--size", size, "--parallelism", parallelism)
        return report["variants"]["jdk7"], report["variants"]["jdk8"]

    def test_sum_needs_spare_threads_on_jdk7_only(self) -> None:
        jdk7, jdk8 = self.variants("sum", 100, 1)
        self.assertEqual((jdk7["result"], jdk8["result"]), (5050, 5050))
        self.assertGreater(jdk7["peakThreads"], 1)
        self.assertEqual(jdk7["createdForJoins"], jdk7["createdThreads"] - 1)
        self.assertGreater(jdk7["steals"], 0)
        self.assertEqual((jdk8["peakThreads"], jdk8["createdForJoins"], jdk8["steals"]), (1, 0, 0))

    def test_results_and_task_counts_are_the_known_ones(self) -> None:
        for name, size, result, tasks in [("sum", 6, 21, 3), ("fib", 15, 610, 1973),
                                          ("queens", 8, 92, 2057), ("submitters", 50, 80200, 400),
                                          ("blocking", 6, 21, 7)]:
            for run in self.variants(name, size, 3):
                self.assertEqual((name, run["result"], run["tasks"]), (name, result, tasks))

    def test_every_workload_takes_the_smallest_size(self) -> None:
        for name in NAMES:
            for run in self.variants(name, 1, 2):
                self.assertTrue(run["correct"], name)

    def test_blocking_is_charged_to_managed_block(self) -> None:
        for run in self.variants("blocking", 4, 1):
            self.assertGreater(run["createdForBlocking"], 0)

    def test_submissions_are_not_steals(self) -> None:
        self.assertEqual([run["steals"] for run in self.variants("submitters", 50, 2)], [0, 0])

    def test_the_tour_checks_every_workload_against_its_serial_answer(self) -> None:
        tour = self.report("compare", "--parallelism", 2)["workloads"]
        self.assertEqual([report["workload"] for report in tour], NAMES)
        for report in tour:
            results = [run["result"] for run in report["variants"].values()]
            self.assertEqual(results, [report["expected"]] * 2)

    def test_the_explanation_follows_the_counters(self) -> None:
        report = self.report("compare", "sum", "--parallelism", 1)
        spares = report["variants"]["jdk7"]["createdForJoins"]
        self.assertIn(f"join, JDK 7 started {spares} threads and JDK 8 started no thread.",
                      report["why"])
        report = self.report("compare", "sum", "--parallelism", 1, "--size", 3)
        self.assertIn("Both started 1 thread, and neither needed a stand-in", report["why"])

    def test_the_table_shows_both_designs_in_any_letter_case(self) -> None:
        table = self.fjlab("compare", "SUM", "--size", "0100").stdout
        self.assertRegex(table, r"JDK 7 +JDK 8\n +result +5050 +5050\n")
        self.assertIn("Why: ", table)

    def test_the_thread_limit_stops_one_variant_and_spares_the_other(self) -> None:
        arguments = ("compare", "sum", "--size", 30000, "--parallelism", 1, "--max-threads", 8)
        self.assertIn("on JDK 7 was stopped at the thread limit of 8",
                      self.fjlab(*arguments, status=1).stderr)
        runs = self.report(*arguments, status=1)["variants"]
        self.assertIsNone(runs["jdk7"]["result"])
        self.assertTrue(runs["jdk7"]["stoppedAtThreadLimit"])
        self.assertLess(runs["jdk7"]["peakThreads"], 2 * 8 + 2)
        self.assertTrue(runs["jdk8"]["correct"])

    def test_the_thread_limit_stops_blockers_on_both_variants(self) -> None:
        report = self.report("compare", "blocking", "--size", 2000, "--max-threads", 2, status=1)
        for run in report["variants"].values():
            self.assertTrue(run["stoppedAtThreadLimit"])

    def test_list_and_help_name_every_workload(self) -> None:
        listed = self.report("compare", "--list")["workloads"]
        self.assertEqual([workload["name"] for workload in listed], NAMES)
        for option in ("--list", "--help"):
            text = self.fjlab("compare", option).stdout
            self.assertEqual([name for name in NAMES if name in text], NAMES)

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        self.assert_refused("nonsense", "compare", "nonsense")
        self.assert_refused("fib", "compare", "sum", "fib")
        self.assert_refused("--colour", "compare", "--colour")
        self.assert_refused("requires workload", "compare", "--size", 5)
        self.assert_refused("queens takes a size from 1 to 14", "compare", "queens", "--size", 15)
        self.assert_refused("raise --max-threads", "compare", "--parallelism", 1001)
        for option in ("--size", "--parallelism", "--max-threads"):
            for value in ("0", "-1", "1.5", "ten", "9" * 30):
                self.assert_refused(f"{option}: '{value}' is not", "compare", "sum", option, value)
