"""fjlab trace --costs, and the events and summaries that come from the same counting."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from lab.tests.fjlab_case import FjlabCase

ACCESSES = {"ld", "st", "ldv", "stv", "str", "cas", "xchg", "add"}
LOCKED = {"stv", "cas", "xchg", "add", "lock", "unlock"}


def in_all(run: Any, key: str) -> int:
    return sum(phase["total"][key] for phase in run["costs"].values())


def by_method(run: Any, key: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for phase in run["costs"].values():
        counts.update({method: row[key] for method, row in phase["methods"].items()})
    return +counts


class CostsTest(FjlabCase):
    def both(self, *arguments: object) -> list[tuple[Any, Any]]:
        """Each design's costs, and every step of the same run."""
        costs = self.report("trace", *arguments, "--costs")["variants"]
        steps = self.report("trace", *arguments, "--accesses", "1..1000000")["variants"]
        return [(costs[design], steps[design]) for design in costs]

    def test_each_count_is_what_the_list_of_steps_gives(self) -> None:
        tests: dict[str, Callable[[list[str]], bool]] = {
            "steps": lambda words: True,
            "accesses": lambda words: words[1] in ACCESSES,
            "locked": lambda words: words[1] in LOCKED,
            "failedCas": lambda words: words[1] == "cas" and words[-1] == "fail",
            "parks": lambda words: words[1] == "park",
            "wakeUps": lambda words: words[1] == "unpark"}
        for name in ("sum", "submitters", "blocking", "completers"):
            for costs, run in self.both(name, "--seed", 3):
                for key, holds in tests.items():
                    listed = Counter(step["method"] or "(not the pool)" for step in run["accesses"]
                                     if holds(step["access"].split()))
                    self.assertEqual(by_method(costs, key), listed, (name, key))
                probes = [step for step in run["accesses"]
                          if step["method"] == "scan" and step["access"].split()[2][0] == "r"]
                self.assertEqual(in_all(costs, "probes"), len(probes))
                of_ctl = sum(phase["fields"].get("pool.ctl", {}).get("accesses", 0)
                             for phase in costs["costs"].values())
                self.assertEqual(of_ctl, sum(".ctl " in step["access"] for step in run["accesses"]))

    def test_shutdown_and_start_up_are_not_charged_to_the_work(self) -> None:
        jdk7, jdk8 = self.report("trace", "blocking", "--costs")["variants"].values()
        self.assertGreater(jdk8["costs"]["shutdown"]["total"]["steps"], 0.7 * jdk8["steps"])
        for run, compensate in ((jdk7, "tryPreBlock"), (jdk8, "tryCompensate")):
            def phases_of(method: str, phases: Any = run["costs"]) -> list[str]:
                return [name for name, phase in phases.items() if method in phase["methods"]]
            self.assertEqual(phases_of("registerWorker"), ["startUp"])
            self.assertEqual(phases_of(compensate), ["work"])
            self.assertEqual(phases_of("deregisterWorker")[-1], "shutdown")

    def test_work_after_an_orderly_shutdown_is_still_work(self) -> None:
        file = self.scenario(tasks={"a": [["sleep", "1ms"], ["invoke", "b"]], "b": [1]},
                             main=[["pool.execute", "a"], ["pool.shutdown"], ["join", "a"]])
        for run in self.report("trace", file, "--costs")["variants"].values():
            self.assertEqual([name for name, phase in run["costs"].items()
                              if "setCompletion" in phase["methods"]], ["work"])

    def test_each_wait_for_the_submission_lock_is_told_and_names_the_holder(self) -> None:
        (costs, run), (_, jdk8) = self.both("submitters")
        waits = [event for event in run["events"] if event["kind"] == "lockWait"]
        self.assertEqual(len(waits),
                         costs["costs"]["work"]["fields"]["pool.submissionLock"]["lockWaits"])
        self.assertGreater(len(waits), 3)
        for wait in waits:
            earlier = run["accesses"][:wait["step"] - 1]
            arrival = max(step["step"] for step in earlier if step["thread"] == wait["thread"])
            uses = [step for step in earlier[:arrival] if step["access"].endswith("lock o0")]
            self.assertEqual(uses[-1]["access"], f"T{wait['other']} lock o0")
        self.assertNotIn("lockWait", [event["kind"] for event in jdk8["events"]])

    def test_a_request_to_block_is_either_granted_or_told_as_refused(self) -> None:
        refusals = 0
        for seed in range(1, 9):
            [(costs, run)] = self.both("blocking", "--variant", "jdk8", "--seed", seed)
            # JDK 8's tryCompensate begins by reading qlock.
            requests = sum(step["method"] == "tryCompensate" and ".qlock " in step["access"]
                           for step in run["accesses"])
            kinds = Counter(event["kind"] for event in run["events"])
            self.assertEqual(in_all(costs, "refusals"),
                             requests - kinds["spare"] - kinds["compensate"])
            denied = [event for event in run["events"] if event["kind"] == "denied"]
            self.assertEqual(bool(denied), in_all(costs, "refusals") > 0)
            self.assertLessEqual({event["method"] for event in denied}, {"tryCompensate"})
            steps = [event["step"] for event in run["events"]]
            self.assertEqual(steps, sorted(steps))
            for thread in run["threads"][1:]:
                if thread["startEvent"] >= 0:
                    self.assertEqual(run["events"][thread["startEvent"]]["other"], thread["number"])
            refusals += len(denied)
        self.assertGreater(refusals, 3)

    def test_the_summary_is_the_same_without_the_steps(self) -> None:
        for arguments in (["sum", "--seed", "2"], ["blocking"], ["K12", "--exact"]):
            summary = self.fjlab("trace", *arguments, "--summary", status=None).stdout
            self.assertIn("worker thread", summary)
            whole = self.fjlab("trace", *arguments, status=None).stdout
            self.assertEqual(whole[-len(summary):], summary)

    def test_counts_and_summaries_go_past_a_million_steps(self) -> None:
        file = self.scenario(pool={"parallelism": 1}, tasks={"leaf": [1], "root": [
            ["for", "i", 0, 1000, ["for", "j", 0, 70, ["let", "t", ["new", "leaf"]],
                                   ["fork", "t"], ["join", "t"]]]]}, main=[["pool.invoke", "root"]])
        arguments = ("trace", file, "--variant", "jdk8")
        self.assert_refused("--summary or --costs", *arguments)
        [run] = self.report(*arguments, "--costs")["variants"].values()
        self.assertGreater(run["steps"], 1_000_000)
        self.assertEqual(run["costs"]["work"]["methods"]["tryUnpush"]["locked"], 70_000)
        self.assertIn(f"{run['steps']} steps", self.fjlab(*arguments, "--summary").stdout)

    def test_a_failing_run_says_so_beside_its_costs(self) -> None:
        token = "jdk8-exact-fj1-s1-70t1"
        result = self.fjlab("trace", "K3", "--replay", token, "--costs", status=1)
        self.assertIn("Found: stranded task", result.stdout)

    def test_costs_exclude_the_other_outputs(self) -> None:
        for option in (["--summary"], ["--seeds", "1..2"], ["--kind", "steal"], ["--html", "x"]):
            self.assert_refused("excludes", "trace", "sum", "--costs", *option)
