"""Each review topic's command shows what the topic claims.

A scenario's own `expect`s are part of the claim: one that fails gives the run an outcome.
"""

import re
from typing import Any

from lab.tests.fjlab_case import FjlabCase
from tools.project import ROOT


def about(run: Any, task: str, *kinds: str) -> Any:
    """The first event of one of these kinds that names the task."""
    return next(event for event in run["events"]
                if event["kind"] in kinds and re.search(rf"\b{task}\b", event["text"]))


def steps_of(run: Any, kind: str) -> list[int]:
    return [event["step"] for event in run["events"] if event["kind"] == kind]


class Topics(FjlabCase):
    def runs(self, status: int = 0) -> Any:
        """What the command of the topic that this test is named after gives on each design."""
        [topic] = self.report("cite", self._testMethodName.removeprefix("test_"))["citations"]
        [command] = topic["commands"]
        runs = self.report(*command.split(), status=status)["variants"]
        self.assertIn("jdk8", runs)
        return runs

    def test_each_topic_has_a_test_here_and_a_claim_of_two_sentences(self) -> None:
        for topic in self.report("cite", "--list")["topics"]:
            self.assertTrue(hasattr(self, "test_" + topic["name"].replace("-", "_")), topic["name"])
            self.assertEqual(len(re.findall(r"\.(?: |$)", topic["summary"])), 2, topic["name"])

    def test_blocking_io(self) -> None:
        for run in self.runs().values():
            taken = about(run, "starved", "take")["step"]
            self.assertLess(about(run, "plainRead", "complete")["step"], taken)
            self.assertLess(taken, min(steps_of(run, "spare")))
            served = about(run, "served", "complete")
            self.assertEqual(served["thread"], 3)
            self.assertLess(served["step"], about(run, "managedRead", "complete")["step"])

    def test_join_order(self) -> None:
        jdk7, jdk8 = self.runs().values()
        for run, cost in ((jdk7, "spare"), (jdk8, "dig")):
            second_half = about(run, "oldestFirst", "fork")["step"]
            self.assertEqual(sum(step < second_half for step in steps_of(run, "pop")), 3)
            self.assertGreater(min(steps_of(run, cost)), second_half)
        self.assertEqual(jdk8["spares"], 0)

    def check_deadlock_by_helping(self, stolen: str, joiner: str, joined: str) -> None:
        for run in self.runs(status=1).values():
            self.assertEqual(about(run, stolen, "steal")["thread"],
                             about(run, joiner, "take")["thread"])
            about(run, joined, "complete")
            self.assertIn("deadlock", run["outcome"])

    def test_lock_across_join(self) -> None:
        self.check_deadlock_by_helping(stolen="wantsLock", joiner="holder", joined="child")

    def test_thread_locals(self) -> None:
        for run in self.runs().values():
            parent, nested = about(run, "parent", "complete"), about(run, "nested", "complete")
            self.assertNotEqual(about(run, "stolen", "complete")["thread"], parent["thread"])
            self.assertEqual(nested["thread"], parent["thread"])
            self.assertLess(nested["step"], parent["step"])

    def test_common_pool(self) -> None:
        run = self.runs()["jdk8"]
        self.assertEqual(run["peakThreads"], 2)
        taken = about(run, "unrelated", "take")
        self.assertIn("commonPool", run["threads"][taken["thread"]]["javaName"])
        self.assertLess(about(run, "slowCall", "complete")["step"], taken["step"])

    def test_cancel_does_not_interrupt(self) -> None:
        for run in self.runs().values():
            worker = about(run, "victim", "take")["thread"]
            thrown = about(run, "Cancellation", "note")["step"]
            wakes = [event["step"] for event in run["events"]
                     if event["kind"] == "wake" and event["thread"] == worker]
            self.assertLess(thrown, min(wakes))

    def test_shutdown_race(self) -> None:
        self.assertEqual([run["finding"]["kind"] for run in self.runs(status=1).values()],
                         ["lost task"] * 2)

    def test_async_mode(self) -> None:
        for run in self.runs().values():
            ends = [about(run, task, "complete")["step"]
                    for task in ("root", "first", "second", "third")]
            self.assertEqual(ends, sorted(ends))

    def test_task_granularity(self) -> None:
        for run in self.runs().values():
            fine, coarse = (range(about(run, task, "take")["step"],
                                  about(run, task, "complete")["step"])
                            for task in (r"sum\(0,16,1", r"sum\(0,16,8"))
            self.assertEqual([sum(step in steps for step in steps_of(run, "fork"))
                              for steps in (fine, coarse)], [15, 1])
            self.assertGreater(len(fine) - len(coarse), 14 * 10)

    def test_chase_lev(self) -> None:
        for run in self.runs().values():
            for event, taker in ((about(run, "newest", "pop"), "takeAtTop"),
                                 (about(run, "oldest", "steal"), "takeAtBase")):
                file, line = event["source"].split(":")
                self.assertIn(taker, (ROOT / file).read_text().splitlines()[int(line) - 1])
                sources = (ROOT / file.split("/")[0]).rglob("*.?pp")
                self.assertRegex("".join(source.read_text() for source in sources),
                                 rf"::{taker}\([^}}]*(\{{\}}[^}}]*)?\.compareAndClear")

    def test_compensation(self) -> None:
        for run in self.runs().values():
            self.assertGreaterEqual(run["peakThreads"], 8)
            self.assertEqual(run["createdThreads"] - run["spares"], 2)

    def test_join_cycle(self) -> None:
        for run in self.runs(status=1).values():
            self.assertEqual((run["spares"], steps_of(run, "complete")), (1, []))
            self.assertIn("deadlock", run["outcome"])

    def test_thread_factory(self) -> None:
        for run in self.runs().values():
            self.assertEqual((len(steps_of(run, "submit")), run["createdThreads"]), (1, 0))
            self.assertTrue(steps_of(run, "refused"))

    def test_dangling_captures(self) -> None:
        for run in self.runs().values():
            self.assertLess(about(run, "sibling", "steal")["step"],
                            thrown := about(run, "Boom1", "note")["step"])
            self.assertLess(thrown, about(run, "sibling", "complete")["step"])

    def test_pending_count(self) -> None:
        run = self.runs()["jdk8"]
        self.assertEqual(about(run, "parent", "complete")["thread"],
                         about(run, "child", "steal")["thread"])

    def test_helping_deadlock(self) -> None:
        self.check_deadlock_by_helping(stolen="mail", joiner="report", joined="load")
