"""The API page against the headers."""

import re
import unittest

from lab.cite.outline import declarations
from tools.project import ROOT

HEADERS = [("PoolOptions", "jdk7_variant/include/forkjoin/jdk7/pool.hpp"),
           ("PoolOptions", "jdk8_variant/include/forkjoin/jdk8/pool.hpp"),
           ("CommonPoolOptions", "jdk8_variant/include/forkjoin/jdk8/pool.hpp"),
           ("ExploreOptions", "explorer/include/forkjoin/explore_options.hpp")]


class ApiTest(unittest.TestCase):
    def test_each_table_of_options_has_every_field_in_the_order_of_its_struct(self) -> None:
        page = (ROOT / "docs/use/api.md").read_text()
        for struct, header in HEADERS:
            with self.subTest(struct=struct, header=header):
                rows = page.partition(f"\n| `{struct}` |")[2].partition("\n\n")[0].splitlines()[2:]
                shown = [name for row in rows for name in re.findall(r"`(\w+)`", row.split("|")[1])]
                self.assertEqual(shown, [
                    each.name for each in declarations((ROOT / header).read_text())
                    if (each.kind, each.owner) == ("variable", struct)])
