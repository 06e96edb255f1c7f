"""What every command of fjlab shares: arguments, standard streams, files and signals."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

from lab.tests.fjlab_case import FjlabCase

FINDING = ("explore", "K5", "--variant", "jdk8", "--exact", "--schedules", 1)
TOKEN = "jdk8-exact-fj"
WRITERS: list[tuple[object, ...]] = [(*FINDING, "--save"), ("trace", "join_buried", "--html"),
                                     ("trace", "join_buried", "--perfetto"),
                                     ("sweep", "sum", "--csv"), ("sweep", "sum", "--svg")]
PRINTERS: list[tuple[object, ...]] = [
    ("--help",), ("--version",), ("compare", "--list"), ("explore", "--list"),
    ("compare", "fib", "--size", 5), ("decode", "jdk8", "ctl", 0), ("trace", "join_buried"),
    ("cite", "jdk8", "--list", "--json")]


class ProgramCase(FjlabCase):
    def redirected(self, redirection: str, *arguments: object,
                   **options: Any) -> subprocess.CompletedProcess[str]:
        command = ["sh", "-c", f'exec "$FJLAB" "$@" {redirection}', "sh", *map(str, arguments)]
        options.setdefault("stdout", subprocess.PIPE)
        return subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=300, check=False,
                              **options)


class Terminal(ProgramCase):
    NAME = "a\x1b[2J\x07\x7f\x9b\r\u202e\u2066\u200f\u061c\u2028é"

    def assert_harmless(self, text: str) -> None:
        self.assertEqual([each for each in text if not each.isprintable() and each != "\n"], [])

    def test_an_argument_reaches_an_error_only_escaped_and_on_one_line(self) -> None:
        for command in ((), ("diagnose",), ("explore",), ("trace",), ("compare",), ("sweep",),
                        ("cite",), ("decode", "jdk8"), ("trace", "sum", "--seed")):
            with self.subTest(command=command):
                error = self.fjlab(*command, self.NAME + "\nb", status=2).stderr
                self.assert_harmless(error)
                self.assertEqual(error.count("\n"), 1)
        self.assertIn(r"a\u001b[2J\u0007\u007f\u009b\u000d\u202e\u2066\u200f\u061c\u2028é",
                      self.fjlab("diagnose", self.NAME, status=2).stderr)

    def test_bytes_that_are_no_text_are_replaced(self) -> None:
        self.assertIn("a\ufffd[2J", self.fjlab("diagnose", "a\udc9b[2J", status=2).stderr)

    def test_the_name_of_a_file_that_was_written_is_escaped(self) -> None:
        said = self.fjlab("trace", "join_buried", "--html", self.scratch / self.NAME).stderr
        self.assertIn("é", said)
        self.assert_harmless(said)

    def test_the_name_of_a_thread_is_escaped_in_a_report(self) -> None:
        dump = self.scratch / "dump"
        dump.write_text("""\
"a\u202e\x9bé-worker-1" #9 daemon prio=5 tid=0x1 nid=0x2 runnable [0x3]
   java.lang.Thread.State: RUNNABLE
    at java.util.concurrent.ForkJoinPool.scan(ForkJoinPool.java:1720)
    at java.util.concurrent.ForkJoinPool.runWorker(ForkJoinPool.java:1690)
    at java.util.concurrent.ForkJoinWorkerThread.run(ForkJoinWorkerThread.java:175)
