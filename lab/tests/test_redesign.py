"""docs/learn/why-redesigned.md: its quotes are true, and no parameter decides a conclusion.

Each conclusion is tried with the usual parameters, and with each one halved and doubled.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from lab.tests.fjlab_case import FjlabCase
from tools import lessons

Rows = dict[tuple[int, int], Any]  # by the JDK and the cores


class RedesignTest(FjlabCase):
    def machines(self, workload: str, cores: str, *options: object,
                 nearly_free: tuple[str, ...] = ()) -> Iterator[tuple[str, Rows]]:
        usual = self.report("compare", workload, "--cores", 1, "--size", 1)["model"]
        changes = [{}, *({name: value * factor} for name, value in usual.items()
                         if name not in nearly_free for factor in (0.5, 2))]

        def sweep(change: dict[str, float]) -> tuple[str, Rows]:
            words = [f"--{name}={value}"
                     for name, value in (change | dict.fromkeys(nearly_free, 1)).items()]
            rows = self.report("sweep", workload, "--cores", cores, *options, *words)["rows"]
            return str(change), {(int(row["variant"][-1]), row["cores"]): row for row in rows}

        with ThreadPoolExecutor(2) as pool:
            return iter(list(pool.map(sweep, changes)))

    def assert_ratio(self, key: str, one: Any, other: Any, least: float = 0,
                     most: float = float("inf"), *, on: str) -> None:
        with self.subTest(key=key, machine=on):
            self.assertTrue(least * other[key] <= one[key] <= most * other[key],
                            f"{one[key]} against {other[key]}")

    def test_the_quoted_lines_are_what_the_commands_print(self) -> None:
        quotes = list(lessons.quotes(lessons.page("why-redesigned"), "text"))
        self.assertEqual(len(quotes), 4)
        for quote in quotes:
            printed = self.fjlab(*quote.arguments).stdout.splitlines()
            self.assertEqual([line for line in quote.lines if line not in printed], [])

    def test_submission_scales_in_jdk8_alone(self) -> None:
        for machine, rows in self.machines("submitters", "2,16", "--size", 200):
            self.assert_ratio("throughput", rows[8, 2], rows[7, 2], 0.8, 1.25, on=machine)
            self.assert_ratio("throughput", rows[7, 16], rows[7, 2], most=1.3, on=machine)
            self.assert_ratio("throughput", rows[8, 16], rows[8, 2], 2.5, on=machine)
            self.assert_ratio("throughput", rows[8, 16], rows[7, 16], 3, on=machine)
            self.assert_ratio("transfers", rows[7, 16], rows[8, 16], 1.5, on=machine)
            self.assert_ratio("probes", rows[7, 16], rows[8, 16], 10, on=machine)

    def test_jdk7_stays_behind_if_sleeping_on_its_lock_is_free(self) -> None:
        for machine, rows in self.machines("submitters", "16", "--size", 100,
                                           nearly_free=("syscall", "wake")):
            self.assert_ratio("throughput", rows[8, 16], rows[7, 16], 3, on=machine)

    def test_stealing_scales_in_both(self) -> None:
        for machine, rows in self.machines("fib", "16", "--size", 20):
            self.assert_ratio("speedUp", rows[8, 16], rows[7, 16], 2 / 3, 3 / 2, on=machine)
            for row in rows.values():
                self.assertGreater(row["speedUp"], 6, machine)
                self.assertGreater(row["idlePercent"], 10, machine)

    def test_a_wake_up_takes_as_long_in_both_and_jdk8_then_looks_for_longer(self) -> None:
        for machine, rows in self.machines("fib", "16", "--size", 1):
            self.assert_ratio("modelledNanoseconds", rows[8, 16], rows[7, 16], 0.9, 1.1, on=machine)
            self.assert_ratio("accesses", rows[8, 16], rows[7, 16], 3, on=machine)
            self.assertEqual([row["wakeUps"] for row in rows.values()], [1, 1], machine)

    def test_a_buried_join_costs_jdk7_threads_and_time(self) -> None:
        for machine, rows in self.machines("sum", "8"):
            self.assert_ratio("peakThreads", rows[7, 8], rows[8, 8], 5, on=machine)
            self.assert_ratio("modelledNanoseconds", rows[7, 8], rows[8, 8], 10, on=machine)

    def test_blocking_costs_both_a_thread_each_and_jdk8_spins(self) -> None:
        for machine, rows in self.machines("blocking", "8"):
            self.assert_ratio("peakThreads", rows[8, 8], rows[7, 8], 0.9, 1.1, on=machine)
            self.assert_ratio("modelledNanoseconds", rows[8, 8], rows[7, 8], 0.9, 1.1, on=machine)
            self.assertGreater(rows[8, 8]["refusals"], 100 * (rows[7, 8]["refusals"] + 1), machine)

    def test_shutdown_grows_faster_in_jdk8(self) -> None:
        for machine, rows in self.machines("fib", "8,32", "--size", 1):
            self.assert_ratio("shutdownSteps", rows[8, 32], rows[7, 32], 20, on=machine)
            self.assert_ratio("shutdownSteps", rows[8, 32], rows[8, 8], 10, on=machine)
            self.assert_ratio("shutdownSteps", rows[7, 32], rows[7, 8], most=6, on=machine)
