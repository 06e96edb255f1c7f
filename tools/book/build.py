"""Build the manual as a site that works from a folder, and check every link in it."""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tools.book import excerpts, listings, runs
from tools.manual.references import LINK
from tools.project import RELEASES, ROOT, Unusable, run_main, succeeds

HERE = Path(__file__).resolve().parent
SITE = ROOT / "build" / "book"
STAGE = ROOT / "build" / "book-stage"
README = Path("README.md")
FENCED_OR_LINK = re.compile(
    r"^```.*?^```|(?<!!)\[(?P<text>(?:`[^`\n]*`|[^][`])*)\]\((?!\w+:)(?P<path>[^)#\s]+)\)",
    re.M | re.S)


def reading_order(readme: str) -> dict[str, list[Path]]:
    """The README's table of contents, by part."""
    rows = re.findall(r"^\| \*\*(.*?)\*\* \|(.*)", readme, re.M)
    return {part: list(dict.fromkeys(Path(path) for path, _ in LINK.findall(links)))
            for part, links in rows}


def contents(parts: dict[str, list[Path]]) -> str:
    return "".join("\n".join(["\n```{toctree}", ":hidden:", f":caption: {part}",
                              *map(str, pages), "```\n"]) for part, pages in parts.items())


def from_root(page: Path, link: str) -> Path:
    return Path(os.path.normpath(page.parent / link))


def with_site_links(page: Path, text: str, pages: list[Path], listed: set[Path]) -> str:
    """A link to a file that is no page goes to its listing, and adds the file to `listed`."""
    def replace(link: re.Match[str]) -> str:
        if not link["path"] or (target := from_root(page, link["path"])) in pages:
            return link[0]
        if not (ROOT / target).exists():
            raise Unusable(f"{page}: the link to {link['path']} is dead")
        listed.add(target)
        return f'<a href="{listings.address(page, target)}">{link["text"]}</a>'
    return FENCED_OR_LINK.sub(replace, text)


def dead_links(site: Path, pages: list[Path]) -> Iterator[str]:
    """Also whatever a page would load from the network."""
    texts = {site / page: (site / page).read_text() for page in pages}
    for page, text in texts.items():
        for tag, address in dict.fromkeys(re.findall(r'<(\w+) [^>]*?(?:href|src)="([^"]*)"', text)):
            link = urlsplit(address)
            target = from_root(page, unquote(link.path)) if link.path else page
            if link.scheme or link.netloc:
                if tag != "a":
                    yield f"{page.name} needs the network, for {address}"
            elif not target.is_file():
                yield f"{page.name}: the link to {address} is dead"
            elif link.fragment and target in texts and f'id="{link.fragment}"' not in texts[target]:
                yield f"{page.name}: {target.name} has no #{link.fragment}"


def stage(parts: dict[str, list[Path]], pages: list[Path]) -> set[Path]:
    """Writes the pages as Sphinx is to read them. Returns the other files that they link to."""
    listed: set[Path] = set()
    for page in pages:
        text = excerpts.expanded(page, (ROOT / page).read_text(), listed)
        text = with_site_links(page, runs.linked(page, text, SITE), pages, listed)
        text = re.sub(r"\[[\w-]+\.md\]\(", "[](", text)  # Sphinx then gives the title instead
        (STAGE / page).parent.mkdir(parents=True, exist_ok=True)
        (STAGE / page).write_text(text + (contents(parts) if page == README else ""))
    shutil.copytree(ROOT / "docs" / "images", STAGE / "docs" / "images")
    return listed


def main() -> bool:
    argparse.ArgumentParser(prog="./run book", description=__doc__).parse_args()
    parts = reading_order((ROOT / README).read_text())
    pages = [README, *(page for part in parts.values() for page in part)]
    for file in sorted(ROOT.glob("docs/**/*.md")):
        if file.relative_to(ROOT) not in pages:
            raise Unusable(f"the README's table of contents lacks {file.relative_to(ROOT)}")

    for folder in (SITE, STAGE):
        shutil.rmtree(folder, ignore_errors=True)
    listed = stage(parts, pages)
    listings.write(listed, SITE)
    if not succeeds(sys.executable, "-B", "-m", "sphinx", "-q", "-W", "--keep-going", "-j", "auto",
                    "-c", HERE, "-d", STAGE / ".doctrees", STAGE, SITE):
        return False
    shutil.copy(SITE / "README.html", SITE / "index.html")
    # Debian's copy of the theme imports a file from the root of a web server.
    styles = SITE / "_static" / "styles" / "furo.css"
    styles.write_text(re.sub(r"@import url\(/.*?\);", "", styles.read_text()))

    found = list(dead_links(SITE, [page.with_suffix(".html") for page in pages]))
    print("\n".join(found) or f"the book is {SITE / 'index.html'}")
    if any(map(excerpts.java_sources, RELEASES)):
        print("it quotes the JDKs' sources from this machine, so do not publish this copy")
    return not found


if __name__ == "__main__":
    run_main("book", main)
