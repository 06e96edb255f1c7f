"""Builds for other systems, installs, and links an outside program. Only those for Linux are run.

FORKJOIN_SYSTEMS names a prefix with zig and a g++ for glibc 2.28, which made FORKJOIN_BUILD.
"""

import os
import re
import shlex
import tempfile
from pathlib import Path

from tools.packaging.test_packaging import BUILD, CXX, SANITIZED, STRICT, SUMS, OutsideCase
from tools.project import ROOT

TOOLS = Path(os.environ["FORKJOIN_SYSTEMS"])

# zig's linker has no -U. It can only let every symbol be absent, so `MacOS` checks which ones are.
COMPILER = """#!/bin/sh
for word; do
  shift
  case $word in -Wl,-U,*) word=-Wl,-undefined,dynamic_lookup ;; esac
  set -- "$@" "$word"
done
exec {zig} c++ -target {target} "$@"
"""
# What fjlab needs, and the folder of its headers. Nothing else in TOOLS suits another system.
PACKAGES = {"fmt": "fmt", "CLI11": "CLI", "nlohmann_json": "nlohmann"}
PACKAGE = """if(NOT TARGET {name}::{name})
  add_library({name}::{name} INTERFACE IMPORTED)
  target_include_directories({name}::{name} INTERFACE ${{CMAKE_CURRENT_LIST_DIR}}/include)
  target_compile_definitions({name}::{name} INTERFACE FMT_HEADER_ONLY)
endif()
"""


class SystemCase(OutsideCase):
    compiler = CXX
    toolchain: tuple[str, ...] = ()

    @property
    def prefix(self) -> Path:
        return self.scratch / "installed"

    def install(self, build: Path) -> None:
        self.call("cmake", "--install", build, "--prefix", self.prefix)

    def link_with_pkg_config(self, *names: str) -> Path:
        program = self.scratch / names[0]
        self.call(self.compiler, *STRICT, SANITIZED / "squares.cpp", "-o", program,
                  *self.flags_of(self.prefix, *names))
        return program

    def link_with_cmake(self, source: str) -> Path:
        build = Path(tempfile.mkdtemp(dir=self.scratch))
        self.call("cmake", "-G", "Ninja", "-S", SANITIZED, "-B", build, source, *self.toolchain)
        self.call("cmake", "--build", build)
        return build / "squares"


class ZigCase(SystemCase):
    def make_tools(self, folder: Path, target: str) -> None:
        (folder / "include").mkdir(parents=True, exist_ok=True)
        for name, headers in PACKAGES.items():
            (folder / f"{name}Config.cmake").write_text(PACKAGE.format(name=name))
            (folder / f"{name}ConfigVersion.cmake").write_text("set(PACKAGE_VERSION_COMPATIBLE ON)")
            (folder / "include" / headers).unlink(missing_ok=True)
            (folder / "include" / headers).symlink_to(TOOLS / "include" / headers)
        zig = shlex.quote(str(TOOLS / "bin" / "zig"))
        (folder / "c++").write_text(COMPILER.format(zig=zig, target=target))
        (folder / "c++").chmod(0o755)
        self.compiler = str(folder / "c++")

    def build_and_install(self, system: str, target: str, *options: str) -> None:
        """With fjlab, if the system can have it. The build is kept for the next run."""
        build, tools = BUILD / target / "build", BUILD / target / "tools"
        self.make_tools(tools, target)
        llvm = Path(self.call("llvm-config", "--bindir").strip())
        self.toolchain = (f"-DCMAKE_SYSTEM_NAME={system}", f"-DCMAKE_CXX_COMPILER={self.compiler}",
                          f"-DCMAKE_AR={llvm}/llvm-ar", f"-DCMAKE_RANLIB={llvm}/llvm-ranlib",
                          f"-DCMAKE_INSTALL_NAME_TOOL={llvm}/llvm-install-name-tool",
                          # Or zig would add its own UBSan to unoptimised code.
                          "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-fno-sanitize=undefined")
        self.call("cmake", "-G", "Ninja", "-S", ROOT, "-B", build, *self.toolchain,
                  "-DBUILD_TESTING=OFF", "-DFORKJOIN_WERROR=ON", f"-DCMAKE_PREFIX_PATH={tools}",
                  *options)
        self.call("cmake", "--build", build)
        self.install(build)
        self.check_that_nothing_is_destroyed_at_exit(build)

    def check_that_nothing_is_destroyed_at_exit(self, build: Path) -> None:
        """Workers outlive static destructors, and here even a std::mutex has one."""
        units = [*build.glob("port/**/*.o"), *build.glob("*_variant/**/*.o"),
                 *(unit for name in ("port", "sim")
                   for unit in build.glob(f"explorer/**/unity_{name}_cxx.cxx.o"))]
        self.assertGreaterEqual(len(units), 3)
        symbols = self.call("llvm-nm", "--undefined-only", "--print-file-name", *units)
        self.assertEqual(re.findall(".*__cxa_atexit", symbols), [])


