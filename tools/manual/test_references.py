"""The check of references finds each kind of fault."""

from tools.manual.references import problems
from tools.scratch_case import ScratchCase

SOURCE = "// J8-DEQUE-1: so it is.\nvoid push() {\n  step();\n}\n\nvoid pop() {}\n"


class ReferencesTest(ScratchCase):
    def problems_with(self, readme: str, more_source: str = "") -> list[str]:
        (self.scratch / "jdk8_variant").mkdir(exist_ok=True)
        (self.scratch / "jdk8_variant" / "queue.cpp").write_text(SOURCE + more_source)
        (self.scratch / "README.md").write_text(f"# The `ctl` word\n{readme}\n")
        return [problem.removeprefix("README.md: ") for problem in problems(self.scratch)]

    def test_sound_references_pass(self) -> None:
        self.assertEqual(self.problems_with(
            "[a](#the-ctl-word) [b](jdk8_variant) [c](https://example.org) J8-DEQUE-1 "
            "jdk8_variant/queue.cpp:3 (push)\n```\njdk8_variant/queue.cpp:77\n```"), [])

    def test_each_fault_is_found(self) -> None:
        for readme, source, problem in [
                ("[a](gone.md)", "", "the link to gone.md is dead"),
                ("[a](#gone)", "", "has no heading #gone"),
                ("`lab/gone.cpp`", "", "there is no lab/gone.cpp"),
                ("jdk8_variant/queue.cpp:3 (pop)", "", "is not in pop"),
                ("jdk8_variant/queue.cpp:99 (pop)", "", "is not in pop"),
                ("jdk8_variant/queue.cpp:3", "", "would go stale unseen"),
                ("J8-DEQUE-2", "", "J8-DEQUE-2 is not defined"),
                ("", "// (J7-CTL-9)\n", "J7-CTL-9 is not defined"),
                ("", "// See docs/gone.md.\n", "there is no docs/gone.md"),
                ("", "// J8-DEQUE-1: again.\n", "J8-DEQUE-1 is defined 2 times")]:
            with self.subTest(problem):
                [found] = self.problems_with(readme, source)
                self.assertIn(problem, found)
