"""Fails if a library calls a C function that is in neither ISO C nor POSIX.

Usage: posix_only.py COMPILER LIBRARIES. The system's headers are the judge: in strict mode they
declare nothing else.
"""

import re
import subprocess
import sys

HEADERS = """ctype errno fcntl fenv iconv locale math poll pthread sched signal spawn stdio stdlib
string strings sys/mman sys/resource sys/stat sys/time sys/wait time ucontext unistd
wchar""".split()
# POSIX of 2001 has the explorer's `makecontext`, and that of 2008 has the rest.
EDITIONS = (600, 700)
EXTRAS = {
    "madvise", "dl_iterate_phdr",  # each called only where it is declared
    "pthread_cond_clockwait",  # libstdc++'s own choice for std::condition_variable
    "backtrace", "backtrace_symbols_fd",  # the explorer's last words; macOS has them too
}


def standard_names(compiler: str) -> set[str]:
    source = "".join(f"#include <{header}.h>\n" for header in HEADERS)
    texts = (subprocess.check_output([compiler, "-x", "c", "-std=c11", f"-D_XOPEN_SOURCE={edition}",
                                      "-E", "-P", "-"], input=source, text=True)
             for edition in EDITIONS)
    return {name for text in texts for name in re.findall(r"\w+", text)}


def main() -> None:
    standard = standard_names(sys.argv[1])
    if standard & {"syscall", "gettid", "pthread_setname_np"}:
        sys.exit("these headers declare Linux's functions even in strict mode")
    symbols = subprocess.check_output(["nm", "--undefined-only", *sys.argv[2:]], text=True)
    # What the compiler, the C++ runtime or a sanitizer supplies begins with an underscore.
    called = set(re.findall(r"^ +U ([a-z]\w*)", symbols, re.MULTILINE))
    if others := called - standard - EXTRAS:
        sys.exit(f"in neither ISO C nor POSIX: {' '.join(sorted(others))}")


if __name__ == "__main__":
    main()
