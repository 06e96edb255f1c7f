"""The pretty-printers, in gdb. The variable DEBUGGEE names the program, and PRINTERS
may name an installed copy of the script."""

import os
import subprocess
import unittest
from pathlib import Path

PRINTERS = os.environ.get("PRINTERS", Path(__file__).with_name("printers.py"))
LEAF = r"Leaf<jdk\d::RecursiveTask<int> ?> at 0x\w+"


class PrintersTest(unittest.TestCase):
    def check(self, variant: str, expected: dict[str, str]) -> None:
        commands = [f"source {PRINTERS}", "break stopHere", "run", "up", "echo @@"]
        for expression in expected:
            commands += [f"output {expression.replace('$', variant)}", "echo @@"]
        result = subprocess.run(
            ["gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands),
             os.environ["DEBUGGEE"]], capture_output=True, text=True, timeout=120, check=True)
        self.assertNotRegex(result.stdout + result.stderr, "Python Exception|RTTI")
        shown = result.stdout.split("@@")[1:-1]
        self.assertEqual(len(shown), len(expected), result.stderr)
        for text, pattern in zip(shown, expected.values()):
            self.assertRegex(text, pattern, result.stderr)

    def check_design(self, variant: str, pool: str) -> None:
        self.check(variant, {
            "$.pending": rf"^Ref to {LEAF}, pending$",
            "$.cancelled": "cancelled$",
            "$.completed": "completed$",
            "$.failed": "failed$",
            "$.none": "^Ref to null$",
            "*$.pending.object_": "pending, references: 2.* size = 42}$",
            "$.unused": r"pool 1: running, parallelism 3, 0 of 0 workers active, "
                        r"ctl 0xfffdfffd0{8}",
            "$.pool": pool})

    def test_jdk7(self) -> None:
        self.check_design("jdk7", (
            r"^JDK 7 pool 2: running, parallelism 1, 1 of 1 workers active, ctl 0x0{16}, "
            rf"submissions: 1 queued \(base 1, top 2\) = {{submission\[1\] = {LEAF}, pending, "
            r"workers\[0\] = ForkJoinPool-2-worker-1: 2 queued \(base 0, top 2\) = {currentSteal = "
            rf".*, \[0\] = {LEAF}, pending, \[1\] = {LEAF}, cancelled}}}}$"))

    def test_jdk8(self) -> None:
        self.check_design("jdk8", (
            r"^JDK 8 pool 2: running, parallelism 1, 1 of 1 workers active"
            rf"(?=.*a shared queue: 1 queued \(base 4097, top 4098\) = "
            rf"{{\[4097\] = {LEAF}, pending)"
            r".*ForkJoinPool-2-worker-\d: 2 queued \(base 4096, top 4098\) = {currentSteal = "
            rf".*, \[4096\] = {LEAF}, pending, \[4097\] = {LEAF}, cancelled}}"))


if __name__ == "__main__":
    unittest.main()
