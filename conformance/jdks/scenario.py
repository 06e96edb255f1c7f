"""A scenario file, checked by the C++ reader, and what it asks of a JDK."""

import json
import re
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from conformance.lockstep.recording import build
from tools import catalogue
from tools.project import Unusable

HERE = Path(__file__).resolve().parent
SECONDS_PER_UNIT = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
TIMED_CALLS = {"sleep", "timedGet", "awaitTermination", "awaitQuiescence"}
INHERITED_CALLS = ("invokeAny", "timedInvokeAny", "timedInvokeAll")
# On an outside thread, these fork or run a body that may.
MAY_FORK = {"fork", "invoke", "quietlyInvoke", "invokeAll", "pool.awaitQuiescence", "tryComplete",
            "complete", "helpComplete"}
SPARE_SECONDS = 10
SPARE_VIRTUAL_SECONDS = 300


@cache
def tool(target: str) -> Path:
    return build("release", target, HERE.name)


def ask(target: str, *arguments: str | Path) -> Any:
    answer = subprocess.run([tool(target), *arguments], capture_output=True, check=False)
    if answer.returncode != 0:
        raise Unusable(answer.stderr.decode(errors="replace").strip() or f"{target} failed")
    return json.loads(answer.stdout)


def calls_in(value: object) -> Iterator[list[Any]]:
    if isinstance(value, list) and value and isinstance(value[0], str):
        yield value
    if isinstance(value, (list, dict)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from calls_in(part)


def seconds(duration: object) -> float:
    parts = re.fullmatch(r"(\d+)([mun]?s)", str(duration))
    return int(parts[1]) * SECONDS_PER_UNIT[parts[2]] if parts else 0


class Scenario:
    def __init__(self, name: str) -> None:
        known = catalogue.scenarios().get(name.lower())
        self.file = known if known and not Path(name).is_file() else Path(name)
        if not self.file.exists():
            raise Unusable(f"'{name}' is neither a file nor a name from './run jdks --list'")
        self.name = self.file.stem if self.file == known else name
        answer = ask("jdks_read", self.file)
        self.json: dict[str, Any] = answer["scenario"]
        self.runs_on_jdk7: bool = answer["runsOnJdk7"]
        self.calls = list(calls_in(self.json))

    def obstacle(self, feature: int, scheduled: bool) -> str | None:
        """Why it cannot run on a JDK."""
        if feature == 7 and not self.runs_on_jdk7:
            return "it uses a completer, the common pool or other API that came with JDK 8"
        if self.json["maximumCapacity"] and (feature > 8 or not scheduled):
            return "maximumCapacity can be set only in JDK 7 and 8, and only with --scheduled"
        for name in INHERITED_CALLS if scheduled and feature < 17 else ():
            if any(call[0].endswith(f".{name}") for call in self.calls):
                return f"before JDK 17, {name} waits in classes that --scheduled does not control"
        return None

    def ignored(self, feature: int, scheduled: bool) -> list[str]:
        """Settings that it runs without."""
        keys = [key for key in ("keepAlive", "maximumPoolSize")
                if key in self.json["pool"] and feature <= 8]
        if self.json["initialCapacity"] and (feature > 8 or not scheduled):
            keys.append("initialCapacity")
        return keys

    def may_use_common_pool(self) -> bool:
        outside = calls_in([self.json["main"], self.json["threads"]])
        return (any(call[0].startswith("common.") for call in self.calls)
                or any(call[0] in MAY_FORK for call in outside))

    def time_limit(self, scheduled: bool) -> float:
        waits = sum(seconds(call[-1]) for call in self.calls
                    if call[0].rpartition(".")[2] in TIMED_CALLS)
        return (waits + seconds(self.json["pool"].get("keepAlive"))
                + (SPARE_VIRTUAL_SECONDS if scheduled else SPARE_SECONDS))
