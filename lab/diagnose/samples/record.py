"""Run the cases of Cases.java on real JDKs, and store what they print in jdkN.json.xz.

Each case is looked at twice: toString() and `jstack`, then toString() and `jcmd Thread.print -l`.
The second look also has each `ThreadInfo` and, from JDK 21, what `Thread.dump_to_file` writes.
"""

import argparse
import json
import lzma
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance.jdks.installs import KNOWN, Jdk, find
from conformance.lockstep.recording import compile_java
from tools.project import Unusable, output_of, run_main

HERE = Path(__file__).resolve().parent
# The cases that only some JDKs can show.
ONLY = {"futureJoin": range(8, 99), "parallelStream": range(8, 99), "common": range(8, 99),
        "commonOfZero": range(8, 99), "refusedSpare": range(8, 99), "joinOrder": range(7, 8),
        "blockWhileStopping": range(7, 9), "carriersIdle": range(21, 99),
        "carriersBusy": range(21, 99), "carriersPinned": range(21, 99),
        "managedTrickle": range(8, 9), "largeCore": range(9, 99), "orphanFuture": range(8, 99),
        "futureOfTimer": range(8, 99), "initialiserStream": range(8, 99),
        "monitorAcrossFuture": range(8, 99)}
LIGHT = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


def record(jdk: Jdk, classes: str, case: str) -> list[dict[str, str]]:
    options = [*LIGHT, "-Djava.util.concurrent.ForkJoinPool.common.parallelism=3",
               "-Djdk.virtualThreadScheduler.parallelism=2"]
    if jdk.feature > 8:
        options.append("--add-opens=java.base/java.util.concurrent=ALL-UNNAMED")
    tools, light = jdk.java.parent, [f"-J{option}" for option in LIGHT]
    looks = []
    with subprocess.Popen([jdk.java, *options, "-cp", classes, "Cases", case], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jvm:
        assert jvm.stdin and jvm.stdout
        try:
            for tool, *words in (["jstack"], ["jcmd", "Thread.print", "-l"]):
                print(file=jvm.stdin, flush=True)
                counts = jvm.stdout.readline()
                if not counts:
                    raise Unusable(f"{case} failed on JDK {jdk.name}")
                dump = output_of(tools / tool, *light, str(jvm.pid), *words, seconds=60)
                looks.append({"counts": counts, "dump": dump})
            if jdk.feature >= 21:
                with tempfile.TemporaryDirectory() as folder:
                    file = Path(folder) / "threads.txt"
                    output_of(tools / "jcmd", *light, str(jvm.pid), "Thread.dump_to_file", file,
                              seconds=60)
                    looks[-1]["file"] = file.read_text()
            looks[-1]["infos"] = jvm.communicate(timeout=60)[0]
        finally:
            jvm.kill()
    return looks


def main() -> bool:
    cases = re.findall(r"^  static void (\w+)\(\)", (HERE / "Cases.java").read_text(), re.M)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", nargs="+", choices=KNOWN, default=list(KNOWN))
    parser.add_argument("--case", nargs="+", choices=cases, default=cases, metavar="NAME")
    arguments = parser.parse_args()
    classes = compile_java("diagnose_cases", [HERE / "Cases.java"], ".", release=7)
    for jdk in map(find, arguments.jdk):
        file = HERE / f"jdk{jdk.feature}.json.xz"
        samples = json.loads(lzma.decompress(file.read_bytes())) if file.exists() else {}
        for case in arguments.case:
            if jdk.feature in ONLY.get(case, [jdk.feature]):
                print(f"JDK {jdk.release}: {case}", file=sys.stderr)
                samples[case] = record(jdk, classes, case)
        kept = {case: samples[case] for case in cases if case in samples}
        file.write_bytes(lzma.compress(json.dumps(kept, indent=1).encode()))
    return True


if __name__ == "__main__":
    run_main("record", main)
