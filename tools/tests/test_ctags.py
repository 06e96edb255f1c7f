"""The build's check that ctags is Universal Ctags, with stand-ins for both kinds."""

import shutil

from tools.project import ROOT
from tools.scratch_case import ScratchCase

BSD = "echo 'ctags: illegal option -- -' >&2; exit 1"
UNIVERSAL = "echo 'Universal Ctags 6.1.0'"


class CtagsTest(ScratchCase):
    def accepts(self, programs: dict[str, str]) -> bool:
        for name, body in programs.items():
            (self.scratch / name).write_text(f"#!/bin/sh\n{body}\n")
            (self.scratch / name).chmod(0o755)
        result = self.outcome(shutil.which("cmake"), "-P", ROOT / "cmake" / "ctags.cmake",
                              status=None, env={"PATH": str(self.scratch)})
        self.assertEqual("needs Universal Ctags" in result.stderr, result.returncode != 0)
        return result.returncode == 0

    def test_none_or_the_bsd_one_is_refused(self) -> None:
        self.assertFalse(self.accepts({}))
        self.assertFalse(self.accepts({"ctags": BSD}))

    def test_universal_ctags_is_found_under_either_name(self) -> None:
        self.assertTrue(self.accepts({"ctags": UNIVERSAL}))
        self.assertTrue(self.accepts({"ctags": BSD, "ctags-universal": UNIVERSAL}))
