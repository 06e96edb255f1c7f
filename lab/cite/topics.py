"""The review topics. As a program, checks each one's "seenOn" on the real JDKs."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator

from lab.cite import later_jdks
from lab.cite.design import Design, briefs
from lab.cite.sources import Json, StaleMap
from tools import catalogue
from tools.project import Unusable, run_main

TOPICS = catalogue.index("topics")
RUNS = 5


def excerpt_of(designs: dict[str, Design], variant: str, function: str, text: str) -> Json:
    for each in designs[variant].find(function, "function"):
        if line := each.line_with(text):
            return each.excerpt(line)
    raise StaleMap(f"a topic quotes '{text}', which is not in {variant}'s {function}")


def entries(designs: list[Design]) -> Iterator[Json]:
    by_name = {design.variant: design for design in designs}
    for name, topic in TOPICS.items():
        excerpt = excerpt_of(by_name, *topic["excerpt"])
        subject = "What that scenario expects of JDK 8"
        held = [jdk for jdk in topic.get("seenOn", []) if jdk in later_jdks.LATER]
        yield {
            "kind": "topic", "variant": None, "name": name, "title": topic["title"],
            "summary": topic["claim"], "instead": topic["instead"],
            "source": [{key: excerpt[key] for key in ("file", "first", "last")}],
            "excerpt": excerpt,
            "methods": briefs((by_name[variant].named(method) for variant in topic["methods"]
                               for method in topic["methods"][variant]), excerpt),
            "commands": [topic["command"]], "shows": topic["shows"],
            "laterJdks": [later_jdks.fact(name, subject, held)] * bool(held)
            + [fact for fault in topic.get("faults", []) for fact in later_jdks.of_fault(fault)]}


def seen_on(topic: Json) -> list[str]:
    """The JDKs on which each run meets the scenario's expectations, and hangs only if it should."""
    result = subprocess.run(
        [sys.executable, "-B", "-m", "conformance.jdks.jdks",
         topic["command"].split()[1], "--no-ports", "--json", f"--runs={RUNS}", "--time-limit=5"],
        stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode not in (0, 1):
        raise Unusable(f"could not run '{topic['command']}' on the JDKs")
    ending = "unfinished" if topic.get("hangs") else "finished"
    return [jdk for jdk, counts in json.loads(result.stdout)["jdks"].items()
            if counts[ending] == RUNS and not counts["unexpected"]]


def main() -> bool:
    argparse.ArgumentParser(description=__doc__).parse_args()
    wrong = [f"{name} is seen on {seen}" for name, topic in TOPICS.items()
             if "seenOn" in topic and (seen := seen_on(topic)) != topic["seenOn"]]
    print("\n".join(wrong) or "each topic is seen on the JDKs that the catalogue names")
    return not wrong


if __name__ == "__main__":
    run_main("topics", main)
