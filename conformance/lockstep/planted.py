"""Planting small errors in a copy of the port, one at a time, to show that lockstep sees them."""

import json
import subprocess
import sys
from typing import NamedTuple

from conformance.lockstep.recording import HERE
from conformance.lockstep.replaying import launcher
from tools.mutation import Copy, edited
from tools.project import Unusable

PRESET = "clang-debug"
# An error may make the port loop without a step, which no trace can interrupt.
SECONDS_PER_ERROR = 300


class Error(NamedTuple):
    name: str
    variant: str
    sources: dict[str, str]


def errors() -> list[Error]:
    """Refuses an error whose place is gone from the source."""
    return [Error(entry["name"], entry["file"][:4], edited(entry["name"], [entry]))
            for entry in json.loads((HERE / "planted.json").read_text())]


def first_mismatch(copy: Copy, traces: bytes) -> str | None:
    """Build the copy as it stands and replay on it. Says where the replay first differed."""
    program = copy.build("conformance/lockstep/lockstep_replay")
    try:
        replay = subprocess.run([*launcher(program), program, "--stop-at-mismatch"], input=traces,
                                capture_output=True, timeout=SECONDS_PER_ERROR, check=False)
    except subprocess.TimeoutExpired as error:
        raise Unusable("the replay did not end") from error
    results = [line.split() for line in replay.stdout.decode().splitlines() if line[:1] != " "]
    for _, seed, steps, _, verdict in results:
        if verdict == "mismatch":
            return f"seed {seed}, step {int(steps) + 1}"
    if len(results) != traces.count(b"forkjoin-trace "):
        raise Unusable(f"the replayer died without a verdict:\n{replay.stderr.decode()}")
    return None


def check(chosen: list[Error], preset: str, traces: dict[str, bytes], as_json: bool) -> bool:
    copy = Copy("planted", preset, "-DCMAKE_CXX_FLAGS_DEBUG=-O0 -w")
    unplanted = first_mismatch(copy, b"".join(traces.values()))
    if unplanted:
        print(f"the port differs with no error planted, at {unplanted}", file=sys.stderr)
        return False

    results = []
    for error in chosen:
        with copy.holding(error.sources):
            caught = first_mismatch(copy, traces[error.variant])
        results.append({"variant": error.variant, "error": error.name, "caughtAt": caught})
        print(f"{error.variant}  {error.name:<66} {caught or 'MISSED'}", flush=True,
              file=sys.stderr if as_json else sys.stdout)
    count = sum(result["caughtAt"] is not None for result in results)
    print(json.dumps({"planted": results}) if as_json else f"{count} of {len(results)} caught")
    return count == len(results)


if __name__ == "__main__":
    # The tests run this, so that an edit to a variant cannot leave an error with no place to go.
    errors()
