"""The layer check, on a tiny project, finds each way of going against the arrows."""

import sys

from tools.scratch_case import ScratchCase, tiny_project

SOUND = {
    "port/CMakeLists.txt": "add_custom_target(low)",
    "lab/CMakeLists.txt": "add_custom_target(high)\nadd_custom_target(user DEPENDS low)",
    "port/include/low.hpp": "#include <atomic>  // lab/ uses it",
    "one_variant/include/one.hpp": "#include <low.hpp>",
    "two_variant/two.cpp": "",
    "port/memory/ref.hpp": "",
    "port/jvm/thread.cpp": '#include "../memory/ref.hpp"',
    "port/include/thread.hpp": "",
    "port/unit.cpp": "",
    "conformance/check.py": "from tools import project",
    "lab/report.py": "from conformance import check",
}
FAULTS = [
    ("port/include/low.hpp", "#include <one.hpp>", "low.hpp:2: port/ may not know one_variant/"),
    ("two_variant/two.cpp", "#include <one.hpp>", "two_variant/ may not know one_variant/"),
    ("two_variant/two.cpp", '#include "../explorer/a.hpp"', "two_variant/ may not know explorer/"),
    ("two_variant/two.cpp", "std::atomic<int> count;", "may not use std::atomic"),
    ("two_variant/two.cpp", "auto now = std::chrono::steady_clock::now();", "use steady_clock"),
    ("two_variant/two.cpp", "#ifdef FAST", "may not use #ifdef"),
    ("lab/order.cpp", "std::ranges::stable_sort(all);", "order.cpp:1: stable_sort does not build"),
    ("conformance/check.py", "import lab.report", "check.py:2: conformance/ may not know lab/"),
    ("conformance/check.py", 'ROOT / "lab" / "a"', "check.py:3: conformance/ may not know lab/"),
    ("port/CMakeLists.txt", "add_dependencies(low high)", "low in port/ may not link high in lab/"),
    ("port/memory/ref.hpp", "#include <thread.hpp>", "port/memory/ may not know port/jvm/"),
    ("port/CMakeLists.txt", "enable_language(CXX)\nadd_library(unit unit.cpp)\nset(up lab)\n"
     "target_include_directories(unit PRIVATE ${CMAKE_SOURCE_DIR}/${up})",
     "unit in port/ may not search lab/ for headers"),
]


class LayersTest(ScratchCase):
    def check(self, additions: list[tuple[str, str]], status: int) -> str:
        for name, text in additions:
            (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            with (self.scratch / name).open("a") as file:
                print(text, file=file)
        return self.outcome(sys.executable, "-m", "tools.layers", status=status,
                            cwd=self.scratch).stdout

    def test_a_sound_tree_passes_and_then_each_fault_is_reported_once(self) -> None:
        tiny_project(self.scratch, "add_subdirectory(port)\nadd_subdirectory(lab)")
        self.check([*SOUND.items()], 0)
        report = self.check([fault[:2] for fault in FAULTS], 1)
        self.assertEqual(report.count("\n"), len(FAULTS), report)
        for _, _, complaint in FAULTS:
            self.assertIn(complaint, report)
