"""How fjlab diagnose reads dumps that other tools wrote, or that people have cut and pasted."""

import itertools
import json
import os
import re
from collections.abc import Callable
from typing import Any

from lab.tests.diagnose_case import (BLOCKED, CORRUPT, DEADLOCK, STUCK, DiagnoseCase, dump,
                                     everything, infos, line, samples)


def shortened(text: str, top: int, bottom: int = 0) -> str:
    """The workers alone, each with dots in place of all but so many frames."""
    kept = []
    for stack in re.findall(r'(?m)^"ForkJoinPool.*\n(?:.+\n)+', text):
        heading, state, *frames = (each for each in stack.splitlines() if "\t- " not in each)
        kept += [heading, state, *frames[:top], "\t...", *frames[len(frames) - bottom:], ""]
    return "\n".join(kept)


def as_json_lines(text: str) -> str:
    return "".join(json.dumps({"log": each}) + "\n" for each in text.splitlines(True))


class Shortening(DiagnoseCase):
    """As people do by hand for a ticket, and as other tools do."""

    def states(self, text: str) -> list[str]:
        return sorted(group["state"] for pool in self.pools(text) for group in pool["workers"]
                      for _ in group["threads"])

    def test_the_workers_are_known_without_the_jvms_words(self) -> None:
        edits = ((r".*Thread\.State.*\n", ""), (r'(?m)^(".*") .*', r"\1"),
                 (r'(?m)^(".*") .*', r"\1 - Thread t@12"), (r"daemon prio=.*", "..."),
                 (r'(?m)^"(.*-(\d+))" .*\n.*State: (\w+).*', r'"\1" Id=\2 \3 owned by "a" Id=1'))
        for jdk in (8, 17):
            for case in ("latch", "monitor", "managed", "idle", "busy", "monitorAcrossJoin"):
                text = dump(case, jdk)
                for pattern, replacement in edits:
                    with self.subTest(jdk=jdk, case=case, pattern=pattern):
                        self.assertEqual(self.states(re.sub(pattern, replacement, text)),
                                         self.states(text))

    def test_other_tools_headings_and_frames(self) -> None:
        def gist(pool: Any) -> object:
            return (pool["name"], pool["summary"], [each["call"] for each in pool["workers"]],
                    [each["id"] for each in pool["findings"]])

        heading = r'(?m)^"(.*)" #(\d+) .*\n.*State: (\w+).*'
        frame = r"\tat (.*)\((.*)\)"
        forms = ((r'"\1" Id=\2 in \3', r"  at \1(\2)"), (r'"\1" **#\2** \3', r"\1(\2)"),
                 (r"Current Thread: \1\n PID: \2 | State: \3\n Stack:", r"\t\t\1(\2)"),
                 (r"Thread \2 (\1):\n  State: \3\n  Stack:", r"    \1(\2)"),
                 (r"Thread[#\2,\1,5,main] \3", r"\tat \1(\2)"), (r"\1 [\3]", r"\tat \1(\2)"),
                 (r'"\1" #\2 \3', r" - \1() @bci=1, line=7 (Compiled frame)"))
        for case, stem in (("lockAcrossJoin", "Mill"), ("joining", "ForkJoinPool-1-worker")):
            text = dump(case).replace("ForkJoinPool-1-worker", stem)
            [clean] = self.pools(text)
            for new_heading, new_frame in forms:
                changed = re.sub(frame, new_frame, re.sub(heading, new_heading, text))
                with self.subTest(case=case, heading=new_heading):
                    [pool] = self.pools(re.sub("(?m)^", "[09:01:02 ERROR]: ", changed))
                    self.assertEqual(gist(pool), gist(clean))

    def test_locks_are_told_apart_without_0x(self) -> None:
        for case, expected in (("lockAcrossJoin", [DEADLOCK]), ("ownerInWait", [])):
            text = dump(case).replace("- <0x", "- Locked <").replace("<0x", "<")
            self.assertEqual(self.found(text), expected)

    def test_workers_that_share_a_name(self) -> None:
        for jvms_words in (r"\g<0>", '"'):
            text = re.sub(r'" #.*', jvms_words, dump("lockCycle"))
            [pool] = self.pools(re.sub(r"ForkJoinPool-1-worker-\d+", "hand", text))
            self.assertEqual((pool["observations"], pool["summary"], pool["findings"][0]["id"]),
                             (1, "3 workers: 1 idle; 2 blocked.", DEADLOCK))

    def test_renamed_workers_in_a_thread_info(self) -> None:
        for case, jdk in (("futureJoin", 17), ("ownerSleeps", 8), ("upgradedLock", 8)):
            text = infos(case, jdk)
            self.assertEqual(self.states(text.replace("ForkJoinPool-1-worker", "Mill")),
                             self.states(text))

    def test_names_and_frames_alone_show_a_cycle(self) -> None:
        for case in ("classCycle", "lockCycle"):
            stacks = dump(case, 25).partition("JNI global")[0]
            kept = re.findall(r'(?m)^"ForkJoinPool.*?"|^\tat Cases.*|^\t- (?:wait|lock).*', stacks)
            self.assertEqual(self.found("\n".join(kept).replace('\n"', '\n...\n"')), [DEADLOCK])

    def test_one_blocked_stack_without_its_end(self) -> None:
        [stack, *_] = re.findall(r'"ForkJoinPool.*\n.*BLOCKED.*\n.*\n', dump("monitor"))
        self.assertEqual(self.found(stack), [BLOCKED])

    def test_a_pinned_stack_on_top_of_its_carriers(self) -> None:
        text = re.sub(r"   Carrying.*\n((?:\tat .*\n)+)   Mounted.*\n((?:\t.*\n)+)", r"\2\1",
                      dump("carriersPinned", 25))
        self.assertNotIn("Mounted", text)
        self.assertEqual(self.states(text), ["blocked"] * 2)

    def test_a_dump_to_file_is_read_if_it_has_what_is_needed(self) -> None:
        self.assertEqual(self.found(samples(25)["lockCycle"][1]["file"]), [DEADLOCK])
        self.assertEqual(self.found(samples(21)["latch"][1]["file"]), [BLOCKED])
        self.assert_refused("no thread's state", "diagnose",
                            self.file(samples(21)["lockCycle"][1]["file"]))

    def test_stacks_that_cannot_be_read_are_refused(self) -> None:
        text = dump("latch", 8)
        for change in (lambda frame: "", lambda frame: f"{frame[2]}:1, {frame[1]}",
                       lambda frame: f"\tat {frame[1].replace('.', '/')}.{frame[2]}(F.java:1)"):
            changed = re.sub(r"\tat (java\S*|sun\S*|Cases\S*)\.(\w+)\(.*", change, text)
            self.assert_refused("stacks cannot be read", "diagnose", self.file(changed))

    def test_a_woken_worker_that_is_still_said_to_park_is_running(self) -> None:
        stale = r"\1\t- parking to wait for  <0x1> (a java.util.concurrent.ForkJoinPool)\n"
        text = re.sub(r".*Thread\.State.*\n(.*\n)", stale, dump("busy"))
        self.assertEqual(self.states(text), ["running"] * 2)

    def test_frames_that_are_left_out_raise_no_false_alarm(self) -> None:
        for case in ("managed", "futureJoin", "idle", "joiningManaged", "partlyBlocked"):
            for top, bottom in itertools.product(range(1, 9), (0, 5)):
                self.assertEqual(self.found(shortened(dump(case, 11), top, bottom)), [],
                                 (case, top, bottom))

    def test_a_stack_down_to_the_programs_own_call_is_enough(self) -> None:
        self.assertEqual(self.found(shortened(dump("latch", 8), top=7)), [BLOCKED])
        page = self.fjlab("diagnose", self.file(shortened(dump("latch", 8), top=3))).stdout
        self.assertRegex(page, "(?s)No verdict.*too little of some workers")


