"""The page that fjlab trace --html writes, in headless Chromium. Run it with ./run viewer."""

import os
import re
import unittest
from typing import Any
from xml.etree import ElementTree

from lab.tests.browser_case import BrowserCase
from lab.tests.causes import CAUSES
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

K3 = ("K3", "--replay", "jdk8-exact-fj1-s1-70t1")

# The median time, in milliseconds, to go to a step far away and lay the page out again.
TIME_JUMPS = """
    const slider = document.querySelector('.slider');
    const times = [];
    for (let i = 1; i <= 41; ++i) {
      const start = performance.now();
      slider.value = 1 + (i * 37123) % slider.max;
      slider.dispatchEvent(new Event('input'));
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[20];"""

# The steps, of some 16 in each run, at which the page shows a value that is missing.
WALK = """
    return [...document.querySelectorAll('main .panel')].flatMap((panel) => {
      const slider = panel.querySelector('.slider');
      const steps = Array.from({length: 17}, (_, i) => Math.ceil(slider.max * i / 16));
      return steps.filter((step) => {
        slider.value = step;
        slider.dispatchEvent(new Event('input'));
        return /undefined|NaN/.test(panel.textContent);
      });
    });"""

# What is drawn past the window's right edge, outside the tree, or scrolls sideways by itself.
OVERFLOWS = """
    const edge = document.documentElement.clientWidth;
    return [...document.querySelectorAll('html, body *:not(svg *, .tree, .tree *, .slot)')]
      .filter((each) => each.getBoundingClientRect().right > edge + 1 ||
                        (each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1))
      .map((each) => each.className || each.tagName);"""

SVG = "{http://www.w3.org/2000/svg}"


