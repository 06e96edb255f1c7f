"""Finding the real JDKs, and recording their steps."""

import fcntl
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tools import project
from tools.project import RELEASES, ROOT, Unusable, jdk_home, succeeds

HERE = Path(__file__).resolve().parent
RECORDER = HERE / "recorder"
JARS = ("asm", "asm-tree", "asm-commons", "gson")
ENDINGS = (b"done\n", b"blocked\n", b"limit\n")


class Request(NamedTuple):
    variant: str
    seed: int
    step_limit: int
    file: Path | None

    def line(self) -> bytes:
        file = b" " + os.fsencode(self.file) if self.file else b""
        return f"{self.variant} {self.seed} {self.step_limit}".encode() + file + b"\n"


class Site(NamedTuple):
    place: str
    access: str
    steps: int


def build(preset: str, target: str, folder: str = HERE.name) -> Path:
    if not project.build(preset, target):
        raise Unusable(f"could not build {target} with the preset {preset}")
    return ROOT / "build" / preset / "conformance" / folder / target


def runtime_jar(variant: str) -> Path:
    """The classes of the reference release. Any other release has other steps."""
    home = jdk_home(variant, RELEASES[variant])
    jar = home / "jre" / "lib" / "rt.jar"
    try:
        with zipfile.ZipFile(jar) as archive:
            manifest = archive.read("META-INF/MANIFEST.MF").decode().split()
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise Unusable(f"{home} is not a JDK {variant[-1]}: {error}") from error
    version = "1.{}.{}_{}".format(*RELEASES[variant].split("."))
    if version not in manifest:
        raise Unusable(f"{jar} is not from release {version}")
    return jar


def libraries() -> str:
    return os.environ.get("FORKJOIN_CLASSPATH") or os.pathsep.join(
        f"/usr/share/java/{name}.jar" for name in JARS)


def compile_java(name: str, sources: list[Path], class_path: str, release: int = 17) -> str:
    """Bring build/NAME up to date, and return the class path that it runs with."""
    classes = ROOT / "build" / name
    classes.mkdir(parents=True, exist_ok=True)
    stamp = classes / "compiled"
    with (classes / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or any(f.stat().st_mtime > stamp.stat().st_mtime for f in sources):
            if not shutil.which("javac") or not succeeds(
                    "javac", "--release", str(max(release, 8)), "-Xlint:all,-options", "-Werror",
                    "-cp", class_path, "-d", classes, *sorted(sources)):
                raise Unusable(f"could not compile the {name}, which needs a JDK 17 or later, ASM "
                               "and Gson (name their jars in FORKJOIN_CLASSPATH if they are not "
                               "in /usr/share/java)")
            if release == 7:
                mark_as_java_7(classes)
            stamp.touch()
    return f"{classes}{os.pathsep}{class_path}"


def mark_as_java_7(classes: Path) -> None:
    """The sources name JDK 8's API, so javac must target 8. Without lambdas, 7 can run the code."""
    for file in classes.rglob("*.class"):
        code = file.read_bytes()
        file.write_bytes(code[:6] + (51).to_bytes(2, "big") + code[8:])


def compile_recorder() -> str:
    return compile_java("recorder", list(RECORDER.rglob("*.java")), libraries())


class Recorder:
    """Records runs on one JDK."""

    def __init__(self, variant: str, planner: Path) -> None:
        self.variant = variant
        self.planner = planner
        self.sites: list[Site] = []

    def can_run(self, file: Path) -> bool:
        """Whether this JDK has the API that a scenario file uses. Refuses a malformed file."""
        if "\n" in str(file):
            raise Unusable(f"{str(file)!r}: a file's name cannot hold a line break")
        plan = subprocess.run([self.planner], input=Request(self.variant, 0, 1, file).line(),
                              capture_output=True, check=False)
        if plan.returncode != 0:
            raise Unusable(plan.stderr.decode(errors="replace").strip())
        return bool(plan.stdout)

    def traces(self, requests: Sequence[Request]) -> Iterator[bytes]:
        """One whole trace for each request. Afterwards `sites` says what they reached."""
        java: list[str | Path] = ["java", "-XX:+UseSerialGC", "-cp", compile_recorder(),
                                  "recorder.Recorder", runtime_jar(self.variant)]
        with tempfile.TemporaryFile() as lines, tempfile.NamedTemporaryFile() as sites:
            lines.writelines(request.line() for request in requests)
            lines.seek(0)
            with (subprocess.Popen([self.planner], stdin=lines, stdout=subprocess.PIPE) as plan,
                  subprocess.Popen([*java, sites.name], stdin=plan.stdout,
                                   stdout=subprocess.PIPE) as recorder):
                assert recorder.stdout
                trace = []
                for line in recorder.stdout:
                    trace.append(line)
                    if line in ENDINGS:
                        yield b"".join(trace)
                        trace.clear()
            if plan.returncode != 0 or recorder.returncode != 0:
                raise Unusable(f"recording on {self.variant} failed")
            self.sites = [Site(**site) for site in json.load(sites)]
