"""What the project's tables know about the JDKs after 8."""

import functools
import itertools
import json
import re
from collections.abc import Iterable, Sequence

from conformance.jdks import stored, verdicts
from lab.cite.design import Member, java_place
from lab.cite.sources import Json, StaleMap
from tools import catalogue
from tools.project import read_tsv

RESULTS = stored.load()
FAULTS = catalogue.faults()
SCENARIOS = catalogue.scenarios()
LATER = stored.later(RESULTS)
LINES = read_tsv(catalogue.LATER_LINES)
# Later JDKs have moved code between these.
NEIGHBOURS = ("ForkJoinPool", "ForkJoinPool.WorkQueue", "ForkJoinTask")
FAULT_VERDICTS = {"present": "is still there", "does not apply": "does not apply",
                  "lead": "was seen only under a controlled scheduler"}
DIFFERENCE_VERDICTS = {"varies": "the outcome varies from run to run",
                       "API absent": "the scenario cannot run"}


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def grouped(texts: dict[str, str]) -> str:
    """Such as '11: this; 17 and 21: that'."""
    return "; ".join(f"{listed([jdk for jdk in texts if texts[jdk] == text])}: {text}"
                     for text in dict.fromkeys(texts.values()))


def sentences(clauses: dict[str, str]) -> str:
    """Such as 'In JDK 11, this. In JDK 17 and 21, that.'"""
    return " ".join(f"In JDK {listed([jdk for jdk in clauses if clauses[jdk] == text])}, {text}."
                    for text in dict.fromkeys(clauses.values()))


def fact(name: str, subject: str, holding: list[str], clauses: dict[str, str]) -> Json:
    return {"id": name, "holdsIn": holding, "text": f"{subject} {sentences(clauses)}",
            "byJdk": {jdk: f"{subject} {sentences({jdk: clauses[jdk]})}" for jdk in clauses}}


def of_fault(name: str) -> list[Json]:
    cells = {jdk: RESULTS["faults"][name][jdk] for jdk in LATER}
    if all(cell["verdict"] == "not tested" for cell in cells.values()):
        return []
    clauses = {jdk: "the fault " + FAULT_VERDICTS.get(
        cell["verdict"], f"was {verdicts.in_words(FAULTS[name], jdk, cell)}")
        for jdk, cell in cells.items()}
    return [fact(name, f"{name}: {FAULTS[name].title}.",
                 [jdk for jdk in LATER if cells[jdk]["verdict"] == "present"], clauses)]


def of_differences(variant: str, names: Iterable[str]) -> list[Json]:
    """A later JDK counts if it does in the row's scenario all that this design does."""
    own, other = ("7", "8") if variant == "jdk7" else ("8", "7")
    clauses = DIFFERENCE_VERDICTS | {
        f"as {own}": f"JDK {own}'s behaviour still holds",
        f"as {other}": f"JDK {own}'s behaviour does not hold, since the pool does what JDK "
                       f"{other} does",
        "neither": f"JDK {own}'s behaviour does not hold, and neither does JDK {other}'s"}
    found = []
    for name in names:
        row = RESULTS["differences"].get(name)
        if row is None or not row[own]["runs"]:
            raise StaleMap(f"results.json has no measurement of {name} on {variant}")
        about = json.loads(SCENARIOS[name.lower()].read_text())["about"]
        found.append(fact(name, f"`{name}`: {about}",
                          [jdk for jdk in LATER if row[jdk]["verdict"] == f"as {own}"],
                          {jdk: clauses[row[jdk]["verdict"]] for jdk in LATER}))
    return found


@functools.cache
def renamings() -> dict[str, dict[str, str]]:
    """For a name of JDK 8's, what each later JDK has in its place."""
    found: dict[str, dict[str, str]] = {}
    for row in catalogue.rows("later_names.tsv"):
        for earlier, jdk in itertools.pairwise(list(row)):
            if re.fullmatch(r"the same|as \d+", row[jdk]):
                row[jdk] = row[earlier]
        if re.fullmatch(r"`\w+`(, `\w+`)*", names := row.pop("8")):
            found |= dict.fromkeys(re.findall(r"\w+", names), row)
    return found


def names_of(variant: str, name: str) -> Json:
    """The keys of a citation that say what later JDKs call it."""
    cells = renamings().get(name, {}) if variant == "jdk8" else {}
    names = re.findall(r"(?<!inside )`(\w+)`", " ".join(cells.values()))
    return {"laterNames": sorted(set(names) - {name}), "successors": grouped(cells)}


def places_of(member: Member, jdk: str) -> list[Json]:
    """Where a later JDK has this member of JDK 8, under its own name or another."""
    cell = renamings().get(member.name, {}).get(jdk)
    names = re.findall(r"`(\w+)`", cell) if cell else [member.name]
    found = []
    for name in [member.name] if member.name in names else names:
        rows = {row["class"]: row for row in LINES if row["name"] == name and row[jdk]
                and (row["kind"] == "method") == (member.kind == "method")}
        others = NEIGHBOURS if cell and member.owner in NEIGHBOURS else ()
        owners = [each for each in (member.owner, *others) if each in rows]
        found += [{"name": f"{owner}.{name}".removesuffix(".-"),
                   "java": java_place(RESULTS["releases"][jdk], owner, rows[owner][jdk])}
                  for owner in owners[:1]]
    return found