class ViewerTest(BrowserCase):
    def test_it_opens_where_the_designs_part_and_shows_the_state_there(self) -> None:
        self.open("join_buried")
        self.assertIn("which is buried under", self.part(".event").text)
        self.assertIn("plusTotal(1)", self.part(".source mark").text)
        self.assertRegex(self.part(".words").text,
                         r"ctl 0x0000000100000000 1 active \(AC 0\), 2 in all \(TC 1\), no waiter\n"
                         r"scanGuard 0x\w{8} scans cover 0 to 0, unlocked")
        self.assertRegex(self.part(".queues").text, r"worker 1's deque in a join 0 2 ab")

        self.assertIn("digs a out of its deque", self.part(".event", 1).text)
        self.assertIn("runState 0x00000004 STARTED", self.part(".words", 1).text)
        self.assertRegex(self.part(".queues", 1).text, r"4096 4098 placeholderb")
        self.press("2")
        self.press(Keys.LEFT, shift=True)
        self.assertRegex(self.part(".queues", 1).text, r"4096 4098 ab")

    def test_the_idle_stack_follows_pushes_and_pops(self) -> None:
        jdk7, _ = self.open("idle_spares")
        idle = next(event for event in jdk7["events"] if event["kind"] == "idle")
        self.browser.get(f"{self.page.as_uri()}#steps={idle['step']}")
        self.assertRegex(self.part(".words").text,
                         rf"top waiter at index(.|\n)*idle stack top: worker {idle['thread']}$")
        self.press(Keys.END)
        self.assertRegex(self.part(".words").text, r"STOP(.|\n)*idle stack empty")

    def test_keys_buttons_and_the_timeline_move_by_event_and_by_access(self) -> None:
        jdk7, _ = self.open("sum")
        steps, other = [event["step"] for event in jdk7["events"]], self.step(1)
        self.press(Keys.HOME)
        for key, shift, expected in [(Keys.LEFT, True, 1), (Keys.RIGHT, False, steps[0]),
                                     (Keys.RIGHT, False, steps[1]),
                                     (Keys.RIGHT, True, steps[1] + 1),
                                     (Keys.LEFT, False, steps[1]), (Keys.LEFT, False, steps[0]),
                                     (Keys.END, False, jdk7["steps"])]:
            self.press(key, shift)
            self.assertEqual(self.step(), expected)
        self.part(".landmarks button").click()
        self.assertEqual(self.step(), jdk7["landmarks"][0]["step"])
        self.press("n")
        self.assertRegex(self.part(".event").text, "worker 4$")
        self.part(".timeline svg").click()
        self.assertTrue(0.1 < self.step() / jdk7["steps"] < 0.5)
        self.assertEqual(self.step(1), other)

    def drawn(self, kind: str, side: int = 0) -> int:
        """How many shapes of a kind the timeline has."""
        self.wait_for(lambda: self.parts(".timeline path", side))
        return str(self.part(f".timeline path[class='{kind}']", side).get_attribute("d")).count("M")

    def test_the_timeline_draws_every_activity_and_the_start_of_every_thread(self) -> None:
        self.open("sum")
        for name in ("running", "scanning", "helping", "parked", "blocked", "terminating"):
            self.assertGreater(self.drawn(name), 0, name)
        # These starts fall on one pixel.
        self.open_scenario(threads={"a": [], "b": [], "c": []},
                           main=[["start", "a"], ["start", "b"], ["start", "c"],
                                 ["for", "i", 0, 5000, ["pool.getPoolSize"]]])
        self.assertEqual(self.drawn("birth"), 3)

    def test_each_fault_opens_at_its_failure_with_its_cause_in_view(self) -> None:
        self.set_window(1280, 800)
        for name, token in CAUSES:
            with self.subTest(name, token=token):
                [run] = self.open(name, "--replay", token, status=1)
                self.assertIn(f"Step {run['failure']['step']} of {run['steps']}, the failure",
                              self.part(".position").text)
                self.assertTrue(self.is_in_view(self.part(".outcome")))
                shown, failure = self.part(".failure").text, run["failure"]
                for text in failure["state"] + [clue["text"] for clue in failure["clues"]]:
                    self.assertIn(text, shown)

    def test_the_steps_that_led_to_a_failure_are_links(self) -> None:
        self.open(*K3, status=1)
        self.part(".clues button").click()
        self.assertIn("base.getVolatile()", self.part(".source mark").text)
        self.assertIn("That is stale", self.part(".event").text)
        self.press("]")
        self.assertIn("worker 1 sets base", self.part(".event").text)
        self.press("f")
        self.assertEqual(self.step(), 187)

    def test_in_a_narrow_window_the_linked_or_failing_panel_is_in_view(self) -> None:
        self.set_window(1000, 700)
        self.open("sum")
        self.assertFalse(self.is_in_view(self.part(".now", 1)))
        self.follow("steps=5,9&side=2")
        self.assertTrue(self.is_in_view(self.part(".now", 1)))
        self.press("1")
        self.assertTrue(self.is_in_view(self.part(".now")))
        self.open("K5", "--exact", status=1)
        self.assertTrue(self.is_in_view(self.part(".outcome", 1)))

    def test_a_laptop_shows_the_controls_the_source_and_the_changed_queue_together(self) -> None:
        self.set_window(1280, 800)
        for side, run in enumerate(self.open("sum", "--seed", 2)):
            steal = [event for event in run["events"] if event["kind"] == "steal"][-1]
            self.follow(f"steps={steal['step']},{steal['step']}")
            for selector in ("[data-action=nextEvent]", ".now", ".source mark", ".slot.leaving"):
                self.assertTrue(self.is_in_view(self.part(selector, side)), selector)

    def test_a_phone_scrolls_down_only_and_a_swipe_keeps_the_step(self) -> None:
        for width, arguments, status in [(500, K3, 1), (375, K3, 1), (375, ("sum",), 0)]:
            self.set_window(width, 700)
            self.open(*arguments, status=status)
            self.assertEqual(self.browser.execute_script(OVERFLOWS), [])
        before = self.step()
        top = self.browser.execute_script(
            "arguments[0].scrollIntoView({block: 'center'});"
            "return arguments[0].getBoundingClientRect().top", self.part(".timeline"))

        def touch(*heights: int) -> None:
            for index, y in enumerate(heights):
                self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {
                    "type": "touchMove" if index else "touchStart",
                    "touchPoints": [{"x": 250, "y": top + y}]})
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent",
                                         {"type": "touchEnd", "touchPoints": []})

        touch(50)
        self.wait_for(lambda: self.step() != before)
        self.press(Keys.HOME)
        touch(80, 75, 50, 20)
        self.assertEqual(self.step(), 1)

    def test_the_step_that_steals_is_marked_and_a_placeholder_is_explained(self) -> None:
        _, jdk8 = self.open("sum", "--seed", 2)
        self.assertIn("A placeholder is an empty task", self.part(".pools", 1).text)
        steal = next(event for event in jdk8["events"] if event["kind"] == "steal")
        self.follow(f"steps=1,{steal['step']}&side=2")
        self.assertIn(f"steals {self.part('.slot.leaving', 1).text} from", steal["text"])
        self.assertIn(f"taken by worker {steal['thread']}", self.part(".queues .changed", 1).text)
        self.press(Keys.LEFT, shift=True)
        self.assertEqual(self.parts(".slot.leaving", 1), [])

    def test_the_workers_of_a_stopped_pool_are_terminating_and_ctl_is_in_fields(self) -> None:
        runs = self.open("sum")
        leaves = [next(event for event in run["events"] if event["kind"] == "leave")
                  for run in runs]
        self.follow("steps=" + ",".join(str(leave["step"]) for leave in leaves))
        for side in (0, 1):
            self.assertIn("terminating", self.part(".queues", side).text)
            self.assertNotIn("scanning", self.part(".queues", side).text)
            self.assertRegex(self.part(".access", side).text, r"changes ctl from \[-?\d+ active")

    def test_the_common_pool_is_named_and_an_unused_one_explained(self) -> None:
        self.open("completers")
        self.assertRegex(self.part(".pools").text,
                         r"In the common pool(.|\n)*ForkJoinPool-1 gets no work")

    def test_the_keyboard_reaches_every_control_and_keeps_a_visible_focus(self) -> None:
        self.set_window(1280, 800)
        self.open(*K3, status=1)
        controls = {each for each in self.browser.find_elements(
            By.CSS_SELECTOR, "button, input, summary") if each.is_displayed()}
        for _ in range(len(controls) + 10):
            self.press(Keys.TAB)
            focused = self.browser.switch_to.active_element
            if focused in controls:
                controls.remove(focused)
                self.assertTrue(self.is_in_view(focused), focused.text)
                self.assertEqual(focused.value_of_css_property("outline-style"), "solid")
        self.assertEqual(controls, set())

        event = self.part(".events button")
        text = event.text
        event.send_keys(Keys.ENTER)
        self.assertEqual(self.browser.switch_to.active_element.text, text)
        self.press(Keys.END)
        self.assertIn(self.browser.switch_to.active_element, self.parts(".events button"))

    def test_copying_a_link_says_whether_it_worked(self) -> None:
        self.open("fib")
        for side, (outcome, said) in enumerate([("resolve", "Copied"), ("reject", "refused")]):
            self.browser.execute_script(
                f"navigator.clipboard.writeText = () => Promise.{outcome}()")
            self.part(".share", side).click()
            self.assertIn(said, self.part(".shared", side).text)
        self.assertEqual(self.browser.switch_to.active_element, self.part(".link", 1))

    def test_the_page_follows_the_colour_scheme(self) -> None:
        self.open("fib")
        for scheme, dark, light in [("light", "color", "background-color"),
                                    ("dark", "background-color", "color")]:
            self.set_window(1280, 800, scheme)
            body = self.browser.find_element(By.TAG_NAME, "body")
            dark_red, light_red = (int(re.findall(r"\d+", body.value_of_css_property(name))[0])
                                   for name in (dark, light))
            self.assertTrue(dark_red < 50 and light_red > 200, scheme)

    def test_the_tree_has_each_task_beside_its_parent_in_its_threads_colour(self) -> None:
        for name, size, columns in [("sum", 12, [1, 2, 4]), ("fib", 4, [1, 2, 4, 2]),
                                    ("submitters", 2, [6]), ("completers", None, [1, 2, 4, 8])]:
            for side, _ in enumerate(self.open(name, *(["--size", size] if size else []))):
                lefts = [box.rect["x"] for box in self.parts(".tree rect", side)]
                self.assertEqual([lefts.count(x) for x in sorted(set(lefts))], columns, name)
        pairs = {(box.get_attribute("textContent")[-2:],
                  box.find_element(By.TAG_NAME, "rect").value_of_css_property("color"))
                 for box in self.parts(".tree g")}
        self.assertEqual([len(set(each)) for each in zip(*pairs)], [len(pairs)] * 2)
        self.assertGreater(len(pairs), 1)
        self.parts(".tree g")[-1].click()
        self.assertRegex(self.part(".event").text, r"(takes|steals) node\(0\)")

    def save(self, action: str, name: str) -> Any:
        self.browser.execute_cdp_cmd("Page.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(self.scratch)})
        self.part(f"[data-action={action}]").click()
        file = self.scratch / name
        self.wait_for(lambda: file.exists() and file.read_text().endswith("</svg>"))
        return ElementTree.parse(file).getroot()

    def test_the_timeline_and_the_tree_are_saved_with_their_colours_and_legends(self) -> None:
        self.open("sum")
        timeline = self.save("saveTimeline", "jdk-7-threads.svg")
        self.assertLessEqual({"worker 3", "blocked"}, set(timeline.itertext()))
        self.assertIn("rgb(0, 158, 115)",
                      [path.get("fill") for path in timeline.iter(SVG + "path")])
        tree = self.save("saveTree", "jdk-7-tasks.svg")
        self.assertLessEqual({"sum(1,100)", "worker 3 (T3)"}, set(tree.itertext()))
        self.assertGreater(len({box.get("fill") for box in tree.iter(SVG + "rect")}), 10)

    def test_labels_with_markup_or_without_end_stay_text_and_in_their_place(self) -> None:
        markup = "</script><img id=made src=x>]]>&amp;{{data}}"
        for label in (markup, "W" * 5000):
            self.page.write_text(self.outcome(os.environ["LABELLED_PAGE"], label, status=0).stdout)
            for width in (375, 1280):
                self.set_window(width, 800)
                self.follow("")
                self.assertEqual(self.browser.execute_script(OVERFLOWS), [])
                self.assertEqual(self.browser.execute_script(WALK), [])
                self.assertEqual(self.browser.execute_script(OVERFLOWS), [])
            self.assertEqual(self.browser.find_elements(By.ID, "made"), [])
            self.assertIn(label, self.part(".clues").get_attribute("textContent"))
            self.assertTrue(self.is_in_view(self.part("[data-action=nextEvent]")))
            tree = self.save("saveTree", "the-run-tasks.svg")
            self.assertIn(label, "".join(tree.itertext()))
            (self.scratch / "the-run-tasks.svg").unlink()

    def test_a_link_leads_back_to_its_step_and_a_broken_one_does_no_harm(self) -> None:
        jdk7, _ = self.open("sum")
        self.part("[data-action=nextEvent]", 1).click()
        wanted = [self.step(0), self.step(1)]
        self.part(".share", 1).click()
        link = self.part(".link", 1).get_attribute("value")
        self.browser.get("about:blank")
        self.browser.get(link)
        self.press(Keys.RIGHT, shift=True)
        self.assertEqual([self.step(0), self.step(1)], [wanted[0], wanted[1] + 1])

        self.browser.get("about:blank")
        self.browser.get(f"{self.page.as_uri()}#steps=99999999,x&side=7")
        self.assertEqual(self.step(), jdk7["steps"])

    def test_every_named_scenario_can_be_walked_through(self) -> None:
        for line in self.fjlab("explore", "--list").stdout.splitlines():
            with self.subTest(line.split()[0]):
                self.open(line.split()[0], status=None)  # some are meant to fail
                self.assertEqual(self.browser.execute_script(WALK), [])

    def test_a_users_text_stays_text(self) -> None:
        markup = "</script><!--<b id=made>{{data}}\"\\ é</b>"
        self.open_scenario(about=markup, main=[["pool.invoke", "a"]], tasks={"a": [1]})
        self.assertIn(markup, self.browser.find_element(By.ID, "heading").text)
        self.assertEqual(self.browser.find_elements(By.ID, "made"), [])

    def test_it_stays_responsive_past_100000_steps(self) -> None:
        jdk7, _ = self.open("sum", "--size", 500)
        self.assertGreater(jdk7["steps"], 100_000)
        for _ in range(3):
            self.press("+")
        milliseconds = self.browser.execute_script(TIME_JUMPS)
        print(f"{jdk7['steps']} steps: {milliseconds:.1f} ms a jump")
        self.assertLess(milliseconds, 100)


if __name__ == "__main__":
    unittest.main()
