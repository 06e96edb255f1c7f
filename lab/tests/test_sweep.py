"""fjlab sweep."""

import csv
import itertools
import json
import os
import signal
import statistics
import subprocess
from xml.etree import ElementTree

from lab.tests.fjlab_case import FjlabCase

PAST_THE_LIMIT = ("sum", "--size", "3,30000,30001", "--parallelism", 1, "--max-threads", 8,
                  "--runs", 1)


class SweepTest(FjlabCase):
    def plot(self, *arguments: object) -> ElementTree.Element:
        self.fjlab("sweep", *arguments, "--svg", self.scratch / "plot.svg")
        return ElementTree.parse(self.scratch / "plot.svg").getroot()

    def test_each_design_runs_each_pair_and_progress_is_told(self) -> None:
        result = self.fjlab("sweep", "SUM", "--size", "10, 3,010", "--parallelism", "2,1",
                            "--runs", 2, "--json")
        rows = json.loads(result.stdout)["rows"]
        self.assertEqual([(r["variant"], r["parallelism"], r["size"], r["run"]) for r in rows],
                         list(itertools.product(["jdk7", "jdk8"], [1, 2], [3, 10], [1, 2])))
        self.assertEqual({(r["size"], r["result"], r["correct"]) for r in rows},
                         {(3, 6, True), (10, 55, True)})
        self.assertIn("4 of 4: N = 10, parallelism 2", result.stderr)

    def test_a_cell_has_the_median_and_the_range_of_its_rows(self) -> None:
        for runs in (3, 4):
            report = self.report("sweep", "sum", "--variant", "jdk7", "--runs", runs)
            [cell] = report["cells"]
            self.assertEqual((cell["size"], cell["runs"]), (100, runs))
            for key in ("milliseconds", "peakThreads"):
                values = [row[key] for row in report["rows"]]
                self.assertEqual(cell[key], {"minimum": min(values), "maximum": max(values),
                                             "median": statistics.median(values)})

    def test_the_thread_limit_is_a_result_and_not_the_end(self) -> None:
        cells = self.report("sweep", *PAST_THE_LIMIT)["cells"]
        self.assertEqual([cell["stoppedRuns"] for cell in cells], [0, 1, 1, 0, 0, 0])
        table = self.fjlab("sweep", *PAST_THE_LIMIT, "--measure", "TASKS").stdout
        self.assertRegex(table, r"peak threads +tasks run +steals +time")
        self.assertRegex(table, r"JDK 8 +1 +3 +1 +0 +1 +1 +0 +\d+\.\d\d\n")
        self.assertIn("at the thread limit of 8, gives only lower bounds", table)
        self.assertEqual(len(self.plot(*PAST_THE_LIMIT).findall("{*}g/*[@class='stopped']")), 2)

    def test_a_wrong_answer_is_a_finding_here_and_in_compare(self) -> None:
        for command in ("compare", "sweep"):
            result = self.outcome(os.environ["FJLAB_WRONG"], command, "sum", "--size", 10, "--json",
                                  status=1, timeout=300)
            self.assertIn("sum on JDK 7 gave -1, but the serial answer is 55", result.stderr)
            self.assertNotIn("JDK 8", result.stderr)
        self.assertEqual({(row["variant"], row["correct"])
                          for row in json.loads(result.stdout)["rows"]},
                         {("jdk7", False), ("jdk8", True)})

    def test_the_csv_holds_the_rows(self) -> None:
        rows = self.report("sweep", *PAST_THE_LIMIT, "--csv", self.scratch / "rows.csv")["rows"]
        with open(self.scratch / "rows.csv", newline="") as file:
            read = [{key: text if key == "variant" else json.loads(text or "null")
                     for key, text in row.items()} for row in csv.DictReader(file)]
        self.assertEqual(read, rows)

    def test_a_point_lies_at_the_ticks_of_its_values(self) -> None:
        # The first pair of axes is logarithmic, and the second linear.
        for sizes, expected in (("1,6,100", {0: ("1", "1")}),
                                ("2,6", {0: ("2", "1"), 1: ("6", "3")})):
            plot = self.plot("sum", "--size", sizes, "--variant", "jdk8", "--measure", "tasks")
            points = plot.findall("{*}g/{*}circle")
            for index, (size, tasks) in expected.items():
                across = plot.findall(f"{{*}}text[@text-anchor='middle'][.='{size}']")[0]
                up = plot.findall(f"{{*}}text[@text-anchor='end'][.='{tasks}']")[0]
                self.assertEqual(points[index].get("cx"), across.get("x"))
                self.assertAlmostEqual(float(points[index].attrib["cy"]), float(up.attrib["y"]) - 4)

    def test_the_plot_has_a_line_for_each_design_and_parallelism(self) -> None:
        for sizes, title, names in (
                ("3,9", "size N", ["parallelism 1", "parallelism 2"]),
                ("3", "parallelism", ["N = 3"])):
            plot = self.plot("sum", "--size", sizes, "--parallelism", "1,2", "--runs", 1)
            self.assertEqual(plot.findtext("{*}title"), f"sum: peak threads against {title}")
            self.assertEqual([text.text for text in plot.findall("{*}g/{*}text")],
                             [f"JDK {jdk}, {name}" for jdk in (7, 8) for name in names])

    def test_a_single_point_of_zero_can_be_plotted(self) -> None:
        plot = self.plot("sum", "--size", 1, "--measure", "steals", "--runs", 1)
        self.assertNotRegex(ElementTree.tostring(plot, "unicode"), "nan|inf")

    def test_an_interrupt_keeps_the_runs_so_far(self) -> None:
        sizes = ",".join(map(str, range(1, 501)))  # minutes of work, of which a moment is done
        command = [os.environ["FJLAB"], "sweep", "blocking", "--size", sizes,
                   "--runs", "10", "--json", "--csv", str(self.scratch / "rows.csv")]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True) as process:
            assert process.stderr
            next(line for line in process.stderr if "2 of 500" in line)
            process.terminate()
            report = json.loads(process.communicate()[0])
        self.assertEqual((process.returncode, report["interrupted"]), (-signal.SIGTERM, True))
        self.assertEqual([cell["runs"] for cell in report["cells"] if cell["size"] == 1], [10, 10])
        self.assertEqual((self.scratch / "rows.csv").read_text().count("\n"),
                         len(report["rows"]) + 1)

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        self.assert_refused("workload is required", "sweep", "--size", 5)
        self.assert_refused("queens takes a size from 1 to 14", "sweep", "queens", "--size", "4,15")
        for cause, *words in [
                ("raise --max-threads", "--parallelism", "1,1001"),
                ("--size: 'ten' is not", "--size", "1,ten"), ("--size: '' is not", "--size", ","),
                ("--size: '' is not", "--size", "1,"), ("--runs: '0' is not", "--runs", "0"),
                ("--parallelism: '0' is not", "--parallelism", "0,1"),
                ("make 12000 runs", "--size", "1,2", "--runs", "6000"),
                ("peakThreads", "--measure", "speed"),
                ("the same file", "--csv", f"{self.scratch}/a", "--svg", f"{self.scratch}/./a")]:
            self.assert_refused(cause, "sweep", "sum", *words)
