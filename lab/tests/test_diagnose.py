"""fjlab diagnose, on what real JDKs printed for lab/diagnose/samples/Cases.java."""

import os
import re

from lab.tests.diagnose_case import (BLOCKED, CORRUPT, DEADLOCK, GROWTH, JDKS, NONE, SPINNING,
                                     STRANDED, STUCK, DiagnoseCase, dump, everything, infos, line,
                                     samples)
from tools.project import ROOT

HEALTHY = ("unused idle wide busy recursive joining joiningManaged managed futureJoin contended "
           "partlyBlocked terminated otherPool parallelStream carriersIdle carriersBusy "
           "largeCore joinOfOtherPool futureOfTimer ownerSleeps ownerHasTimeout ownerInWait "
           "ownerAwaitsExecutor ownerAwaitsWorker ownerJoinsSleeper slowInitialiser "
           "tryLockCycle").split()
DEADLOCKS = ("lockCycle reentrantCycle classCycle subclassCycle classInit initialiserStream "
             "monitorAcrossJoin lockAcrossJoin monitorAcrossLatch monitorAcrossFuture "
             "monitorAcrossThreadJoin cycleOutsidePool").split()
SEEN_TWICE = ("orphanFuture", "upgradedLock")

# What one dump shows, and what one toString() does.
FAULTY: dict[str, tuple[list[str], list[str]]] = {
    "latch": ([BLOCKED], [BLOCKED]), "monitor": ([BLOCKED], [BLOCKED]),
    "slow": ([BLOCKED], [BLOCKED]), "common": ([BLOCKED], [BLOCKED]),
    "several": ([BLOCKED], [BLOCKED]), "socket": ([BLOCKED], []),
    "joiningBlocked": ([BLOCKED], []), "carriersPinned": ([BLOCKED], []),
    "lostSignal": ([STRANDED], [STRANDED]), "spareGone": ([], [STRANDED]),
    "managedTrickle": ([], [STRANDED]), "nullFactory": ([NONE], [NONE]),
    "commonOfZero": ([], [NONE]), "overwrittenCtl": ([], [CORRUPT]),
    "refusedSpare": ([], [CORRUPT]), "manyManaged": ([GROWTH], [GROWTH]),
    "joinOrder": ([GROWTH], [GROWTH]), "manyJoins": ([STUCK, GROWTH], [GROWTH]),
    "joinCycle": ([STUCK], []), "neverForked": ([STUCK], []), "blockWhileStopping": ([], []),
    "neverSubmitted": ([STRANDED, STRANDED], []), **{case: ([], []) for case in SEEN_TWICE},
    **{case: ([DEADLOCK], []) for case in DEADLOCKS}}
NO_WORKER_IN_DUMP = ("unused", "terminated", "commonOfZero")


