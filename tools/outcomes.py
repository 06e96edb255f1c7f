"""The outcomes of tests as JUnit cases, and getting them from CTest."""

from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from tools.project import ROOT, succeeds


def passed_case(name: str) -> Element:
    return Element("testcase", name=name, status="run")


def failed_case(name: str) -> Element:
    case = Element("testcase", name=name, status="fail")
    SubElement(case, "failure", message=name)
    return case


def skipped_case(reason: str) -> Element:
    case = Element("testcase", name=reason, status="notrun")
    SubElement(case, "skipped", message=reason)
    return case


@dataclass
class Tally:
    """The JUnit test cases of one column of one cell."""

    cases: list[Element]
    excused: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)  # by the name of a failure

    def excuse(self, reason: str) -> None:
        """Turns each failure into a skipped case."""
        self.excused = self.failures
        self.cases = [case for case in self.cases if case.get("status") != "fail"]
        self.cases += [skipped_case(f"{name} ({reason})") for name in self.excused]

    def add(self, case: Element, reason: str = "") -> None:
        self.cases.append(case)
        if case.get("status") == "fail":
            self.reasons[case.attrib["name"]] = reason

    @property
    def is_clean(self) -> bool:
        return self.passed > 0 and not self.failures

    @property
    def failures(self) -> list[str]:
        return [case.attrib["name"] for case in self.cases if case.get("status") == "fail"]

    @property
    def passed(self) -> int:
        return sum(case.get("status") == "run" for case in self.cases)

    @property
    def skipped(self) -> int:
        return len(self.cases) - self.passed - len(self.failures)

    def __str__(self) -> str:
        counts = {"passed": self.passed, "FAILED": len(self.failures), "skipped": self.skipped}
        return ", ".join(f"{count} {word}" for word, count in counts.items() if count) or "-"


def ctest(preset: str, selection: list[str]) -> Tally:
    report = ROOT / "build" / preset / "ctest.xml"
    report.unlink(missing_ok=True)
    clean_exit = succeeds("ctest", "--preset", preset, "--progress", "--no-tests=ignore",
                          "--output-junit", report, *selection)
    cases = ElementTree.parse(report).findall("testcase") if report.exists() else []
    # CTest writes a test that it could not start as skipped: only its exit status objects.
    if not clean_exit and not Tally(cases).failures:
        cases.append(failed_case("ctest could not run every test"))
    return Tally(cases)


def canaries(preset: str) -> Tally:
    return ctest(preset, ["--label-regex", "canary"])
