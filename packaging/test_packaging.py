"""Uses forkjoin from outside, in each supported way. FORKJOIN_BUILD names a finished build."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONSUMER = ROOT / "packaging" / "consumer"
BUILD = Path(os.environ["FORKJOIN_BUILD"])
CXX = os.environ["CXX"]
STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]


class OutsideCase(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def call(self, *command: str | Path) -> str:
        result = subprocess.run(command, cwd=self.scratch, capture_output=True, text=True,
                                check=False)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}{result.stderr}")
        return result.stdout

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

    def check_fjlab(self, prefix: Path) -> None:
        report = json.loads(self.call(prefix / "bin" / "fjlab", "compare", "sum", "--json"))
        self.assertEqual([run["result"] for run in report["variants"].values()], [5050, 5050])
        self.call(prefix / "bin" / "fjlab", "trace", "sum", "--html", "sum.html")
        self.assertIn("class Timeline", (self.scratch / "sum.html").read_text())
        self.assertIn("jdk8_variant/joining.cpp:",
                      self.call(prefix / "bin" / "fjlab", "cite", "jdk8", "awaitJoin"))
        self.assertTrue((prefix / "share" / "forkjoin" / "gdb" / "printers.py").is_file())


class Tarball(OutsideCase):
    def setUp(self) -> None:
        super().setUp()
        self.prefix = self.scratch / "unpacked"
        self.prefix.mkdir()
        self.call("tar", "-xf", self.package("TGZ", "*.tar.gz"), "-C", self.prefix,
                  "--strip-components=1")

    def test_fjlab_runs_and_no_file_points_back_at_the_checkout(self) -> None:
        self.check_fjlab(self.prefix)
        for file in [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]:
            for directory in (ROOT, BUILD):
                self.assertNotIn(f"{directory}/", file.read_text(), file)

    def test_find_package(self) -> None:
        self.check_consumer("build", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def flags(self) -> list[str]:
        [description] = self.prefix.rglob("forkjoin-jdk8.pc")
        return shlex.split(self.call("env", f"PKG_CONFIG_PATH={description.parent}", "pkg-config",
                                     "--cflags", "--libs", "forkjoin-jdk7", "forkjoin-jdk8"))

    def test_pkg_config(self) -> None:
        self.call(CXX, *STRICT, *CONSUMER.glob("*.cpp"), *self.flags(), "-o", "program")
        self.assertEqual(self.call("./program"), "7 8 one common pool\n")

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
            result = subprocess.run(
                [CXX, *STRICT, "-fsyntax-only", "-I", self.prefix / "include", "-xc++", "-"],
                input=source, capture_output=True, text=True, check=False)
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


class Deb(OutsideCase):
    def test_it_declares_its_dependencies_and_fjlab_runs(self) -> None:
        package = self.package("DEB", "forkjoin_*.deb")
        self.assertIn("libstdc++6", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "unpacked")
        self.check_fjlab(self.scratch / "unpacked" / "usr")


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


if __name__ == "__main__":
    unittest.main()
