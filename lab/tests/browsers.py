"""Headless Chromium and Firefox, with what WebDriver itself lacks: viewport, scheme and errors."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

import websocket  # type: ignore[import]
from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService
from tools.project import Unusable, conda_package


def geckodriver() -> str:
    """Debian has none."""
    if found := shutil.which("geckodriver"):
        return found
    if prefix := conda_package("geckodriver", "geckodriver"):
        return str(prefix / "bin/geckodriver")
    raise Unusable("put geckodriver on the PATH, or micromamba so that conda-forge's can be "
                   "installed")


class Chromium:
    """The shell is the same engine with no tabs or toolbars, which cost more than the page does."""

    def __init__(self, downloads: Path) -> None:
        options: Any = webdriver.ChromeOptions()
        # Debian's command is a script. The driver would end only that, and leave the browser.
        options.binary_location = shutil.which("chromium-headless-shell",
                                               path=f"/usr/lib/chromium:{os.environ['PATH']}")
        for argument in ("--disable-gpu", "--disable-quic", "--disable-background-networking",
                         *(["--no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver: Any = webdriver.Chrome(  # Selenium has few annotations
            service=ChromeService(str(shutil.which("chromedriver"))), options=options)
        self.driver.execute_cdp_cmd("Page.setDownloadBehavior",
                                    {"behavior": "allow", "downloadPath": str(downloads)})

    def set_size(self, width: int, height: int) -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def set_scheme(self, scheme: str) -> None:
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def take_messages(self) -> list[str]:
        return [entry["message"] for entry in self.driver.get_log("browser")]


class Firefox:
    def __init__(self, downloads: Path) -> None:
        options: Any = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("--headless")
        options.set_capability("webSocketUrl", True)
        del options.capabilities["moz:debuggerAddress"]  # Selenium's default, which Firefox dropped
        for name, value in {"browser.download.folderList": 2,
                            "browser.download.dir": str(downloads),
                            "browser.download.alwaysOpenPanel": False,
                            "network.dns.disabled": True,
                            # One process for pages, and no more in reserve.
                            "dom.ipc.processPrelaunch.enabled": False}.items():
            options.set_preference(name, value)
        # The scheme is a preference, and only the browser's own context may set one.
        service = FirefoxService(geckodriver(), service_args=["--allow-system-access"],
                                 log_path=os.devnull)
        self.driver: Any = webdriver.Firefox(service=service, options=options)
        self.socket = websocket.create_connection(self.driver.capabilities["webSocketUrl"],
                                                  timeout=120, suppress_origin=True)
        self.messages: list[str] = []
        self.command("session.subscribe", events=["log.entryAdded"])

    def command(self, method: str, **parameters: object) -> None:
        """One of WebDriver BiDi's. What the page has logged comes ahead of the answer."""
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv()))["type"] == "event":
            self.messages.append(message["params"]["text"])
        assert message["type"] == "success", message

    def set_size(self, width: int, height: int) -> None:
        self.command("browsingContext.setViewport", context=self.driver.current_window_handle,
                     viewport={"width": width, "height": height})

    def set_scheme(self, scheme: str) -> None:
        with self.driver.context("chrome"):
            self.driver.execute_script(
                "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', "
                "arguments[0])", ["dark", "light"].index(scheme))

    def take_messages(self) -> list[str]:
        self.command("session.status")
        messages, self.messages = self.messages, []
        return messages


BROWSERS: dict[str, type[Chromium] | type[Firefox]] = {"chromium": Chromium, "firefox": Firefox}
