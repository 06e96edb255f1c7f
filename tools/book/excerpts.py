"""Put the code that a page names in its place, with JDK 7's beside JDK 8's.

A page names it in a quotation, which is a list of links wherever the Markdown is read as it is:

    > - JDK 7's code: [`scan`](../../../jdk7_variant/scanning.cpp), ...
    > - JDK 8's code: [`scan`](../../../jdk8_variant/scanning.cpp), ...
"""

import functools
import itertools
import os
import re
import textwrap
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from lab.cite.design import Design, spans_in
from lab.cite.source_map import JAVA_PAGES
from lab.cite.sources import Definition, Json, lines_of, read_table
from tools.book import listings
from tools.project import CACHE, Unusable

BLOCK = re.compile(r"(?:^> - JDK [78]'s code: .*\n)+", re.M)
FUNCTION = re.compile(r"\[`(\w+)`\]\((.*?)\)")
COMMENT = re.compile(r" *// \S")
NOT_IN_JAVA = re.compile(r"// (Repair K|not in Java|lifetime only)")

design_named = functools.cache(Design)


@functools.cache
def java_sources(design: str) -> dict[str, str]:
    """By file, if the very release that was ported is on this machine already. Else nothing."""
    home = Path(os.environ.get(f"{design.upper()}_HOME") or CACHE / design)
    wanted = {f"java/util/concurrent/{row['file']}": int(row["adler32"])
              for row in read_table("java_files.tsv", design)}
    for path in home.glob("**/src.zip"):
        with zipfile.ZipFile(path) as archive:
            found = {file: archive.read(file) for file in wanted.keys() & archive.namelist()}
        if {file: zlib.adler32(text) for file, text in found.items()} == wanted:
            return {file: text.decode() for file, text in found.items()}
    return {}


def numbered(lines: list[str], first: int) -> dict[int, str]:
    """A paragraph of comment becomes one line, to be wrapped to the column."""
    found = {first: lines[0]}
    for number, (above, line) in enumerate(itertools.pairwise(lines), first + 1):
        if COMMENT.match(above) and COMMENT.match(line):
            found[max(found)] += line.partition("//")[2]
        else:
            found[number] = re.sub(r"(?<=\S) +//", "  //", line)
    return found


def figure(caption: str, lines: Sequence[str], first: int, suffix: str) -> str:
    """Each line carries its indentation, so that it can wrap in a narrow column."""
    shown = numbered(textwrap.dedent("\n".join(lines)).split("\n"), first)
    markups = listings.highlighted("\n".join(shown.values()), suffix)
    rows = [f'<span class="line{" added" if NOT_IN_JAVA.search(line) else ""}" '
            f'data-number="{number}" style="--indent:{len(line) - len(line.lstrip())}ch">{markup}'
            "\n</span>" for (number, line), markup in zip(shown.items(), markups)]
    return (f'<figure><figcaption>{caption}</figcaption>'
            f'<div class="highlight"><pre>{"".join(rows)}</pre></div></figure>')


def function_at(page: Path, design: Design, name: str, link: str) -> Definition:
    file = os.path.normpath(page.parent / link)
    found = [each for each in design.functions if (each.file, each.name) == (file, name)]
    if len(found) != 1:
        raise Unusable(f"{page}: {file} has {len(found)} functions named {name}")
    return found[0]


def cpp_figure(page: Path, function: Definition) -> str:
    file = Path(function.file)
    caption = f'<a href="{listings.address(page, file)}#L{function.lead}">{file.name}</a>'
    lines = lines_of(function.file)[function.lead - 1:function.last]
    return figure(caption, lines, function.lead, file.suffix)


def java_methods(design: Design, functions: list[Definition]) -> dict[str, Json]:
    """Where the Java has each. A helper stands for its method, unless several share it."""
    owners = ([method.member for method in design.methods if function in method.parts]
              for function in functions)
    return {found[0].name: found[0].java() for found in owners if len(found) == 1}


def java_link(name: str, java: Json) -> str:
    lines = java["lines"][0].replace("-", "-L")
    return f'<a href="{JAVA_PAGES[java["release"]]}/{java["file"]}#L{lines}">{name}</a>'


def java_figure(sources: dict[str, str], java: Json) -> str:
    first, last = spans_in(java["lines"][0])[0]
    lines = sources[java["file"]].splitlines()[first - 1:last]
    return figure(Path(java["file"]).name, lines, first, ".java")


def columns(page: Path, line: str, listed: set[Path]) -> dict[str, str]:
    """A design's C++ and, if it is at hand, its Java, by their classes in book.css."""
    title = line.removeprefix("> - ").partition("'")[0]
    design = design_named(title.lower().replace(" ", ""))
    functions = [function_at(page, design, *link) for link in FUNCTION.findall(line)]
    listed.update(Path(each.file) for each in functions)
    methods = java_methods(design, functions)
    links = ", ".join(java_link(name, java) for name, java in methods.items())
    found = {design.variant: f"<header><b>{title}</b> <small>in Java: {links}</small></header>"
             + "".join(cpp_figure(page, function) for function in functions)}
    if sources := java_sources(design.variant):
        found[f"{design.variant}-java"] = f"<header><b>{title}'s Java</b></header>" + "".join(
            java_figure(sources, java) for java in methods.values())
    return found


def switch(group: int, kinds: list[str]) -> str:
    """Only two columns fit, so the reader picks the pair."""
    choices = {kind.removesuffix("-java"): f"JDK {kind[3]} beside its Java"
               for kind in kinds if kind.endswith("-java")}
    return "".join(
        f'<input type="radio" name="pair{group}" id="pair{group}-{value}" value="{value}"'
        f'{" checked" if value == "cpp" else ""}><label for="pair{group}-{value}">{text}</label>'
        for value, text in {"cpp": "The C++", **choices}.items() if choices)


def expanded(page: Path, text: str, listed: set[Path]) -> str:
    """Adds the files that it quotes to `listed`."""
    def replace(block: re.Match[str]) -> str:
        found = {kind: column for line in block[0].splitlines()
                 for kind, column in columns(page, line, listed).items()}
        sections = "".join(f'<section class="{kind}">{each}</section>'
                           for kind, each in found.items())
        return (f'```{{raw}} html\n<div class="excerpts">{switch(block.start(), list(found))}'
                f'<div class="columns">{sections}</div></div>\n```\n')
    return BLOCK.sub(replace, text)
