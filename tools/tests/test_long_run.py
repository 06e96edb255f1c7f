"""The ledger of ./run long, with a stand-in for the commands that make its pieces."""

import io
import json
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

from tools import long_run
from tools.project import Unusable


class Ledger(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.ledger = Path(folder.name) / "ledger.jsonl"
        self.seeds: list[int] = []
        self.status = 0
        self.code = "old"

    def lockstep(self, command: list[str], **_: object) -> subprocess.CompletedProcess[str]:
        """Each run has 100 steps, and each piece misses site 0 and one of its own."""
        seed, runs = (int(command[command.index(flag) + 1]) for flag in ("--seed", "--runs"))
        self.seeds += range(seed, seed + runs)
        sites = {"total": 50, "unreached": [{"index": 0}, {"index": seed}]}
        report = {"variants": {"jdk7": {"runs": runs, "steps": 100 * runs, "sites": sites}}}
        return subprocess.CompletedProcess(command, self.status, json.dumps(report))

    def advance(self, goal: int) -> tuple[bool, str]:
        words = ["long", "lockstep", str(self.ledger), "--variant", "jdk7", "--piece", "3",
                 "--goal", str(goal)]
        with (mock.patch.object(sys, "argv", words), mock.patch("subprocess.run", self.lockstep),
              mock.patch("tools.long_run.digest_of", return_value=self.code),
              redirect_stdout(io.StringIO()) as table, redirect_stderr(io.StringIO())):
            return long_run.main(), " ".join(table.getvalue().splitlines()[-1].split())

    def test_a_second_command_goes_on_with_fresh_seeds_and_adds_up(self) -> None:
        self.advance(500)
        untidy = self.ledger.read_bytes().replace(b"\n", b"\r\n\n")
        self.ledger.write_bytes(b"\xef\xbb\xbf" + untidy)
        self.assertEqual(self.advance(1200),
                         (True, "| jdk7 | 4 | 12 | 1,200 | 0 | 49 of 50 sites | nothing |"))
        self.assertEqual(self.seeds, list(range(1, 13)))

    def test_pieces_of_other_sources_do_not_count_but_their_seeds_stay_used(self) -> None:
        self.advance(600)
        self.code = "new"
        self.assertIn("| 1 | 3 | 300 |", self.advance(300)[1])
        self.assertEqual(self.seeds, list(range(1, 10)))

    def test_a_finding_ends_the_run_and_is_remembered(self) -> None:
        self.status = 1
        for _ in range(2):
            passed, row = self.advance(900)
            self.assertFalse(passed)
            self.assertIn("with --seed 1 --runs 3", row)
        self.assertEqual(self.seeds, [1, 2, 3])

    def test_a_piece_that_was_cut_short_is_not_counted(self) -> None:
        self.status = -15
        self.assertRaisesRegex(Unusable, "not counted", self.advance, 300)
        self.assertFalse(self.ledger.exists())

    def test_a_repeated_piece_and_a_stray_line_are_refused(self) -> None:
        self.advance(300)
        line = self.ledger.read_text()
        for more, complaint in [(line, "also in another piece"), ("[1]", "not a line")]:
            self.ledger.write_text(line + more)
            self.assertRaisesRegex(Unusable, f"jsonl:2: .*{complaint}", self.advance, 0)
