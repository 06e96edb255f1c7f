"""fjlab cite, as a user would run it."""

import json
import re
from typing import Any

from conformance.jdks import stored
from lab.tests.cite_case import VARIANTS, CiteCase, lines_of
from tools.catalogue import JAVA_LINES
from tools.project import ROOT, read_tsv

PACKAGE = "java.util.concurrent."


class Wording(CiteCase):
    def test_the_text_is_the_golden_one(self) -> None:
        """Places in the C++ and its excerpts are left out, since any edit there moves them."""
        text = "".join(self.fjlab("cite", *words.split()).stdout + "\n" for words in (
            "jdk8 ForkJoinPool.java:1104", "jdk8 tryRemoveAndExec --full", "blocking-io", "K9",
            "jdk8 writeObject", "jdk8 SQMASK --short", "jdk7 blocking-io --short",
            "lock-across-join --for java", "common-pool --for java --jdk 17",
            "jdk8 tryRemoveAndExec --jdk 17 --short"))
        text = re.sub(r"(?<=\]\()https://github.com/openjdk/[^#]*", "JAVA", text)
        text = re.sub(r"\[?`[\w/.]+pp:[\d-]+`(\]\(\S+?\))?", "PLACE", text)
        text = text.replace(", PLACE", "")
        text = re.sub(r"```cpp\n// \S+pp:\d+.*?```", "EXCERPT", text, flags=re.S)
        self.maxDiff = None
        self.assertEqual(text.strip(), (ROOT / "lab/tests/cite_golden.txt").read_text().strip())


class Methods(CiteCase):
    def test_a_citation_has_both_sources_the_counterpart_and_what_guards_it(self) -> None:
        citation = self.cite("JDK8", "workqueue::tryRemoveAndExec()")
        self.assertEqual(citation["java"]["lines"], ["1086-1123"])
        self.assertIn("removeAndExec(", citation["excerpt"]["text"])
        self.assertEqual(citation["counterpart"]["name"], "ForkJoinWorkerThread.localHelpJoinTask")
        self.assertIn("J8-DEQUE-3", [each["id"] for each in citation["invariants"]])
        self.assertIn("join_buried", citation["scenarios"])
        self.assertEqual({each["id"]: each["holdsIn"] for each in citation["laterJdks"]}
                         ["join_buried"], ["11", "17", "21", "25"])

    def test_every_mutant_is_cited_with_some_method(self) -> None:
        cited = {mutant["name"] for variant in VARIANTS
                 for method in self.report("cite", variant, "--list")["methods"]
                 for mutant in method["mutants"]}
        self.assertEqual(cited, {mutant["name"] for file in ROOT.glob("conformance/*/mutants.json")
                                 for mutant in json.loads(file.read_text()) if "name" in mutant})

    def test_a_function_that_a_trace_shows_leads_to_its_java_method(self) -> None:
        citation = self.cite("jdk7", "tryPreBlockOnce")
        self.assertEqual(citation["name"], "ForkJoinPool.tryPreBlock")
        self.assertEqual(citation["counterpart"]["name"], "ForkJoinPool.tryCompensate")
        self.assertIn("J7-BLOCK-1", [each["id"] for each in citation["invariants"]])
        self.assertIn("K7", self.cite("jdk7", "addWorker")["repairs"])

    def test_a_name_that_several_classes_have_gives_them_all(self) -> None:
        self.assertEqual(self.names("jdk8", "invoke"),
                         ["ForkJoinPool.invoke", "ForkJoinTask.invoke"])

    def test_both_gives_a_method_and_its_counterpart_from_either_name(self) -> None:
        for name in ("joinTask", "awaitJoin"):
            self.assertEqual(self.names("both", name),
                             ["ForkJoinWorkerThread.joinTask", "ForkJoinPool.awaitJoin"])
        self.assertEqual([each["variant"] for each in self.citations("Both", "scan")], [*VARIANTS])
        self.assertIsNone(self.cite("both", "popCC")["counterpart"])

    def test_the_tests_are_those_that_were_measured_and_they_all_exist(self) -> None:
        measured = {(f"jdk{row['jdk']}", row["method"]): row["tests"].split()
                    for row in read_tsv(ROOT / "lab/cite/exercised.tsv")}
        cited = {(variant, method["name"]): [test["name"] for test in method["tests"]]
                 for variant in VARIANTS
                 for method in self.report("cite", variant, "--list")["methods"] if method["tests"]}
        self.assertEqual(cited, measured, "python3 -m lab.cite.exercised measures them again")


