"""The base of the tests that open a trace's page. The variable VIEWER_BROWSER names the browser."""

import atexit
import contextlib
import functools
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import psutil
from lab.tests.browsers import BROWSERS, Chromium, Firefox
from lab.tests.fjlab_case import FjlabCase
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

T = TypeVar("T")

K3 = ("K3", "--replay", "jdk8-exact-fj1-s1-70t1")
K12 = ("K12", "--replay", "jdk8-exact-fj1-s1")

# For every script. Each request to a browser costs more than most do, so they ask a lot at once.
HELPERS = """
    const panels = [...document.querySelectorAll('main .panel')];
    const parts = (selector, side = 0) => [...panels[side].querySelectorAll(selector)];
    const goTo = (step, side = 0) => {
      const [slider] = parts('.slider', side);
      slider.value = step;
      slider.dispatchEvent(new Event('input'));
    };
    // Whether its first and last lines are in the window, and no box has scrolled them away.
    const isInView = (element) => {
      const lines = [...element.getClientRects()];
      return lines.length > 0 && lines.every(({left, top, bottom}) => [top + 2, bottom - 2].every(
        (y) => element.contains(document.elementFromPoint(left + 3, y))));
    };"""

# What is drawn past the window's right edge, outside the tree, or scrolls sideways by itself.
OVERFLOWS = """
    const edge = document.documentElement.clientWidth;
    return [...document.querySelectorAll('html, body *:not(svg *, .tree, .tree *, .slot)')]
      .filter((each) => each.getBoundingClientRect().right > edge + 1 ||
                        (each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1))
      .map((each) => each.getAttribute('class') || each.tagName);"""

# The steps, of some 16 in each run, at which the page shows a value that is missing.
WALK = """
    return panels.flatMap((panel, side) => {
      const last = parts('.slider', side)[0].max;
      return Array.from({length: 17}, (_, i) => Math.ceil(last * i / 16)).filter((step) => {
        goTo(step, side);
        return /undefined|NaN/.test(panel.textContent);
      });
    });"""


@functools.cache
def session() -> tuple[Chromium | Firefox, Path]:
    """One browser for all the tests, and a folder for its pages and downloads."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    browser = BROWSERS[os.environ["VIEWER_BROWSER"]](Path(folder.name))
    atexit.register(browser.driver.quit)
    return browser, Path(folder.name)


class BrowserCase(FjlabCase):
    pages: dict[tuple[object, ...], tuple[Path, list[Any]]] = {}

    def setUp(self) -> None:
        self.browser, self.folder = session()
        self.driver = self.browser.driver
        self.browser.set_size(1400, 1300)

    def tearDown(self) -> None:
        # The page's policy turns any request for another file into an error here.
        self.assertEqual(self.browser.take_messages(), [])

    def sample(self, cases: Iterable[T]) -> list[T]:
        """Of pages that differ only in their data, the slower browser gets every sixth."""
        return list(cases)[::6 if isinstance(self.browser, Firefox) else 1]

    def trace(self, *arguments: object, status: int | None = 0) -> list[Any]:
        """Makes this the page that `visit` opens, and gives its runs."""
        if arguments not in self.pages:
            page = self.folder / f"{len(self.pages)}.html"
            report = self.report("trace", *arguments, "--html", page, status=status)
            self.pages[arguments] = page, list(report["variants"].values())
        self.page, runs = self.pages[arguments]
        return runs

    def visit(self, fragment: str = "") -> None:
        # Or else the browser keeps the page that it has, and only moves to the fragment.
        if fragment:
            self.driver.get("about:blank")
        self.driver.get(self.page.as_uri() + (fragment and f"#{fragment}"))

    def open(self, *arguments: object, status: int | None = 0) -> list[Any]:
        runs = self.trace(*arguments, status=status)
        self.visit()
        return runs

    def open_scenario(self, **keys: object) -> list[Any]:
        return self.open(self.scenario(**keys))

    def script(self, body: str, *arguments: object) -> Any:
        return self.driver.execute_script(HELPERS + body, *arguments)

    def processor_seconds(self, body: str, *arguments: object) -> float:
        """What a script costs the browser's busiest process. Other work would stretch the clock."""
        def used() -> dict[int, float]:
            seconds = {}
            for process in psutil.Process(self.driver.service.process.pid).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    seconds[process.pid] = sum(process.cpu_times()[:2])
            return seconds

        before = used()
        self.script(body, *arguments)
        return max(after - before.get(pid, 0) for pid, after in used().items())

    def go_to(self, step: int, side: int = 0) -> None:
        self.script("goTo(...arguments)", step, side)

    def each(self, selector: str, expression: str, side: int = 0) -> list[Any]:
        """The expression's value for `each` of a panel's parts."""
        return list(self.script(f"return parts(...arguments).map((each) => {expression})",
                                selector, side))

    def part(self, selector: str, side: int = 0) -> Any:
        return self.script("return parts(...arguments)[0]", selector, side)

    def text(self, selector: str, side: int = 0) -> str:
        """As it is rendered, with a space between the cells of a table."""
        return str(self.each(selector, r"each.innerText.replace(/[ \t]+/g, ' ').trim()", side)[0])

    def step(self, side: int = 0) -> int:
        return int(self.text(".position", side).split()[1])

    def is_in_view(self, selector: str, side: int = 0) -> bool:
        return bool(self.each(selector, "isInView(each)", side)[0])

    def actions(self) -> Any:
        return ActionChains(self.driver, duration=0)  # type: ignore[no-untyped-call]

    def press(self, keys: str, shift: bool = False) -> None:
        actions = self.actions()
        if shift:
            actions.key_down(Keys.SHIFT).send_keys(keys).key_up(Keys.SHIFT).perform()
        else:
            actions.send_keys(keys).perform()

    def wait_for(self, condition: Callable[[], object]) -> None:
        wait: Any = WebDriverWait(self.driver, timeout=30, poll_frequency=0.05)
        wait.until(lambda _: condition())
