"""The folders of the releases, and the scenario files that each one stored.

A release lists its files by git's id of their bytes. It holds a copy only of a file that the
explorer no longer has with those bytes.
"""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from tools.project import ROOT, Unusable

STORED = ROOT / "conformance" / "releases"


def releases() -> list[Path]:
    folders = [pin.parent for pin in STORED.glob("*/examples.md")]
    return sorted(folders, key=lambda folder: [int(part) for part in folder.name.split(".")])


def blob_id(file: Path) -> str:
    data = file.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def list_scenarios(folder: Path, files: Iterable[Path]) -> None:
    (folder / "scenarios.tsv").write_text(
        "".join(f"{file.name}\t{blob_id(file)}\n" for file in sorted(files)))


def unpack_scenarios(folder: Path, into: Path, root: Path = ROOT) -> Path:
    """Fills `into`/scenarios with the release's files, as they were, and gives `into`."""
    files = {blob_id(file): file for top in (root / "explorer", folder.parent)
             for file in top.rglob("*.json")}
    shutil.rmtree(into, ignore_errors=True)
    (into / "scenarios").mkdir(parents=True)
    for name, blob in map(str.split, (folder / "scenarios.tsv").read_text().splitlines()):
        if blob not in files:
            copies = folder.relative_to(root) / "scenarios"
            raise Unusable(f"{name} has changed since release {folder.name}, which now needs its "
                           f"own copy:\n  mkdir -p {copies} && git show {blob} > {copies}/{name}")
        shutil.copyfile(files[blob], into / "scenarios" / name)
    return into
