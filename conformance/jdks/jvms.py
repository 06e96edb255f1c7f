"""Running scenarios in JVMs: side by side while they wait, and one at a time while they compute."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from conformance.jdks.installs import Jdk
from conformance.jdks.scenario import HERE, Scenario
from conformance.jdks.tally import Tally
from conformance.lockstep.recording import RECORDER, compile_java, compile_recorder, libraries
from tools.project import Unusable

DEFAULT_THREAD_CAP = 512
MOST_JVMS = 16
MOST_RUNS_IN_A_JVM = 20_000
SILENT_SECONDS = 120
COMMON = "-Djava.util.concurrent.ForkJoinPool.common"


class Settings(NamedTuple):
    scheduled: bool = False
    time_limit: float | None = None
    thread_cap: int = DEFAULT_THREAD_CAP
    notes: bool = False


@dataclass
class Job:
    """One scenario on one JDK. Under the scheduler, a run's number is its seed."""

    jdk: Jdk
    scenario: Scenario
    numbers: range
    tally: Tally = field(default_factory=Tally)
    error: str | None = None


Batch = list[tuple[Job, int]]


def class_path(scheduled: bool) -> str:
    runner = HERE / "runner"
    shared = [runner / "Order.java", runner / "Outcome.java"]
    if scheduled:
        return compile_java("scheduled_runner", [*shared, runner / "ScheduledRunner.java"],
                            compile_recorder())
    sources = [*shared, *runner.glob("Real*.java"), *RECORDER.glob("host/*.java"),
               *RECORDER.glob("program/*.java")]
    return compile_java("real_runner", sources, libraries(), release=7)


def batches(jobs: list[Job], scheduled: bool) -> Iterator[Batch]:
    """A JVM has only one common pool, so a real run that may use it gets a JVM to itself."""
    shared: dict[Jdk, Batch] = {}
    alone: Batch = []
    for job in jobs:
        needs_own = not scheduled and job.scenario.may_use_common_pool()
        batch = alone if needs_own else shared.setdefault(job.jdk, [])
        batch.extend((job, number) for number in job.numbers)
    for batch in shared.values():
        for start in range(0, len(batch), MOST_RUNS_IN_A_JVM):
            yield batch[start:start + MOST_RUNS_IN_A_JVM]
    yield from ([run] for run in alone)


def cause_in(errors: str, status: int) -> str:
    lines = [line for line in errors.splitlines() if line.strip() and not line[0].isspace()
             and not line.startswith("Picked up")]
    return lines[-1].removeprefix("Caused by: ") if lines else f"exit status {status}"


class Launcher:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.classes = class_path(settings.scheduled)
        self.processor = threading.Lock()
        self.stopping = threading.Event()

    def run(self, jobs: list[Job]) -> None:
        total = sum(len(job.numbers) for job in jobs)
        finished = threading.Event()

        def show_progress() -> None:
            while not finished.wait(15):
                print(f"{sum(job.tally.runs for job in jobs):,} of {total:,} runs", file=sys.stderr)

        threading.Thread(target=show_progress, daemon=True).start()
        with ThreadPoolExecutor(MOST_JVMS) as pool:
            try:
                list(pool.map(self.complete, batches(jobs, self.settings.scheduled)))
            finally:
                self.stopping.set()
                finished.set()

    def complete(self, batch: Batch) -> None:
        while batch and not batch[0][0].error:
            try:
                batch = self.launch(batch)
            except Unusable as error:
                for job, _ in batch:
                    job.error = str(error)

    def command(self, jdk: Jdk, first: Scenario) -> list[str | Path]:
        options = ["-XX:+UseSerialGC", "-cp", self.classes]
        if self.settings.scheduled:
            # Most of the time goes to switching threads, so the optimising compiler does not pay.
            return [jdk.java if jdk.feature >= 17 else "java", *options, "-XX:TieredStopAtLevel=1",
                    "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                    "runner.ScheduledRunner"]
        if jdk.feature > 8:  # for the pool's two protected methods
            options.append("--add-opens=java.base/java.util.concurrent=ALL-UNNAMED")
        return [jdk.java, *options, "-Xss16m",
                f"{COMMON}.parallelism={first.json['commonParallelism']}",
                f"{COMMON}.threadFactory=runner.RealRunner$CommonFactory", "runner.RealRunner"]

    def order(self, batch: Batch) -> dict[str, Any]:
        settings, jdk = self.settings, batch[0][0].jdk
        scenarios = list(dict.fromkeys(job.scenario for job, _ in batch))
        about = {each: {"scenario": index, "limitNanos": int(
            1e9 * (settings.time_limit or each.time_limit(settings.scheduled)))}
            for index, each in enumerate(scenarios)}
        return {"jdk": jdk.feature, "javaHome": jdk.home, "threadCap": settings.thread_cap,
                "notes": settings.notes, "scenarios": [each.json for each in scenarios],
                "runs": [{"seed": number, **about[job.scenario]} for job, number in batch]}

    def launch(self, batch: Batch) -> Batch:
        """Starts one JVM, and gives the runs that it left undone."""
        order = self.order(batch)
        longest = 0 if self.settings.scheduled else max(r["limitNanos"] for r in order["runs"])
        undone = dict(enumerate(batch))
        with tempfile.TemporaryFile("w+") as request, ExitStack() as turn:
            turn.enter_context(self.processor)
            if self.stopping.is_set():
                return []
            json.dump(order, request)
            request.seek(0)
            for line in self.lines(self.command(batch[0][0].jdk, batch[0][0].scenario),
                                   request.fileno(), longest / 1e9 + SILENT_SECONDS):
                if line == "resting\n":
                    turn.close()
                elif line.startswith("{"):  # the JVM may print warnings of its own
                    outcome = json.loads(line)
                    job, number = undone.pop(outcome["run"])
                    job.tally.add(number, outcome)
        if len(undone) == len(batch):
            raise Unusable("its JVM ended without making a run")
        return list(undone.values())

    def lines(self, command: list[str | Path], request: int, patience: float) -> Iterator[str]:
        heard = time.monotonic()
        ended = threading.Event()
        with (tempfile.TemporaryFile("w+", errors="replace") as errors,
              subprocess.Popen(command, stdin=request, stdout=subprocess.PIPE, stderr=errors,
                               text=True, errors="replace") as jvm):

            def guard() -> None:
                while not ended.wait(0.2):
                    if self.stopping.is_set() or time.monotonic() - heard > patience:
                        jvm.kill()

            threading.Thread(target=guard, daemon=True).start()
            assert jvm.stdout
            for line in jvm.stdout:
                heard = time.monotonic()
                yield line
            status = jvm.wait()
            ended.set()
            errors.seek(0)
            if time.monotonic() - heard > patience:
                raise Unusable(f"its JVM was silent for {patience:.0f} s")
            if status != 0:
                raise Unusable(f"its JVM failed: {cause_in(errors.read(), status)}")


def run(jobs: list[Job], settings: Settings) -> None:
    """Fills in each job's tally, or its error."""
    if jobs:
        Launcher(settings).run(jobs)
