"""Why a test failed, in one line taken from what it printed."""

import re
from xml.etree.ElementTree import Element

LONGEST = 240
SANITIZER_REPORT = re.compile(r"(?:Thread|Address|Leak)Sanitizer: .*|(?<=: )runtime error: .*")
REFUSED_PARALLELISM = re.compile(r"parallelism must be between 1 and \d+, not [1-9]\d*")


def output_of_case(case: Element) -> str:
    return case.findtext("system-out", "")


def has_sanitizer_report(case: Element) -> bool:
    return bool(SANITIZER_REPORT.search(output_of_case(case)))


def one_line(text: str) -> str:
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    return line if len(line) <= LONGEST else line[:LONGEST] + "..."


def complaints(output: str) -> list[str]:
    """Each failed expectation or hang of a GoogleTest program, with the name of its test."""
    found = []
    for test, text in re.findall(r"^\[ RUN +\] (\S+)\n(.*?)(?=^\[ RUN |\Z)", output, re.M | re.S):
        found += [f"{test}: {message}" for message in re.findall(
            r": Failure\n(.*?)(?=^[^\n]*: Failure$|^\[  FAILED|^watchdog: |\Z)", text, re.M | re.S)]
        found += re.findall(r"^watchdog: (.*)", text, re.M)
    return found


def is_only_a_refusal(case: Element) -> bool:
    """Whether it failed only by asking for more workers than the design allows."""
    output = output_of_case(case)
    found = complaints(output)
    ran_to_its_end = re.search(r"^ *\d+ FAILED TESTS?$", output, re.M)
    return (bool(found and ran_to_its_end) and all(map(REFUSED_PARALLELISM.search, found))
            and not has_sanitizer_report(case))


def last_words(case: Element) -> str:
    lines = output_of_case(case).strip().splitlines()
    return f"it ended, or ran out of time, after: {lines[-1]}" if lines else "it printed nothing"


def under_a_sanitizer(case: Element) -> str:
    output = output_of_case(case)
    if reports := SANITIZER_REPORT.findall(output):
        # The last is the summary, which names a place.
        return one_line(reports[-1])
    found = sorted(complaints(output), key=lambda each: bool(REFUSED_PARALLELISM.search(each)))
    return one_line(f"no report from the sanitizer; {found[0] if found else last_words(case)}")


def under_relacy(case: Element) -> str:
    found = re.search(r"^(.+)\niteration: \d+", output_of_case(case), re.M)
    return one_line(found[1] if found else last_words(case))
