"""fjlab cite against the real JDKs, which this installs as ./run lockstep does.

    FJLAB=build/release/lab/fjlab python3 -m unittest lab/tests/test_cite_java.py
"""

import os
import re
import zipfile
from collections import defaultdict
from unittest import mock

from conformance.jdks.installs import KNOWN
from lab.cite.java_lines import CLASSES, sources_of
from lab.tests.cite_case import DIFFERENCES, VARIANTS, CiteCase, differences_in
from tools.catalogue import LINE_MAP
from tools.project import CACHE, RELEASES, ROOT, jdk_home, read_tsv, shell_function, succeeds

HOMES = {variant: jdk_home(variant, release) for variant, release in RELEASES.items()}


def setUpModule() -> None:
    assert succeeds(*shell_function("need", "unzip"))


def texts_of(variant: str) -> dict[str, str]:
    with zipfile.ZipFile(sources_of(variant, RELEASES[variant])) as archive:
        return {f"{name}.java": archive.read(path).decode() for name in CLASSES
                if (path := f"java/util/concurrent/{name}.java") in archive.namelist()}


class Java(CiteCase):
    def test_each_access_of_every_method_stands_beside_java_that_names_its_field(self) -> None:
        for variant in VARIANTS:
            files = {name: text.splitlines() for name, text in texts_of(variant).items()}
            fields = defaultdict(set)
            for step in read_tsv(LINE_MAP):
                # A CAS may name its field a line later, and an AtomicLong does not name its value.
                if step["jdk"] == variant[-1] and step["op"] != "cas" and step["field"] != "value":
                    place = step["file"], int(step["line"]), int(step["javaLine"])
                    fields[place].add(step["field"])
            accesses = 0
            for method in self.every_method(variant, "--full", "--java", HOMES[variant]):
                for block in method["listing"]:
                    lines = files[block["javaFile"]]
                    for row in (row for row in block["rows"] if row["javaLine"]):
                        self.assertEqual(row["java"].strip(), lines[row["javaLine"] - 1].strip())
                        accesses += row["isAccess"]
                        for field in fields[block["file"], row["cppLine"], row["javaLine"]]:
                            with self.subTest(method=method["name"], row=row):
                                self.assertIn(field.lower(), row["java"].lower())
            self.assertGreater(accesses, 300)

    def test_the_text_marks_each_access_and_fits_the_terminal(self) -> None:
        with mock.patch.dict(os.environ, JDK8_HOME=str(HOMES["jdk8"]), COLUMNS="120"):
            text = self.fjlab("cite", "jdk8", "ForkJoinPool.java:1742", "--java").stdout
        [code] = re.findall(r"```text\n(.*?)```", text, re.S)
        self.assertRegex(code, r"(?m)^1742 .*scanState.* = +\d+ .*isActive")
        self.assertLessEqual(max(map(len, code.splitlines())), 120)

    def test_any_form_of_the_sources_gives_the_same_text_and_another_release_none(self) -> None:
        source = texts_of("jdk8")["ForkJoinPool.java"]
        unpacked = self.scratch / "java/util/concurrent/ForkJoinPool.java"
        unpacked.parent.mkdir(parents=True)
        unpacked.write_bytes(("\ufeff" + source.replace("\n", "\r\n")).encode())
        texts = {self.fjlab("cite", "jdk8", "scan", "--java", path).stdout for path in (
            HOMES["jdk8"], sources_of("jdk8", RELEASES["jdk8"]), self.scratch, unpacked)}
        self.assertEqual(len(texts), 1)

        unpacked.write_text("\n" + source)
        for path in (self.scratch, HOMES["jdk7"]):
            self.assert_refused("another release", "cite", "jdk8", "scan", "--java", path)

    def test_the_wrong_and_the_right_java_differ_as_the_comment_says(self) -> None:
        """On JDK 8, and on each later one that ./run jdks has installed."""
        self.outcome(HOMES["jdk8"] / "bin/javac", "-Xlint:all,-serial", "-Werror",
                     "-d", self.scratch, *ROOT.glob("explorer/catalogue/topics/examples/*.java"))
        later = [CACHE / f"jdk{jdk}" for jdk in KNOWN if int(jdk) > 8]
        for home in (HOMES["jdk8"], *filter(os.path.isdir, later)):
            with self.subTest(home):
                run = self.outcome(home / "bin/java", "-cp", self.scratch, "Examples", timeout=300)
                self.assertEqual(differences_in(run.stdout), DIFFERENCES)
