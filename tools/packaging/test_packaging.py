"""Uses forkjoin from outside, in each supported way. FORKJOIN_BUILD names a finished build."""

import json
import lzma
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tools.manual.references import dead_links
from tools.project import ROOT
from tools.scratch_case import ScratchCase

CONSUMER = ROOT / "tools" / "packaging" / "consumer"
SANITIZED = ROOT / "tools" / "packaging" / "sanitized"
SUMS = "333833500 333833500\n"
BUILD = Path(os.environ["FORKJOIN_BUILD"])
CXX = os.environ["CXX"]
STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
# A copy of a design is its owner's to break.
os.environ["FJLAB_VARIANTS"] = "jdk7,jdk8"


class OutsideCase(ScratchCase):
    def call(self, *command: str | Path) -> str:
        return self.outcome(*command, cwd=self.scratch).stdout

    def complaint_of(self, *command: str | Path) -> str:
        result = self.outcome(*command, status=None, cwd=self.scratch)
        self.assertNotEqual(result.returncode, 0, command)
        return result.stderr

    def flags_of(self, prefix: Path, *names: str) -> list[str]:
        [description] = prefix.rglob("forkjoin-jdk8.pc")
        return shlex.split(self.call("env", f"PKG_CONFIG_PATH={description.parent}", "pkg-config",
                                     "--cflags", "--libs", *(f"forkjoin-{name}" for name in names)))

    def check_sanitized(self, program: str | Path) -> None:
        """ThreadSanitizer is silent about the correct program, and not about the racy one."""
        self.assertEqual(self.call("setarch", "-R", program), SUMS)
        self.assertIn("data race", self.complaint_of("setarch", "-R", program, "race"))

    def package(self, generator: str, pattern: str) -> Path:
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", "out")
        [package] = (self.scratch / "out").glob(pattern)
        return package

    def check_consumer(self, name: str, *options: str) -> Path:
        """Build and run the outside program, and return its build directory."""
        build = self.scratch / name
        self.call("cmake", "-G", "Ninja", "-S", CONSUMER, "-B", build, *options)
        self.call("cmake", "--build", build, "--target", "consumer")
        self.assertEqual(self.call(build / "consumer"), "7 8 one common pool\n")
        for entry in json.loads((build / "compile_commands.json").read_text()):
            if Path(entry["file"]).parent == CONSUMER:
                self.assertNotRegex(entry["command"], r" -(W|O|g|f(?!PIC))")
        return build

    def check_only_the_libraries_came(self, build: Path) -> None:
        for file, unwanted in [
                ("CMakeCache.txt", "GTest|CLI11|nlohmann|fmt_DIR|Python|BUILD_TESTING|CPACK_BIN"),
                ("compile_commands.json", "fjlab|/conformance/|-Werror")]:
            self.assertEqual(re.findall(unwanted, (build / file).read_text()), [], file)

    def check_diagnose(self, fjlab: Path) -> None:
        with lzma.open(ROOT / "lab/diagnose/samples/jdk17.json.xz") as file:
            look = json.load(file)["latch"][0]
        (self.scratch / "dump.txt").write_text(look["dump"])
        for words in (["dump.txt"], ["-", "--jdk", "17"]):
            result = self.outcome(fjlab, "diagnose", *words, "--json", input=look["counts"],
                                  status=1, cwd=self.scratch)
            [finding] = json.loads(result.stdout)["pools"][0]["findings"]
            self.assertEqual((finding["id"], finding["cite"]), ("blocked-workers", "blocking-io"))

    def check_fjlab(self, prefix: Path) -> None:
        report = json.loads(self.call(prefix / "bin" / "fjlab", "compare", "sum", "--json"))
        self.assertEqual([run["result"] for run in report["variants"].values()], [5050, 5050])
        self.check_diagnose(prefix / "bin" / "fjlab")
        self.call(prefix / "bin" / "fjlab", "sweep", "sum", "--size", "10,100", "--svg", "sum.svg")
        self.assertIn(">peak threads<", (self.scratch / "sum.svg").read_text())
        self.call(prefix / "bin" / "fjlab", "trace", "sum", "--html", "sum.html")
        self.assertIn("class Timeline", (self.scratch / "sum.html").read_text())
        for words, file in (("jdk8 awaitJoin", "joining.cpp"), ("J8-DEQUE-1", "queue.hpp"),
                            ("K5", "signalling.cpp"), ("blocking-io", "signalling.cpp"),
                            ("jdk8 SQMASK", "ctl.hpp"), ("jdk8 qlock", "queue.hpp"),
                            ("jdk8 ForkJoinPool.java:2040", "joining.cpp"),
                            ("both joinTask", "joining.cpp")):
            cite = (str(prefix / "bin" / "fjlab"), "cite", *words.split())
            self.assertRegex(self.call(*cite), rf"(?s)```cpp\n.*jdk8_variant/{file}:\d")
            self.assertRegex(self.call(*cite, "--short"), rf"\A.*jdk8_variant/{file}:\d.*\n?\Z")
        for name in ("forkjoin/gdb/printers.py", "types.debug", "libforkjoin_jdk8_tsan.a"):
            self.assertEqual(len(list(prefix.rglob(name))), 1, name)


