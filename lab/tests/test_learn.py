"""The primer, the exercises, the mechanisms and the glossary, against real runs and the sources."""

import itertools
import re

from lab.tests.fjlab_case import FjlabCase
from tools import lessons
from tools.project import RELEASES, ROOT


def cells(row: str) -> list[str]:
    return [cell.strip(" `") for cell in row.split("|")[1:-1]]


def packed_constants(design: str) -> dict[str, int]:
    """Their values without a sign. Once the casts are gone, the expressions are Python too."""
    values: dict[str, int] = {}
    for header in ("ctl.hpp", "run_state.hpp", "status.hpp"):
        for file in (ROOT / f"{design}_variant").rglob(header):
            for kind, name, expression in re.findall(r"constexpr (\w+) ([A-Z_]+) = (.*);",
                                                     file.read_text()):
                plain = re.sub(r"\b(Int|Long)(::fromBits)?|\.toLong\(\)", "", expression)
                values[name] = eval(plain, {}, values) % 2 ** (64 if kind == "Long" else 32)
    return values


class LearnTest(FjlabCase):
    def test_quoted_output_is_what_the_command_prints_whatever_the_seed(self) -> None:
        for name, count in (("primer", 4), ("exercises", 7)):
            # tools/tests/test_variant.py has those that need a copy of a design.
            quotes = [quote for quote in lessons.quotes(lessons.page(name), "text")
                      if not any(word.startswith("mine") for word in quote.arguments)]
            self.assertEqual(len(quotes), count)
            for quote, seed in itertools.product(quotes, range(1, 6)):
                options = ["--seed", seed] if quote.arguments[0] == "trace" else []
                with self.subTest(command=quote.arguments, seed=seed):
                    output = self.fjlab(*quote.arguments, *options).stdout
                    self.assertEqual(lessons.as_quoted(quote, output), quote.lines)

    def check_interleaving(self, quote: lessons.Quote) -> None:
        status = 1 if any("-exact-" in word for word in quote.arguments) else 0
        [run] = self.report(*quote.arguments, status=status)["variants"].values()
        accesses = {access["step"]: access["text"] for access in run["accesses"]}
        heading, _, *rows = map(cells, quote.lines)
        steps = [int(row[0]) for row in rows]
        self.assertEqual(steps, sorted(set(steps)))
        for step, row in zip(steps, rows):
            [said] = [f"{thread} {cell}" for thread, cell in zip(heading[1:-1], row[1:-1]) if cell]
            self.assertRegex(accesses[step], f"^{re.escape(said).replace('…', '.*')}$", step)

    def test_each_row_of_an_interleaving_is_that_step_of_its_run(self) -> None:
        quotes = [quote for page in sorted(ROOT.glob("docs/learn/mechanisms/*.md"))
                  for quote in lessons.quotes(page.read_text(), "table")]
        self.assertEqual(len(quotes), 9)
        for quote in quotes:
            with self.subTest(command=quote.arguments):
                self.check_interleaving(quote)

    def test_the_table_of_masks_has_every_constant_with_its_value(self) -> None:
        section = lessons.page("glossary").partition("## Masks and shifts")[2]
        heading, _, *rows = [cells(line) for line in section.splitlines() if line.startswith("|")]
        for design in RELEASES:
            column = heading.index(design.replace("jdk", "JDK "))
            self.assertEqual({row[1]: int(row[column], 0) for row in rows if row[column]},
                             packed_constants(design))
