"""fjlab compare --cores and sweep --cores."""

import csv
from typing import Any
from xml.etree import ElementTree

from lab.tests.fjlab_case import FjlabCase

SMALL = {"sum": 30, "fib": 8, "queens": 5, "sort": 3000, "unbalanced": 40, "submitters": 10,
         "blocking": 4}
LABEL = "A model, not a measurement"


class ModelTest(FjlabCase):
    def runs(self, name: str, size: int, cores: int, *options: object) -> list[Any]:
        report = self.report("compare", name, "--size", size, "--cores", cores, *options)
        return list(report["variants"].values())

    def test_every_workload_is_right_and_runs_the_tasks_that_real_threads_do(self) -> None:
        for name, size in SMALL.items():
            real = self.report("compare", name, "--size", size)["variants"]["jdk8"]["tasks"]
            for cores in (1, 3):
                for run in self.runs(name, size, cores):
                    self.assertTrue(run["correct"], name)
                    self.assertEqual(run["tasks"], size if name == "submitters" else real)

    def test_half_of_the_cores_submit_and_the_others_work(self) -> None:
        rows = self.report("sweep", "submitters", "--size", 10, "--cores", "2,5,8")["rows"]
        self.assertEqual([(row["cores"], row["tasks"], row["peakThreads"]) for row in rows],
                         [(2, 10, 1), (5, 20, 3), (8, 40, 4)] * 2)

    def test_a_seed_gives_the_same_bytes_whatever_ran_before(self) -> None:
        arguments = ("submitters", "--size", 30, "--cores", 8)
        self.assertEqual(*(self.fjlab("compare", *arguments).stdout for _ in range(2)))
        rows = self.report("sweep", *arguments, "--runs", 3, "--seed", 5)["rows"]
        self.assertGreater(len({row["modelledNanoseconds"] for row in rows[3:]}), 1)
        [alone] = self.runs("submitters", 30, 8, "--seed", 7, "--variant", "jdk8")
        self.assertEqual({key: rows[5][key] for key in alone}, alone)

    def test_one_core_moves_no_line_and_takes_the_time_of_its_tasks(self) -> None:
        for run in self.runs("fib", 12, 1, "--work", 100_000):
            self.assertEqual(run["transfers"], 0)
            self.assertAlmostEqual(run["modelledNanoseconds"] / run["tasks"], 100_000, delta=500)
            self.assertGreater(run["shareOfTasks"], 0.99)

    def test_sleeps_overlap_on_the_models_clock(self) -> None:
        for run in self.runs("blocking", 8, 2):
            self.assertAlmostEqual(run["modelledNanoseconds"] / 1e6, 10.5, delta=0.5)
            self.assertGreater(run["idlePercent"], 90)

    def test_starting_the_pools_workers_is_not_timed(self) -> None:
        quick, slow = (self.runs("fib", 14, 8, "--start", start) for start in (1000, 5_000_000))
        for one, other in zip(quick, slow):
            self.assertAlmostEqual(other["modelledNanoseconds"] / one["modelledNanoseconds"], 1,
                                   delta=0.2)

    def test_each_parameter_matters_and_is_reported(self) -> None:
        arguments = ("compare", "sum", "--variant", "jdk7", "--size", 300, "--cores", 2)
        usual = self.report(*arguments)
        for name, value in usual["model"].items():
            changed = 1000 if name == "slice" else 3 * value
            report = self.report(*arguments, f"--{name}", changed)
            self.assertEqual(report["model"], usual["model"] | {name: changed})
            self.assertNotEqual(report["variants"], usual["variants"], name)

    def test_every_output_is_labelled_and_says_where_the_time_went(self) -> None:
        arguments = ("submitters", "--size", 30, "--cores", 8)
        table, plot = self.scratch / "runs.csv", self.scratch / "plot.svg"
        for text in (self.fjlab("compare", *arguments).stdout,
                     self.fjlab("sweep", *arguments, "--csv", table, "--svg", plot).stdout):
            self.assertIn(LABEL, text)
            self.assertRegex(text, r"scan +\d+%.* (pool|queue|task)\.\S+ +\d+%")
        self.assertIn(LABEL, "".join(ElementTree.parse(plot).getroot().itertext()))
        with table.open() as file:
            jdk7, _ = csv.DictReader(file)
        self.assertEqual((jdk7["cores"], jdk7["model.transfer"]), ("8", "60.0"))
        self.assertRegex(jdk7["hottestFields"], r"^(pool|task)\.")

    def test_no_parameter_takes_the_column_of_a_counter(self) -> None:
        table = self.scratch / "runs.csv"
        report = self.report("sweep", "fib", "--size", 8, "--cores", 2, "--csv", table)
        with table.open() as file:
            for line, row in zip(csv.DictReader(file), report["rows"], strict=True):
                counts = {key: value for key, value in row.items() if type(value) is int}
                self.assertIn("locked", counts)
                self.assertEqual({key: float(line[key]) for key in counts}, counts)

    def test_the_reason_does_not_count_workers_that_the_model_started(self) -> None:
        report = self.report("compare", "sort", "--size", 100, "--cores", 16, "--variant", "jdk8")
        self.assertEqual(report["variants"]["jdk8"]["createdThreads"], 16)
        self.assertNotIn("16", report["why"])

    def test_the_thread_limit_stops_a_modelled_run_too(self) -> None:
        report = self.report("compare", "sum", "--cores", 2, "--max-threads", 8, status=1)
        self.assertEqual([run["stoppedAtThreadLimit"] for run in report["variants"].values()],
                         [True, False])

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        for command in ("compare", "sweep"):
            for cause, *options in (
                    ("from 1 to 128", "--cores", 129), ("from 1 to 128", "--cores", 0),
                    ("excludes", "--cores", 2, "--parallelism", 2),
                    ("requires --cores", "--transfer", 60), ("requires --cores", "--seed", 2),
                    ("with --cores, fib takes a size from 1 to 30", "--cores", 2, "--size", 31),
                    ("raise --max-threads", "--cores", 8, "--max-threads", 4),
                    *(("not a number of nanoseconds", "--cores", 2, "--wake", value)
                      for value in (0, "nan", "1e99", "5us"))):
                self.assert_refused(str(cause), command, "fib", *options)
        self.assert_refused("needs --cores", "sweep", "fib", "--measure", "speedUp")
        self.assert_refused("try modelledNanoseconds", "sweep", "fib", "--cores", 2, "--measure",
                            "milliseconds")
