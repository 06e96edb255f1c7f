"""The base of the command-line tests. The variable FJLAB names the program."""

import json
import os
import subprocess
import unittest
from typing import Any


class FjlabCase(unittest.TestCase):
    def fjlab(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run([os.environ["FJLAB"], *map(str, arguments)],
                                capture_output=True, text=True, timeout=300, check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        # A sanitizer's report can share its exit status with a failed check.
        self.assertNotRegex(result.stderr, "Sanitizer|runtime error")
        return result

    def report(self, *arguments: object, status: int = 0) -> Any:
        return json.loads(self.fjlab(*arguments, "--json", status=status).stdout)

    def assert_refused(self, cause: str, *arguments: object) -> None:
        with self.subTest(arguments=arguments):
            result = self.fjlab(*arguments, status=2)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")
