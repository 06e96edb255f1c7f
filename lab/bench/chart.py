"""A bar chart of the best times, one panel for each workload."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib  # type: ignore
from matplotlib.figure import Figure  # type: ignore

from lab.bench.contenders import OWN_JDK
from lab.bench.results import Results

COLUMNS = 3


def colour_of(name: str) -> str:
    if name in OWN_JDK:
        return "#1f6fb4"
    return "#e08a1e" if name in OWN_JDK.values() else "#9aa0a6"


def draw(results: Results, names: Sequence[str], workloads: Sequence[str], threads: int,
         path: Path) -> None:
    rows = -(-len(workloads) // COLUMNS)
    figure = Figure(figsize=(10, 2.3 * rows + 0.4), layout="constrained")
    figure.suptitle(f"Best time in milliseconds at {threads} threads (shorter is better)")
    for index, workload in enumerate(workloads, 1):
        times = {name: best for name in names if (best := results.best(name, workload, threads))}
        axes = figure.add_subplot(rows, COLUMNS, index)
        bars = axes.barh(list(times), list(times.values()), color=list(map(colour_of, times)))
        axes.bar_label(bars, labels=[f"{time:.1f}" for time in times.values()], padding=2)
        axes.set(title=workload, xticks=[], xlim=(0, 1.25 * max(times.values())))
        axes.invert_yaxis()
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "forkjoin"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})
