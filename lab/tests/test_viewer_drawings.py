"""The tree of tasks in the trace's page, and the files that the page saves."""

import os
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from lab.tests.browser_case import K12, OVERFLOWS, WALK, BrowserCase
from PIL import Image
from selenium.webdriver import Keys

TASK = ".tree [role=treeitem]"
NAME = "each.querySelector('title').textContent.split(':')[0]"
LOOK = "(({fill, stroke}) => [fill, stroke])(getComputedStyle(each.querySelector('.frame')))"
PAPER, RED = "rgb(255, 255, 255)", "rgb(179, 38, 30)"


class TreeTest(BrowserCase):
    def click(self, selector: str) -> None:
        """On whatever is at its middle, such as its text."""
        part = self.part(selector)
        self.script("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", part)
        self.actions().click(part).perform()

    def test_the_tree_has_each_task_beside_its_parent_in_its_threads_colour(self) -> None:
        for name, size, columns in [("sum", 12, [1, 2, 4]), ("fib", 4, [1, 2, 4, 2]),
                                    ("submitters", 2, [6]), ("completers", None, [1, 2, 4, 8])]:
            for side, _ in enumerate(self.open(name, *(["--size", size] if size else []))):
                lefts = self.each(".tree .frame", "each.x.baseVal.value", side)
                self.assertEqual([lefts.count(x) for x in sorted(set(lefts))], columns, name)
        self.press(Keys.END)
        pairs = set(map(tuple, self.each(
            TASK, f"[each.querySelectorAll('text')[1].textContent, {LOOK}[0]]")))
        self.assertEqual([len(set(each)) for each in zip(*pairs)], [len(pairs)] * 2)
        self.assertGreater(len(pairs), 1)
        self.click(f"{TASK}:last-child .frame")
        self.assertRegex(self.text(".event"), r"(takes|steals) node\(0\)")
        self.assertEqual(self.each(".tree .current", "!each.nextSibling"), [True])

    def test_the_shortcuts_work_in_the_tree_and_its_tasks_are_chosen_by_keyboard(self) -> None:
        jdk7, _ = self.open("sum", "--size", 12)
        self.click(f"{TASK} .frame")
        self.assertIsNotNone(self.part(".tree:focus"))
        later = [event["step"] for event in jdk7["events"] if event["step"] > self.step()]
        for key, step in [(Keys.RIGHT, later[0]), (Keys.END, jdk7["steps"]), (Keys.HOME, 1)]:
            self.press(key)
            self.assertEqual(self.step(), step)

        self.click(f"{TASK} .frame")
        self.press(Keys.DOWN * 2 + Keys.UP)
        self.assertEqual(self.each(".tree .picked", NAME), ["sum(1,6)"])
        self.assertEqual(self.each(".tree .picked", "each.id"),
                         self.each(".tree", "each.getAttribute('aria-activedescendant')"))
        self.press(Keys.ENTER)
        self.assertRegex(self.text(".event"), r"(takes|steals) sum\(1,6\)")
        self.press(Keys.SPACE)
        self.assertEqual(self.each(TASK, NAME)[:3], ["sum(1,12)", "sum(1,6)", "sum(7,12)"])
        self.press(Keys.SPACE)
        self.assertEqual(self.each(TASK, NAME)[:3], ["sum(1,12)", "sum(1,6)", "sum(1,3)"])

    def test_the_tree_folds_zooms_and_unfolds_the_way_to_the_steps_task(self) -> None:
        self.browser.set_size(1280, 800)
        jdk7, _ = self.open("sum")
        before = self.step()
        self.click(".tree .joint rect")
        self.assertEqual(self.each(TASK, NAME), ["sum(1,100)"])
        self.assertEqual(self.step(), before)

        fork = [event for event in jdk7["events"] if event["kind"] == "fork"][-1]
        self.go_to(fork["step"])
        self.assertEqual(self.each(".tree .current", NAME), [fork["text"].split()[-1]])
        self.each(".tree", "each.scrollIntoView({block: 'center'})")
        self.assertTrue(self.is_in_view(".tree .current > text"))

        heights = []
        for action in ("wholeTree", "zoomTreeIn", "zoomTreeOut"):
            self.part(f"[data-action={action}]").click()
            heights.append(self.each(".tree .frame", "each.getBoundingClientRect().height")[0])
        self.assertTrue(heights[1] > heights[0] and heights[1] > heights[2], heights)
        self.assertEqual(self.each(".tree", "each.dataset.above + each.dataset.beyond"), [""])

    def test_many_siblings_are_bundled_and_each_can_be_reached(self) -> None:
        [run] = self.open("submitters", "--size", 100, "--variant", "jdk8")
        take = [event for event in run["events"] if event["kind"] == "take"][-1]
        self.go_to(take["step"])
        self.assertIn(f"takes {self.each('.tree .current', NAME)[0]} from", take["text"])
        self.assertEqual(self.each(f"{TASK}[aria-level='1']", NAME), ["100 tasks"] * 3)
        self.assertLess(len(self.each(TASK, "0")), 60)

    def test_a_lost_task_is_marked_as_never_run(self) -> None:
        self.open(*K12, status=1)
        self.press(Keys.END)
        self.assertEqual(self.each(".tree .never-run", f"[{NAME}, {LOOK}]"), [["a", [PAPER, RED]]])
        self.assertIn("never run", self.each(".tree .never-run text", "each.textContent"))
        self.assertIn("∅ never run", self.text(".runners"))

    def test_a_task_that_is_cancelled_throws_or_never_ends_does_not_look_completed(self) -> None:
        tasks = {"done": [1], "thrower": [["throw", 1]], "dropped": [1],
                 "stuck": [["await", "door"]],
                 "root": [["fork", "done"], ["join", "done"], ["fork", "thrower"],
                          ["fork", "dropped"], ["cancel", "dropped"], ["fork", "stuck"],
                          ["quietlyJoin", "thrower"], ["join", "stuck"]]}
        file = self.scenario(latches={"door": 1}, tasks=tasks, main=[["pool.invoke", "root"]])
        for side, _ in enumerate(self.open(file, status=1)):
            self.assertEqual(self.each(TASK, "each.querySelector('text').textContent", side),
                             ["… root", "done", "! thrower", "∅ dropped", "… stuck"])

    def test_a_task_that_is_yet_to_be_made_is_hollow_and_the_legend_says_so(self) -> None:
        jdk7, _ = self.open("sum", "--size", 12)
        self.go_to(next(event["step"] for event in jdk7["events"] if event["kind"] == "fork"))
        fills = self.each(TASK, f"{LOOK}[0]")
        self.assertEqual([fill == PAPER for fill in fills], [False, False] + [True] * 5)
        self.assertIn("not made yet", self.text(".marks"))


