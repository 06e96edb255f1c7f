"""'./run variant', in a copy of the tree. One test builds fjlab there, so .ci/run calls this."""

import gzip
import json
import re
import shutil
import unittest
from typing import Any

from tools import lessons, wait_patterns
from tools.project import RELEASES, ROOT, designs
from tools.scratch_case import ScratchCase


class VariantTest(ScratchCase):
    def setUp(self) -> None:
        copies = [f"{name}_variant" for name in designs() if name not in RELEASES]
        self.tree = self.scratch / "tree"
        shutil.copytree(ROOT, self.tree, ignore=shutil.ignore_patterns("build", ".git", *copies))

    def make(self, name: str, original: str, status: int = 0) -> str:
        return self.outcome(self.tree / "run", "variant", name, "--from", original,
                            status=status).stderr

    def fjlab(self, *arguments: object, status: int = 0) -> Any:
        return json.loads(self.outcome(self.tree / "build/lab/fjlab", *arguments, "--json",
                                       status=status, timeout=300).stdout)

    def lockstep(self, design: str, status: int) -> str:
        self.outcome("cmake", "--build", "build", "--target", "lockstep_replay", cwd=self.tree)
        samples = (ROOT / "conformance/lockstep/samples/jdk8.trace.gz").read_bytes()
        return self.outcome(self.tree / "build/conformance/lockstep/lockstep_replay",
                            "--stop-at-mismatch", design, status=status,
                            input=gzip.decompress(samples).decode()).stdout

    def check_the_exercises(self) -> None:
        """On the copies that are built already, so that only the edited files are compiled."""
        page = lessons.page("exercises").replace("mine7", "capped").replace("mine8", "same")
        chapter = lessons.page("why-redesigned").replace("single_variant", "same_variant")
        for name, old, new in lessons.edits(page + chapter):
            text = (self.tree / name).read_text()
            self.assertEqual(text.count(old), 1, name)
            (self.tree / name).write_text(text.replace(old, new))
        self.outcome("cmake", "--build", "build", "--target", "fjlab", cwd=self.tree)
        quotes = [quote for quote in lessons.quotes(page, "text")
                  if {"capped", "same"} & set(quote.arguments)]
        self.assertEqual(len(quotes), 2)
        for quote in quotes:
            output = self.outcome(self.tree / "build/lab/fjlab", *quote.arguments, status=None,
                                  timeout=300).stdout
            self.assertEqual(lessons.as_quoted(quote, output), quote.lines, output)

    def check_a_single_shared_queue(self) -> None:
        """The edit of docs/learn/why-redesigned.md, which `check_the_exercises` has made."""
        rows = [self.fjlab("sweep", "submitters", "--cores", 16, "--size", 100, "--variant",
                           design)["rows"][0] for design in ("jdk8", "same")]
        self.assertGreater(rows[0]["throughput"], 3 * rows[1]["throughput"])
        self.assertIn("queue.qlock", [field["name"] for field in rows[1]["hottestFields"][:2]])

    def check_the_patterns_of_waits(self) -> None:
        """They find a joiner that runs any task. The edit also leaves a parameter unused."""
        shutil.rmtree(self.tree / "capped_variant")
        self.make("capped", "jdk7")
        file = self.tree / "capped_variant" / "joining.cpp"
        file.write_text(re.sub(r"  if \(newest != &joinMe .*\n", "", file.read_text()))
        self.outcome("cmake", "--build", "build", "--target", "mutant_probe", cwd=self.tree)
        waits = self.scratch / "waits"
        wait_patterns.write_scenarios(waits)
        probe = self.tree / "build/conformance/mutants/mutant_probe"
        self.assertIn("deadlock", self.outcome(probe, waits, "capped", "default", 1, status=1,
                                               timeout=300).stdout)
        for index, pattern in enumerate(sorted(waits.iterdir())):
            if index % 9:
                pattern.unlink()
        for original in RELEASES:
            self.outcome(probe, waits, original, "default", 1, timeout=300)

    def test_a_bad_name_is_refused_and_leaves_nothing(self) -> None:
        before = set(self.tree.rglob("*"))
        for cause, names in {
                "taken": ["jdk7", "sim", "latch", "onetbb", "support", "jdk8_tsan"],
                "keyword": ["class", "and", "linux", "std", "tracing", "simulated"],
                "not a name": ["Mine", "../mine", "my-own", "8", "", "a__b"],
                "too long": ["a" * 17]}.items():
            for name in names:
                with self.subTest(name=name):
                    self.assertIn(cause, self.make(name, "jdk8", status=2))
        self.assertIn("invalid choice", self.make("mine", "jdk9", status=2))
        self.assertEqual(set(self.tree.rglob("*")), before)

    def test_the_tools_pick_up_a_copy_and_show_what_a_constant_does(self) -> None:
        self.make("capped", "jdk7")
        self.make("same", "jdk8")
        constants = self.tree / "capped_variant" / "ctl.hpp"
        constants.write_text(constants.read_text().replace("MAX_ID = 0x7fff", "MAX_ID = 3"))
        # Nothing is timed, so nothing is optimised. Clang has the tighter limit on constants, which
        # the embedded sources of four designs would exceed.
        self.outcome("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None",
                     "-DBUILD_TESTING=OFF", "-DFORKJOIN_WERROR=ON", "-DCMAKE_CXX_COMPILER=clang++",
                     cwd=self.tree)
        self.outcome("cmake", "--build", "build", "--target", "fjlab", cwd=self.tree)

        runs = self.fjlab("compare", "blocking", "--size", 100, "--parallelism", 1)["variants"]
        self.assertEqual(list(runs), ["jdk7", "jdk8", "capped", "same"])
        self.assertLessEqual(runs["capped"]["peakThreads"], 3)
        self.assertGreater(runs["jdk7"]["peakThreads"], 3)

        modelled = self.fjlab("compare", "submitters", "--cores", 4, "--size", 20)["variants"]
        self.assertEqual(modelled["same"], modelled["jdk8"])

        traces = self.fjlab("trace", "completers")["variants"]
        self.assertEqual(list(traces), ["jdk8", "same"])
        self.assertEqual(traces["same"]["threads"], traces["jdk8"]["threads"])
        replayed = self.fjlab("explore", "completers", "--replay", traces["same"]["token"])
        self.assertEqual(list(replayed["variants"]), ["same"])
        self.assertEqual(self.fjlab("decode", "capped", "scanGuard", 7)["warnings"],
                         ["the mask is never above 3"])
        self.lockstep("same", status=0)
        search = self.fjlab("explore", "generated", "--variant", "capped", status=1)
        self.assertEqual(search["variants"]["capped"]["finding"]["kind"], "livelock")

        self.check_the_exercises()
        self.check_a_single_shared_queue()
        self.assertIn("mismatch", self.lockstep("same", status=1))
        self.check_the_patterns_of_waits()

        shutil.rmtree(self.tree / "capped_variant")
        self.outcome("cmake", "--build", "build", "--target", "fjlab", cwd=self.tree)
        self.assertEqual(list(self.fjlab("compare", "sum")["variants"]), ["jdk7", "jdk8", "same"])


if __name__ == "__main__":
    unittest.main()
