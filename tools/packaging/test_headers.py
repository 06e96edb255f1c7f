"""The public headers beside other libraries' macros, and without C++20."""

import re
import subprocess
import unittest
from pathlib import Path

from tools.project import ROOT

INCLUDES = sorted(ROOT.glob("*/include"))
PUBLIC = [str(header.relative_to(include)) for include in INCLUDES
          for header in sorted(include.rglob("*.hpp"))
          if "/forkjoin/port/" not in str(header) and header.name != "backend.hpp"]
SET_ASIDE = re.findall(r'push_macro\("(\w+)"\)',
                       (ROOT / "port/include/forkjoin/port/base/prologue.hpp").read_text())
HEAVY = """Python.h X11/Xlib.h X11/Xutil.h X11/Xatom.h X11/Xos.h X11/keysym.h curses.h
    termios.h sys/param.h sys/mman.h sys/ioctl.h sys/socket.h sys/stat.h sys/sysmacros.h
    sys/queue.h sys/wait.h signal.h netdb.h syslog.h complex.h elf.h regex.h arpa/nameser.h
    arpa/telnet.h linux/input.h linux/videodev2.h linux/futex.h""".split()
# As Qt and many a program define them.
COMMON = """
#define slots
#define signals public
#define emit
#define forever for (;;)
#define SIGNAL(a) "2" #a
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
"""


def including(headers: list[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def compile_with(source: str, *options: str,
                 compiler: str = "g++") -> subprocess.CompletedProcess[str]:
    python = max(Path("/usr/include").glob("python3*/Python.h")).parent
    return subprocess.run(
        [compiler, "-std=c++20", "-DFORKJOIN_SIM", *(f"-I{path}" for path in INCLUDES),
         f"-isystem{python}", *options, "-xc++", "-"],
        input=source, capture_output=True, text=True, check=False)


def macros_of(source: str) -> set[str]:
    return set(re.findall(r"^#define (\w+)", compile_with(source, "-E", "-dM").stdout, re.M))


class Headers(unittest.TestCase):
    def test_they_compile_before_and_after_system_headers_and_leave_their_macros(self) -> None:
        # GoogleTest itself does not compile after X11.
        ours = including([header for header in PUBLIC if header != "forkjoin/gtest.hpp"])
        theirs = including(HEAVY) + COMMON
        use = "Status larger = max(1, 2) + Success; struct Widget { public slots: };\n"
        for source, compiler in [(theirs + ours, "g++"), (ours + theirs, "clang++")]:
            result = compile_with(source + use, "-fsyntax-only", compiler=compiler)
            self.assertEqual(result.returncode, 0, result.stderr[:3000])

    def test_each_name_that_a_system_header_defines_is_set_aside(self) -> None:
        texts = [header.read_text() for include in INCLUDES for header in include.rglob("*.hpp")]
        code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"|^#.*', "", "".join(texts), flags=re.M)
        theirs = macros_of(including(HEAVY) + COMMON)
        self.assertIn("Status", theirs)
        for header in Path("/usr/include/linux").rglob("*.h"):
            theirs.update(re.findall(r"^#\s*define\s+(\w+)", header.read_text("latin-1"), re.M))
        # The standard library's own macros are those that our headers bring in themselves.
        theirs -= macros_of(including(PUBLIC))
        # Qt's SIGNAL takes arguments, and curses defines bool only for C.
        harmless = {"SIGNAL", "bool"}
        self.assertEqual(theirs & set(re.findall(r"\w+", code)) - {*SET_ASIDE, *harmless}, set())

    def test_each_one_alone_sets_the_macros_aside_and_gives_them_back(self) -> None:
        defined = "".join(f"#define {name} THEIRS\n" for name in SET_ASIDE)
        for header in PUBLIC:
            source = f"{defined}#include <{header}>\nAFTER {' '.join(SET_ASIDE)}\n"
            inside, after = compile_with(source, "-E", "-P").stdout.split("\nAFTER ")
            self.assertFalse("THEIRS" in inside, header)
            self.assertEqual(after.split(), ["THEIRS"] * len(SET_ASIDE), header)

    def test_without_cpp20_each_gives_one_error(self) -> None:
        for header in PUBLIC:
            for compiler, standard in [("g++", "-std=c++17"), ("clang++", "-std=c++14")]:
                result = compile_with(f"#include <{header}>\nforkjoin::Latch latch;\n", standard,
                                      "-fsyntax-only", compiler=compiler)
                [error] = re.findall("error: .*", result.stderr)
                self.assertIn("-std=c++20", error, header)