class Pasting(DiagnoseCase):
    def test_the_way_it_was_saved_changes_nothing(self) -> None:
        def prefixed(prefix: str) -> Callable[[str], str]:
            return lambda text: re.sub("(?m)^", prefix, text)

        changes: list[Callable[[str], str | bytes]] = [
            lambda text: text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\n\n"),
            lambda text: re.sub("\n+", "\n", text), lambda text: re.sub(r"(?m)^[ \t]+", "", text),
            lambda text: "\ufeff" + text, lambda text: text.encode("utf-16"),
            lambda text: f"It hangs:\n```\n{text}```\n", lambda text: text.replace("\t", "#011"),
            lambda text: text.replace("\n", "\r"), lambda text: text.replace(" ", "\xa0"),
            prefixed("> "), prefixed("2026-03-01 12:00:00,123 INFO [main] at (app.Watchdog) - "),
            prefixed('level="info" msg=')]
        for text in (everything("several", 8), everything("lockAcrossJoin", 21),
                     dump("lockCycle", 11)):
            clean = self.pools(text)
            for number, change in enumerate(changes):
                self.assertEqual(self.pools(change(text)), clean, number)

    def test_a_log_of_json_lines(self) -> None:
        for text in (everything("lockAcrossJoin"), dump("lockCycle")):
            self.assertEqual(self.pools(as_json_lines(text)), self.pools(text))

    def test_a_cut_in_the_last_worker_changes_no_finding(self) -> None:
        for case, expected in (("latch", [BLOCKED]), ("joinCycle", [STUCK]), ("managed", [])):
            text = dump(case, 11)
            last = text.rindex('"ForkJoinPool-1-worker')
            for end in range(last, text.index("\n\n", last), 130):
                self.assertEqual(self.found(text[:end]), expected, (case, end))
            [pool] = self.pools(text[:last])
            self.assertIn("lacks its end", pool["notes"][0])
            self.assertEqual([each["confidence"] for each in pool["findings"]],
                             ["possible"] if expected else [])

    def test_a_second_dump_that_is_cut_short_does_not_outvote_the_first(self) -> None:
        text = dump("joining")
        self.assertEqual(self.found(text + text[:text.rindex('"ForkJoinPool-1-worker')]), [])

    def test_a_second_dump_that_lacks_the_owner_does_not_hide_a_deadlock(self) -> None:
        text = dump("monitorAcrossLatch", 8)
        self.assertEqual(self.found(text + text[:text.index('"caller"')]), [DEADLOCK])

    def test_a_cycle_that_a_missing_thread_might_break_is_only_possible(self) -> None:
        text = dump("ownerAwaitsWorker", 8)
        cut = text[:text.index('"ForkJoinPool-1-worker')]
        self.assertEqual(self.found(cut, key="confidence"), ["possible"])

    def test_a_logs_own_lines_are_no_threads(self) -> None:
        noise = ("ForkJoinPool-1-worker-7 has order #5\nThread[#9,ForkJoinPool-1-worker-7,5,main]\n"
                 'INFO [ForkJoinPool-1-worker-7] user "bob" is WAITING\n'
                 'ERROR [ForkJoinPool-1-worker-7] failed\nmill.Jam: no grain\n'
                 "\tat mill.Mill.grind(Mill.java:1)\n"
                 "\tat java.util.concurrent.ForkJoinWorkerThread.run(F.java:1)\n")
        text = dump("latch")
        mixed = text.replace("\tat Cases", 'INFO user "bob" left\n\tat Cases')
        log = noise + mixed + noise.replace("mill.Jam: no grain", "mill.Jam")
        self.assertEqual(self.pools(log), self.pools(text))
        self.assertEqual(self.pools(as_json_lines(log)), self.pools(text))

    def test_an_exception_after_a_stack_is_no_part_of_it(self) -> None:
        bottom = re.compile(r"(ForkJoinWorkerThread.run\(.*\n)")
        trace = "java.lang.Error\n\tat java.lang.VirtualThread.runContinuation(V.java:1)\n"
        self.assertEqual(self.pools(bottom.sub(rf"\1{trace}", dump("idle"))),
                         self.pools(dump("idle")))

    def test_names_stay_text(self) -> None:
        name = 'a" #1 prio=5 ``<b>|\\ \x1b[2J é'
        text = dump("latch").replace("ForkJoinPool-1-worker-", name + "-")
        self.assertEqual([pool["name"] for pool in self.pools(text)], [name])
        page = self.fjlab("diagnose", self.file(text), status=1).stdout
        self.assertIn('## ``` a" #1 prio=5 ``<b>|\\ \\u001b[2J é ```', page)
        self.assertNotIn("\x1b", page)
        self.assertEqual(self.found(text.encode("latin-1")), [BLOCKED])

    def test_an_owners_name_and_a_files_name_stay_text(self) -> None:
        name, shown = "a`\x1b\x9b\u202e", r"a`\u001b\u009b\u202e"
        text = dump("monitorAcrossLatch").replace('"caller"', f'"{name}"')
        page = self.fjlab("diagnose", self.file(text), status=1).stdout
        self.assertIn(f"a lock that `` {shown} `` holds", page)
        self.assert_refused(shown, "diagnose", name)

    def test_standard_input(self) -> None:
        result = self.outcome(os.environ["FJLAB"], "diagnose", "-", input=dump("latch"), status=1)
        self.assertIn("**blocked-workers** (likely)", result.stdout)
        self.assertIn("`fjlab cite blocking-io`", result.stdout)

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        for cause, text in (("no pool in this text", ""), ("jstack PID", "hello\n"),
                            ("has no worker", dump("unused")),
                            ("lacks some of its figures", line(4, 4, 0, 0)[:90]),
                            ("lacks some of its figures", line(4, 4, 0, 0, queued=10**30))):
            self.assert_refused(cause, "diagnose", self.file(text))
        self.assert_refused("No such file", "diagnose", self.scratch / "absent")
        self.assert_refused("Is a directory", "diagnose", self.scratch)
        self.assert_refused("--jdk", "diagnose", "-", "--jdk", 6)

    def test_input_past_the_limit_is_refused(self) -> None:
        path = self.file("")
        os.truncate(path, (256 << 20) + 1)
        self.assert_refused("limit of 256 MiB", "diagnose", path)

    def test_long_lines_and_many_dumps_take_linear_time(self) -> None:
        noise = "".join(piece * 100_000 + "\n" for piece in ('" #1', "at a.b", ", parallelism = "))
        text = dump("latch").replace("JNI global", noise + "JNI global")
        [pool] = self.pools(text + dump("latch") * 500)
        self.assertEqual((pool["observations"], pool["findings"][0]["id"]), (501, BLOCKED))

    def test_of_very_many_pools_those_with_a_finding_are_kept(self) -> None:
        log = "".join(line(4, 4, 0, 0).replace("@", f"@{number}") for number in range(10_002))
        report = self.report("diagnose", self.file(log + line(4, -1, 0, 0)), status=1)
        self.assertEqual((len(report["pools"]), report["omittedPools"]), (10_000, 3))
        self.assertEqual(report["pools"][0]["findings"][0]["id"], CORRUPT)
        self.assertIn("2 more pools are left out", self.fjlab("diagnose", self.file(log)).stdout)
