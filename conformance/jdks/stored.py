"""The stored measurements that fill the two tables."""

import json
from pathlib import Path
from typing import Any

FILE = Path(__file__).resolve().parent / "results.json"


def load() -> dict[str, Any]:
    results: dict[str, Any] = json.loads(FILE.read_text())
    return results


def later(results: dict[str, Any]) -> list[str]:
    return [jdk for jdk in results["releases"] if int(jdk) > 8]


def save(results: dict[str, Any]) -> None:
    """A line for each cell keeps the file small and its changes legible."""
    def spell(value: object, depth: int) -> str:
        if depth == 3 or not isinstance(value, dict) or not value:
            return json.dumps(value)
        lines = [f"{'  ' * (depth + 1)}{json.dumps(key)}: {spell(part, depth + 1)}"
                 for key, part in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{'  ' * depth}}}"

    FILE.write_text(spell(results, 0) + "\n")
