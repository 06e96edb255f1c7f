"""The review topics. As a program, checks each one's "seenOn" on the real JDKs."""

import argparse
import functools
import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator

from lab.cite import later_jdks
from lab.cite.design import Design, briefs, java_place, spans_in
from lab.cite.sources import Json, StaleMap
from tools import catalogue
from tools.project import Unusable, run_main

TOPICS = catalogue.index("topics")
EXAMPLES = catalogue.FOLDER / "topics" / "examples"
BRANCHES = re.compile(r"^( +)if \(isWrong\) \{ +// ([a-z-]+)\n(.*?)^\1\} else \{\n(.*?)^\1\}",
                      re.M | re.S)
RUNS = 5


@functools.cache
def examples_in(language: str) -> dict[str, str]:
    """By topic: the wrong code, and then the right."""
    return {name: f"{textwrap.dedent(wrong)}\n{textwrap.dedent(right)}".rstrip()
            for file in sorted(EXAMPLES.glob(f"*.{language}"))
            for _, name, wrong, right in BRANCHES.findall(file.read_text())}


def advice_of(name: str, topic: Json, language: str) -> Json:
    if name not in examples_in(language):
        raise StaleMap(f"the topic {name} has no example in a .{language} file")
    texts = topic | (topic.get("forCpp", {}) if language == "cpp" else {})
    return {"summary": texts["claim"], "cases": texts.get("cases", []), "instead": texts["instead"],
            "code": examples_in(language)[name]}


def method_in(jdk: str, designs: dict[str, Design], name: str, line: int = 0) -> Json:
    """The one method of that JDK which has this name and, if one is given, this line."""
    if design := designs.get(f"jdk{jdk}"):
        rows = [(each.member.owner, each.member.name, each.member.lines) for each in design.methods]
    else:
        rows = [(row["class"], row["name"], row[jdk]) for row in later_jdks.LINES
                if row["kind"] == "method"]
    found = [{"name": f"{owner}.{method}",
              "java": java_place(later_jdks.RESULTS["releases"][jdk], owner, lines)}
             for owner, method, lines in rows if f".{owner}.{method}".endswith(f".{name}")
             and any(not line or first <= line <= last for first, last in spans_in(lines))]
    if len(found) != 1:
        raise StaleMap(f"a topic cites {name}:{line}, which fits {len(found)} methods of JDK {jdk}")
    return found[0]


def port_of(design: Design, function: str, text: str) -> Json:
    """`text` is on the line that proves the claim, or is 'on the first ... on the last'."""
    for each in design.find(function, "function"):
        if span := each.span_with(*text.split(" ... ")):
            return {"source": [{"file": each.file, "first": span[0], "last": span[1]}],
                    "excerpt": each.excerpt(span)}
    raise StaleMap(f"a topic quotes '{text}', which is not in {design.variant}'s {function}")


def proof_of(topic: Json, jdk: str, designs: dict[str, Design]) -> Json:
    name, lines = topic["java"][jdk].split(":")
    proof = method_in(jdk, designs, name, spans_in(lines)[0][1])
    proof["java"]["lines"] = [lines]
    proof["why"] = topic.get(f"whyOn{jdk}", topic["why"])
    proof["verdict"] = verdict_on(topic, [jdk])
    if "seeAlso" in topic:
        other, what = topic["seeAlso"]
        proof["seeAlso"] = method_in(jdk, designs, other) | {"why": what}
    if design := designs.get(f"jdk{jdk}"):
        proof |= port_of(design, *topic["port"][design.variant])
    return proof


def verdict_on(topic: Json, jdks: list[str]) -> str:
    """Whether the claim holds in these JDKs, and how that is known."""
    tested = topic.get("seenOn", []) or [
        jdk for fault in topic.get("faults", [])
        for jdk, cell in later_jdks.RESULTS["faults"][fault].items()
        if cell["verdict"] == "present"]
    ways = [(tested, "This was tested, and holds, in JDK {}."),
            (topic.get("readOn", []), "Going by the source, this holds in JDK {}.")]
    found = [sentence.format(later_jdks.listed(both)) for known, sentence in ways
             if (both := [jdk for jdk in jdks if jdk in known])]
    remarks = {jdk: remark for which, remark in topic.get("remarks", {}).items()
               for jdk in which.split() if jdk in jdks}
    return " ".join([*(found or [f"This was not checked in JDK {later_jdks.listed(jdks)}."]),
                     later_jdks.sentences(remarks)]).strip()


def entries(designs: list[Design]) -> Iterator[Json]:
    by_name = {design.variant: design for design in designs}
    for name, topic in TOPICS.items():
        proofs = {jdk: proof_of(topic, jdk, by_name) for jdk in topic["java"]}
        later = [jdk for jdk in proofs if jdk in later_jdks.LATER]
        yield {
            "kind": "topic", "variant": None, "name": name, "title": topic["title"],
            "summary": topic["claim"], "instead": topic["instead"], "cues": topic["cues"],
            "source": proofs["8"]["source"], "excerpt": proofs["8"]["excerpt"], "proofs": proofs,
            "advice": {language: advice_of(name, topic, language) for language in ("java", "cpp")},
            "verdict": verdict_on(topic, list(proofs)),
            "methods": briefs((by_name[variant].named(method) for variant in topic["methods"]
                               for method in topic["methods"][variant]), proofs["8"]["excerpt"]),
            "commands": [topic["command"]], "shows": topic["shows"],
            "laterJdks": [{"id": name, "text": verdict_on(topic, later),
                           "holdsIn": [jdk for jdk in later if jdk in topic.get("seenOn", [])]}]
            * ("seenOn" in topic)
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
