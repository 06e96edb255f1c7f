"""What a Java or C++ source file declares, as Universal Ctags finds it."""

import functools
import json
import re
import shutil
import subprocess
import tempfile
from typing import Any, NamedTuple

# On Debian, plain ctags may be another program.
CTAGS = shutil.which("ctags-universal") or shutil.which("uctags") or "ctags"
KINDS = {"function": "function", "method": "function", "prototype": "prototype",
         "field": "variable", "member": "variable", "variable": "variable", "typedef": "alias",
         "class": "class", "interface": "class", "struct": "class"}


class Declaration(NamedTuple):
    kind: str  # one of the values of KINDS
    owner: str  # nested classes are joined by dots, and a free function has none
    name: str
    first: int
    last: int


def tags(text: str, language: str) -> list[dict[str, Any]]:
    with tempfile.NamedTemporaryFile("w") as file:
        # Ctags does not know 'namespace a::inline b', and takes 'alignas' for a function.
        print(re.sub(r"(?<=::)inline |alignas\([\w:]+\)", "", text), file=file, flush=True)
        lines = subprocess.check_output([
            CTAGS, "--quiet", "--options=NONE", f"--language-force={language}", "--kinds-C++=+p",
            "--output-format=json", "--fields=+ne", "--sort=no", "-f-", file.name])
    return [json.loads(line) for line in lines.splitlines()]


@functools.cache
def declarations(text: str, language: str = "C++") -> list[Declaration]:
    found = tags(text, language)
    namespaces = {tag["name"] for tag in found if tag["kind"] == "namespace"}
    lines = text.splitlines()

    def last_line(tag: dict[str, Any]) -> int:
        if KINDS[tag["kind"]] not in ("variable", "alias"):
            return int(tag["end"])
        return next(number for number, line in enumerate(lines, 1)
                    if number >= tag["line"] and ";" in line)

    return [Declaration(KINDS[tag["kind"]],
                        ".".join(name for name in tag.get("scope", "").split("::")
                                 if name not in namespaces),
                        tag["name"], tag["line"], last_line(tag))
            for tag in found if tag["kind"] in KINDS and not tag["name"].startswith("__anon")]
