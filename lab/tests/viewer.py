"""Runs the viewer's tests in both browsers at once. Its arguments are unittest's, such as -k."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from lab.tests.browsers import BROWSERS, geckodriver
from tools.project import run_main


def passes_in(browser: str) -> bool:
    result = subprocess.run(
        [sys.executable, "-B", "-m", "unittest", "discover", "--start-directory", "lab/tests",
         "--pattern", "test_viewer*.py", *sys.argv[1:]],
        env={**os.environ, "VIEWER_BROWSER": browser}, text=True, check=False,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(f"In {browser}:\n{result.stdout}", flush=True)
    return result.returncode == 0


def main() -> bool:
    geckodriver()  # if there is none, say so once and not in every test
    with ThreadPoolExecutor() as threads:
        return all(list(threads.map(passes_in, BROWSERS)))


if __name__ == "__main__":
    run_main("viewer", main)
