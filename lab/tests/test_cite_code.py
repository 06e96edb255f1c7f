"""The code that fjlab cite shows without a JDK: excerpts, whole methods and the map of lines."""

import os
import re
from unittest import mock

from lab.tests.cite_case import VARIANTS, CiteCase, lines_of
from tools.catalogue import LINE_MAP
from tools.project import ROOT, read_tsv

ACCESS = re.compile(r"[.>](get|set|put|hold|protect)(Volatile|Plain|Ordered)\w*\("
                    r"|[.>](cas|compareAnd(Set|Clear)|getAnd\w+)\(|port::(un)?park\(")
# The last is a helper whose steps count as its caller's.
NOT_A_STEP_OF_JAVAS = re.compile(r"// (Repair|not in Java)|\bsite\b")


class Code(CiteCase):
    def test_every_shared_access_of_every_method_has_its_java_line(self) -> None:
        for variant in VARIANTS:
            shown, unpaired = set(), set()
            for method in self.every_method(variant, "--full"):
                for block in method["listing"]:
                    paired = {(block["file"], row["cppLine"], block["javaFile"], row["javaLine"])
                              for row in block["rows"] if row["isAccess"]}
                    shown |= paired
                    unpaired |= {block["function"] for row in block["rows"]
                                 if ACCESS.search(row["cpp"])
                                 and not NOT_A_STEP_OF_JAVAS.search(row["cpp"])
                                 and row["cppLine"] not in {each[1] for each in paired}}
            self.assertEqual(shown, {
                (row["file"], int(row["line"]), row["javaFile"], int(row["javaLine"]))
                for row in read_tsv(LINE_MAP)
                if row["jdk"] == variant[-1] and not row["file"].startswith("port/")})
            # It is behind SPINS, which is 0, so no run reaches it.
            self.assertEqual(unpaired, {"isStillAwake"} if variant == "jdk8" else set())

    def test_a_full_citation_has_every_line_of_both_languages_in_order(self) -> None:
        for variant in VARIANTS:
            for method in self.every_method(variant, "--full"):
                cpp = {(block["file"], row["cppLine"]): row["cpp"].strip()
                       for block in method["listing"] for row in block["rows"]}
                for part in method["source"] + method["helpers"]:
                    for line in range(part["first"], part["last"] + 1):
                        self.assertEqual(cpp[part["file"], line],
                                         lines_of(part["file"])[line - 1].strip())
                for span in method["java"]["lines"]:
                    java = iter(row["javaLine"] for block in method["listing"]
                                for row in block["rows"])
                    lines = range(int(span.split("-")[0]), int(span.split("-")[-1]) + 1)
                    self.assertTrue(all(line in java for line in lines), method["name"])

    def test_an_excerpt_shows_the_point_of_its_method(self) -> None:
        excerpts = {(variant[-1], method["name"]): method["excerpt"] for variant in VARIANTS
                    for method in self.report("cite", variant, "--list")["methods"]}
        for row in read_tsv(ROOT / "lab/cite/points.tsv"):
            text = excerpts[row["jdk"], f"{row['class']}.{row['method']}"]["text"]
            self.assertRegex(text, f"(?s){re.escape(row['from'])}.*{re.escape(row['to'])}", row)
        self.assertIn("takeAtBase", excerpts["8", "ForkJoinPool.helpStealer"]["text"])
        self.assertIn("addWorker", excerpts["7", "ForkJoinPool.tryPreBlock"]["text"])

    def test_a_line_of_either_language_gives_its_partner(self) -> None:
        for place in ("ForkJoinPool.java:1739",
                      "at java.util.concurrent.ForkJoinPool.scan(ForkJoinPool.java:1739)"):
            citation = self.cite("jdk8", place)
            self.assertIn("releaseTopWaiter(queues", citation["excerpt"]["text"])
            partner = citation["access"]["source"][0]
            self.assertIn("releaseTopWaiter(", lines_of(partner["file"])[partner["first"] - 1])
        back = self.cite(f"{partner['file']}:{partner['first']}")
        self.assertEqual(back["access"]["java"]["lines"], ["1739"])
        without_an_access = self.cite("jdk8", "ForkJoinPool.java:1762")
        self.assertIn("::tryInactivate(", without_an_access["excerpt"]["text"])

    def test_a_step_of_a_trace_has_a_java_line_just_if_it_is_of_ported_code(self) -> None:
        for scenario in ("sum", "blocking", "join_buried"):
            report = self.report("trace", scenario, "--exact", "--accesses", "1..99999")
            for access in (each for run in report["variants"].values() for each in run["accesses"]):
                is_ported = re.match(r"jdk._variant/(?!added/)", access["source"])
                if " rand " not in access["access"]:
                    self.assertEqual(bool(access["java"]), bool(is_ported), access)

    def test_both_designs_stand_side_by_side_only_if_there_is_room(self) -> None:
        def code_at(columns: str) -> list[str]:
            with mock.patch.dict(os.environ, COLUMNS=columns):
                text = self.fjlab("cite", "both", "scan").stdout
            return re.findall(r"```\w+\n(.*?)```", text, re.S)

        for columns in ("", "80", "nonsense"):
            self.assertEqual(len(code_at(columns)), 2)
        [code] = code_at("160")
        self.assertRegex(code, r"\A// jdk7_variant.* \| // jdk8_variant")
        self.assertLessEqual(max(map(len, code.splitlines())), 160)

    def test_without_the_right_sources_java_is_refused_with_a_way_to_get_them(self) -> None:
        other = self.scratch / "other"
        other.mkdir()
        (other / "ForkJoinPool.java").write_text("class ForkJoinPool {}\n" * 4000)
        with mock.patch.dict(os.environ, JDK8_HOME=""):
            for cause, *words in (("openjdk=8.0.472", "jdk8", "scan", "--java"),
                                  ("JDK8_HOME", "--java", "jdk8", "scan"),
                                  ("does not exist", "jdk8", "scan", "--java", f"{other}/none"),
                                  ("no ForkJoinPool.java", "--java", f"{other}/..", "jdk8", "scan"),
                                  ("another release", "jdk8", "scan", f"--java={other}")):
                self.assert_refused(cause, "cite", *words)
