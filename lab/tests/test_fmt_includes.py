"""Debian's fmt accepts two kinds of include that fmt 11 and later do not."""

import unittest

from tools.project import ROOT

SOURCES = {file.relative_to(ROOT).as_posix(): file.read_text()
           for file in (ROOT / "lab").rglob("*.[ch]pp")}


class FmtIncludesTest(unittest.TestCase):
    def test_format_comes_from_format_h(self) -> None:
        self.assertEqual([name for name, text in SOURCES.items() if "<fmt/core.h>" in text], [])

    def test_join_comes_from_ranges_h(self) -> None:
        givers = [name for name, text in SOURCES.items() if "<fmt/ranges.h>" in text]
        headers = ["<fmt/ranges.h>", *(name.removeprefix("lab/") for name in givers)]
        self.assertEqual([name for name, text in SOURCES.items()
                          if "fmt::join" in text and not any(map(text.__contains__, headers))], [])