class Tarball(OutsideCase):
    def setUp(self) -> None:
        self.prefix = self.scratch / "unpacked"
        self.prefix.mkdir()
        self.call("tar", "-xf", self.package("TGZ", "*.tar.gz"), "-C", self.prefix,
                  "--strip-components=1")

    def test_fjlab_runs_and_no_file_points_back_at_the_checkout(self) -> None:
        self.check_fjlab(self.prefix)
        for file in [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]:
            for directory in (ROOT, BUILD):
                self.assertNotIn(f"{directory}/", file.read_text(), file)

    def test_the_manual_is_whole_and_has_no_dead_link(self) -> None:
        manual = self.prefix / "share" / "doc" / "forkjoin"
        for page in ROOT.glob("docs/**/*.md"):
            self.assertTrue((manual / page.relative_to(ROOT)).exists(), page)
        self.assertEqual([dead for page in manual.rglob("*.md") for dead in dead_links(page)], [])

    def test_find_package(self) -> None:
        self.check_consumer("build", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_find_package_refuses_a_component_that_is_no_library(self) -> None:
        def find(words: str) -> list[str]:
            (self.scratch / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.25)\nproject(app CXX)\n"
                f"find_package(forkjoin REQUIRED {words})\n"
                'message(STATUS "has ${forkjoin_jdk8_FOUND} ${forkjoin_jdk9_FOUND}")\n')
            return ["cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}"]

        self.assertIn("has TRUE FALSE", self.call(*find("jdk8 sim OPTIONAL_COMPONENTS jdk9")))
        self.assertIn("no library forkjoin::jdk9", self.complaint_of(*find("COMPONENTS jdk8 jdk9")))

    def flags(self) -> list[str]:
        return self.flags_of(self.prefix, "jdk7", "jdk8")

    def test_pkg_config(self) -> None:
        self.call(CXX, *STRICT, *CONSUMER.glob("*.cpp"), *self.flags(), "-o", "program")
        self.assertEqual(self.call("./program"), "7 8 one common pool\n")

    def test_an_optimised_program_is_clean_under_the_sanitizers_of_gcc(self) -> None:
        self.call("g++", *STRICT, "-O1", "-fsanitize=address,undefined",
                  SANITIZED / "optimised.cpp", *self.flags())
        self.assertEqual(self.outcome("setarch", "-R", "./a.out", cwd=self.scratch).stderr, "")

    def test_one_copy_of_the_static_library_frees_the_tasks_of_another(self) -> None:
        self.call(CXX, *STRICT, "-shared", "-fPIC", CONSUMER / "plugin.cpp", *self.flags(),
                  "-o", "first.so")
        shutil.copy(self.scratch / "first.so", self.scratch / "second.so")
        # glibc then overwrites freed memory, so that a slab left on the wrong list shows.
        counts = self.call("env", "MALLOC_PERTURB_=165", "timeout", "60", sys.executable,
                           CONSUMER / "host.py", "./first.so", "./second.so")
        self.assertEqual(counts.split(), ["1000"] * 20)

    def test_a_recursive_task_cannot_move_its_result_elsewhere(self) -> None:
        for variant in ("jdk7", "jdk8"):
            source = (f"#include <forkjoin/{variant}.hpp>\n"
                      f"struct Task : forkjoin::{variant}::RecursiveTask<int> "
                      "{ int* rawResult() override; };\n")
            result = self.outcome(CXX, *STRICT, "-fsyntax-only", "-I", self.prefix / "include",
                                  "-xc++", "-", input=source, status=1)
            self.assertRegex(result.stderr, "error: .*rawResult.*final")

    def test_each_public_header_compiles_alone_without_a_warning(self) -> None:
        include = self.prefix / "include"
        headers = sorted(include.glob("forkjoin/*.hpp"))
        self.assertIn(include / "forkjoin" / "jdk7.hpp", headers)
        for header in headers:
            source = self.scratch / f"{header.stem}.cpp"
            source.write_text(f"#include <forkjoin/{header.name}>\n")
            simulated = ["-DFORKJOIN_SIM"] if header.stem in ("explore", "trace") else []
            for compiler in ("g++", "clang++"):
                self.call(compiler, *STRICT, *simulated, "-fsyntax-only", "-I", include, source)

    def test_the_compiler_reaches_each_header_from_a_public_one(self) -> None:
        include = self.prefix / "include"
        headers = {*map(str, include.rglob("*.hpp"))}
        public = [each for each in headers if "forkjoin/port/" not in str(each)]
        native = [f"{include}/forkjoin/{name}.hpp" for name in ("jdk7", "jdk8", "atomic")]
        rules = "".join(self.call(CXX, "-std=c++20", "-I", include, "-MM", *some)
                        for some in (native, ["-DFORKJOIN_SIM", *public]))
        self.assertEqual(headers - {*rules.split()}, set())