class Everything(CiteCase):
    def cited_by(self, variant: list[str], lines: list[str]) -> Any:
        """One call takes up to 1,000 lines, as it would a stack trace."""
        return [citation for start in range(0, len(lines), 1000)
                for citation in self.citations(*variant, "\n".join(lines[start:start + 1000]))]

    def check_places(self, citation: Any) -> None:
        self.assertRegex(citation["summary"], r"\w.*\.$")
        self.assertNotIn("\n", citation["short"])
        for part in citation["source"] + citation.get("helpers", []):
            text = "\n".join(lines_of(part["file"])[part["first"] - 1:part["last"]])
            expected = {"invariant": citation["name"] + ":", "fault": "Repair " + citation["name"]}
            self.assertIn(expected.get(citation["kind"]) or part["name"], text)
            if citation["kind"] == "method":
                self.assertRegex(text, r"[};]( +//.*)?$")
        for each in citation.get("invariants", []):
            self.assertIn(each["id"] + ":", lines_of(each["file"])[each["line"] - 1])
        for test in citation.get("tests", []):
            self.assertIn(test["name"].split(".")[0], lines_of(test["file"])[test["line"] - 1])
        if citation["source"]:
            excerpt = citation["excerpt"]
            quoted = lines_of(excerpt["file"])[excerpt["first"] - 1:excerpt["last"]]
            self.assertEqual(excerpt["text"].split(), " ".join(quoted).split())
            self.assertIn(len(quoted), range(1, 27))
            code = re.sub(r'"[^"]*"|//.*', "", excerpt["text"]).strip()
            self.assertEqual([*map(code.count, "({")], [*map(code.count, ")}")], "a cut statement")
            self.assertRegex(code, "[;}]$")

    def check_all_resolve(self, variant: list[str], names: list[str]) -> Any:
        citations = self.cited_by(variant, names)
        self.assertLessEqual(set(names), {each["name"] for each in citations})
        for citation in citations:
            with self.subTest(variant=variant, name=citation["name"]):
                self.check_places(citation)
        return citations

    def test_every_invariant_resolves_to_its_definition_and_to_methods_that_keep_it(self) -> None:
        ids = [name for variant in VARIANTS for file in ROOT.glob(f"{variant}_variant/**/*pp")
               for name in re.findall(r"(J\d-[A-Z]+-\d+): ", file.read_text())]
        self.assertIn("J8-SIZE-1", ids)
        self.assertTrue(all(each["methods"] for each in self.check_all_resolve([], ids)))

    def test_every_fault_resolves_and_says_which_later_jdks_have_it(self) -> None:
        results = stored.load()["faults"]
        for fault in self.check_all_resolve([], list(results)):
            self.assertEqual([jdk for fact in fault["laterJdks"] for jdk in fact["holdsIn"]],
                             [jdk for jdk, cell in results[fault["name"]].items()
                              if int(jdk) > 8 and cell["verdict"] == "present"])
            self.assertEqual(bool(fault["source"]), fault["name"].startswith("K"))
            self.assertTrue(fault["example"] is None or (ROOT / fault["example"]).is_file())

    def test_every_method_field_and_constant_of_the_java_resolves(self) -> None:
        for variant in VARIANTS:
            self.check_all_resolve([variant], [
                f"{row['class']}.{row['name']}" for row in read_tsv(JAVA_LINES)
                if row["jdk"] == variant[-1] and row["kind"] not in ("class", "initializer")])

    def test_every_java_line_resolves_to_the_innermost_declaration_around_it(self) -> None:
        for variant in VARIANTS:
            spans = [(int(comment), int(lines.split("-")[-1]), row)
                     for row in read_tsv(JAVA_LINES) if row["jdk"] == variant[-1]
                     for lines, comment in zip(row["lines"].split(), row["comments"].split())]
            innermost = {f"{row['class'].split('.')[0]}.java:{line}":
                         f"{row['class']}.{row['name']}".removesuffix(".-")
                         for first, last, row in sorted(spans, key=lambda span: span[0] - span[1])
                         for line in range(first, last + 1)}
            self.assertGreater(len(innermost), 4800)
            found = {place: citation["name"]
                     for citation in self.cited_by([variant], sorted(innermost))
                     for place in citation["askedAs"]}
            self.assertEqual(found, innermost)


