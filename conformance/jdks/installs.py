"""Finding a JDK from its number or its path."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from tools.project import RELEASES, Unusable, jdk_home

# Updates differ in their pools too, so the tables and the seeds hold for these only.
KNOWN = {name.removeprefix("jdk"): release for name, release in RELEASES.items()} | {
    "11": "11.0.30", "17": "17.0.18", "21": "21.0.10", "25": "25.0.2"}


class Jdk(NamedTuple):
    name: str  # as the user gave it
    feature: int
    release: str
    java: Path
    home: str


def find(name: str) -> Jdk:
    if not re.fullmatch(r"[0-9]+", name):
        if not Path(name).exists():
            raise Unusable(f"it is neither a directory nor one of {', '.join(KNOWN)}")
        return examine(name, Path(name))
    variable = f"JDK{name}_HOME"
    if name not in KNOWN and not os.environ.get(variable):
        raise Unusable(f"unknown version; choose from {', '.join(KNOWN)}, or give a JDK's path")
    jdk = examine(name, jdk_home(f"jdk{name}", KNOWN.get(name, name)))
    if jdk.feature != int(name):
        raise Unusable(f"{jdk.home} is a JDK {jdk.feature}; check {variable}")
    return jdk


def examine(name: str, home: Path) -> Jdk:
    java = home.absolute() / "bin" / "java"
    try:
        settings = subprocess.run([java, "-XshowSettings:properties", "-version"], check=False,
                                  capture_output=True, text=True, errors="replace", timeout=60)
    except OSError as error:
        raise Unusable(f"{home} is not a JDK: {java}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise Unusable(f"{java} did not answer within a minute") from error
    found = dict(re.findall(r"^ +(java\.[\w.]+) = (.*)$", settings.stderr, re.M))
    version = found.get("java.specification.version", "").removeprefix("1.")
    if not version.isdecimal() or int(version) < 7:
        raise Unusable(f"{java} is not a working Java 7 or later: {settings.stderr.strip()[:200]}")
    release = re.sub(r"^1\.(\d)\.0_", r"\1u", found["java.version"]).removesuffix("-internal")
    return Jdk(name, int(version), release, java, found["java.home"])