class RealJdks(DiagnoseCase):
    def test_every_recorded_case_is_judged_here(self) -> None:
        self.assertEqual({case for jdk in JDKS for case in samples(jdk)},
                         {*HEALTHY, *FAULTY, "recovered"})

    def test_a_healthy_pool_has_no_finding(self) -> None:
        for jdk in JDKS:
            cases = [case for case in HEALTHY if case in samples(jdk)]
            for case in cases:
                with self.subTest(jdk=jdk, case=case):
                    self.assertEqual(self.found(everything(case, jdk)), [])
                    if case not in NO_WORKER_IN_DUMP and jdk in (8, 25):
                        self.assertEqual(self.found(dump(case, jdk)), [])
            # Different JVMs give their pools the same hash codes.
            log = "".join(samples(jdk)[case][0]["counts"].replace("@", f"@{case}")
                          for case in cases)
            self.assertEqual(self.found(log, "--jdk", jdk), [], jdk)

    def test_one_dump_shows_what_stacks_can(self) -> None:
        for jdk in JDKS:
            for case in FAULTY.keys() & samples(jdk).keys() - {*NO_WORKER_IN_DUMP}:
                hidden = (case, jdk) == ("carriersPinned", 21)
                with self.subTest(jdk=jdk, case=case):
                    pools = self.pools(dump(case, jdk))
                    self.assertEqual([each["id"] for pool in pools for each in pool["findings"]],
                                     [] if hidden else FAULTY[case][0])
                    self.assertEqual({pool["jdk"] for pool in pools}, {jdk})

    def test_one_line_shows_what_counts_can(self) -> None:
        for jdk in JDKS:
            cases = FAULTY.keys() & samples(jdk).keys()
            log = "".join(samples(jdk)[case][1]["counts"].replace("@", f"@{case}@")
                          for case in cases)
            found: dict[str, list[str]] = {case: [] for case in cases}
            for pool in self.pools(log, "--jdk", jdk):
                found[pool["name"].split("@")[1]] += [each["id"] for each in pool["findings"]]
            for case in cases:
                unseen = (FAULTY[case][1] == [BLOCKED] and jdk in (7, 25)
                          or case == "refusedSpare" and jdk > 11
                          or (case, jdk) == ("nullFactory", 17))
                self.assertEqual(found[case], [] if unseen else FAULTY[case][1], (jdk, case))

    def test_two_looks_with_both_show_all_and_each_cite_resolves(self) -> None:
        cites = set()
        for jdk in JDKS:
            # One dump shows a deadlock, so a second look at each needs only one JDK.
            for case in FAULTY.keys() & samples(jdk).keys() - set(DEADLOCKS if jdk != 17 else ()):
                expected = {*FAULTY[case][0], *FAULTY[case][1]}
                if case == "blockWhileStopping" or (case, jdk) == ("joinCycle", 8):
                    expected.add(SPINNING)
                if case in SEEN_TWICE:
                    expected.add(STUCK)
                if case == "refusedSpare" and jdk > 11:
                    expected.clear()  # its counts are wrong, but could be right
                with self.subTest(jdk=jdk, case=case):
                    findings = [each for pool in self.pools(everything(case, jdk))
                                for each in pool["findings"]]
                    self.assertEqual({each["id"] for each in findings}, expected)
                    cites |= {each["cite"] for each in findings}
        self.assertLessEqual({"K5", "K6", "K10", "K13", "J7-WAKE-1", "J8-WAKE-1", "blocking-io",
                              "join-order", "compensation", "lock-across-join"}, cites)
        page = (ROOT / "docs/use/troubleshooting.md").read_text()
        for cell in re.findall(r"(?m)\|([^|]*)\|$", page):
            cites |= {*re.findall("`(.*?)`", cell)}
        for cite in cites:
            self.assertIn(cite, self.fjlab("cite", cite).stdout)

    def test_it_names_the_pool_the_call_and_the_threads(self) -> None:
        for jdk in JDKS:
            [pool] = self.pools(dump("socket", jdk, look=0))
            [group] = pool["workers"]
            self.assertEqual((pool["name"], group["state"], group["call"], len(group["threads"])),
                             ("ForkJoinPool-1", "blocked", "ServerSocket.accept", 2))
            self.assertRegex(group["from"], r"^Cases\$Work\.perform\(Cases\.java:\d+\)$")
        self.assertEqual(self.pools(dump("common"))[0]["name"], "ForkJoinPool.commonPool")

    def test_the_advice_fits_the_cause(self) -> None:
        for case, words in (("carriersPinned", "pinned"), ("classInit", "out of the static"),
                            ("monitorAcrossJoin", "Release the lock"), ("lockCycle", "one order"),
                            ("classCycle", "on one thread"), ("monitor", "Have the owner")):
            self.assertIn(words, *self.found(dump(case, 25), key="advice"))


def thread(name: str, state: str, *lines: str) -> str:
    stack = "".join(f"\t{each}\n" if each[0] == "-" else f"\tat {each}\n" for each in lines)
    return f'"{name}" prio=5\n   java.lang.Thread.State: {state}\n{stack}\n'


def beside(text: str, other: str) -> str:
    return text.replace('"VM Thread"', other + '"VM Thread"')