""")
        report = self.fjlab("diagnose", dump).stdout
        self.assertIn("é", report)
        self.assert_harmless(report)

    def test_json_is_escaped_and_keeps_its_value(self) -> None:
        frame = f"{self.NAME} at java.util.concurrent.ForkJoinPool.scan(ForkJoinPool.java:1720)"
        text = self.fjlab("cite", frame, "--json").stdout
        self.assert_harmless(text)
        self.assertEqual(json.loads(text)["citations"][0]["askedAs"], [frame])


class Arguments(ProgramCase):
    def test_version_names_both_jdk_releases(self) -> None:
        self.assertRegex(self.fjlab("--version").stdout, r"^fjlab \d+\.\d+\.\d+ .*7u161.*8u472")

    def test_a_missing_or_unknown_command_lists_the_real_ones(self) -> None:
        self.assert_refused("a command is needed; choose from: compare")
        self.assert_refused("a command is needed; choose from: compare", "compair", "sum")

    def test_an_option_outside_the_command_is_refused(self) -> None:
        for option in ("--exact", "--json", "--seed=2", "-x"):
            self.assert_refused(option, option, "explore", "K3")
        for separator in ("--", "++"):
            self.assert_refused("--exact", "explore", "K3", separator, "--exact")

    def test_a_value_may_be_neither_an_option_nor_empty(self) -> None:
        commands: list[tuple[object, ...]] = [
            *WRITERS, ("explore", "K3", "--replay"), ("compare", "sum", "--size"),
            ("trace", "sum", "--variant"), ("cite", "jdk8", "scan", "--remote")]
        for *command, last in commands:
            option = str(last)
            for words in ([option], [option, "--json"], [option, "-h"], [option, ""],
                          [f"{option}="]):
                self.assert_refused(f"{option}: ", *command, *words)

    def test_list_takes_no_option_but_json(self) -> None:
        for words in ("explore K3", "explore --exact", "explore --seed 2", "compare sum",
                      "compare --parallelism 2", "cite jdk8 --remote https://example.org/a/b"):
            self.assert_refused("excludes", *words.split(), "--list")
        names = [entry["name"] for entry in self.report("explore", "--list")["scenarios"]]
        lines = self.fjlab("explore", "--list").stdout.splitlines()
        self.assertEqual(names, [line.split()[0] for line in lines])


class Files(ProgramCase):
    def test_a_bad_output_path_is_refused_with_its_reason_before_the_work(self) -> None:
        (self.scratch / "file").touch()
        (self.scratch / "link").symlink_to("absent/x")
        for command in WRITERS:
            for name, reason in (("absent/x", "No such file"), ("link", "No such file"),
                                 (".", "Is a directory"), ("file/x", "Not a directory"),
                                 ("x" * 300, "File name too long")):
                self.assert_refused(reason, *command, self.scratch / name)

    def test_a_file_that_cannot_be_read_is_refused_with_its_reason(self) -> None:
        (self.scratch / "loop").symlink_to("loop")
        for command in ("explore", "trace"):
            for name, reason in (("absent", "No such file"), (".", "Is a directory"),
                                 ("loop", "Too many levels")):
                self.assert_refused(reason, command, self.scratch / name)

    def test_nothing_is_touched_if_there_is_nothing_to_write(self) -> None:
        old, new = self.scratch / "old", self.scratch / "new"
        old.write_text("kept")
        for path in (old, new):
            self.fjlab("explore", "K3", "--schedules", 1, "--save", path)
            self.assert_refused("cannot write", "trace", "sum", "--html", path,
                                "--perfetto", self.scratch)
        self.assertEqual(list(self.scratch.iterdir()), [old])
        self.assertEqual(old.read_text(), "kept")

    def test_one_file_cannot_serve_twice(self) -> None:
        path = self.scratch / "file"
        self.assert_refused("same file", "trace", "sum", "--html", path,
                            "--perfetto", f"{self.scratch}/./file")
        path.write_text('{"version": 1, "main": []}')
        self.assert_refused("is the scenario", "trace", path, "--perfetto", path)

    def test_a_longer_file_is_replaced_whole(self) -> None:
        path = self.scratch / "file"
        path.write_text("x" * 100_000)
        self.fjlab(*FINDING, "--save", path, status=1)
        self.assertEqual(json.loads(path.read_text())["version"], 2)

    def test_a_full_disk_does_not_lose_the_report(self) -> None:
        result = self.fjlab(*FINDING, "--json", "--save", "/dev/full", status=1)
        self.assertIn(TOKEN, json.loads(result.stdout)["variants"]["jdk8"]["finding"]["token"])
        self.assertIn("No space left", result.stderr)
        result = self.fjlab("trace", "join_buried", "--html", "/dev/full", status=2)
        self.assertIn("JDK 8", result.stdout)
        self.assertIn("No space left", result.stderr)

    def test_a_page_that_does_not_fit_leaves_no_part_behind(self) -> None:
        old, new = self.scratch / "old", self.scratch / "new"
        old.write_text("kept")
        for path in (old, new):
            result = self.redirected(
                "", "trace", "join_buried", "--html", path,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
            self.assertEqual(result.returncode, 2)
            self.assertIn("File too large", result.stderr)
        self.assertEqual(list(self.scratch.iterdir()), [old])
        self.assertEqual(old.read_text(), "kept")


class Streams(ProgramCase):
    def test_lost_output_is_an_error_with_its_reason(self) -> None:
        for redirection, reason in ((">&-", "Bad file descriptor"), (">/dev/full", "No space")):
            for command in PRINTERS:
                with self.subTest(command=command, redirection=redirection):
                    result = self.redirected(redirection, *command)
                    self.assertEqual(result.returncode, 2)
                    self.assertIn(f"standard output: {reason}", result.stderr)

    def test_the_status_does_not_depend_on_standard_error(self) -> None:
        for redirection in ("2>&-", "2>/dev/full"):
            self.assertEqual(self.redirected(redirection, "nonsense").returncode, 2)
            with_note = self.redirected(redirection, "decode", "jdk8", "ctl", 10)
            self.assertEqual(with_note.returncode, 0)

    def test_a_file_does_not_take_the_place_of_a_closed_stream(self) -> None:
        page = self.scratch / "page.html"
        for redirection in ("<&-", ">&-", "2>&-", "<&- >&- 2>&-"):
            self.redirected(redirection, "trace", "join_buried", "--html", page)
            self.assertRegex(page.read_text(), r"(?is)\A<!doctype.*</html>\n\Z")
            page.unlink()

    def test_a_closed_pipe_ends_quietly_but_loses_no_finding(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        result = self.redirected("", "trace", "join_buried", stdout=writer)
        self.assertEqual((result.returncode, result.stderr), (-signal.SIGPIPE, ""))
        result = self.redirected("", *FINDING, "--save", self.scratch / "saved", stdout=writer)
        self.assertEqual(result.returncode, 1)
        self.assertIn(TOKEN, result.stderr)
        self.assertTrue((self.scratch / "saved").exists())


class Signals(ProgramCase):
    def searching(self, *arguments: object, stdout: int = subprocess.PIPE) -> subprocess.Popen[str]:
        """An endless search, once it has put off SIGTERM and then used some processor time."""
        command = [os.environ["FJLAB"], "explore", *map(str, arguments), "--schedules", str(10**12)]
        process = subprocess.Popen(command, stdout=stdout, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)

        def ticks() -> int:
            return int(Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])

        deadline = time.monotonic() + 120
        start = ticks()
        while ticks() < start + 5:
            self.assertLess(time.monotonic(), deadline)
            if not self.has(process, "SigBlk", signal.SIGTERM):
                start = ticks()
            time.sleep(0.01)
        return process

    def has(self, process: subprocess.Popen[str], mask: str, number: int) -> bool:
        bits = Path(f"/proc/{process.pid}/status").read_text().partition(f"{mask}:")[2].split()[0]
        return bool(int(bits, 16) >> (number - 1) & 1)

    def interrupted(self, number: int, *arguments: object) -> str:
        process = self.searching(*arguments)
        process.send_signal(number)
        output = process.communicate(timeout=300)[0]
        self.assertEqual(process.returncode, -number)
        return output

    def test_no_interrupt_can_land_on_a_simulated_thread(self) -> None:
        process = self.searching("sum")
        for number in (signal.SIGINT, signal.SIGTERM):
            self.assertTrue(self.has(process, "SigBlk", number))
            self.assertFalse(self.has(process, "SigCgt", number))

    def test_a_later_signal_does_not_wait_for_the_report(self) -> None:
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        process = self.searching("sum", stdout=writer)
        first = time.monotonic()
        while process.poll() is None:
            self.assertLess(time.monotonic(), first + 120)
            process.terminate()
            time.sleep(0.1)
        self.assertGreaterEqual(time.monotonic() - first, 1)
        self.assertEqual(process.returncode, -signal.SIGTERM)

    def test_an_interrupted_search_says_how_far_it_came(self) -> None:
        for search in (("sum",), ("sum", "--preemptions", 3), ("generated",)):
            with self.subTest(search=search):
                self.assertRegex(self.interrupted(signal.SIGINT, *search),
                                 r"jdk7, default mode: Interrupted after [1-9]\d* schedule")
                runs = json.loads(self.interrupted(signal.SIGTERM, *search, "--json"))["variants"]
                self.assertEqual([(run["interrupted"], run["exhausted"], run["schedules"] > 0)
                                  for run in runs.values()],
                                 [(True, False, True), (True, False, False)])
