"""fjlab trace, as a user would run it."""

import json
import re
from pathlib import Path
from typing import Any

from lab.tests.causes import CAUSES
from lab.tests.fjlab_case import FjlabCase
from tools.project import ROOT


def events(run: Any, kind: str) -> list[Any]:
    return [event for event in run["events"] if event["kind"] == kind]


def line_at(place: str) -> str:
    file, line = place.split(":")
    return (ROOT / file).read_text().splitlines()[int(line) - 1]


class TraceTest(FjlabCase):
    def test_the_text_is_the_golden_one(self) -> None:
        """Each `$` line of the file is a command."""
        golden = Path(__file__).with_name("trace.golden").read_text()
        text = ""
        for command in re.findall(r"^\$ fjlab (.*)", golden, re.M):
            text += f"$ fjlab {command}\n{self.fjlab(*command.split(), status=None).stdout}"
        self.maxDiff = None
        # An edit to a variant moves its lines, and with them the columns.
        self.assertEqual(re.sub(r" *(\S+pp:\d+ *| )", " ", text), golden)

    def test_the_readmes_run_explains_jdk7s_threads_and_jdk8s_lack_of_them(self) -> None:
        jdk7, jdk8 = self.report("trace", "sum", "--seed", 2)["variants"].values()
        self.assertIn(jdk7["peakThreads"], range(15, 28))
        self.assertEqual((jdk8["peakThreads"], jdk8["spares"]), (2, 0))
        self.assertEqual(jdk7["spares"], jdk7["createdThreads"] - 2)
        for run in (jdk7, jdk8):
            self.assertIn(f"main gets {run['peakThreads']} from pool.getPoolSize",
                          [event["text"] for event in run["events"]])
            self.assertEqual(len(events(run, "fork")), 70)
            self.assertEqual(len(events(run, "complete")), 71)

        spare, dig = events(jdk7, "spare")[0], events(jdk8, "dig")[0]
        self.assertEqual((jdk7["reasonKinds"][0], jdk8["reasonKinds"]), ("buried", ["dig"]))
        self.assertIn("plusTotal(1)", line_at(spare["source"]))
        self.assertIn("EmptyTask", line_at(dig["source"]))
        self.assertEqual(jdk7["landmarks"][0], {"title": "first spare", "step": spare["step"]})
        self.assertEqual(jdk8["landmarks"][0], {"title": "first dig", "step": dig["step"]})

    def test_spares_for_managed_block_are_told_from_those_for_joins(self) -> None:
        for run in self.report("trace", "blocking")["variants"].values():
            self.assertIn("spare: managedBlock", [thread["origin"] for thread in run["threads"]])
            self.assertLessEqual({event["method"] for event in events(run, "spare")},
                                 {"tryPreBlock", "tryCompensate"})
            self.assertIn("managedBlock", run["reasonKinds"])
            self.assertNotIn("must block on root", json.dumps(run["events"]))
        jdk7 = self.report("trace", "join_buried")["variants"]["jdk7"]
        self.assertEqual([thread["origin"] for thread in jdk7["threads"]][1:3],
                         ["too few active", "spare: buried join"])

    def test_a_spare_is_not_blamed_on_earlier_helping_or_on_the_other_designs_rule(self) -> None:
        def reasons(*root: object) -> list[str]:
            file = self.scenario(
                pool={"parallelism": 1}, latches={"open": 1}, main=[["pool.invoke", "root"]],
                tasks={"root": root, "opener": [["countDown", "open"]],
                       "c": {"completer": True, "body": [["tryComplete", "self"]]}, "plain": [1],
                       "parent": {"completer": True, "body": [
                           ["setPendingCount", "self", 1], ["fork", ["newChild", "c"]],
                           ["fork", "plain"], ["fork", ["newChild", "c"]]]}})
            return list(self.report("trace", file)["variants"]["jdk8"]["reasonKinds"])

        self.assertEqual(reasons(["helpQuiesce"], ["fork", "opener"], ["managedBlock", "open"]),
                         ["managedBlock"])
        self.assertEqual(
            reasons(["fork", "opener"], ["fork", "c"], ["fork", "plain"], ["join", "c"]),
            ["nothingToHelp"])
        self.assertEqual(reasons(["fork", "opener"], ["invoke", "parent"]), ["helpRanOut"])

    def test_a_placeholder_is_not_stolen(self) -> None:
        jdk8 = self.report("trace", "sum", "--seed", 2)["variants"]["jdk8"]
        self.assertEqual(jdk8["steals"], len(events(jdk8, "steal")))
        self.assertNotIn("placeholder", json.dumps(events(jdk8, "steal")))
        self.assertIn("removes a placeholder", events(jdk8, "remove")[0]["text"])

    def test_a_task_that_is_cancelled_or_drained_is_not_stolen(self) -> None:
        for emptying in ("pool.shutdownNow", "pool.drainTasksTo"):
            file = self.scenario(
                pool={"parallelism": 1}, latches={"forked": 1, "open": 1},
                tasks={"a": [1], "root": [["fork", "a"], ["countDown", "forked"],
                                          ["awaitUninterruptibly", "open"]]},
                main=[["pool.execute", "root"], ["await", "forked"], [emptying],
                      ["countDown", "open"]])
            for run in self.report("trace", file)["variants"].values():
                self.assertEqual([event["text"] for event in events(run, "remove")],
                                 ["main removes a from worker 1's deque"])
                self.assertEqual(run["steals"], 0)

    def test_each_exception_from_a_call_is_told(self) -> None:
        jdk7, jdk8 = self.report("trace", "ext_fork")["variants"].values()
        self.assertEqual([event["text"] for event in events(jdk7, "note")],
                         ["main sees fork throw NotInPool", "main gets 0 from isDone"])
        self.assertNotIn("throw", json.dumps(events(jdk8, "note")))
        file = self.scenario(tasks={"a": [["throw", 1]]},
                             main=[["pool.execute", "a"], ["try", ["join", "a"]],
                                   ["getException", "a"]])
        for run in self.report("trace", file)["variants"].values():
            self.assertEqual([event["text"] for event in events(run, "note")],
                             ["main sees join throw Boom1", "main gets Boom1 from getException"])
        self.assertRegex(self.fjlab("trace", "execute_runnable_throws").stdout,
                         r"passes Boom\d to the pool's exception handler")

    def test_a_spare_that_is_refused_is_not_said_to_start(self) -> None:
        for run in self.report("trace", "K7_spare")["variants"].values():
            self.assertIn("tries to start a spare", events(run, "spare")[0]["text"])
            self.assertEqual(run["landmarks"], [])

    def test_a_jdk7_worker_that_does_not_scan_is_not_said_to_find_no_work(self) -> None:
        jdk7, jdk8 = self.report("trace", "idle_spares")["variants"].values()
        self.assertIn("too many workers active", json.dumps(events(jdk7, "idle")))
        self.assertNotIn("too many workers active", json.dumps(events(jdk8, "idle")))

    def test_a_trace_names_only_methods_of_its_own_jdk(self) -> None:
        for variant in ("jdk7", "jdk8"):
            methods = self.report("cite", variant, "--list")["methods"]
            named = {name for scenario in ("sum", "join_buried", "blocking", "unbalanced")
                     for name in re.findall(r"\((\w+)\)", self.fjlab(
                         "trace", scenario, "--variant", variant, "--summary").stdout)
                     if not name.isdigit()}
            self.assertIn("scan", named)
            for scenario in ("sum", "idle_spares", "submitters", "language"):
                steps = self.report("trace", scenario, "--exact", "--variant", variant,
                                    "--accesses", "1..9999")["variants"][variant]["accesses"]
                named |= {step["method"] for step in steps}
            # Java has no destructor, and calls a constructor <init>.
            self.assertLessEqual(named - {"", "close", "ForkJoinWorkerThread"},
                                 {method["name"].split(".")[-1] for method in methods})

    def test_every_activity_and_the_life_of_an_idle_pool_are_recognised(self) -> None:
        for run in self.report("trace", "idle_spares")["variants"].values():
            self.assertLessEqual({"idle", "park", "wake", "retire", "end", "shutdown"},
                                 {event["kind"] for event in run["events"]})
        for run in self.report("trace", "sum")["variants"].values():
            seen = {name for thread in run["threads"] for _, name in thread["activity"]}
            self.assertEqual(seen, {"running", "scanning", "helping", "parked", "blocked",
                                    "terminating", "absent"})

    def test_growth_is_not_taken_for_forks_and_pops(self) -> None:
        file = self.scenario(
            initialCapacity=4, pool={"parallelism": 1}, main=[["pool.invoke", "root"]],
            tasks={"leaf": [1], "root": [["for", "i", 0, 9, ["fork", ["new", "leaf"]]],
                                         ["joinNewestFirst"]]})
        for run in self.report("trace", file)["variants"].values():
            self.assertEqual([len(events(run, kind)) for kind in ("grow", "fork", "pop")],
                             [2, 9, 9])

    def test_the_same_seed_gives_the_same_bytes_and_another_does_not(self) -> None:
        def outputs(seed: int) -> list[str]:
            files = [self.scratch / "page", self.scratch / "perfetto"]
            self.fjlab("trace", "fib", "--seed", seed, "--html", files[0], "--perfetto", files[1])
            return [self.fjlab("trace", "fib", "--seed", seed).stdout, *map(Path.read_text, files)]

        first = outputs(5)
        self.assertEqual(first, outputs(5))
        self.assertEqual([a == b for a, b in zip(first, outputs(6))], [False] * 3)
        self.assertNotIn(str(ROOT), "".join(first))

    def test_an_explorers_token_replays_its_failure(self) -> None:
        found = self.report("explore", "K1", "--exact", "--variant", "jdk7", "--schedules", 20000,
                            status=1)["variants"]["jdk7"]["finding"]
        runs = self.report("trace", "K1", "--replay", found["token"], status=1)["variants"]
        self.assertEqual(list(runs), ["jdk7"])
        self.assertIn(found["message"], runs["jdk7"]["outcome"])
        self.assertEqual(runs["jdk7"]["token"], found["token"])

    def test_perfetto_gets_tiled_slices_and_a_flow_for_each_steal(self) -> None:
        file = self.scratch / "run.json"
        runs = self.report("trace", "sum", "--perfetto", file)["variants"].values()
        records = json.loads(file.read_text())["traceEvents"]
        ends: dict[int, int] = {}
        for record in (record for record in records if record["ph"] == "X"):
            self.assertEqual(record["ts"], ends.get(record["tid"], record["ts"]))
            self.assertGreater(record["dur"], 0)
            ends[record["tid"]] = record["ts"] + record["dur"]
        self.assertEqual(len(ends), sum(len(run["threads"]) for run in runs))
        for phase in "sf":
            self.assertEqual(len({record["id"] for record in records if record["ph"] == phase}),
                             sum(run["steals"] for run in runs))

    def test_a_scenario_for_one_design_is_traced_on_that_one(self) -> None:
        summary = self.fjlab("trace", "COMPLETERS", "--summary").stdout
        self.assertEqual(re.findall(r"^JDK \d", summary, re.M), ["JDK 8"])

    def test_a_run_past_the_limit_is_refused_and_writes_nothing(self) -> None:
        file = self.scenario(latches={"a": 0}, main=[["for", "i", 0, 200000, ["await", "a"],
                                                      ["await", "a"]]])
        self.assert_refused("steps, which is the most", "trace", file, "--html",
                            self.scratch / "out")
        self.assertFalse((self.scratch / "out").exists())

    def test_each_workload_takes_a_size_and_still_checks_its_answer(self) -> None:
        for name, size, tasks in [("sum", 6, 3), ("fib", 4, 9), ("queens", 4, 17), ("sort", 9, 5),
                                  ("unbalanced", 3, 5), ("submitters", 2, 6), ("blocking", 2, 3)]:
            for run in self.report("trace", name, "--size", size)["variants"].values():
                self.assertEqual(len(events(run, "complete")), tasks, name)
        jdk8 = self.report("trace", "fib", "--parallelism", 1)["variants"]["jdk8"]
        self.assertEqual((jdk8["peakThreads"], jdk8["steals"]), (1, 0))
        self.fjlab("explore", "queens", "--size", 6, "--parallelism", 3, "--schedules", 2)
        self.assert_refused("from 1 to 8, not 9", "explore", "queens", "--size", 9)
        self.assert_refused('has no "size"', "trace", "K3", "--size", 2)
        self.assert_refused("not generated ones", "explore", "generated", "--parallelism", 2)

    def narrative(self, *arguments: object, status: int = 0) -> list[str]:
        """Its lines for one design, without the heading and with single spaces."""
        text = self.fjlab("trace", *arguments, status=status).stdout.split("\n\n")[0]
        return [" ".join(line.split()) for line in text.splitlines()[2:]]

    def test_the_narrative_can_be_filtered_by_thread_and_kind(self) -> None:
        run = ["submitters", "--variant", "jdk8"]
        lines = self.narrative(*run, "--thread", "FIRST", "--kind", "Submit, note")
        self.assertEqual(len(lines), 6)
        self.assertEqual([line for line in lines if " first " not in line], [])
        self.assertEqual(self.narrative(*run, "--thread", "0"),
                         [line for line in self.narrative(*run) if re.match(
                             r"\d+ (\w+ )?(\S+:\d+ )?main ", line)])

    def test_a_filter_that_leaves_nothing_says_so(self) -> None:
        for option in (["--kind", "dig"], ["--accesses", "99999"]):
            self.assertEqual(self.narrative("join_buried", "--variant", "jdk7", *option),
                             ["(none)"])

    def test_a_range_of_accesses_is_printed_as_lockstep_spells_them_and_in_words(self) -> None:
        run = ["K3", "--replay", "jdk8-exact-fj1-s1-70t1", "--accesses", "69..72"]
        self.assertEqual([line.split()[0] for line in self.narrative(*run, status=1)],
                         ["69", "70", "71", "72"])
        _, read = self.report("trace", *run, "--thread", "main",
                              status=1)["variants"]["jdk8"]["accesses"]
        self.assertIn("base.getVolatile()", line_at(read.pop("source")))
        self.assertIn("4096", read.pop("text"))
        self.assertEqual(read, {"step": 70, "thread": 0, "method": "externalPush",
                                "java": "ForkJoinPool.java:2408", "access": "T0 ldv q0.base 4096"})

    def test_no_step_tells_where_the_program_was_built(self) -> None:
        for run in self.report("trace", "blocking", "--accesses", "1..99999")["variants"].values():
            sources = {access["source"] for access in run["accesses"]}
            self.assertIn("explorer/language", " ".join(sources))
            self.assertEqual([source for source in sources if source.startswith("/")], [])

    def test_each_jump_of_the_clock_is_told(self) -> None:
        jumps = self.narrative("idle_spares", "--variant", "jdk7", "--kind", "clock")
        self.assertRegex(jumps[-1], r"idleAwaitWork .* the clock jumps by 4 s, to 32\.\d+ s$")
        self.assertEqual(self.narrative("join_buried", "--variant", "jdk8", "--kind", "clock",
                                        "--thread", "main"), ["(none)"])

    def test_an_unexpected_outcome_is_the_failure_although_the_run_goes_on(self) -> None:
        file = self.scenario(latches={"door": 1}, tasks={"a": [["await", "door"], 7]},
                             main=[["pool.execute", "a"], ["sleep", "1ms"], ["countDown", "door"],
                                   ["expect", ["join", "a"], 8], ["pool.shutdown"]])
        for run in self.report("trace", file, status=1)["variants"].values():
            *_, last = clues = run["failure"]["clues"]
            self.assertEqual((last["step"], last["kind"]), (run["failure"]["step"], "note"))
            self.assertIn("7", last["text"])
            self.assertIn("block", [clue["kind"] for clue in clues])

    def test_the_table_of_seeds_has_the_counts_of_each_single_run(self) -> None:
        rows = self.report("trace", "sum", "--size", 20, "--seeds", "4..5")["rows"]
        self.assertEqual([(row["variant"], row["seed"]) for row in rows],
                         [("jdk7", 4), ("jdk7", 5), ("jdk8", 4), ("jdk8", 5)])
        single = self.report("trace", "sum", "--size", 20, "--seed", 5)["variants"]["jdk7"]
        counts = ["steps", "createdThreads", "peakThreads", "spares", "steals"]
        self.assertEqual([rows[1][key] for key in counts], [single[key] for key in counts])
        table = self.fjlab("trace", "sum", "--size", 20, "--seeds", "4..5").stdout.splitlines()
        self.assertEqual(table[2].split(), ["jdk7", "5", *(str(single[key]) for key in counts)])
        self.assertIn("stranded task",
                      self.fjlab("trace", "K5", "--exact", "--seeds", 1, status=1).stdout)

    def test_the_steps_that_led_to_each_fault_give_its_cause(self) -> None:
        for (name, token), cause in CAUSES.items():
            with self.subTest(name, token=token):
                [run] = self.report("trace", name, "--replay", token, "--accesses", "1..99999",
                                    status=1)["variants"].values()
                clues = ((clue["kind"], run["accesses"][clue["step"] - 1]["access"])
                         for clue in run["failure"]["clues"])
                for kind, *words in map(str.split, cause):
                    self.assertTrue(any(seen == kind and set(words) <= set(re.split(r"\W", step))
                                        for seen, step in clues), (kind, words))

    def test_the_state_lists_the_tasks_that_a_thread_is_inside_innermost_first(self) -> None:
        run = self.report("trace", "K16", "--replay", "jdk8-exact-fj1-s130-184t2-83t1-13t3",
                          status=1)["variants"]["jdk8"]
        self.assertRegex("\n".join(run["failure"]["state"]), "worker 1 .*waiter.*root")

    def test_a_clue_names_the_last_user_of_a_latch_that_stays_shut(self) -> None:
        file = self.scenario(latches={"door": 2}, threads={"opener": [["countDown", "door"]]},
                             main=[["start", "opener"], ["await", "door"]])
        for run in self.report("trace", file, status=1)["variants"].values():
            [clue] = [clue for clue in run["failure"]["clues"] if clue["kind"] == "lastUse"]
            self.assertTrue(clue["text"].startswith("opener "))

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        self.assert_refused("neither a file nor one of", "trace", "summ")
        self.assert_refused("not a replay token", "trace", "sum", "--replay", "7")
        self.assert_refused("is for jdk8", "trace", "sum", "--replay", "jdk8-fj1-s1",
                            "--variant", "jdk7")
        for cause, *options in [
                ("whole number", "--seed", "x"),
                ("'2' is not a whole number from 5", "--seeds", "5..2"),
                ("expected A..B", "--seeds", "1-3"), ("at most 10000", "--seeds", "0..10000"),
                ("excludes", "--seeds", "1..2", "--seed", "1"),
                ("expected A..B", "--accesses", "0..4"),
                ("'theft' is not a kind of event; they are: submit", "--kind", "theft"),
                ("no thread is called 'bob'", "--thread", "main,bob"),
                ("'' is not a kind", "--kind", ","),
                ("--json gives every event", "--kind", "steal", "--json")]:
            self.assert_refused(cause, "trace", "sum", *options)
