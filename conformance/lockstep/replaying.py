"""Feeding traces to the C++ replayer and reading its verdicts."""

import platform
import subprocess
from pathlib import Path
from typing import NamedTuple

from tools.project import Unusable

# A planted error may make the port loop without a step, which no trace can interrupt.
SECONDS_FOR_ALL = 300
# A run that ends stuck can never be freed.
RUNS_PER_PROCESS = 2000


class Result(NamedTuple):
    steps: int
    ending: str
    verdict: str  # ok, unfinished, unexpected or mismatch
    details: str


def launcher(program: Path) -> list[str]:
    """Older sanitizer runtimes crash under wide address-space randomisation."""
    command = ["setarch", platform.machine(), "-R"]
    sanitized = any(part.endswith(("-asan", "-tsan")) for part in program.parts)
    usable = sanitized and subprocess.run([*command, "true"], check=False).returncode == 0
    return command if usable else []


def first_mismatch(program: Path, traces: bytes) -> str | None:
    """Replays them all at once, and says where a step first differed."""
    try:
        replay = subprocess.run([*launcher(program), program, "--stop-at-mismatch"], input=traces,
                                capture_output=True, timeout=SECONDS_FOR_ALL, check=False)
    except subprocess.TimeoutExpired as error:
        raise Unusable("the replay did not end") from error
    results = [line.split() for line in replay.stdout.decode().splitlines() if line[:1] != " "]
    for _, seed, steps, _, verdict in results:
        if verdict == "mismatch":
            return f"seed {seed}, step {int(steps) + 1}"
    if len(results) != traces.count(b"forkjoin-trace "):
        raise Unusable(f"the replayer died without a verdict:\n{replay.stderr.decode()}")
    return None


class Replayer:
    """A replayer process, which is replaced if it dies."""

    def __init__(self, program: Path) -> None:
        self.command = [*launcher(program), str(program)]
        self.process = self._start()
        self.runs = 0
        self.failed = False

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def replay(self, trace: bytes) -> Result:
        self.runs += 1
        if self.runs % RUNS_PER_PROCESS == 0:
            self.close()
            self.process = self._start()
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(trace)
            self.process.stdin.flush()
        except BrokenPipeError:
            return self._died()
        details = ""
        for raw in self.process.stdout:
            line = raw.decode(errors="replace")
            if not line.startswith(" "):
                _, _, steps, ending, verdict = line.split()
                return Result(int(steps), ending, verdict, details)
            details += line
        return self._died()

    def _died(self) -> Result:
        status = self.close()
        self.process = self._start()
        return Result(0, "crash", "mismatch", f"  the replayer died with status {status}\n")

    def close(self) -> int:
        self.process.communicate()
        # A sanitizer's check for leaks shows only here.
        self.failed |= self.process.returncode != 0
        return self.process.returncode
