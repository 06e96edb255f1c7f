"""Running CMake's presets from the scripts in this directory."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def succeeds(*command: str | Path) -> bool:
    """Run a command with its output shown as progress, which keeps standard output for results."""
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


def build(preset: str) -> bool:
    return (succeeds("cmake", "--preset", preset, "--log-level=WARNING")
            and succeeds("cmake", "--build", "--preset", preset))