class Waits(DiagnoseCase):
    RUN = "java.lang.Thread.run(Thread.java:1)"
    COMPUTES = thread("other", "RUNNABLE", "Mill.grind(Mill.java:1)", RUN)

    def test_a_deadlock_names_each_thread_and_what_it_waits_for(self) -> None:
        for jdk in (8, 25):
            for case, awaited in (("initialiserStream", "a class that `caller` is initialising"),
                                  ("monitorAcrossFuture", "a lock that `caller` holds")):
                [text] = self.found(dump(case, jdk), key="text")
                self.assertRegex(text, r"`caller` waits in .* for work that `(.*)` seems to have\. "
                                       rf"`\1` waits at `Cases.*` for {awaited}")

    def test_a_deadlock_is_as_sure_as_its_weakest_wait(self) -> None:
        for case, once, twice in (("lockCycle", "certain", "certain"),
                                  ("lockAcrossJoin", "likely", "certain"),
                                  ("monitorAcrossLatch", "possible", "likely")):
            self.assertEqual(self.found(dump(case), key="confidence"), [once])
            self.assertEqual(self.found(dump(case) * 2, key="confidence"), [twice])

    def test_a_deadlock_belongs_to_the_pool_that_it_holds_up(self) -> None:
        for case, name in (("initialiserStream", "ForkJoinPool.commonPool"),
                           ("cycleOutsidePool", "(no pool)")):
            self.assertEqual([pool["name"] for pool in self.pools(dump(case)) if pool["findings"]],
                             [name])

    def test_the_jvms_report_gives_the_owners_and_is_enough_alone(self) -> None:
        for jdk in JDKS:
            text = dump("reentrantCycle", jdk, look=0)
            stacks, mark, report = text.partition("Found one Java-level")
            self.assertEqual(self.found(text), [DEADLOCK])
            self.assertEqual(self.found(mark + report), [DEADLOCK])
            [pool] = self.pools(stacks)
            self.assertEqual(pool["findings"], [])
            self.assertIn("jstack -l", " ".join(pool["notes"]))

    def test_a_thread_at_work_may_complete_a_future_but_not_a_join(self) -> None:
        reads = thread("other", "RUNNABLE", "sun.nio.ch.EPoll.wait(Native Method)", self.RUN)
        accepts = thread("other", "RUNNABLE", "sun.nio.ch.Net.accept(Native Method)", self.RUN)
        sleeps = thread("other", "TIMED_WAITING", "java.lang.Thread.sleep(Native Method)",
                        "Mill.rest(Mill.java:1)", self.RUN)
        for other, expected in ((self.COMPUTES, []), (reads, []), (accepts, [DEADLOCK]),
                                (sleeps, [DEADLOCK])):
            self.assertEqual(self.found(beside(dump("monitorAcrossFuture"), other)), expected)
            self.assertEqual(self.found(beside(dump("monitorAcrossJoin"), other)), [DEADLOCK])
        [pool] = self.pools(beside(dump("monitorAcrossFuture"), self.COMPUTES))
        self.assertRegex(pool["notes"][0], "`caller` holds.*the two are in a cycle")

    def test_an_initialisers_own_lambda_shows_whom_it_waits_for(self) -> None:
        runs = self.COMPUTES.replace(self.RUN, "java.util.concurrent.ForkJoinTask.doExec(F.java:1)")
        text = beside(dump("initialiserStream", 8), runs)
        self.assertEqual(self.found(text), [])
        text = text.replace("Cases$Squares$1.accept", "Cases$Squares$$Lambda$1/42.accept")
        self.assertEqual(self.found(text), [DEADLOCK])
        self.assertEqual(self.found(text.replace("in Object.wait()", "")), [DEADLOCK])

    def test_a_thread_info_shows_each_cycle_but_one_of_classes(self) -> None:
        for jdk in (8, 25):
            for case in ("reentrantCycle", "lockAcrossJoin", "monitorAcrossFuture"):
                self.assertEqual(self.found(infos(case, jdk)), [DEADLOCK], (jdk, case))
            for case in ("ownerAwaitsExecutor", "ownerInWait", "tryLockCycle"):
                self.assertEqual(self.found(infos(case, jdk)), [], (jdk, case))
        self.assertIn("No verdict", self.fjlab("diagnose", self.file(infos("classCycle"))).stdout)

    def test_no_finding_comes_with_its_scope_and_names_an_owner(self) -> None:
        page = self.fjlab("diagnose", self.file(dump("ownerSleeps"))).stdout
        self.assertIn("No finding. This covers the stacks, and not the queues", page)
        self.assertIn("a lock that `caller` holds. That thread is in `Thread.sleep`", page)

    def test_a_caller_that_spins_in_the_pools_code(self) -> None:
        spins = thread("batch", "RUNNABLE",
                       *(f"java.util.concurrent.ForkJoin{each}(F.java:1)" for each in
                         ("Pool.helpComplete", "Task.awaitDone", "Task.invoke")),
                       "Mill.grind(Mill.java:1)", self.RUN)
        for case in ("idle", "unused"):
            [text] = self.found(beside(dump(case), spins) * 2, key="text")
            self.assertRegex(text, "`batch`.*ForkJoinPool.helpComplete")
        self.assertEqual(self.found(beside(dump("idle"), spins)), [])
        self.assertEqual(self.found(beside(dump("busy"), spins) * 2), [])

    def test_a_long_cycle_takes_linear_time_and_is_told_briefly(self) -> None:
        count = 5_000
        [text] = self.found("".join(
            thread(f"ForkJoinPool-1-worker-{number}", "BLOCKED", "Mill.grind(Mill.java:1)",
                   f"- waiting to lock <0x1{(number + 1) % count}>", f"- locked <0x1{number}>")
            for number in range(count)), key="text")
        self.assertIn(f"{count} threads wait in a cycle", text)
        self.assertLess(len(text), 2000)


