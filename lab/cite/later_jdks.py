"""What the project's tables know about the JDKs after 8."""

import functools
import itertools
import json
import re
from collections.abc import Iterable, Sequence

from conformance.jdks import stored, verdicts
from lab.cite.sources import Json, StaleMap
from tools import catalogue

RESULTS = stored.load()
FAULTS = catalogue.faults()
SCENARIOS = catalogue.scenarios()
LATER = stored.later(RESULTS)


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def grouped(texts: dict[str, str]) -> str:
    """Such as '11: this; 17 and 21: that'."""
    return "; ".join(f"{listed([jdk for jdk in texts if texts[jdk] == text])}: {text}"
                     for text in dict.fromkeys(texts.values()))


def fact(name: str, subject: str, holding: list[str], rest: str = "") -> Json:
    where = f"still holds in {listed(holding)}" if holding else "is seen in no later JDK"
    return {"id": name, "holdsIn": holding,
            "text": f"{subject} {where}{f' ({rest})' if rest else ''}"}


def of_fault(name: str) -> list[Json]:
    cells = {jdk: RESULTS["faults"][name][jdk] for jdk in LATER}
    if all(cell["verdict"] == "not tested" for cell in cells.values()):
        return []
    others = {jdk: "seen only under the scheduler" if cell["verdict"] == "lead"
              else verdicts.in_words(FAULTS[name], jdk, cell)
              for jdk, cell in cells.items() if cell["verdict"] != "present"}
    return [fact(name, f"The fault {name}, \"{FAULTS[name].title}\",",
                 [jdk for jdk in LATER if jdk not in others], grouped(others))]


def of_differences(variant: str, names: Iterable[str]) -> list[Json]:
    """A later JDK counts if it does in the row's scenario all that this design does."""
    found = []
    for name in names:
        row = RESULTS["differences"].get(name)
        if row is None or not row[variant[-1]]["runs"]:
            raise StaleMap(f"results.json has no measurement of {name} on {variant}")
        about = json.loads(SCENARIOS[name.lower()].read_text())["about"]
        others = {jdk: row[jdk]["verdict"].replace("neither", "as neither 7 nor 8") for jdk in LATER
                  if row[jdk]["verdict"] != f"as {variant[-1]}"}
        found.append(fact(name, f"`{name}`: {about} JDK {variant[-1]}'s outcome",
                          [jdk for jdk in LATER if jdk not in others], grouped(others)))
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
