"""The tests and the mutants that bear on a method."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

TEST = re.compile(r"^TEST(?:_[FP])?\((\w+),\s*(\w+)\) \{(?:.*\}$|[\s\S]*?^\})", re.M)
# The suite's directories, and the designs that each is compiled for.
SUITES = {"jdk7": ["contract", "differences", "hazards"],
          "jdk8": ["contract", "differences", "hazards", "jdk8_only"]}


class Test(NamedTuple):
    name: str
    file: str
    line: int
    body: str


def read_tests(root: Path, variant: str) -> list[Test]:
    tests = []
    for directory in SUITES[variant]:
        for file in sorted((root / "conformance" / directory).glob("*.cpp")):
            text = file.read_text()
            tests += [Test(f"{match[1]}.{match[2]}", str(file.relative_to(root)),
                           text.count("\n", 0, match.start()) + 1, match[0])
                      for match in TEST.finditer(text)]
    return tests


def tests_of(tests: list[Test], method: str, subjects: list[str]) -> list[Test]:
    """Those with a subject in their name or, for a method with no subjects, those that call it."""
    if subjects:
        named = [test for subject in subjects for test in tests if subject in test.name]
        return list(dict.fromkeys(named))
    callers = [test for test in tests if re.search(rf"\b{re.escape(method)}\(", test.body)]
    return sorted(callers, key=lambda test: method.lower() not in test.name.lower())


def read_mutants(root: Path) -> list[dict[str, Any]]:
    file = root / "conformance" / "mutants" / "mutants.json"
    return list(json.loads(file.read_text())) if file.exists() else []
