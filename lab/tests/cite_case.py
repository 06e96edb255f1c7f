"""What the tests of fjlab cite share."""

import functools
import re
from typing import Any

from lab.tests.fjlab_case import FjlabCase
from tools.project import ROOT

VARIANTS = ("jdk7", "jdk8")
# What the wrong and the right side of each topic's example see, in either language.
DIFFERENCES = {
    "blocking-io": ("a new task waits", "a new task runs"),
    "join-order": ("digs", "pops"),
    "lock-across-join": ("hangs", "ends"),
    "thread-locals": ("no user", "the user"),
    "common-pool": ("a new task waits", "a new task runs"),
    "cancel-does-not-interrupt": ("runs on", "stops"),
    "shutdown-race": ("the task never runs", "the task runs"),
    "async-mode": ("cba", "abc"),
    "task-granularity": ("3999 forks", "3 forks"),
    "chase-lev": ("2 runs", "1 runs"),
    "compensation": ("all wait at once", "few wait at once"),
    "join-cycle": ("hangs", "ends"),
    "thread-factory": ("a new task waits", "a new task runs"),
    "dangling-captures": ("outlives the buffer", "ends first"),
    "pending-count": ("completes after 1 of 3", "completes after 3 of 3"),
    "helping-deadlock": ("hangs", "ends")}


@functools.cache
def lines_of(file: str) -> list[str]:
    return (ROOT / file).read_text().splitlines()


def differences_in(output: str) -> dict[str, tuple[str, str]]:
    """The examples print their names in camel case."""
    seen = {(re.sub("([A-Z])", r"-\1", name).lower(), side): what
            for name, side, what in (line.split(" ", 2) for line in output.splitlines())}
    return {name: (seen[name, "wrong"], seen[name, "right"]) for name, _ in seen}


class CiteCase(FjlabCase):
    def citations(self, *arguments: object) -> Any:
        return self.report("cite", *arguments)["citations"]

    def cite(self, *arguments: object) -> Any:
        [citation] = self.citations(*arguments)
        return citation

    def names(self, *arguments: object) -> list[str]:
        return [each["name"] for each in self.citations(*arguments)]

    def every_method(self, variant: str, *options: object) -> Any:
        names = [each["name"] for each in self.report("cite", variant, "--list")["methods"]]
        methods = [each for each in self.citations(variant, "\n".join(names), *options)
                   if each["kind"] == "method"]
        self.assertCountEqual([each["name"] for each in methods], names)
        return methods
