"""Writes the tables inside docs/learn/observable-behaviour.md."""

import re

from conformance.checklists.declarations import Row, Test, facts_of, in_port_terms
from tools.manual.tables import table

ROWS_BLOCK = re.compile(r"(<!-- rows:(?P<ids>[^>]*)-->\n).*?(<!-- end -->)", re.DOTALL)


def rows_on_page(page: str) -> list[str]:
    return [name for block in ROWS_BLOCK.finditer(page) for name in block["ids"].split()]


def differences_page(page: str, behaviours: dict[str, Row], tests: list[Test]) -> str:
    """Fills each `<!-- rows: ... -->` block, showing only the facts that differ."""
    def side(own: str, other: str) -> str:
        facts = [fact for fact in facts_of(own) if fact not in facts_of(other)]
        return "<br>".join(f"`{in_port_terms(fact)}`" for fact in facts) or own

    def line(row: Row) -> list[str]:
        pinned_by = [f"[{test.name}](../../conformance/{test.path})" for test in tests
                     if "row:" + row["id"] in test.covers]
        return [f"`{row['id']}`<br>{row['scenario']}", side(row["jdk7"], row["jdk8"]),
                side(row["jdk8"], row["jdk7"]), "<br>".join(pinned_by) or "Java only"]

    def fill(block: re.Match[str]) -> str:
        rows = [line(behaviours[name]) for name in block["ids"].split() if name in behaviours]
        return f"{block[1]}\n{table(['Scenario', 'JDK 7', 'JDK 8', 'Test'], rows)}\n{block[3]}"

    return ROWS_BLOCK.sub(fill, page)
