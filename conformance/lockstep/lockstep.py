"""Record the real JDKs under seeded schedules, and check that the port makes the same steps."""

import argparse
import json
import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from conformance.lockstep import samples
from conformance.lockstep.recording import HERE, Recorder, Request, Site, build
from conformance.lockstep.replaying import Replayer, Result, first_mismatch
from conformance.mutants.mutation import Copy, all_mutants, todays
from tools import catalogue
from tools.project import RELEASES, Unusable, between, read_tsv, run_main, writable_file

DEFAULT_PRESET = "release"
PLANTED_PRESET = "clang-debug"
GENERATED_STEP_LIMIT = 10_000
FILE_STEP_LIMIT = 200_000
LIBRARY_SHARE = 20  # one seed in this many runs a named scenario
FAILURES_SHOWN = 3


@dataclass
class Tally:
    """What the runs on one JDK came to."""

    runs: int = 0
    steps: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[str] = field(default_factory=Counter)
    failures: list[dict[str, str]] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)

    def failed(self) -> bool:
        return bool(self.verdicts["mismatch"] or self.verdicts["unexpected"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run lockstep", description=__doc__)
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO",
        help="a file, or a name from explorer/catalogue (default: generated and named ones)")
    add("--runs", type=between(1, 10**7), metavar="N",
        help="runs on each JDK (default: 500, or 20 for each SCENARIO)")
    add("--seed", type=between(0, 2**62), default=1, metavar="S",
        help="the first run's seed; later runs count up from it (default: 1)")
    add("--variant", type=str.lower, choices=RELEASES, help="use only this JDK")
    add("--preset", action="append", metavar="NAME",
        help=f"CMake preset of the port; repeat it to replay on each (default: {DEFAULT_PRESET})")
    add("--step-limit", type=between(1, 10**7), metavar="N",
        help=f"end a run here (default: {GENERATED_STEP_LIMIT}, or {FILE_STEP_LIMIT} for a file)")
    add("--notes", action="store_true", help="show what each call gave on the real JDK")
    add("--save", type=writable_file, metavar="FILE", help="write the recorded traces to FILE")
    add("--sites", action="store_true", help="list the access sites that no run reached")
    add("--json", action="store_true", help="print the result as JSON")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--planted", action="store_true",
         help="plant small errors in copies of the port, and check that each is caught")
    mode("--update-samples", action="store_true",
         help="choose anew the traces that './run test' replays")
    add("--sample", type=between(1, 1000), metavar="N",
        help="with --planted, only N errors, chosen by the date")
    options = parser.parse_args()
    if options.sample and not options.planted:
        parser.error("--sample needs --planted")
    if (options.planted or options.update_samples) and (
            options.notes or options.save or options.sites or len(options.preset or []) > 1):
        parser.error("--planted and --update-samples exclude --notes, --save, --sites and a second "
                     "--preset")
    if options.update_samples and options.json:
        parser.error("--update-samples excludes --json")
    return options


def scenario_file(name: str) -> Path:
    named = catalogue.scenarios()
    if Path(name).exists() or name.lower() not in named:
        return Path(name)
    return named[name.lower()]


