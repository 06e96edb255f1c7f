"""Highlighted code, and a page for each source file or folder that the manual links to."""

import html
import os
from pathlib import Path

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from tools.project import ROOT

LANGUAGES = {".cpp": "cpp", ".hpp": "cpp", ".java": "java", ".json": "json", ".py": "python"}
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{name}</title>
<link rel="stylesheet" href="{top}/_static/pygments.css">
<link rel="stylesheet" href="{top}/_static/book.css">
<body>
<script src="{top}/_static/scripts/furo.js"></script>
<main class="listing highlight">
<h1><a href="{top}/index.html">forkjoin</a> / {name}</h1>
{body}
</main></body></html>
"""


def place(file: Path) -> Path:
    return Path("source", f"{file}.html")


def address(page: Path, file: Path) -> str:
    return os.path.relpath(place(file), page.parent)


def highlighted(code: str, suffix: str) -> list[str]:
    """The HTML of each line."""
    lexer = get_lexer_by_name(LANGUAGES.get(suffix, "text"), stripnl=False)
    return str(highlight(code, lexer, HtmlFormatter(nowrap=True))).splitlines()


def body_of(file: Path, listed: set[Path]) -> str:
    if (ROOT / file).is_dir():
        names = sorted(each.relative_to(ROOT) for each in (ROOT / file).iterdir())
        lines = [f'<a href="{address(place(file), name)}">{html.escape(name.name)}</a>'
                 if name in listed else html.escape(name.name) for name in names]
    else:
        lines = highlighted((ROOT / file).read_text(), file.suffix)
    return "<pre>" + "".join(f'<span class="line" id="L{number}" data-number="{number}">{line}'
                             "\n</span>" for number, line in enumerate(lines, 1)) + "</pre>"


def write(listed: set[Path], site: Path) -> None:
    for file in listed:
        page = site / place(file)
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(PAGE.format(name=file, top=os.path.relpath(site, page.parent),
                                    body=body_of(file, listed)))
