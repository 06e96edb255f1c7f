"""Citations of the methods."""

from collections.abc import Iterator

from lab.cite import exercised, invariants, later_jdks
from lab.cite.design import Design, Member, Method
from lab.cite.sources import REPAIR, Json, Row, read_table
from tools import catalogue


def repairs_in(method: Method) -> list[str]:
    return sorted({name for part in method.parts for name in REPAIR.findall(part.code)})


def excerpt_of(method: Method, point: Row | None) -> Json | None:
    """Its point, in whichever part has that, or else its start. A test finds a lost point."""
    for part in method.parts:
        if point and (span := part.span_with(point["from"], point["to"])):
            return part.excerpt(span)
    return method.source[0].excerpt() if method.source else None


def entries(design: Design, members: list[Member]) -> Iterator[Json]:
    mutants = catalogue.mutants()
    suite = exercised.Suite(design.variant)
    points = {(row["class"], row["method"]): row
              for row in read_table("points.tsv", design.variant)}
    for method in design.methods:
        member, row = method.member, method.row
        count, tests = suite.tests_of(method)
        yield {
            "kind": "method", **method.brief(), "summary": row["summary"],
            "excerpt": excerpt_of(method, points.get((member.owner, member.name))),
            "helpers": [each.place() for each in method.helpers],
            "counterpart": member.counterpart(row["counterpart"], members),
            "invariants": [each._asdict() for each in invariants.of_method(method)],
            "repairs": repairs_in(method),
            "laterJdks": later_jdks.of_differences(design.variant, row["differences"].split())
            + [fact for name in repairs_in(method) for fact in later_jdks.of_fault(name)],
            **later_jdks.names_of(design.variant, member.name),
            "testCount": count,
            "tests": [{"name": test.name, "file": str(test.file), "line": test.line}
                      for test in tests],
            "mutants": [{key: mutant[key] for key in ("name", "change", "why")}
                        for mutant in mutants if mutant["variant"] == design.variant
                        and "name" in mutant
                        and f".{member.full_name}".endswith(f".{mutant['method']}")],
        }