class SavingTest(BrowserCase):
    def save(self, action: str, pattern: str, side: int = 0) -> Path:
        self.part(f"[data-action={action}]", side).click()
        self.wait_for(lambda: any(file.read_text().endswith("</svg>")
                                  for file in self.folder.glob(pattern)))
        [file] = self.folder.glob(pattern)
        return file.rename(self.scratch / file.name)

    def texts(self, file: Path) -> list[str]:
        return list(ElementTree.parse(file).getroot().itertext())

    def rendered(self, file: Path) -> Any:
        """By librsvg, which has neither the page's style sheet nor a browser's defaults."""
        picture = file.with_suffix(".png")
        self.assertEqual(self.outcome("rsvg-convert", file, "--output", picture).stderr, "")
        return Image.open(picture).convert("RGB")

    def assert_painted(self, file: Path, colours: list[str]) -> None:
        picture = self.rendered(file)
        areas = {f"rgb{colour}": area for area, colour in picture.getcolors(2 ** 24)}
        self.assertEqual([colour for colour in colours if areas.get(colour, 0) < 200], [])
        self.assertEqual(max(areas, key=areas.__getitem__), PAPER)
        darkest, _ = picture.crop((0, 0, picture.width, 20)).convert("L").getextrema()
        self.assertLess(darkest, 100, "the title")

    def test_the_timeline_and_the_tree_are_saved_with_their_colours_and_legends(self) -> None:
        self.open("sum")
        timeline = self.save("saveTimeline", "sum-seed-1-jdk-7-threads.svg")
        self.assertLessEqual({"worker 3", "blocked", "why it exists", "2000"},
                             set(self.texts(timeline)))
        self.assert_painted(timeline, self.each(".timeline :is(.running, .blocked, .parked)",
                                                "getComputedStyle(each).color"))

        # The tasks that are hollow at this step have their colours in the file.
        colours = self.each(".tree .frame", "getComputedStyle(each).color")
        self.assertGreater(len(set(colours)), 10)
        tree = self.save("saveTree", "sum-seed-1-jdk-7-tasks.svg")
        self.assertLessEqual({"sum(1,100)", "worker 3 (T3)"}, set(self.texts(tree)))
        self.assert_painted(tree, colours)

    def test_a_file_is_named_for_its_scenario_and_its_design(self) -> None:
        file = self.scenario(main=[["pool.invoke", "a"]], tasks={"a": [1]})
        self.open(file.rename(self.scratch / "<my> queue.json"), "--seed", 3)
        saved = self.save("saveTree", "*.svg", 1)
        self.assertEqual(saved.name, "my-queue-seed-3-jdk-8-tasks.svg")
        self.assertIn("<my> queue --seed 3, JDK 8, tasks", self.texts(saved))

    def test_labels_with_markup_or_without_end_stay_text_and_in_their_place(self) -> None:
        markup = "</script><img id=made src=x>]]>&amp;{{data}}"
        self.page = self.scratch / "page.html"
        for label in (markup, "W" * 5000):
            self.page.write_text(self.outcome(os.environ["LABELLED_PAGE"], label).stdout)
            for width in (375, 1280):
                self.browser.set_size(width, 800)
                self.visit()
                self.assertEqual(self.script(OVERFLOWS), [])
                self.assertEqual(self.script(WALK), [])
                self.assertEqual(self.script(OVERFLOWS), [])
            self.assertIsNone(self.script("return document.getElementById('made')"))
            self.assertIn(label, self.each(".clues", "each.textContent")[0])
            self.assertTrue(self.is_in_view("[data-action=nextEvent]"))
            tree = self.save("saveTree", "replay-token-*-the-run-tasks.svg")
            self.assertIn(label, "".join(self.texts(tree)))
            self.assertLess(self.rendered(tree).width, 1000)
