"""The matrix's results, as a table, a Markdown summary and JUnit XML."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ElementTree, SubElement

from tools.outcomes import Tally, failed_case, skipped_case
from tools.project import RELEASES, aligned_table

COLUMNS = ["canaries", *RELEASES, "other"]


@dataclass
class Cell:
    name: str
    compiler_version: str
    tallies: dict[str, Tally] = field(default_factory=dict)
    problem: str = ""
    skipped_because: str = ""
    scope: str = ""
    seconds: float = 0

    @property
    def failures(self) -> list[str]:
        tests = [name for tally in self.tallies.values() for name in tally.failures]
        return [self.problem, *tests] if self.problem else tests

    @property
    def green(self) -> bool:
        return not self.failures and not self.skipped_because

    @property
    def result(self) -> str:
        return "ok" if self.green else "FAILED" if self.failures else "skipped"


def table(cells: list[Cell]) -> str:
    columns = dict.fromkeys([*COLUMNS, *(column for cell in cells for column in cell.tallies)])
    rows = [["configuration", "version", *columns, "time", "result"]]
    for cell in cells:
        rows.append([cell.name, cell.compiler_version,
                     *(str(cell.tallies.get(column, "-")) for column in columns),
                     f"{cell.seconds:.0f} s", cell.result])
    failures = [f"- {cell.name}: `{failure}`" for cell in cells for failure in cell.failures]
    return with_lists(rows, cells, {"Failures:": failures})


def with_lists(rows: list[list[str]], cells: list[Cell], lists: dict[str, list[str]]) -> str:
    """The table, and under it the cells that were skipped and each list that has a line."""
    skips = [f"- {cell.name}: {cell.skipped_because}" for cell in cells if cell.skipped_because]
    lists = {"Skipped:": skips} | lists
    return "\n\n".join([aligned_table(rows),
                        *("\n".join([title, *lines]) for title, lines in lists.items() if lines)])


def markdown(cells: list[Cell], provenance: str) -> str:
    green = sum(cell.green for cell in cells)
    skipped = sum(bool(cell.skipped_because) for cell in cells)
    return (f"### forkjoin matrix: {green} of {len(cells)} configurations pass"
            f"{f', {skipped} skipped' if skipped else ''}\n\n{provenance}\n\n{table(cells)}\n")


def junit(cells: list[Cell]) -> ElementTree:
    suites = Element("testsuites", name="forkjoin matrix")
    for cell in cells:
        setup = {"setup": Tally([failed_case(cell.problem)])} if cell.problem else {}
        if cell.skipped_because:
            setup = {"setup": Tally([skipped_case(cell.skipped_because)])}
        for column, tally in (cell.tallies | setup).items():
            name = f"{cell.name}.{column}"
            suite = SubElement(suites, "testsuite", name=name, tests=str(len(tally.cases)),
                               failures=str(len(tally.failures)), errors="0",
                               skipped=str(tally.skipped))
            for case in tally.cases:
                # CTest's attribute `status` is not in JUnit's schema.
                SubElement(suite, "testcase", name=case.attrib["name"], classname=name,
                           time=case.get("time", "0")).extend(case)
    return ElementTree(suites)
