"""The table of a release's replay tokens, and what they give on a build."""

import collections
import gzip
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tools.project import output_of

FILE = "tokens.tsv.gz"


class Run(NamedTuple):
    subject: str
    token: str
    outcome: str  # steps, finding and digest, with tabs between


def read_runs(folder: Path) -> list[Run]:
    lines = gzip.decompress((folder / FILE).read_bytes()).decode().splitlines()
    return [Run(*line.split("\t", 2)) for line in lines]


def write_runs(folder: Path, runs: Iterable[Run]) -> None:
    text = "".join("\t".join(run) + "\n" for run in runs)
    (folder / FILE).write_bytes(gzip.compress(text.encode(), mtime=0))


def replayed(replay: Path, folder: Path, wanted: Iterable[tuple[str, str]]) -> list[Run]:
    """A process for each subject, since a run that hangs is never freed."""
    tokens = collections.defaultdict(list)
    for subject, token in wanted:
        tokens[subject].append(token)
    return [Run(subject, token, outcome) for subject, some in tokens.items()
            for token, outcome in zip(
                some, output_of(replay, "digest", subject, *some, cwd=folder).splitlines(),
                strict=True)]