class Counts(DiagnoseCase):
    def test_growth_needs_three_times_the_parallelism_and_24_workers(self) -> None:
        for parallelism, size, expected in ((8, 24, [GROWTH]), (1, 23, []), (16, 47, []),
                                            (16, 48, [GROWTH])):
            self.assertEqual(self.found(line(parallelism, size, 1, 1)), expected)

    def test_a_dump_is_held_to_the_parallelism_that_is_given(self) -> None:
        self.assertEqual(self.found(dump("wide"), "--parallelism", 4), [GROWTH])
        self.assertEqual(self.found(dump("manyManaged"), "--parallelism", 40), [])
        self.assertEqual(self.found(dump("latch"), "--parallelism", 8), [])

    def test_impossible_counts(self) -> None:
        for text in (line(4, -1, 0, 0), line(4, 4, -3, 0), line(4, 4, 5, 0), line(4, 2, 2, 9),
                     line(4, 65535, 0, 0), line(4, 4, 0, 0, queued=-1), line(4, 2, 2, 3) * 2):
            self.assertEqual(self.found(text), [CORRUPT], text)

    def test_a_size_that_a_core_pool_size_has_made_short(self) -> None:
        self.assertIn("size = -5", everything("largeCore"))
        for text in (line(2, -5, 0, 0), line(2, 0, 2, 2, queued=3), line(2, 1, 2, 2)):
            for jdk in (9, 18):
                self.assertEqual(self.found(text, "--jdk", jdk), [], text)
            self.assertEqual(self.found(text, key="confidence"), ["possible"], text)
            for jdk in (8, 19):
                self.assertEqual(self.found(text, "--jdk", jdk, key="confidence"), ["certain"])

    def test_running_is_always_0_from_jdk_22(self) -> None:
        for jdk, expected in ((21, [BLOCKED]), (22, [])):
            self.assertEqual(self.found(line(2, 2, 2, 0, queued=8), "--jdk", jdk), expected)

    def test_the_exception_for_the_last_spare_proves_growth(self) -> None:
        error = ("java.util.concurrent.RejectedExecutionException: Thread limit exceeded replacing "
                 "blocked worker\n\tat java.util.concurrent.ForkJoinPool.runWorker(F.java:1)\n")
        named = f'Exception in thread "ForkJoinPool-2-worker-9" {error}'
        for text, name in ((error, "(unseen)"), (dump("idle") + error, "ForkJoinPool-1"),
                           (dump("otherPool") + named, "ForkJoinPool-2")):
            self.assertEqual([(pool["name"], each["id"], each["confidence"])
                              for pool in self.pools(text) for each in pool["findings"]],
                             [(name, GROWTH, "certain")])

    def test_passing_moments_are_no_finding(self) -> None:
        for text in (line(4, 1, 1, 0, queued=1), line(4, 4, 1, 0, queued=1), line(4, 2, 2, 3),
                     line(4, 1, 3, 0, life="Terminating")):
            self.assertEqual(self.found(text), [], text)

    def test_a_task_in_a_terminated_pool(self) -> None:
        self.assertEqual(self.found(line(4, 0, 0, 0, queued=1, life="Terminated"), key="cite"),
                         ["shutdown-race"])

    def test_a_line_that_a_busy_jdk_25_prints_too_says_so(self) -> None:
        text = line(2, 2, 2, 0, queued=8, steals=2)
        self.assertIn("give --jdk", *self.found(text, key="text"))
        self.assertEqual(self.found(text, key="confidence"), ["possible"])
        self.assertEqual(self.found(text, "--jdk", 21, key="confidence"), ["likely"])
        self.assertEqual(self.found(text + line(2, 2, 2, 0, queued=8, steals=90)), [])


