"""Holds fjlab's model of cores to the real JDKs, on each number of cores that this machine has."""

import json
import os
import sys
from statistics import median
from typing import Any, NamedTuple

from lab.bench.contenders import BUILD, HERE, TIME_LIMIT
from tools.project import RELEASES, ROOT, Unusable, aligned_table, build, jdk_home, output_of

FJLAB = ROOT / "build" / "release" / "lab" / "fjlab"
MOST_CORES = 128
SEEDS = 3
TOLERANCE = 1.3


class Check(NamedTuple):
    """Each pair is JDK 7's time and JDK 8's, in nanoseconds."""

    workload: str
    cores: int
    predicted: tuple[float, float]
    measured: tuple[float, float]

    def error(self) -> float:
        """The predicted ratio over the measured one."""
        return (self.predicted[0] / self.predicted[1]) / (self.measured[0] / self.measured[1])

    def cells(self) -> list[str]:
        times = [f"{seven / 1e6:.2f}, {eight / 1e6:.2f}"
                 for seven, eight in (self.predicted, self.measured)]
        ratios = [f"{seven / eight:.2f}" for seven, eight in (self.predicted, self.measured)]
        is_near = 1 / TOLERANCE <= self.error() <= TOLERANCE
        return [self.workload, str(self.cores), *times, *ratios, "yes" if is_near else "NO"]


class Report(NamedTuple):
    parameters: dict[int, dict[str, float]]  # by the number of cores
    checks: list[Check]

    def as_json(self) -> dict[str, Any]:
        return {"parameters": self.parameters, "checks": [each._asdict() for each in self.checks]}

    def __str__(self) -> str:
        header = ["Workload", "Cores", "Predicted ms (7, 8)", "Measured ms (7, 8)",
                  "Predicted 7 / 8", "Measured 7 / 8", "Within 30%"]
        lines = ["\nThe model of cores, beside the real JDKs\n",
                 aligned_table([header, *(check.cells() for check in self.checks)]),
                 "\nIts parameters, as measured here:"]
        lines += [f"  --cores {cores} {' '.join(options_for(parameters))}"
                  for cores, parameters in self.parameters.items()]
        lines.append(f"Beyond {max(self.parameters)} cores, the model is only a prediction.")
        return "\n".join(lines)


def options_for(parameters: dict[str, float]) -> list[str]:
    return [word for name, nanos in parameters.items() for word in (f"--{name}", f"{nanos:.10g}")]


def java(design: str, program: str) -> list[str]:
    """Compiles the program, and gives the command that runs it."""
    tools = jdk_home(design, RELEASES[design]) / "bin"
    classes = BUILD / f"{program}-{design}"
    classes.mkdir(parents=True, exist_ok=True)
    output_of(tools / "javac", "-Xlint:all", "-Werror", "-d", classes, HERE / f"{program}.java")
    return [str(tools / "java"), "-cp", str(classes), program]


def calibrate(command: list[str], rounds: int) -> dict[str, float]:
    runs = [dict(line.split() for line in output_of(*command, seconds=TIME_LIMIT).splitlines())
            for _ in range(rounds)]
    return {name: float(f"{median(float(run[name]) for run in runs):.2g}") for name in runs[0]}


def check(workload: str, cores: int, parameters: dict[str, float], jvms: dict[str, list[str]],
          rounds: int, seconds: float) -> Check:
    sweeps = {design: json.loads(output_of(
        FJLAB, "sweep", workload, "--variant", design, "--cores", str(cores), "--runs", str(SEEDS),
        "--json", *options_for(parameters))) for design in jvms}
    times: dict[str, list[float]] = {design: [] for design in jvms}
    for design in [*jvms] * rounds:
        row, work = sweeps[design]["rows"][0], sweeps[design]["model"]["work"]
        arguments = (workload, row["size"], work, cores, row["parallelism"], seconds)
        nanos, tasks = output_of(*jvms[design], *map(str, arguments), seconds=TIME_LIMIT).split()
        if int(tasks) != row["tasks"]:
            raise Unusable(f"{workload} has {tasks} tasks in Java, and {row['tasks']} in fjlab")
        times[design].append(float(nanos))
    seven, eight = (sweep["cells"][0]["modelledNanoseconds"]["median"] for sweep in sweeps.values())
    return Check(workload, cores, (seven, eight), (min(times["jdk7"]), min(times["jdk8"])))


def hold_to_reality(rounds: int, seconds: float) -> Report:
    if not build("release", "fjlab"):
        raise Unusable("fjlab did not build")
    listed = json.loads(output_of(FJLAB, "compare", "--list", "--json"))["workloads"]
    calibration = java("jdk8", "Calibration")
    modelled = {design: java(design, "Modelled") for design in RELEASES}
    processors = sorted(os.sched_getaffinity(0))[:MOST_CORES]
    report = Report({}, [])
    for cores in range(1, len(processors) + 1):
        print(f"the model: {cores} of {len(processors)} cores", file=sys.stderr)
        pinned = ["taskset", "--cpu-list", ",".join(map(str, processors[:cores]))]
        parameters = calibrate([*pinned, *calibration, str(cores)], rounds)
        report.parameters[cores] = parameters
        jvms = {design: pinned + command for design, command in modelled.items()}
        report.checks.extend(check(workload["name"], cores, parameters, jvms, rounds, seconds)
                             for workload in listed)
    return report
