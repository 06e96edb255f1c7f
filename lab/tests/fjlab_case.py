"""The base of the command-line tests. The variable FJLAB names the program."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from tools.scratch_case import ScratchCase

# A copy of a design is its owner's to break.
os.environ["FJLAB_VARIANTS"] = "jdk7,jdk8"


class FjlabCase(ScratchCase):
    def scenario(self, **keys: object) -> Path:
        file = self.scratch / "scenario.json"
        file.write_text(json.dumps({"version": 1, **keys}))
        return file

    def fjlab(self, *arguments: object,
              status: int | None = 0) -> subprocess.CompletedProcess[str]:
        result = self.outcome(os.environ["FJLAB"], *arguments, status=status, timeout=300)
        # A sanitizer's report can share its exit status with a failed check.
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error")
        return result

    def report(self, *arguments: object, status: int | None = 0) -> Any:
        return json.loads(self.fjlab(*arguments, "--json", status=status).stdout)

    def assert_refused(self, cause: str, *arguments: object) -> None:
        with self.subTest(arguments=arguments):
            result = self.fjlab(*arguments, status=2)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")
