"""A topic as a review comment. EXAMPLES_jdk7 and EXAMPLES_jdk8 name the programs of its C++."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

from lab.tests.cite_case import DIFFERENCES, VARIANTS, CiteCase, differences_in
from tools.project import ROOT

EVERY_TOPIC = "\n".join(DIFFERENCES)
ONLY_IN_JDK8 = {"common-pool", "pending-count"}
LATER = {"11": "11.0.30", "17": "17.0.18", "21": "21.0.10", "25": "25.0.2"}


class Comments(CiteCase):
    def check_comments(self, language: str, foreign: str) -> None:
        sources = "".join(file.read_text() for file in ROOT.glob(
            f"explorer/catalogue/topics/examples/*.{language}"))
        for topic in DIFFERENCES:
            with self.subTest(topic):
                text = self.fjlab("cite", topic, "--for", language).stdout
                self.assertNotRegex(text, foreign)
                self.assertEqual(text.count("](http"), 1)
                [(wrong, right)] = re.findall(rf"```{language}\n(// Wrong.*)(// Right.*)```\n\Z",
                                              text, re.S)
                self.assertIn(" ".join(f"// {topic} {wrong} }} else {{ {right} }}".split()),
                              " ".join(sources.split()))

    def test_every_topic_has_a_difference_to_see(self) -> None:
        self.assertEqual([each["name"] for each in self.report("cite", "--list")["topics"]],
                         list(DIFFERENCES))

    def test_a_comment_for_java_has_the_code_that_is_run_and_nothing_of_the_port(self) -> None:
        self.check_comments("java", r"C\+\+|fj::|forkjoin::|\.[ch]pp|[Rr]epair|\bK\d|J[78]-|fjlab")

    def test_a_comment_for_cpp_has_the_code_that_is_run_and_none_of_javas_words(self) -> None:
        self.check_comments("cpp", r"synchronized|CompletableFuture|stream|ThreadLocal|\bK\d")

    def test_a_comment_for_jdk7_says_if_its_code_needs_java_8(self) -> None:
        for words, needs in (("jdk7 blocking-io", True), ("jdk7 join-order", False),
                             ("jdk8 blocking-io", False)):
            text = self.fjlab("cite", *words.split(), "--for", "java").stdout
            self.assertEqual("written in Java 8" in text, needs, words)

    def test_the_wrong_and_the_right_cpp_differ_as_the_comment_says(self) -> None:
        def run(variant: str, side: str) -> str:
            return self.outcome(os.environ[f"EXAMPLES_{variant}"], side, timeout=300).stdout

        with ThreadPoolExecutor() as threads:
            outputs = {variant: threads.map(run, [variant] * 2, ("wrong", "right"))
                       for variant in VARIANTS}
        self.assertEqual(differences_in("".join(outputs["jdk8"])), DIFFERENCES)
        self.assertEqual(differences_in("".join(outputs["jdk7"])),
                         {name: DIFFERENCES[name] for name in DIFFERENCES.keys() - ONLY_IN_JDK8})

    def test_one_line_keeps_the_advice_and_cites_the_design_that_was_asked_for(self) -> None:
        for variant, release in zip(VARIANTS, ("7u161", "8u472")):
            for topic in self.citations(variant, EVERY_TOPIC):
                line = topic["short"]
                self.assertIn(topic["instead"], line)
                self.assertNotIn("\n", line)
                if variant == "jdk7" and topic["name"] in ONLY_IN_JDK8:
                    self.assertIn("JDK 7 has no such thing", line)
                else:
                    self.assertEqual(set(re.findall(r"OpenJDK (\w+)", line)), {release})
                    self.assertLessEqual(set(re.findall(r"(jdk.)_variant", line)), {variant})

    def test_a_later_jdk_is_cited_in_its_own_source_with_a_verdict(self) -> None:
        for jdk, release in LATER.items():
            for topic in self.citations(EVERY_TOPIC, "--jdk", jdk):
                self.assertRegex(topic["proof"]["java"]["url"],
                                 rf"^https://github.com/openjdk/jdk{jdk}u/blob/jdk-{release}")
                self.assertRegex(topic["short"], rf"holds,? in JDK {jdk}\.")
        for words, method, verdict in (
                ("jdk8 helpStealer --jdk 17", "ForkJoinPool.helpJoin", "JDK 17"),
                ("jdk7 joinTask --jdk 11", "ForkJoinPool.awaitJoin", "does not hold"),
                ("jdk8 ctl --jdk 21", "ForkJoinPool.ctl", "was not checked"),
                ("K5 --jdk 11", "ForkJoinPool.signalWork", "was fixed by `runWorker`")):
            citation = self.cite(*words.split())
            self.assertIn(method, [place["name"] for place in citation["laterPlaces"]])
            self.assertIn(verdict, citation["verdict"])

    def test_what_guards_a_method_comes_only_with_full(self) -> None:
        brief, full = (self.fjlab("cite", "jdk8", *words.split()).stdout
                       for words in ("tryRemoveAndExec", "tryRemoveAndExec --full"))
        for item in ("Tests that run it", "Scenarios that reach it", "Mutants", "J8-DEQUE-1 ("):
            self.assertEqual((item in brief, item in full), (False, True), item)
