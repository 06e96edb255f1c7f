"""Replays committed traces of the real JDKs, so it needs no Java.

Arguments: the variant, then the command that runs lockstep_replay.
"""

import re
import subprocess
import sys
import unittest

from conformance.lockstep import line_map
from tools.catalogue import LINE_MAP

VARIANT = sys.argv[1]
REPLAYER = sys.argv[2:]
SAMPLES = line_map.samples_of(VARIANT)
TRACES = re.findall(r"^forkjoin-trace .*?^(?:done|blocked|limit)\n", SAMPLES, re.M | re.S)
SHORT = min((trace for trace in TRACES if " park " in trace and trace.endswith("done\n")), key=len)
# The method that a trace gives, and Java's, where nothing in the steps tells the two apart. In each
# pair, one of them calls the other, in Java or in the port.
CALLER_OR_CALLEE = {
    "jdk7": {("getQueuedTaskCount", "getQueueSize"), ("helpQuiescePool", "addActiveCount"),
             ("isShutdown", "toString"), ("reinitialize", "clearExceptionalCompletion")},
    "jdk8": {("awaitTermination", "isTerminated"), ("reinitialize", "clearExceptionalCompletion"),
             *(("decrementPendingCountUnlessZero", caller)
               for caller in ("firstComplete", "propagateCompletion", "tryComplete"))}}
# These two begin with the same steps, and make no others for a thread that has no queue yet.
TWINS = {("tryExternalUnpush", "commonSubmitterQueue")} if VARIANT == "jdk8" else set()


def replay(text: str, *options: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*REPLAYER, *options], input=text, capture_output=True, encoding="utf-8",
                          check=False)


class Replay(unittest.TestCase):
    def assert_mismatch(self, text: str, port_step: str) -> None:
        result = replay(text)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stdout, rf"\n +port  {port_step}.*\n.* mismatch\n$")

    def test_the_port_makes_every_step_of_the_samples(self) -> None:
        result = replay(SAMPLES)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        matched = [int(line.split()[2]) for line in result.stdout.splitlines() if line[0] != " "]
        self.assertEqual(matched, [trace.count("\n") - 3 for trace in TRACES])

    def test_a_trace_credits_each_step_of_a_design_to_javas_method(self) -> None:
        steps = re.findall(r"^  (\S+)\.(\S+):\d+\t(.*)\t(.*)$", replay(SAMPLES, "--methods").stdout,
                           re.M)
        self.assertEqual(len(steps), len(re.findall(r"\t\S+:\d+$", SAMPLES, re.M)))
        # A step in the code that the designs share is credited to none.
        pairs = {(given, owner if method == "<init>" else method)
                 for owner, method, place, given in steps if given or "_variant/" in place}
        self.assertEqual({(given, java) for given, java in pairs if given != java},
                         CALLER_OR_CALLEE[VARIANT] | TWINS)

    def test_the_map_of_lines_is_that_of_these_sources(self) -> None:
        stored = [row for row in LINE_MAP.read_text().splitlines() if row[0] == VARIANT[-1]]
        self.assertEqual(stored, line_map.lines_of(VARIANT, REPLAYER),
                         "python3 -m conformance.lockstep.line_map writes it again")

    def test_another_access_mode_is_a_mismatch_shown_with_its_source_line(self) -> None:
        self.assert_mismatch(SHORT.replace(" ldv p0.ctl ", " ld p0.ctl ", 1),
                             rf"T\d+ ldv p0.ctl .* {VARIANT}_variant/\w+\.[ch]pp:\d+")

    def test_another_value_is_a_mismatch(self) -> None:
        self.assert_mismatch(re.sub(r"(cas p0.ctl \S+) \S+", r"\1 7", SHORT, count=1),
                             r"T\d+ cas p0.ctl")

    def test_a_step_of_an_unknown_thread_is_a_mismatch(self) -> None:
        self.assert_mismatch(SHORT.replace("T1 begin", "T99 begin"), "T99 is not alive")

    def test_another_ending_is_a_mismatch(self) -> None:
        lines = SHORT.splitlines(keepends=True)
        self.assert_mismatch("".join([*lines[:-2], "done\n"]), r"T\d+ can go on")
        self.assert_mismatch("".join([*lines[:-2], "blocked\n"]), r"T\d+ can go on")
        self.assert_mismatch("".join([*lines[:-1], "T0 yield\ndone\n"]), "every thread has ended")

    def test_line_ends_and_a_byte_order_mark_make_no_difference(self) -> None:
        self.assertEqual(replay("\ufeff" + SHORT.replace("\n", "\r\n\r\n")).stdout,
                         replay(SHORT).stdout)

    def test_what_is_not_a_trace_is_refused(self) -> None:
        for text, complaint in [(SHORT.replace("trace 1", "trace 2"), "expected a line"),
                                (SHORT.removesuffix("done\n"), "cut short")]:
            result = replay(text)
            self.assertEqual(result.returncode, 2)
            self.assertIn(complaint, result.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
