"""One design: the members of its Java classes, and where the C++ has each method."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lab.cite.sources import REPAIR, Definition, Json, Row, StaleMap, definitions_in, read_table
from lab.cite.statements import Span
from tools.catalogue import JAVA_LINES

RELEASES = {"jdk7": "7u161", "jdk8": "8u472"}
# Where the members of a Java class went, if not only to a class of its name. "" is no class.
HOMES = {
    "ForkJoinPool": ["PoolCore", "ForkJoinPool", "PoolHandle", ""],
    "ForkJoinWorkerThread": ["Worker", "WorkerBase", "ForkJoinWorkerThread"],
    "WorkQueue": ["WorkQueue", "WorkQueueBase"],
    "ForkJoinTask": ["ForkJoinTaskBase", "TypedTask", "InvokeAllOverloads"],
    "CountedCompleter": ["CountedCompleterBase", "BasicCountedCompleter", "TypedTask"],
    "AdaptedCallable": ["AdaptedCallable", "RunnableFuture", "TypedTask"],
    "AdaptedRunnable": ["AdaptedRunnable", "RunnableFuture", "TypedTask"],
    "AdaptedRunnableAction": ["AdaptedCallable", "RunnableFuture", "TypedTask"],
    "RunnableExecuteAction": ["RunnableExecuteAction", "TypedTask"],
    "RecursiveTask": ["RecursiveTask", "TypedTask"],
    "RecursiveAction": ["RecursiveTask", "TypedTask"],
}
# Called all over, and no part of any algorithm.
PLUMBING = {"core", "name", "pollSubmission", "workerFor"}


def java_place(release: str, owner: str, lines: str) -> Json:
    return {"release": release, "file": f"java/util/concurrent/{owner.split('.')[0]}.java",
            "lines": lines.split()}


def spans_in(lines: str) -> list[Span]:
    """Of a cell such as '12-20 31'."""
    return [(int(each.split("-")[0]), int(each.split("-")[-1])) for each in lines.split()]


class Member(NamedTuple):
    """A row of java_lines.tsv."""
    variant: str
    kind: str
    owner: str
    name: str
    lines: str
    comments: str

    @property
    def full_name(self) -> str:
        return self.owner if self.kind == "class" else f"{self.owner}.{self.name}"

    @property
    def homes(self) -> list[str]:
        inner = self.owner.split(".")[-1]
        return HOMES.get(inner, [inner])

    @property
    def file(self) -> str:
        return f"{self.owner.split('.')[0]}.java"

    @property
    def spans(self) -> list[Span]:
        return spans_in(self.lines)

    def java(self) -> Json:
        return java_place(RELEASES[self.variant], self.owner, self.lines) | {
            "comments": list(map(int, self.comments.split()))}

    def counterpart(self, given: str, candidates: Iterable["Member"]) -> str | None:
        """`given` is a table's cell: a name, nothing for the same name, or "-" for none."""
        if given == "-":
            return None
        wanted = f".{given or self.name}"
        names = [each.full_name for each in candidates
                 if each.variant != self.variant and each.kind == self.kind]
        found = [name for name in names if name == self.owner + wanted] or [
            name for name in names if given and f".{name}".endswith(wanted)]
        if given and not found:
            raise StaleMap(f"there is no {given}, the counterpart of {self.full_name}")
        return found[0] if found else None


class Method(NamedTuple):
    member: Member
    row: Row
    source: list[Definition]
    helpers: list[Definition]

    @property
    def parts(self) -> list[Definition]:
        return self.source + self.helpers

    def brief(self) -> Json:
        """How another citation mentions it."""
        return {"variant": self.member.variant, "name": self.member.full_name,
                "java": self.member.java(), "source": [each.place() for each in self.source]}


def briefs(methods: Iterable[Method], excerpt: Json) -> list[Json]:
    """The one that the excerpt is from comes first."""
    def is_quoted(method: Method) -> bool:
        return any(part.file == excerpt["file"] and part.first <= excerpt["last"] <= part.last
                   for part in method.parts)
    return [method.brief() for method in sorted(methods, key=is_quoted, reverse=True)]


class Design:
    def __init__(self, variant: str) -> None:
        self.variant = variant
        self.members = [Member(variant, *list(row.values())[1:])
                        for row in read_table(JAVA_LINES, variant)]
        self.definitions = definitions_in(f"{variant}_variant") + self.shared_definitions()
        self.functions = [each for each in self.definitions if each.kind == "function"]
        rows = {(row["class"], row["method"]): row for row in read_table("methods.tsv", variant)}
        methods = [self.method(member, rows.get((member.owner, member.name))
                               or rows.get((member.owner, "*")))
                   for member in self.members if member.kind == "method"]
        ported = {each for method in methods for each in method.source}
        self.methods = [method._replace(helpers=self.helpers(method.source, ported))
                        for method in methods]

    def shared_definitions(self) -> list[Definition]:
        """Those of port/ that stand for a member of the Java, or hold a repair."""
        homes = {home for member in self.members for home in member.homes} - {""}
        named = {row["cpp"] for table in ("methods.tsv", "fields.tsv")
                 for row in read_table(table, self.variant)}
        return [each for each in definitions_in("port")
                if (each.name if each.kind == "class" else each.owner) in homes
                or f"{each.owner}::{each.name}" in named or REPAIR.search(each.code)]

    def method(self, member: Member, row: Row | None) -> Method:
        """Its source is the overloads in the first class that has any."""
        if row is None:
            raise StaleMap(f"methods.tsv has no row for {self.variant} {member.full_name}")
        if row["cpp"] == "-":
            return Method(member, row, [], [])
        candidates = [row["cpp"]] if row["cpp"] else [
            f"{home}::{home if member.name == '<init>' else member.name}" for home in member.homes]
        for candidate in candidates:
            if found := self.find(candidate, "function") or self.find(candidate, "prototype"):
                return Method(member, row, found, [])
        raise StaleMap(f"{self.variant} has no C++ function for {member.full_name}; "
                       "name it in the cpp column of lab/cite/methods.tsv")

    def find(self, qualified: str, kind: str) -> list[Definition]:
        wanted = (kind, *qualified.split("::"))
        return [each for each in self.definitions if each[:3] == wanted]

    def helpers(self, callers: list[Definition], ported: set[Definition]) -> list[Definition]:
        """What it calls in its own file that is no Java method itself."""
        parts = list(callers)
        for part in parts:
            parts += [each for each in self.functions
                      if each.file == part.file and each.file.endswith(".cpp")
                      and each not in ported and each not in parts and each.name not in PLUMBING
                      and re.search(rf"\b{re.escape(each.name)}\(", part.code)]
        return parts[len(callers):]

    def named(self, name: str) -> Method:
        found = [each for each in self.methods if f".{each.member.full_name}".endswith(f".{name}")]
        if len(found) != 1:
            raise StaleMap(f"{self.variant} has {len(found)} methods named {name}")
        return found[0]
