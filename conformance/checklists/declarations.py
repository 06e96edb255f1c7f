"""The tables of this directory, and the `// Covers:` declarations in the tests."""

import re
from pathlib import Path
from typing import NamedTuple

from tools.gtests import TEST, tests_in
from tools.project import read_tsv

TEST_DIRECTORIES = ["contract", "differences", "cpp_only", "jdk8_only", "port_only"]

INNERMOST_BRACES = re.compile(r"\{([^{}]*)\}")

# The port's names for Java's exceptions, as support/outcome.cpp shows them.
EXCEPTIONS = {
    "ClassCastException": "NotInPoolException",
    "NullPointerException": "invalid_argument:null",
    "IllegalArgumentException": "invalid_argument",
}

Row = dict[str, str]


class Test(NamedTuple):
    name: str
    path: Path  # relative to conformance/
    covers: frozenset[str]
    facts: frozenset[str]  # each "name=value" in its string literals

    @property
    def directory(self) -> str:
        return self.path.parts[0]


def read_table(root: Path, name: str) -> list[Row]:
    return read_tsv(root / "conformance" / "checklists" / name)


def expand(pattern: str) -> set[str]:
    """Braces work as in a shell."""
    braces = INNERMOST_BRACES.search(pattern)
    if not braces:
        return {pattern}
    head, tail = pattern[:braces.start()], pattern[braces.end():]
    return {word for choice in braces[1].split(",") for word in expand(head + choice + tail)}


def facts_of(outcome: str) -> list[str]:
    return [fact for fact in outcome.split("; ") if "=" in fact]


def in_port_terms(text: str) -> str:
    for java, port in EXCEPTIONS.items():
        text = text.replace(java, port)
    return text


def facts_in_source(source: str) -> frozenset[str]:
    literals = re.findall(r'"((?:[^"\\\n]|\\.)*)"', re.sub(r'"\s+"', "", source))
    return frozenset(re.sub(r" \(\d+ times\)$", "", fact)
                     for literal in literals for fact in facts_of(literal))


def test_sources(root: Path) -> dict[Path, str]:
    suite = root / "conformance"
    return {path.relative_to(suite): path.read_text(encoding="utf-8-sig")
            for directory in TEST_DIRECTORIES for path in sorted((suite / directory).glob("*.cpp"))}


def read_tests(root: Path) -> tuple[list[Test], list[str]]:
    """The tests that declare something, and a complaint for each declaration that has no test."""
    tests: list[Test] = []
    problems: list[str] = []
    for path, source in test_sources(root).items():
        problems += [f"{path}: no test follows '{stray}'"
                     for stray in re.findall(r"^// (Covers:.*)", TEST.sub("", source), re.M)]
        for test in tests_in(root / "conformance" / path):
            patterns = test.comment.partition("// Covers:")[2].replace("//", " ").split()
            if patterns:
                covers = frozenset(item for pattern in patterns for item in expand(pattern))
                tests.append(Test(test.name, path, covers, facts_in_source(test.code)))
    return tests, problems