class InstalledCase(OutsideCase):
    def setUp(self) -> None:
        self.prefix = self.scratch / "installed"
        self.call("cmake", "--install", BUILD, "--prefix", self.prefix)


class ThreadSanitizer(InstalledCase):
    def compile(self, compiler: str, *options: str) -> None:
        self.call(compiler, *STRICT, *options, "-I", self.prefix / "include", "-c",
                  SANITIZED / "squares.cpp")

    def test_the_tsan_build_is_clean_and_the_plain_one_is_refused(self) -> None:
        for compiler in ("g++", "clang++"):
            self.compile(compiler, "-fsanitize=thread")
            self.call(compiler, "squares.o", *self.flags_of(self.prefix, "jdk7-tsan", "jdk8-tsan"))
            self.check_sanitized("./a.out")
            self.assertIn("so_link_the_tsan_build", self.complaint_of(
                compiler, "-fsanitize=thread", "-Wl,--gc-sections", "squares.o",
                *self.flags_of(self.prefix, "jdk7", "jdk8")))

    def test_plain_code_is_refused_by_the_tsan_build(self) -> None:
        self.compile(CXX)
        self.assertIn("lacks_fsanitize_thread", self.complaint_of(
            CXX, "squares.o", *self.flags_of(self.prefix, "jdk7-tsan", "jdk8-tsan")))

    def test_the_simulator_needs_no_other_build(self) -> None:
        self.call("clang++", *STRICT, "-fsanitize=thread", SANITIZED / "squares.cpp",
                  *self.flags_of(self.prefix, "sim"))
        self.assertEqual(self.call("setarch", "-R", "./a.out"), SUMS)

    def configure(self, build: str, how: str, source: str) -> Path:
        self.call("cmake", "-G", "Ninja", "-S", SANITIZED, "-B", build, f"-DHOW={how}", source)
        return self.scratch / build

    def test_cmake_follows_the_flags_wherever_they_are_given(self) -> None:
        for how, sanitized in [("other_configuration", False), ("flags", True), ("directory", True),
                               ("interface", True), ("name", True), ("target", True)]:
            with self.subTest(how):
                build = self.configure("found", how, f"-DCMAKE_PREFIX_PATH={self.prefix}")
                linked = set(re.findall(r"libforkjoin_(\w+)", (build / "build.ninja").read_text()))
                self.assertEqual(linked, {name + "_tsan" * sanitized
                                          for name in ("port", "jdk7", "jdk8")})

                build = self.configure("inside", how, f"-DSOURCE_DIRECTORY={ROOT}")
                commands = self.call("ninja", "-C", build, "-t", "commands", "squares")
                self.assertEqual([bool(re.search("-fsanitize=.*thread", command))
                                  for command in commands.splitlines() if " -c " in command],
                                 [sanitized] * 4)
        self.call("cmake", "--build", "found")
        self.check_sanitized("found/squares")


