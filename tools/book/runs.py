"""Make the viewer's page for each run that a lesson shows, and link it under the command."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from tools.project import RELEASES, ROOT, Unusable

FJLAB = Path(os.environ.get("FJLAB") or ROOT / "build" / "release" / "lab" / "fjlab")
COMMANDS = re.compile(r"^```sh\n(.*?)^```\n", re.M | re.S)
# The other options only choose what is printed.
CHOOSE_THE_RUN = ("--size", "--parallelism", "--variant", "--seed", "--replay")
LESSONS = (Path("README.md"), Path("docs/learn"))


def run_of(command: str) -> list[str] | None:
    """The arguments of `fjlab trace`, if the command shows one run of the original designs."""
    words = shlex.split(command, comments=True)
    options = dict(zip(words, words[1:]))
    is_one_run = {"trace": "--seeds" not in words, "explore": "--replay" in words}
    design = options.get("--variant") or options.get("--replay", "jdk7").partition("-")[0]
    if not is_one_run.get(options.get("./run", "")) or design not in RELEASES:
        return None
    return [words[2], *(word for name in CHOOSE_THE_RUN if name in options
                        for word in (name, options[name])), *{"--exact"}.intersection(words)]


def page_of(run: list[str], site: Path) -> Path:
    page = Path("runs", "-".join(word.removeprefix("--") for word in run) + ".html")
    if not (site / page).exists():
        (site / page).parent.mkdir(parents=True, exist_ok=True)
        result = subprocess.run([FJLAB, "trace", *run, "--html", site / page], text=True,
                                capture_output=True, check=False, timeout=300,
                                env=os.environ | {"FJLAB_VARIANTS": ",".join(RELEASES)})
        if result.returncode not in (0, 1):  # a fault's run ends with a finding
            raise Unusable(f"fjlab trace {shlex.join(run)}: {result.stderr}")
    return page


def link(page: Path, command: str, run: list[str], site: Path) -> str:
    start = re.search(r"--accesses (\d+)", command)
    design = re.search(r"\bjdk(\d)", " ".join(run))
    address = os.path.relpath(page_of(run, site), page.parent)
    return (f'<a href="{address}{f"#steps={start[1]}" if start else ""}">'
            f'Step through {run[0]}{f" on JDK {design[1]}" if design else ""}</a>')


def linked(page: Path, text: str, site: Path) -> str:
    def replace(block: re.Match[str]) -> str:
        links = [link(page, command, run, site) for command in block[1].splitlines()
                 if (run := run_of(command))]
        return block[0] + (f'\n<p class="runs">{" ".join(links)}</p>\n\n' if links else "")
    return COMMANDS.sub(replace, text) if any(map(page.is_relative_to, LESSONS)) else text
