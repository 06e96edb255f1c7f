"""What the book makes of a page, and that its checks can fail."""

import html
import os
import re
import zipfile
from pathlib import Path
from unittest import mock

from tools.book import build, excerpts, runs
from tools.project import ROOT, Unusable
from tools.scratch_case import ScratchCase

PAGE = Path("docs/page.md")
POOL = "java/util/concurrent/ForkJoinPool.java"


def naming(function: str) -> str:
    return f"> - JDK 8's code: [`{function}`](../jdk8_variant/scanning.cpp)\n"


class BookTest(ScratchCase):
    def expanded(self, function: str, java: str = "") -> str:
        with mock.patch.object(excerpts, "java_sources", lambda _: {POOL: java} if java else {}):
            markup = excerpts.expanded(PAGE, naming(function), set())
        return html.unescape(re.sub(r"<.*?>", "", markup))

    def test_an_excerpt_is_the_whole_function_and_no_other(self) -> None:
        source = (ROOT / "jdk8_variant/scanning.cpp").read_text()
        [function] = re.findall(r"^void PoolCore::runWorker.*?^}", source, re.M | re.S)
        text = self.expanded("runWorker")
        self.assertIn(function, text)
        self.assertNotIn("PoolCore::scan", text)

    def test_a_function_that_is_gone_is_refused(self) -> None:
        with self.assertRaisesRegex(Unusable, "has 0 functions named gone"):
            self.expanded("gone")

    def test_a_helper_has_the_java_of_its_method_if_that_is_at_hand(self) -> None:
        self.assertIn("standIn", self.expanded("tryInactivate", "standIn\n" * 4000))
        self.assertNotIn("beside its Java", self.expanded("tryInactivate"))
        self.assertIn('ForkJoinPool.java#L1715-L1770">scan</a>',
                      excerpts.expanded(PAGE, naming("tryInactivate"), set()))

    def test_the_sources_of_another_release_are_not_quoted(self) -> None:
        with zipfile.ZipFile(self.scratch / "src.zip", "w") as archive:
            archive.writestr(POOL, "another release")
        with mock.patch.dict(os.environ, JDK8_HOME=str(self.scratch)):
            self.assertEqual(excerpts.java_sources.__wrapped__("jdk8"), {})

    def test_a_command_has_a_page_if_it_shows_one_run_of_an_original(self) -> None:
        for command, run in [
                ("trace sum --seed 2 --summary  # why", ["sum", "--seed", "2"]),
                ("trace K5 --exact --kind spare", ["K5", "--exact"]),
                ("explore K3 --replay jdk8-fj1-s1", ["K3", "--replay", "jdk8-fj1-s1"]),
                ("explore K3", None), ("trace sum --seeds 1..9", None),
                ("trace sum --variant mine", None), ("compare sum", None)]:
            with self.subTest(command):
                self.assertEqual(runs.run_of(f"./run {command}"), run)

    def test_a_link_to_a_source_file_goes_to_its_listing_unless_it_is_in_code(self) -> None:
        kept = "[b](../README.md)\n```\n[](gone)\n```"
        listed: set[Path] = set()
        self.assertEqual(build.with_site_links(PAGE, f"[a](../run) {kept}", [build.README], listed),
                         f'<a href="../source/run.html">a</a> {kept}')
        self.assertEqual(listed, {Path("run")})
        with self.assertRaisesRegex(Unusable, "the link to gone.cpp is dead"):
            build.with_site_links(PAGE, "[a](gone.cpp)", [], listed)

    def test_each_kind_of_bad_link_in_the_site_is_found(self) -> None:
        for markup, problems in [
                ('<a id="x" href="a.html#x"><a href="https://example.org">', []),
                ('<a href="b.html">', ["a.html: the link to b.html is dead"]),
                ('<a href="#y">', ["a.html: a.html has no #y"]),
                ('<script src="//example.org">', ["a.html needs the network, for //example.org"])]:
            with self.subTest(markup):
                (self.scratch / "a.html").write_text(markup)
                self.assertEqual(list(build.dead_links(self.scratch, [Path("a.html")])), problems)