class Naming(CiteCase):
    def test_each_kind_has_a_short_form_of_one_line_with_its_place(self) -> None:
        for words, kind in (("J8-DEQUE-1", "invariant"), ("K5", "fault"), ("blocking-io", "topic"),
                            ("jdk8 SQMASK", "constant"), ("jdk8 qlock", "field"),
                            ("jdk8 ForkJoinPool.java:2040", "method"), ("both joinTask", "method")):
            citations = self.citations(*words.split())
            [line] = self.fjlab("cite", *words.split(), "--short").stdout.splitlines()
            self.assertEqual(line, " ".join(each["short"] for each in citations))
            self.assertEqual(citations[0]["kind"], kind)
            self.assertRegex(line, rf"{citations[0]['name']}.*_variant/\S+pp:\d+.*\.java:\d+")

    def test_spelling_does_not_matter(self) -> None:
        for name, spellings in (
                ("blocking-io", ["Blocking_IO", "blocking io", "\ufeffblocking-io\r\n\r\n"]),
                ("J8-DEQUE-1", ["j8-deque-1", "`J8-DEQUE-1`", "DEQUE-1"]),
                ("ForkJoinPool.SQMASK", ["sqmask", f"{PACKAGE}ForkJoinPool.SQMASK"]),
                ("ForkJoinPool.awaitJoin", ["forkjoinpool.java:2040", "ForkJoinPool.java#L2040",
                                            "src/java/util/concurrent/ForkJoinPool.java:2040:7"])):
            for spelling in spellings:
                self.assertEqual(self.names("jdk8", spelling), [name], spelling)

    def test_spelling_settles_a_tie(self) -> None:
        self.assertEqual(self.names("COMMON-POOL"), ["common-pool"])
        self.assertEqual(self.names("commonpool"), ["ForkJoinPool.commonPool"])
        self.assertEqual(self.names("WorkQueue"), ["ForkJoinPool.WorkQueue"])
        self.assertEqual(self.names("jdk8", "ctl"), ["ForkJoinPool.ctl"])
        self.assertEqual(self.names("jdk8", "CTL"), ["ForkJoinPool.ctl", "ForkJoinPool.CTL"])

    def test_a_class_is_described_and_not_its_constructor(self) -> None:
        for variant in VARIANTS:
            names = [row["class"] for row in read_tsv(JAVA_LINES)
                     if (row["jdk"], row["kind"]) == (variant[-1], "class")]
            classes = [each for each in self.citations(variant, "\n".join(names))
                       if each["kind"] == "class"]
            self.assertEqual([each["name"] for each in classes], names)
        for name in ("ForkJoinPool", "ForkJoinWorkerThread", "RecursiveTask", "RecursiveAction",
                     "CountedCompleter"):
            self.assertEqual(self.cite(f"forkjoin::jdk8::{name}")["summary"],
                             self.cite("jdk8", name)["summary"])
        self.assertIn("thieves take at `base`", self.cite("jdk8", "WorkQueue")["summary"])
        [block] = self.cite("jdk8", "WorkQueue", "--full")["listing"]
        self.assertIn("qlock", "".join(row["cpp"] for row in block["rows"]))
        self.assertEqual(self.cite("jdk8", "WorkQueue.<init>")["kind"], "method")

    def test_the_javas_own_words_resolve(self) -> None:
        for word, place in (("checkSum", "Stability"), ("oldSum", "Stability"),
                            ("nbusy", "countBusyWorkersTwice"), ("ABA", "withTopWaiter"),
                            ("ThreadLocalRandom.getProbe()", "getProbe"),
                            ("U.putOrderedObject", "putOrdered"), ("@Contended", "kContended"),
                            ("@sun.misc.Contended", "kContended")):
            self.assertEqual(self.cite("jdk8", word)["source"][0]["name"], place, word)
        self.assertIn("byte offset", self.citations("jdk8", "ASHIFT")[0]["summary"])

    def test_each_part_of_ctl_that_decode_prints_resolves(self) -> None:
        for variant in VARIANTS:
            parts = re.findall(r"^  [\d-]+ +(\w+)", self.fjlab("decode", variant, "ctl", 1).stdout,
                               re.M)
            self.assertEqual(len(parts), 5)
            for part in parts:
                self.assertEqual(self.cite(variant, part)["name"].split(".")[-1], part)

    def test_the_librarys_own_names_resolve(self) -> None:
        for words, file in (("fj::parallelFor", "parallel.hpp"), ("TaskGroup", "task_group.hpp"),
                            ("forkjoin::jdk8::isCancelled", "scope.hpp"),
                            ("TaskGroup::fork", "task_group.hpp"), ("ThiefChain", "joining.cpp"),
                            ("invokeAllAndWait", "invoke_all.hpp"), ("Latch", "latch.hpp"),
                            ("PoolCore", "pool_core.hpp"), ("Repairs::isCycle", "repairs.cpp")):
            self.assertRegex(self.cite("jdk8", words)["excerpt"]["file"], f"/{file[:-3]}", words)
        self.assertIn("Ref<ForkJoinTaskBase>", self.cite("jdk8", "TaskRef")["summary"])
        self.assertEqual(self.cite("forkjoin::jdk7::ForkJoinPool::invoke")["variant"], "jdk7")

    def test_the_code_under_review_leads_to_its_topics(self) -> None:
        for text, *topics in (
                ("parallelStream", "common-pool"), ("CompletableFuture", "common-pool"),
                ("CompletableFuture.supplyAsync", "common-pool"), ("Thread.sleep", "blocking-io"),
                ("use after free", "dangling-captures"), ("synchronized", "lock-across-join"),
                ("ERROR: AddressSanitizer: heap-use-after-free on address", "dangling-captures"),
                ("left.fork(); right.fork(); return left.join() + right.join();", "join-order"),
                ("for (Task t : all) t.fork();\nfor (Task t : all) t.join();", "join-order"),
                ("deadlock", "lock-across-join", "helping-deadlock"),
                ("ids.parallelStream()\r\n  .map(id -> db.executeQuery(id));", "blocking-io",
                 "common-pool")):
            self.assertEqual(self.names(text), topics, text)
        self.assertEqual(self.names("invokeAll(a, b);", "--for", "cpp"), ["dangling-captures"])
        self.assertIn("pending-count", self.cite("addToPendingCount")["topics"])

    def test_a_line_gives_first_the_design_that_has_code_there(self) -> None:
        self.assertEqual(self.names("ForkJoinPool.java:2040"),
                         ["ForkJoinPool.awaitJoin", "ForkJoinPool.ManagedBlocker"])
        self.assertEqual([each["noteKind"] for each in self.citations("ForkJoinPool.java:2040")],
                         ["line inside", "line above"])

    def test_a_frame_finds_its_design_by_its_line(self) -> None:
        frame = f"{PACKAGE}ForkJoinPool.scan(ForkJoinPool.java:1720)"
        for text in (frame, f"\tat {frame}\r\n", f"> at {frame} ~[?:1.8.0_472]", frame.upper(),
                     f"12:00:01 INFO (Dump.java:7) at {frame}"):
            citation = self.cite(text)
            self.assertEqual((citation["variant"], citation["noteKind"]), ("jdk8", "line inside"))
        self.assertEqual(self.cite("at", frame.replace("1720", "760"))["variant"], "jdk7")

    def test_a_frame_that_the_compiler_has_named_goes_by_its_line(self) -> None:
        self.assertEqual(self.names(f"at {PACKAGE}ForkJoinPool$1.run(ForkJoinPool.java:3397)"),
                         ["ForkJoinPool.<clinit>"])

    def test_a_frame_of_another_release_goes_by_its_name_and_says_so(self) -> None:
        for frame, name, kind in (
                (f"{PACKAGE}ForkJoinPool.awaitWork(ForkJoinPool.java:2040)", "awaitWork",
                 "line elsewhere"),
                (f"java.base/{PACKAGE}ForkJoinPool.scan(ForkJoinPool.java:1720)", "scan",
                 "later JDK"),
                (f"{PACKAGE}ForkJoinPool$WorkQueue.topLevelExec(java.base@17.0.2/ForkJoinPool.java"
                 ":1182)", "WorkQueue.runTask", "later JDK")):
            citation = self.cite(frame)
            self.assertEqual((citation["name"], citation["noteKind"]),
                             (f"ForkJoinPool.{name}", kind))

    def test_a_stack_trace_gives_the_frames_of_the_pool_once_each(self) -> None:
        trace = f"""java.lang.IllegalStateException: scan
            at com.example.Sum.compute(Sum.java:12)
            at {PACKAGE}ForkJoinTask.doExec(ForkJoinTask.java:289)
            at {PACKAGE}ForkJoinTask.doExec(ForkJoinTask.java:290)
            at {PACKAGE}ForkJoinPool$WorkQueue.runTask(Unknown Source)
            at java.lang.Thread.run(Unknown Source)
            ... 3 more"""
        self.assertEqual(self.names(trace),
                         ["ForkJoinTask.doExec", "ForkJoinPool.WorkQueue.runTask"])

    def test_a_line_of_a_trace_leads_to_its_method(self) -> None:
        events = self.report("trace", "join_buried")["variants"]["jdk8"]["events"]
        [dig] = [event["source"] for event in events if event["kind"] == "dig"]
        self.assertEqual(self.names(dig), ["ForkJoinPool.WorkQueue.tryRemoveAndExec"])

    def test_a_method_of_another_class_is_not_taken_for_the_pools(self) -> None:
        for name in ("CompletableFuture.join", "completablefuture#join()", "Thread.join",
                     "ThreadPoolExecutor.runWorker", "ThreadPoolExecutor$Worker.run", "Queue.poll",
                     f"at {PACKAGE}FutureTask.get(Unknown Source)", "std::thread::join",
                     "Phaser.phase", "Mine.tryCompensate", "Mine.tryPreBlockOnce",
                     "ForkJoinPool.join", "ForkJoinTask.scan", "com.example.WorkQueue.push"):
            self.assert_refused("only as ForkJoin", "cite", name)

    def test_a_class_may_be_javas_the_ports_or_one_that_inherits_the_method(self) -> None:
        for name, spellings in (
                ("ForkJoinTask.join", ["RecursiveTask.join", "task.join()", "at ForkJoinTask.join",
                                       "V ForkJoinTask<V>.join()", "CountedCompleter#join"]),
                ("ForkJoinPool.invoke", ["pool.invoke", "fj::ForkJoinPool::invoke"]),
                ("ForkJoinPool.WorkQueue.push", ["ForkJoinPool.push"]),
                ("ForkJoinPool.WorkQueue.runTask", ["ForkJoinPool$WorkQueue.topLevelExec"]),
                ("ForkJoinPool.scan", ["forkjoin::native::jdk8::PoolCore::scan"])):
            for spelling in spellings:
                self.assertEqual(self.names("jdk8", spelling), [name], spelling)

    def test_a_wrong_name_gets_advice(self) -> None:
        """A refusal has no JSON, so each is known by a name or a figure that it must offer."""
        for advice, *words in (
                ("awaitJoin", "jdk8", "awaitJion"),
                ("blocking-io", "bloking-io"),
                ("J8-DEQUE-1", "J8-DEQUE-9"),
                ("SQMASK", "jdk8", "SQ_MSK"),
                ("J8-SIZE-1", "read base before top"),
                ("try join-order", "tryRemoveAndExec", "--for", "java"),
                ("java,cpp", "blocking-io", "--for", "rust"),
                ("11,17,21,25", "blocking-io", "--jdk", "9"),
                ("excludes", "blocking-io", "--for", "cpp", "--jdk", "17"),
                ("excludes", "scan", "--short", "--full"),
                ("ForkJoinWorkerThread.joinTask", "jdk7", "awaitJoin"),
                ("--list", "jdk8", "zzzzzz"),
                ("--list", "x" * 100_000),
                ("--list", "jdk8"),
                ("--list", "both", " \n"),
                ("jdk7 jdk8 both", "jdk9", "scan"),
                ("3487", "jdk8", "ForkJoinPool.java:3488"),
                ("3487", "ForkJoinPool.java:" + "9" * 30),
                ("3487", "ForkJoinPool.java"),
                ("ForkJoinTask.java", "at java.lang.Thread.run(Thread.java:750)"),
                ("frame", "at a.B.run(B.java:1)\nat a.B.get(B.java:2)"),
                ("1000", "\n".join(map(str, range(1001)))),
                ("excludes", "jdk8", "scan", "--list"),
                ("https://", "jdk8", "scan", "--remote", "/a/directory")):
            self.assert_refused(advice, "cite", *words)

    def test_each_spelling_of_a_remote_gives_the_same_permalinks_and_no_password(self) -> None:
        results = [self.fjlab("cite", "K5", "--remote", remote) for remote in (
            "https://example.org/team/forkjoin", "https://me:secret@example.org/team/forkjoin.git",
            "HTTPS://example.org/team/forkjoin//", "git@example.org:team/forkjoin.git",
            "git@example.org:/team/forkjoin.git/", "ssh://git@example.org:22/team/forkjoin.git\r",
            "git+ssh://git@example.org/team/forkjoin")]
        [text] = {result.stdout for result in results}
        links = re.findall(r"pp:[\d-]+`\]\((.*?)\)", text)
        # A build of uncommitted sources has no commit to name, and has to say that instead.
        self.assertNotEqual(bool(links), "no permalinks" in results[0].stderr)
        for link in links:
            self.assertRegex(
                link, r"^https://example.org/team/forkjoin/blob/[0-9a-f]{40}/\S+pp#L\d+(-L\d+)?$")

    def test_each_host_gets_links_of_its_own_form(self) -> None:
        github = "github.com/o/r/blob/COMMIT/{file}#L{first}-L{last}"
        gitlab = "gitlab.com/o/r/-/blob/COMMIT/{file}#L{first}-{last}"
        bitbucket = "bitbucket.org/o/r/src/COMMIT/{file}#lines-{first}:{last}"
        server = "bitbucket.example.org/projects/o/repos/r/browse/{file}?at=COMMIT#{first}-{last}"
        gitea = "codeberg.org/o/r/src/commit/COMMIT/{file}#L{first}-L{last}"
        azure = ("dev.azure.com/o/p/_git/r?path=/{file}&version=GCCOMMIT&line={first}"
                 "&lineEnd={after}&lineStartColumn=1&lineEndColumn=1")
        for remote, form in {
                "ssh://git@ssh.github.com:443/o/r.git": github,
                "https://www.GitHub.com/o/r?tab=readme": github,
                "ssh://git@altssh.gitlab.com:443/o/r.git": gitlab,
                "https://me@bitbucket.org/o/r.git": bitbucket,
                "ssh://git@altssh.bitbucket.org:443/o/r.git": bitbucket,
                "https://bitbucket.example.org/scm/o/r.git": server,
                "ssh://git@bitbucket.example.org:7999/o/r.git": server,
                "git@ssh.dev.azure.com:v3/o/p/r": azure,
                "https://o@dev.azure.com/o/p/_git/r": azure,
                "git@codeberg.org:o/r": gitea,
                "git@git.sr.ht:~o/r": "git.sr.ht/~o/r/tree/COMMIT/item/{file}#L{first}-{last}",
                "git@ssh.example.org:o/r": github.replace("github.com", "ssh.example.org")}.items():
            result = self.fjlab("cite", "jdk8", "ctl", "--remote", remote, "--json")
            place = json.loads(result.stdout)["citations"][0]["methods"][0]["source"][0]
            expected = "https://" + form.format(**place, after=place["last"] + 1)
            self.assertEqual(re.sub("[0-9a-f]{40}", "COMMIT", place.get("url", "")),
                             "" if "no permalinks" in result.stderr else expected)
