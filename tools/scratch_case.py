"""The base of the scripts' tests: a scratch directory, and commands that must end as expected."""

import functools
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from tools.project import ROOT


class ScratchCase(unittest.TestCase):
    @functools.cached_property
    def scratch(self) -> Path:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        return Path(directory.name).resolve()

    def outcome(self, *command: object, status: int | None = 0,
                **options: Any) -> subprocess.CompletedProcess[str]:
        """With no status, any is accepted."""
        result = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False,
                                **options)
        self.assertIn(status, (None, result.returncode),
                      f"{command}\n{result.stdout}{result.stderr}")
        return result


def tiny_project(root: Path, cmake: str) -> None:
    """The real scripts and presets, around a CMakeLists.txt that needs no compiler."""
    shutil.copytree(ROOT / "tools", root / "tools", dirs_exist_ok=True)
    for name in ("run", "CMakePresets.json"):
        shutil.copy(ROOT / name, root)
    (root / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.25)\nproject(sample NONE)\n{cmake}")