class Debugger(InstalledCase):
    def gdb(self, printers: Path) -> str:
        result = subprocess.run(
            ["gdb", "-nx", "-batch", f"-ex=source {printers}", "-ex=break stopHere", "-ex=run",
             "-ex=backtrace -full", "-ex=up", "-ex=print jdk8.pool", "./a.out"], cwd=self.scratch,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120, check=False)
        self.assertNotRegex(result.stdout, "Python Exception|Traceback")
        return result.stdout

    def test_the_printers_work_on_optimised_libraries_or_say_what_they_need(self) -> None:
        [installed] = self.prefix.rglob("forkjoin/gdb/printers.py")
        for compiler, level in [("clang++", "-O0"), ("g++", "-O2")]:
            self.call(compiler, *STRICT, "-g", level, ROOT / "lab/gdb/debuggee.cpp",
                      *self.flags_of(self.prefix, "jdk7", "jdk8"))
            self.call("env", f"PRINTERS={installed}", "DEBUGGEE=./a.out", sys.executable, "-B",
                      ROOT / "lab/gdb/test_printers.py")
            self.assertIn("JDK 8 pool 2: running", self.gdb(installed))
            self.assertIn("types are missing", self.gdb(ROOT / "lab/gdb/printers.py"))
        self.call("strip", "--strip-debug", "a.out")
        self.assertIn('No symbol "jdk8"', self.gdb(installed))


class Deb(OutsideCase):
    def test_it_passes_lintian_and_declares_its_dependencies_and_fjlab_runs(self) -> None:
        package = self.package("DEB", "forkjoin_*.deb")
        self.call("lintian", "--fail-on=error", package)
        self.assertIn("libstdc++6", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "unpacked")
        self.check_fjlab(self.scratch / "unpacked" / "usr")
        self.assertEqual((self.scratch / "unpacked/usr/share/doc/forkjoin/copyright").read_text(),
                         (ROOT / "docs/provenance.md").read_text())


class SharedSubdirectory(OutsideCase):
    def test_shared_libraries_work_in_place_and_from_a_moved_prefix(self) -> None:
        build = self.check_consumer("build", f"-DSOURCE_DIRECTORY={ROOT}",
                                    "-DBUILD_SHARED_LIBS=ON", "-DFORKJOIN_INSTALL=ON")
        self.check_only_the_libraries_came(build)

        self.call("cmake", "--build", build)
        self.call("cmake", "--install", build, "--prefix", self.scratch / "installed")
        shutil.rmtree(build)
        prefix = (self.scratch / "installed").rename(self.scratch / "moved")
        self.check_consumer("second", f"-DCMAKE_PREFIX_PATH={prefix}")
        for name in ("port", "jdk7", "jdk8"):
            [library] = prefix.rglob(f"libforkjoin_{name}.so")
            self.assertIn("NODELETE", self.call("readelf", "--dynamic", library))

        self.call("cmake", "-G", "Ninja", "-S", SANITIZED, "-B", "third", "-DHOW=directory",
                  f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=clang++")
        self.call("cmake", "--build", "third")
        self.check_sanitized("third/squares")


class FetchContent(OutsideCase):
    def test_static_libraries_come_from_a_git_url(self) -> None:
        # A repository of the working tree, so that what is tested is not the last commit.
        repository = self.scratch / "forkjoin.git"
        self.call("git", "init", "--bare", "--initial-branch=main", repository)
        git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=test",
               "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false"]
        self.call(*git, "add", "--all")
        self.call(*git, "commit", "--message=Snapshot")
        build = self.check_consumer("build", f"-DGIT_URL={repository.as_uri()}")
        self.check_only_the_libraries_came(build)
        self.assertNotRegex(self.call("ninja", "-C", build, "-t", "commands", "all"),
                            "forkjoin_sim|_tsan")
        self.assertIn("libforkjoin_sim.a", self.call("ninja", "-C", build, "-t", "targets", "all"))
