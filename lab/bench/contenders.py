"""Who is measured, and how to get one figure out of each."""

import json
import re
from pathlib import Path
from typing import NamedTuple, Protocol

from tools.project import (RELEASES, ROOT, Unusable, conda_package, designs, jdk_home, output_of,
                           succeeds)

HERE = Path(__file__).resolve().parent
BUILD = ROOT / "build" / "bench" / "lab" / "bench"

FORKING = ("fib", "queens", "skynet", "integrate")
SUBMITTING = ("submit", "roundTrip")
LOOPS = ("parallelFor", "parallelReduce")
# Other runtimes have one way to write fib, so this is compared with their "fib".
LAMBDA_FIB = "lambdaFib"
DESIGN = ("contended", "buried", "blocking", "rampUp", "wakeUp")
SCALING = ("largeFib",)

OWN_JDK = {name: f"JDK {java}" for name, java in designs().items()}
TIME_LIMIT = 300
# fib(n) forks F(n + 1) - 1 times.
FORKS_OF_FIB = 3_524_577


class Sample(NamedTuple):
    ms: float
    peak_kb: float | None = None


class Contender(Protocol):
    name: str
    workloads: tuple[str, ...]

    def sample(self, workload: str, threads: int, seconds: float) -> Sample:
        """The best time of one fresh process."""


class Native:
    def __init__(self, name: str, program: str, workloads: tuple[str, ...]) -> None:
        self.name = name
        self.program = BUILD / program
        self.workloads = workloads

    def sample(self, workload: str, threads: int, seconds: float) -> Sample:
        text = output_of(self.program, f"--benchmark_filter=^{workload}/{threads}/",
                         f"--benchmark_min_time={seconds}", "--benchmark_format=json",
                         seconds=TIME_LIMIT)
        run = json.loads(text)["benchmarks"][0]
        if run.get("error_occurred"):
            raise Unusable(f"{self.name}, {workload}: {run['error_message']}")
        return Sample(run["bestMs"], run["peakKb"])

    def instructions(self, workload: str) -> float:
        """For each fork of fib, on a pool's one worker, as callgrind counts them."""
        profile = BUILD / f"callgrind.{self.name}.{workload}"
        output_of("valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}",
                  "--toggle-collect=*::WorkerThread::main(*", self.program,
                  f"--benchmark_filter=^{workload}/1/", "--benchmark_min_time=0.001",
                  seconds=TIME_LIMIT)
        return int(re.findall(r"^totals: (\d+)", profile.read_text(), re.M)[0]) / FORKS_OF_FIB


class Jvm:
    workloads: tuple[str, ...] = FORKING + SUBMITTING + DESIGN

    def __init__(self, name: str, home: Path) -> None:
        self.name = name
        self.java = home / "bin" / "java"
        self.classes = BUILD / name.replace(" ", "")
        self.classes.mkdir(exist_ok=True)
        output_of(home / "bin" / "javac", "-Xlint:all", "-Werror", "-d", self.classes,
                  HERE / "Bench.java")

    def sample(self, workload: str, threads: int, seconds: float) -> Sample:
        return Sample(float(output_of(self.java, "-cp", self.classes, "Bench", workload,
                                      str(threads), str(seconds), seconds=TIME_LIMIT)))


class Rayon:
    name = "rayon"
    workloads: tuple[str, ...] = FORKING + LOOPS

    def __init__(self) -> None:
        output_of("cargo", "build", "--release", "--offline", cwd=HERE / "rayon")

    def sample(self, workload: str, threads: int, seconds: float) -> Sample:
        return Sample(float(output_of(BUILD / "rayon" / "release" / "bench_rayon", workload,
                                      str(threads), str(seconds), seconds=TIME_LIMIT)))


def install_taskflow() -> None:
    conda_package("taskflow", "taskflow>=4")


def assemble(only: str | None) -> tuple[list[Contender], dict[str, str]]:
    """Build everything. Returns the contenders, and for each absent one how to get it."""
    install_taskflow()
    for command in (["cmake", "--preset", "bench", "--log-level=WARNING"],
                    ["cmake", "--build", "--preset", "bench", "--target", "benchmarks"]):
        if not succeeds(*command):
            raise Unusable("the benchmarks did not build")

    found: list[Contender] = []
    missing = {}
    for name, title in OWN_JDK.items():
        if only in (None, name):
            found.append(Native(name, f"bench_{name}",
                                (*Jvm.workloads, LAMBDA_FIB, *LOOPS, *SCALING)))
        if name not in RELEASES or (only and OWN_JDK[only] != title):
            continue
        try:
            home = jdk_home(name, RELEASES[name])
        except Unusable as advice:
            missing[title] = str(advice)
        else:
            found.append(Jvm(title, home))

    for peer, remedy in (
            (Native("oneTBB", "bench_onetbb", FORKING + SUBMITTING + LOOPS),
             "install libtbb-dev"),
            (Native("OpenMP", "bench_openmp", FORKING), "use a compiler that has OpenMP"),
            (Native("Taskflow", "bench_taskflow", FORKING + SUBMITTING),
             "install Taskflow 4, or put micromamba on the PATH")):
        if peer.program.exists():
            found.append(peer)
        else:
            missing[peer.name] = remedy
    try:
        found.append(Rayon())
    except Unusable:
        missing[Rayon.name] = "install cargo and Debian's librust-rayon-dev"
    return found, missing


if __name__ == "__main__":
    # For './run lint', which reads taskflow.cpp too.
    install_taskflow()
