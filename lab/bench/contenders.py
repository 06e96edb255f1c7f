"""Who is measured, and how to get one figure out of each."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Protocol

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build" / "bench" / "lab" / "bench"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "forkjoin"

FORKING = ("fib", "queens", "skynet", "integrate")
SUBMITTING = ("submit", "roundTrip")
DESIGN = ("contended", "buried", "blocking", "rampUp", "wakeUp")
SCALING = ("largeFib",)

TIME_LIMIT = 300


class Failed(Exception):
    """A build failed, or a run gave a wrong result."""


class Sample(NamedTuple):
    ms: float
    peak_kb: float | None = None


class Contender(Protocol):
    name: str
    workloads: tuple[str, ...]

    def sample(self, workload: str, threads: int, seconds: float) -> Sample:
        """The best time of one fresh process."""


def output_of(*command: str | Path) -> str:
    try:
        return subprocess.run(command, cwd=ROOT, text=True, capture_output=True, check=True,
                              timeout=TIME_LIMIT).stdout
    except subprocess.CalledProcessError as error:
        raise Failed(f"{error}\n{error.stderr}") from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failed(str(error)) from error


class Native:
    def __init__(self, name: str, program: str, workloads: tuple[str, ...]) -> None:
        self.name = name
        self.program = BUILD / program
        self.workloads = workloads

    def sample(self, workload: str, threads: int, seconds: float) -> Sample:
        text = output_of(self.program, f"--benchmark_filter=^{workload}/{threads}/",
                         f"--benchmark_min_time={seconds}", "--benchmark_format=json")
        run = json.loads(text)["benchmarks"][0]
        if run.get("error_occurred"):
            raise Failed(f"{self.name}, {workload}: {run['error_message']}")
        return Sample(run["bestMs"], run["peakKb"])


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
                                      str(threads), str(seconds))))


def conda_package(directory: str, package: str) -> Path | None:
    """Where the package is, after installing it if that is needed and possible."""
    prefix = CACHE / directory
    if not (prefix / "conda-meta").exists() and shutil.which("micromamba"):
        print(f"installing {package} in {prefix}", file=sys.stderr)
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge",
                        package], stdout=sys.stderr, check=False)
    return prefix if (prefix / "conda-meta").exists() else None


def install_taskflow() -> None:
    conda_package("taskflow", "taskflow>=4")


def assemble() -> tuple[list[Contender], dict[str, str]]:
    """Build everything. Returns the contenders, and for each absent one how to get it."""
    install_taskflow()
    for command in (["cmake", "--preset", "bench", "--log-level=WARNING"],
                    ["cmake", "--build", "--preset", "bench", "--target", "benchmarks"]):
        if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode != 0:
            raise Failed("the benchmarks did not build")

    found: list[Contender] = []
    missing = {}
    for major, release in ((7, "7.0.161"), (8, "8.0.472")):
        found.append(Native(f"jdk{major}", f"bench_jdk{major}", Jvm.workloads + SCALING))
        variable = f"JDK{major}_HOME"
        home = os.environ.get(variable) or conda_package(f"jdk{major}", f"openjdk={release}")
        if home:
            found.append(Jvm(f"JDK {major}", Path(home)))
        else:
            missing[f"JDK {major}"] = f"set {variable}, or put micromamba on the PATH"

    for peer, advice in (
            (Native("oneTBB", "bench_onetbb", FORKING + SUBMITTING), "install libtbb-dev"),
            (Native("OpenMP", "bench_openmp", FORKING), "use a compiler that has OpenMP"),
            (Native("Taskflow", "bench_taskflow", FORKING + SUBMITTING),
             "install Taskflow 4, or put micromamba on the PATH")):
        if peer.program.exists():
            found.append(peer)
        else:
            missing[peer.name] = advice
    return found, missing


if __name__ == "__main__":
    # For './run lint', which reads taskflow.cpp too.
    install_taskflow()