class Movement(DiagnoseCase):
    def test_a_second_look_confirms_or_clears(self) -> None:
        stranded = line(4, 4, 0, 0, queued=3, steals=7)
        for earlier, moved, confidence in (
                ("", None, ["likely"]), (stranded, False, ["certain"]),
                (line(4, 4, 0, 0, queued=1, steals=7), False, ["certain"]),
                (line(4, 4, 0, 0, steals=7), None, ["likely"]),
                (line(4, 4, 4, 4, queued=9, steals=2), True, ["possible"]),
                (line(4, 4, 0, 0, queued=3, steals=2), True, [])):
            [pool] = self.pools(earlier + stranded)
            self.assertEqual((pool["moved"], [each["confidence"] for each in pool["findings"]]),
                             (moved, confidence), earlier)

    def test_dumps_show_whether_anything_moved(self) -> None:
        for case, moved in (("latch", False), ("slow", True), ("recovered", True)):
            [pool] = self.pools(dump(case, look=0) + dump(case))
            self.assertEqual((pool["observations"], pool["moved"]), (2, moved))

    def test_a_little_time_at_a_monitor_is_no_movement(self) -> None:
        def at(milliseconds: float, seconds: int) -> str:
            return re.sub(r"cpu=\S+ elapsed=\S+(?=.*monitor entry)",
                          f"cpu={milliseconds}ms elapsed={seconds}.00s", dump("monitor"))

        for later, moved in ((at(1.03, 2), False), (at(19, 600), False), (at(19, 2), True)):
            self.assertEqual(self.pools(at(1, 1) + later)[0]["moved"], moved)

    def test_a_pool_that_has_recovered_has_no_finding(self) -> None:
        for jdk in JDKS:
            self.assertEqual(self.found(dump("recovered", jdk, look=0)), [BLOCKED])
            self.assertEqual(self.found(everything("recovered", jdk)), [])
        self.assertEqual(self.found(dump("latch") + dump("terminated")), [])

    def test_earlier_progress_does_not_hide_a_deadlock(self) -> None:
        log = line(2, 3, 2, 2, steals=1) + line(2, 3, 2, 2, steals=50)
        self.assertEqual(self.found(log + dump("joinCycle") * 2), [STUCK])
        self.assertEqual(self.found(dump("joining") + dump("joinCycle")), [STUCK])


class Snapshots(DiagnoseCase):
    def test_the_librarys_own_snapshots(self) -> None:
        for jdk in (7, 8):
            for state, expected in (("idle", []), ("managed", []), ("blocked", [BLOCKED]),
                                    ("joining", [STUCK]), ("refused", [NONE])):
                with self.subTest(jdk=jdk, state=state):
                    text = self.outcome(os.environ["SNAPSHOTS"], jdk, state, timeout=120).stdout
                    [pool] = self.pools(text)
                    self.assertEqual((pool["name"], pool["jdk"]), ("ForkJoinPool-1", jdk))
                    self.assertEqual([each["id"] for each in pool["findings"]], expected)
                    self.assertEqual(self.pools(re.sub("(?m)^", "12:00  INFO: ", text)), [pool])
                    if state == "managed":
                        queued = text + "  shared queue 2: 1 queued (base 0, top 1)\n"
                        self.assertEqual(self.found(queued), [STRANDED])
