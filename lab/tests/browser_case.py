"""The base of the tests that open a trace's page in headless Chromium."""

import os
import shutil
from collections.abc import Callable
from typing import Any

from lab.tests.fjlab_case import FjlabCase
from selenium.webdriver import Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

QUIET = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update"]

# Whether the element's first and last lines are in the window, and no box has scrolled them away.
IS_IN_VIEW = """
    const lines = [...arguments[0].getClientRects()];
    return lines.length > 0 && lines.every(({left, top, bottom}) => [top + 2, bottom - 2].every(
      (y) => arguments[0].contains(document.elementFromPoint(left + 3, y))));"""


class BrowserCase(FjlabCase):
    browser: Any  # Selenium has few annotations

    @classmethod
    def setUpClass(cls) -> None:
        options: Any = ChromeOptions()
        for argument in QUIET + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        self.page = self.scratch / "page.html"
        self.set_window(1400, 1300)

    def tearDown(self) -> None:
        # The page's policy turns any request for another file into an error here.
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, *arguments: object, status: int | None = 0) -> list[Any]:
        report = self.report("trace", *arguments, "--html", self.page, status=status)
        self.browser.get(self.page.as_uri())
        return list(report["variants"].values())

    def open_scenario(self, **keys: object) -> list[Any]:
        return self.open(self.scenario(**keys))

    def part(self, selector: str, side: int = 0) -> Any:
        return self.parts(selector, side)[0]

    def step(self, side: int = 0) -> int:
        return int(self.part(".position", side).text.split()[1])

    def press(self, key: str, shift: bool = False) -> None:
        self.browser.switch_to.active_element.send_keys(Keys.SHIFT + key if shift else key)

    def parts(self, selector: str, side: int = 0) -> list[Any]:
        panel = self.browser.find_elements(By.CSS_SELECTOR, "main .panel")[side]
        return list(panel.find_elements(By.CSS_SELECTOR, selector))

    def follow(self, fragment: str) -> None:
        self.browser.get("about:blank")
        self.browser.get(f"{self.page.as_uri()}#{fragment}")

    def set_window(self, width: int, height: int, scheme: str = "light") -> None:
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def is_in_view(self, element: Any) -> bool:
        return bool(self.browser.execute_script(IS_IN_VIEW, element))

    def wait_for(self, condition: Callable[[], object]) -> None:
        wait: Any = WebDriverWait(self.browser, timeout=30, poll_frequency=0.05)
        wait.until(lambda _: condition())
