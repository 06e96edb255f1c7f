"""The base of the tests of fjlab diagnose, and what real JDKs printed for its Cases.java."""

import functools
import json
import lzma
import os
from typing import Any

from lab.tests.fjlab_case import FjlabCase
from tools.project import ROOT

JDKS = (7, 8, 11, 17, 21, 25)
BLOCKED, STRANDED, CORRUPT = "blocked-workers", "stranded-work", "corrupt-counts"
NONE, GROWTH, STUCK, SPINNING = "no-workers", "thread-growth", "stuck-joins", "spinning-workers"
DEADLOCK = "deadlock"


@functools.cache
def samples(jdk: int) -> Any:
    with lzma.open(ROOT / f"lab/diagnose/samples/jdk{jdk}.json.xz") as file:
        return json.load(file)


def dump(case: str, jdk: int = 17, look: int = 1) -> str:
    return str(samples(jdk)[case][look]["dump"])


def infos(case: str, jdk: int = 17) -> str:
    return str(samples(jdk)[case][1]["infos"])


def everything(case: str, jdk: int = 17) -> str:
    return "".join(look["counts"] + look["dump"] for look in samples(jdk)[case])


def line(parallelism: int, size: int, active: int, running: int, queued: int = 0, steals: int = 0,
         life: str = "Running") -> str:
    return (f"java.util.concurrent.ForkJoinPool@1b6d3586[{life}, parallelism = {parallelism}, "
            f"size = {size}, active = {active}, running = {running}, steals = {steals}, "
            f"tasks = 0, submissions = {queued}]\n")


class DiagnoseCase(FjlabCase):
    def file(self, text: str | bytes) -> str:
        path = self.scratch / "input.txt"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return str(path)

    def pools(self, text: str | bytes, *options: object) -> Any:
        result = self.outcome(os.environ["FJLAB"], "diagnose", self.file(text), "--json", *options,
                              status=None, timeout=300)
        self.assertEqual(result.stderr, "")
        pools = json.loads(result.stdout)["pools"]
        self.assertEqual(result.returncode, int(any(pool["findings"] for pool in pools)))
        return pools

    def found(self, text: str | bytes, *options: object, key: str = "id") -> list[str]:
        return [each[key] for pool in self.pools(text, *options) for each in pool["findings"]]