class MacOS(ZigCase):
    def setUp(self) -> None:
        """CMake uses run paths only if it can ask the Mac for its version."""
        (self.scratch / "sw_vers").write_text("#!/bin/sh\necho 13.0\n")
        (self.scratch / "sw_vers").chmod(0o755)
        os.environ["PATH"] += f":{self.scratch}"

    def test_shared_libraries_find_each_other_and_lack_only_what_the_linker_is_told(self) -> None:
        self.build_and_install("Darwin", "aarch64-macos", "-DBUILD_SHARED_LIBS=ON",
                               "-DIconv_IS_BUILT_IN=ON", "-DCMAKE_SYSTEM_VERSION=22")
        [library] = self.prefix.rglob("libforkjoin_jdk8.dylib")
        fjlab = self.prefix / "bin" / "fjlab"
        for file in (library, fjlab):
            self.assertIn("path @loader_path", self.call("llvm-objdump", "--macho", "-p", file))

        linked = [fjlab, self.link_with_pkg_config("jdk7", "jdk8"),
                  self.link_with_pkg_config("sim"),
                  self.link_with_cmake(f"-DCMAKE_PREFIX_PATH={self.prefix}"),
                  *(library.with_name(f"libforkjoin_{name}.dylib")
                    for name in ("port", "jdk7", "jdk8", "sim"))]
        # zig has the header of the system's libiconv, but not the library.
        absent = re.findall(r"flat-namespace +(?!_iconv)(_\S+)",
                            self.call("llvm-objdump", "--macho", "--bind", "--lazy-bind", *linked))
        self.assertIn("___asan_address_is_poisoned", absent)
        for name in ("jdk7", "jdk8", "sim"):
            self.assertLessEqual({f"-Wl,-U,{symbol}" for symbol in absent},
                                 {*self.flags_of(self.prefix, name)})


class FreeBSD(ZigCase):
    def test_the_libraries_and_fjlab_link(self) -> None:
        self.build_and_install("FreeBSD", "x86_64-freebsd")
        self.assertTrue((self.prefix / "bin" / "fjlab").exists())
        self.link_with_pkg_config("jdk7", "jdk8")
        self.link_with_pkg_config("sim")
        self.link_with_cmake(f"-DCMAKE_PREFIX_PATH={self.prefix}")


class Musl(ZigCase):
    def test_the_native_libraries_run_without_the_simulator(self) -> None:
        self.build_and_install("Linux", "x86_64-linux-musl")
        self.assertEqual([*self.prefix.rglob("*forkjoin?sim*"), *self.prefix.rglob("fjlab")], [])
        for program in (self.link_with_pkg_config("jdk7", "jdk8"),
                        self.link_with_cmake(f"-DCMAKE_PREFIX_PATH={self.prefix}"),
                        self.link_with_cmake(f"-DSOURCE_DIRECTORY={ROOT}")):
            self.assertEqual(self.call(program), SUMS)


class OldGlibc(SystemCase):
    def test_the_libraries_and_fjlab_link_and_a_program_runs(self) -> None:
        macros = self.call(CXX, "-xc++", "-dM", "-E", "-include", "features.h", os.devnull)
        self.assertIn("#define __GLIBC_MINOR__ 28\n", macros)
        self.install(BUILD)
        self.assertTrue((self.prefix / "bin" / "fjlab").exists())
        for names in (["jdk7", "jdk8"], ["sim"]):
            self.assertEqual(self.call(self.link_with_pkg_config(*names)), SUMS)
