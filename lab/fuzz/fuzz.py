"""Fuzz the project's own parsers with libFuzzer, under AddressSanitizer and UBSan."""

import argparse
import json
import lzma
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from tools import catalogue
from tools.project import ROOT, Unusable, between, run_main, succeeds

BUILD = ROOT / "build/fuzz"
LONGEST_INPUT = 16_384


def dumps() -> Iterable[str]:
    for file in sorted(ROOT.glob("lab/diagnose/samples/*.json.xz")):
        with lzma.open(file) as samples:
            for looks in json.load(samples).values():
                yield "".join(look["counts"] for look in looks)
                yield looks[0]["dump"]


SEEDS: dict[str, Callable[[], Iterable[str]]] = {
    "scenario": lambda: (file.read_text() for file in catalogue.scenarios().values()),
    "token": lambda: ["jdk8-exact-fj2-s46-70t1", "JDK7-fj1-s7-58t1-\n12t0"],
    "number": lambda: ["-281472829227005", "0xffff000100000000L", "0b1010", "1_000", "ffff 0001"],
    "dump": dumps,
}


def survives(parser: str, program: Path, folder: Path, limits: list[str]) -> bool:
    """What it learns, and any input that fails, stays in the folder."""
    corpus = folder / parser
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[parser]()):
        (corpus / f"seed{number}").write_text(seed)
    result = subprocess.run(
        [program, corpus, *limits, f"-max_len={LONGEST_INPUT}", "-timeout=60",
         f"-artifact_prefix={corpus}-"],
        env={**os.environ, "FORKJOIN_PARSER": parser}, stderr=subprocess.PIPE, text=True,
        errors="replace", check=False)
    lines = result.stderr.splitlines()
    print(f"{parser}:", *(lines[-1:] if result.returncode == 0 else lines[-60:]),
          sep=" " if result.returncode == 0 else "\n", flush=True)
    return result.returncode == 0


def main() -> bool:
    options = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    options.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(SEEDS))
    options.add_argument("--seconds", type=between(1, 1_000_000), default=600, help="for each")
    options.add_argument("--runs", type=between(1, 10**9),
                         help="instead, so many inputs from a fixed seed, and keep nothing")
    options.add_argument("--program", type=Path, help="one that is built already")
    arguments = options.parse_args()
    parsers = [word.lower() for word in arguments.parsers] or list(SEEDS)
    for unknown in set(parsers) - SEEDS.keys():
        options.error(f"no parser is named '{unknown}'; there are {', '.join(SEEDS)}")

    if not arguments.program and not (
            succeeds("cmake", "--preset", "fuzz", "--log-level=WARNING") and
            succeeds("cmake", "--build", BUILD, "--target", "fuzz_parsers")):
        raise Unusable("the fuzzer did not build")
    program = arguments.program or BUILD / "lab/fuzz/fuzz_parsers"
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.runs:
            folder, limits = Path(scratch), [f"-runs={arguments.runs}", "-seed=1"]
        else:
            folder, limits = BUILD / "corpus", [f"-max_total_time={arguments.seconds}"]
        return all([survives(parser, program, folder, limits) for parser in parsers])


if __name__ == "__main__":
    run_main("fuzz", main)