def requests(recorder: Recorder, options: argparse.Namespace) -> list[Request]:
    def request(seed: int, file: Path | None) -> Request:
        limit = options.step_limit or (FILE_STEP_LIMIT if file else GENERATED_STEP_LIMIT)
        return Request(recorder.variant, seed, limit, file)

    if options.scenarios:
        files = filter(recorder.can_run, map(scenario_file, options.scenarios))
        seeds = range(options.seed, options.seed + (options.runs or 20))
        return [request(seed, file) for file in files for seed in seeds]

    library = list(filter(recorder.can_run,
                          catalogue.scenarios_in("workloads", "differences", "corners")))
    return [request(seed, None if seed % LIBRARY_SHARE != LIBRARY_SHARE - 1
                    else library[seed // LIBRARY_SHARE % len(library)])
            for seed in range(options.seed, options.seed + (options.runs or 500))]


def repeat_command(request: Request, preset: str) -> str:
    words = ["./run", "lockstep", *([str(request.file)] if request.file else []),
             "--variant", request.variant, "--seed", str(request.seed), "--runs", "1",
             "--step-limit", str(request.step_limit)]
    return shlex.join(words if preset == DEFAULT_PRESET else [*words, "--preset", preset])


def with_progress(recorder: Recorder, wanted: list[Request]) -> Iterator[bytes]:
    interactive = sys.stderr.isatty()
    shown = time.monotonic()
    for count, trace in enumerate(recorder.traces(wanted), 1):
        yield trace
        last = count == len(wanted)
        if last or time.monotonic() - shown > (0.2 if interactive else 15):
            shown = time.monotonic()
            print(f"{recorder.variant}: {count:,} of {len(wanted):,} runs", file=sys.stderr,
                  end="\r" if interactive and not last else "\n")


def notes_of(request: Request, trace: bytes) -> str:
    lines = trace.decode().splitlines()
    notes = [f"  {line.replace(' note ', ' ', 1)}" for line in lines[2:] if " note " in line]
    name = request.file.name if request.file else "generated"
    return "\n".join([f"{name} on {request.variant}, seed {request.seed}:", *notes,
                      f"  {lines[-1]}"])


def count_run(tally: Tally, request: Request, results: dict[str, Result]) -> None:
    # A generated scenario expects nothing, and may hang by its own fault.
    severity = ["ok", "unfinished", "unexpected", "mismatch"]
    preset, worst = max(results.items(), key=lambda each: severity.index(each[1].verdict))
    verdict = worst.verdict if request.file or worst.verdict == "mismatch" else "ok"
    tally.runs += 1
    tally.steps += worst.steps
    tally.endings[worst.ending] += 1
    tally.verdicts[verdict] += 1
    if verdict != "ok" and tally.verdicts[verdict] <= FAILURES_SHOWN:
        tally.failures.append({"kind": verdict, "details": worst.details,
                               "repeat": repeat_command(request, preset)})


def save(trace: bytes, file: BinaryIO) -> None:
    """A failure closes the file, and the check goes on without it."""
    try:
        file.write(trace)
        file.flush()
    except OSError as error:
        print(f"lockstep: cannot write '{file.name}': {error.strerror}", file=sys.stderr)
        with suppress(OSError):
            file.close()


def check(recorder: Recorder, wanted: list[Request], programs: dict[str, Path],
          options: argparse.Namespace, saved: BinaryIO | None) -> Tally:
    tally = Tally()
    replayers = {preset: Replayer(program) for preset, program in programs.items()}
    for trace, request in zip(with_progress(recorder, wanted), wanted):
        if saved and not saved.closed:
            save(trace, saved)
        if options.notes:
            print(notes_of(request, trace), file=sys.stderr if options.json else sys.stdout)
        count_run(tally, request, {name: each.replay(trace) for name, each in replayers.items()})
    for preset, replayer in replayers.items():
        replayer.close()
        if replayer.failed and not tally.verdicts["mismatch"]:
            tally.verdicts["mismatch"] += 1
            tally.failures.append({"kind": "mismatch", "repeat": "the same command",
                                   "details": f"  the {preset} replayer failed as it exited\n"})
    tally.sites = recorder.sites
    return tally


def unreached(variant: str, sites: list[Site]) -> list[dict[str, str | int | None]]:
    reasons = {(row["variant"], row["place"], row["access"]): row["reason"]
               for row in read_tsv(HERE / "unreachable.tsv")}
    return [{"index": index, "place": site.place, "access": site.access,
             "reason": reasons.get((variant, site.place, site.access))}
            for index, site in enumerate(sites) if site.steps == 0]


def as_json(variant: str, tally: Tally) -> dict[str, object]:
    missed = unreached(variant, tally.sites)
    return {"runs": tally.runs, "steps": tally.steps, "mismatches": tally.verdicts["mismatch"],
            "unexpected": tally.verdicts["unexpected"], "unfinished": tally.verdicts["unfinished"],
            "endings": tally.endings, "failures": tally.failures,
            "sites": {"total": len(tally.sites), "reached": len(tally.sites) - len(missed),
                      "unreached": missed}}


def print_report(tallies: dict[str, Tally], list_sites: bool) -> None:
    headings = {"mismatch": "the port differs from the JDK",
                "unexpected": "the JDK did not do what the scenario expects",
                "unfinished": "the scenario's main thread did not finish on the JDK"}
    for variant, tally in tallies.items():
        for failure in tally.failures:
            print(f"{variant}: {headings[failure['kind']]}\n{failure['details']}"
                  f"  repeat: {failure['repeat']}\n")
        for site in unreached(variant, tally.sites) if list_sites else []:
            print(f"{variant} {site['place']} {site['access']}: "
                  f"{site['reason'] or 'not reached by these runs'}")
    row = "{:<6}{:>9}{:>13}{:>12}{:>12}{:>12}  {}"
    print(row.format("", "runs", "steps", "mismatches", "unexpected", "unfinished",
                     "sites reached"))
    for variant, tally in tallies.items():
        reached = sum(site.steps > 0 for site in tally.sites)
        print(row.format(variant, f"{tally.runs:,}", f"{tally.steps:,}", tally.verdicts["mismatch"],
                         tally.verdicts["unexpected"], tally.verdicts["unfinished"],
                         f"{reached} of {len(tally.sites)} ({reached / len(tally.sites):.1%})"))


def check_planted(work: list[tuple[Recorder, list[Request]]], preset: str,
                  options: argparse.Namespace) -> bool:
    """Whether a step differs in each mutant that is marked for lockstep."""
    recordable = {recorder.variant for recorder, _ in work}
    mutants = todays([each for each in all_mutants()
                      if each.lockstep and each.variant in recordable], options.sample)
    traces = {each.variant: b"".join(with_progress(each, wanted)) for each, wanted in work
              if any(mutant.variant == each.variant for mutant in mutants)}
    copy = Copy("planted", preset, "-DCMAKE_CXX_FLAGS_DEBUG=-O0 -w")
    replayer = "conformance/lockstep/lockstep_replay"
    if unplanted := first_mismatch(copy.build(replayer), b"".join(traces.values())):
        print(f"the port differs with no error planted, at {unplanted}", file=sys.stderr)
        return False

    results = []
    for mutant in mutants:
        with copy.holding(mutant):
            caught = first_mismatch(copy.build(replayer), traces[mutant.variant])
        results.append({"variant": mutant.variant, "error": mutant.change, "caughtAt": caught})
        print(f"{mutant.variant}  {mutant.change:<66} {caught or 'MISSED'}", flush=True,
              file=sys.stderr if options.json else sys.stdout)
    count = sum(result["caughtAt"] is not None for result in results)
    print(json.dumps({"planted": results}) if options.json else f"{count} of {len(results)} caught")
    return count == len(results)


def run(options: argparse.Namespace) -> bool:
    presets = options.preset or [PLANTED_PRESET if options.planted else DEFAULT_PRESET]
    planner = build(presets[0], "lockstep_plan")
    recorders = [Recorder(name, planner) for name in RELEASES if options.variant in (None, name)]
    plans = [(recorder, requests(recorder, options)) for recorder in recorders]
    work = [(recorder, wanted) for recorder, wanted in plans if wanted]
    if not work:
        raise Unusable("the scenario uses API that JDK 7 lacks")
    if options.update_samples:
        for recorder, wanted in work:
            print(samples.update(recorder.variant, with_progress(recorder, wanted)))
        return True
    if options.planted:
        return check_planted(work, presets[0], options)

    programs = {preset: build(preset, "lockstep_replay") for preset in presets}
    with ExitStack() as stack:
        saved = stack.enter_context(options.save.open("wb")) if options.save else None
        tallies = {recorder.variant: check(recorder, wanted, programs, options, saved)
                   for recorder, wanted in work}
        lost_traces = saved is not None and saved.closed
    if options.json:
        variants = {name: as_json(name, tally) for name, tally in tallies.items()}
        print(json.dumps({"variants": variants}))
    else:
        print_report(tallies, options.sites)
    passed = not any(tally.failed() for tally in tallies.values())
    if passed and lost_traces:
        raise Unusable(f"'{options.save}' is incomplete")
    return passed


if __name__ == "__main__":
    run_main("lockstep", lambda: run(parse_arguments()))
