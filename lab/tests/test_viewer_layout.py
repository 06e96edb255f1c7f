"""What the trace's page keeps in view, on a laptop and on a phone."""

import re
from typing import Any

from lab.tests.browser_case import K3, OVERFLOWS, BrowserCase
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

# Of the parts that must stay, those that are out of view at any of these steps.
LOST_FROM_VIEW = """
    const [side, steps, selectors] = arguments;
    return steps.flatMap((step) => {
      goTo(step, side);
      return selectors.filter((each) => !isInView(parts(each, side)[0]))
        .map((each) => `${each} at step ${step}`);
    });"""

# For each box that hides something below its edge, the sign that it shows there.
SIGNS_BELOW = """
    return parts('*').filter((each) => getComputedStyle(each).overflowY === 'auto' &&
                                       each.scrollHeight - each.scrollTop > each.clientHeight + 2)
      .map((each) => [each.classList[0], getComputedStyle(each, '::after').content !== 'none' &&
                                         each.dataset.beyond.includes('▼')]);"""


class LayoutTest(BrowserCase):
    def test_in_a_narrow_window_the_linked_or_failing_panel_is_in_view(self) -> None:
        self.browser.set_size(1000, 700)
        self.open("join_buried")
        self.assertFalse(self.is_in_view(".now", 1))
        self.visit("steps=5,9&side=2")
        self.assertTrue(self.is_in_view(".now", 1))
        self.press("1")
        self.assertTrue(self.is_in_view(".now"))
        self.open("K5", "--exact", status=1)
        self.assertTrue(self.is_in_view(".outcome", 1))

    def test_a_laptop_keeps_the_heads_the_source_and_the_changed_queue_in_view(self) -> None:
        self.browser.set_size(1280, 800)
        selectors = ["[data-action=nextEvent]", ".now", ".axis", ".source mark", ".words td",
                     ".queues", ".queues th", ".slot.leaving"]
        for side, run in enumerate(self.open("sum")):
            steals = [event["step"] for event in run["events"] if event["kind"] == "steal"]
            self.assertEqual(self.script(LOST_FROM_VIEW, side, steals[::3], selectors), [])

        self.each(".timeline, .queues", "each.scrollTop = each.scrollHeight")
        self.assertNotIn(0, self.each(".timeline, .queues", "each.scrollTop"))
        for selector in (".axis", ".words td", ".queues th"):
            self.assertTrue(self.is_in_view(selector), selector)

    def test_a_phone_shows_every_step_that_led_to_a_failure(self) -> None:
        for width in (500, 375):
            self.browser.set_size(width, 700)
            self.open(*K3, status=1)
            self.assertEqual(self.script(OVERFLOWS), [])
        self.each(".clues", "each.scrollIntoView({block: 'center'})")
        self.assertEqual(self.each(".clues button", "isInView(each)"), [True] * 7)
        self.assertEqual(self.each(".failure", "each.scrollHeight - each.clientHeight"), [0])

    def test_a_phone_marks_the_spares_and_each_list_that_goes_on(self) -> None:
        self.browser.set_size(375, 700)
        jdk7, _ = self.open("sum")
        self.go_to(next(event["step"] for event in jdk7["events"] if event["kind"] == "idle"))
        self.assertEqual(self.script(OVERFLOWS), [])
        self.assertEqual(self.each(".timeline text", "each.textContent").count("spare"),
                         jdk7["spares"])

        self.each(".timeline, .queues", "each.scrollTop = 0")
        self.wait_for(lambda: self.each(".timeline, .queues", "each.dataset.above") == ["", ""])
        signs = dict(self.script(SIGNS_BELOW))
        self.assertLessEqual({"timeline", "queues"}, signs.keys())
        self.assertEqual(set(signs.values()), {True}, signs)
        self.each(".queues", "each.scrollTop = each.scrollHeight")
        self.wait_for(lambda: self.each(".queues", "each.dataset.above + each.dataset.beyond")
                      == ["▲"])

    def touch(self, *heights: int) -> None:
        finger = PointerInput("touch", "finger")  # type: ignore[no-untyped-call]
        actions: Any = ActionBuilder(self.driver, mouse=finger, duration=0)
        actions.pointer_action.move_to_location(250, heights[0]).pointer_down()
        for height in heights[1:]:
            actions.pointer_action.move_to_location(250, height)
        actions.pointer_action.pointer_up()
        actions.perform()

    def test_a_tap_on_the_timeline_goes_to_a_step_and_a_swipe_does_not(self) -> None:
        self.browser.set_size(375, 700)
        self.open("sum")
        before = self.step()
        self.each(".timeline", "each.scrollIntoView({block: 'center'})")
        [top] = self.each(".timeline", "Math.round(each.getBoundingClientRect().top)")
        self.touch(top + 50)
        self.wait_for(lambda: self.step() != before)
        self.press(Keys.HOME)
        self.touch(top + 80, top + 75, top + 50, top + 20)
        self.assertEqual(self.step(), 1)

    def test_the_page_follows_the_colour_scheme(self) -> None:
        self.open(*K3, status=1)

        def red(name: str) -> int:
            colour = self.script(f"return getComputedStyle(document.body).{name}")
            return int(re.findall(r"\d+", colour)[0])

        for scheme, dark, light in [("dark", "backgroundColor", "color"),
                                    ("light", "color", "backgroundColor")]:
            self.browser.set_scheme(scheme)
            self.wait_for(lambda: red(dark) < 50 and red(light) > 200)
