"""The samples of one run, the ratios between them, and the targets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import geometric_mean
from typing import NamedTuple

from lab.bench.contenders import FORKING, LAMBDA_FIB, LOOPS, OWN_JDK, SUBMITTING, Sample

PEERS = ("oneTBB", "OpenMP", "Taskflow")

# fib(n) makes 2 * F(n + 1) - 1 tasks.
LARGE_FIB_TASK_RATIO = (2 * 39_088_169 - 1) / (2 * 3_524_578 - 1)


class Ratio(NamedTuple):
    """Between the best times, and the range of the same ratio taken round by round."""

    best: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.best:.2f} ({self.low:.2f}-{self.high:.2f})"


class Target(NamedTuple):
    variant: str
    what: str
    value: float
    bound: str
    met: bool
    threads: int


class Results:
    def __init__(self) -> None:
        self.samples: dict[tuple[str, str, int], list[Sample]] = defaultdict(list)
        self.instructions: dict[tuple[str, str], float] = {}

    def times(self, name: str, workload: str, threads: int) -> list[float]:
        return [sample.ms for sample in self.samples.get((name, workload, threads), [])]

    def best(self, name: str, workload: str, threads: int) -> float | None:
        return min(self.times(name, workload, threads), default=None)

    def ratio(self, name: str, other: str, workloads: Sequence[str], threads: int) -> Ratio | None:
        """The geometric mean over `workloads` of one contender's time over the other's."""
        pairs = [(self.times(name, workload, threads),
                  self.times(other, "fib" if workload == LAMBDA_FIB else workload, threads))
                 for workload in workloads]
        if not all(ours and theirs for ours, theirs in pairs):
            return None
        by_round = [geometric_mean(ours[turn] / theirs[turn] for ours, theirs in pairs)
                    for turn in range(len(pairs[0][0]))]
        best = geometric_mean(min(ours) / min(theirs) for ours, theirs in pairs)
        return Ratio(best, min(by_round), max(by_round))

    def targets(self, threads: int) -> Iterator[Target]:
        """Those that this run has the figures for."""
        for variant in OWN_JDK:
            yield from self._against_others(variant, threads)
            if threads > 1:
                yield from self._against_itself(variant, threads)
            for workload, most in (("fib", 180), (LAMBDA_FIB, 200)) if threads == 1 else ():
                if count := self.instructions.get((variant, workload)):
                    yield Target(variant, f"{workload}, instructions for a fork", count,
                                 f"at most {most}", round(count) <= most, threads)

    def _against_others(self, variant: str, threads: int) -> Iterator[Target]:
        jdk = OWN_JDK[variant]
        limits = [("forking", FORKING, jdk, 1.1 if jdk == "JDK 7" else 1.0),
                  (LAMBDA_FIB, (LAMBDA_FIB,), jdk, 1.0), ("forking", FORKING, "oneTBB", 0.25),
                  *((workload, (workload,), jdk, 1.1) for workload in SUBMITTING),
                  *((workload, (workload,), jdk, 1.3)
                    for workload in ("contended", "buried", "blocking")),
                  *((workload, (workload,), "oneTBB", 1.0) for workload in LOOPS)]
        for label, workloads, other, limit in limits:
            ratio = self.ratio(variant, other, workloads, threads)
            if ratio:
                yield Target(variant, f"{label} / {other}", ratio.best, f"at most {limit}",
                             ratio.best <= limit, threads)
        for peer in PEERS:
            ratios = [self.ratio(variant, peer, (workload,), threads) for workload in FORKING]
            if all(ratios):
                worst = max(ratio.best for ratio in ratios if ratio)
                yield Target(variant, f"worst forking / {peer}", worst, "below 1", worst < 1,
                             threads)

    def _against_itself(self, variant: str, threads: int) -> Iterator[Target]:
        one, two = self.best(variant, "fib", 1), self.best(variant, "fib", 2)
        if one and two:
            yield Target(variant, "fib, speed-up on 2 threads", one / two, "at least 1.8",
                         one / two >= 1.8, threads)
        small, large = self.best(variant, "fib", threads), self.best(variant, "largeFib", threads)
        if small:
            peak = max(run.peak_kb or 0 for run in self.samples[variant, "fib", threads]) / 1024
            yield Target(variant, "fib, resident MB", peak, "at most 5.5", peak <= 5.5, threads)
        if small and large:
            growth = large / small / LARGE_FIB_TASK_RATIO
            yield Target(variant, "time per task, fib(37) / fib(32)", growth, "0.8 to 1.2",
                         0.8 <= growth <= 1.2, threads)
