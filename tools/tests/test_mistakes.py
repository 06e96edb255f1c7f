"""A mistake with the lambda forms gives one short error that names the cure."""

import re
import subprocess
import unittest

from tools.project import ROOT

PRELUDE = """#include <forkjoin/jdk8.hpp>
namespace fj = forkjoin::jdk8;
using Box = std::unique_ptr<int>;
struct Leaf : fj::RecursiveAction { void compute() override {} };
int f(int);
std::mutex& lock();
extern fj::ForkJoinPool pool;
extern fj::TaskGroup group;
extern std::vector<int> v;
"""
# Each statement, and words of its error.
MISTAKES = {
    "fj::parallelInvoke([] {})": "two or more",
    "fj::parallelInvoke(v)": "two or more",
    "auto [a, b] = fj::parallelInvoke(f(1), f(2)); f(a); f(b)": "[&] { return f(x); }",
    "const auto g = [n = 0]() mutable { ++n; }; fj::parallelInvoke(g, g)": "cannot be mutable",
    "fj::parallelInvoke([] {}, lock)": "return a pointer",
    "fj::parallelFor(v, f)": "pass 0 and its size()",
    "fj::parallelFor(v.begin(), v.end(), f)": "two integers",
    "fj::parallelFor(0, 1.5, f)": "two integers",
    "fj::parallelFor(0, 9, 2, f)": "the last argument",
    "fj::parallelFor(0, 9, [] {})": "takes one index",
    "fj::parallelFor(0, 9, [](int&) {})": "by value",
    "f(fj::parallelReduce(0, 9, f, std::plus<>()))": "identity, map, combine",
    "fj::parallelReduce(0, 9, 0, [](int) { return .5; }, std::plus<int>())": "would truncate",
    "fj::parallelReduce(0, 9, 0, [](int) {}, std::plus<>())": "what map(i) returns",
    "fj::parallelReduce(0, 9, \"\", [](int) { return std::string(); }, std::plus<>())":
        "std::string()",
    "fj::parallelReduce(0, 9, Box(), f, std::plus<>())": "std::shared_ptr",
    "group.fork(f)": "takes no arguments",
    "auto g = [box = Box()] {}; group.fork(g)": "std::move",
    "auto text = fj::blocking([](long) {}); f(text)": "no arguments",
    "f(pool.invoke([](char) {}))": "no arguments",
    "Leaf leaf; pool.invoke(&leaf)": "make<T>",
    "pool.submit([] { return Box(); })->join()": "take()",
    "pool.submit([] { return std::vector<std::vector<Box>>(); })->get()": "take()",
}
NO_MISTAKES = """
struct Clones : std::vector<Box> { Clones(); Clones(const Clones&); };
struct TaskBase { static int own(); };
struct Mine : Leaf { int own = TaskBase::own(); };
void fine(fj::Ref<Leaf> leaf, const fj::Ref<Leaf> fixed, fj::Ref<fj::ForkJoinTaskBase> base) {
  pool.submit([] { return Clones(); })->join();
  pool.invoke(leaf), pool.invoke(fixed), pool.invoke(base), pool.invoke<Leaf>(leaf);
  pool.invoke(std::move(leaf)), pool.invoke(std::move(fixed)), pool.invoke(std::move(base));
}
"""


class Mistakes(unittest.TestCase):
    def check(self, *compiler: str) -> None:
        """They share one compilation, since the headers take most of its time."""
        source = PRELUDE + NO_MISTAKES + "".join(
            f"void mistake{number}() {{ {code}; }}\n" for number, code in enumerate(MISTAKES))
        output = subprocess.run(
            [*compiler, "-std=c++20", "-fsyntax-only", f"-I{ROOT}/port/include",
             f"-I{ROOT}/jdk8_variant/include", "-xc++", "-"],
            input=source, capture_output=True, text=True, check=False).stderr
        errors = re.findall("error: (.*)", output)
        self.assertEqual(len(errors), len(MISTAKES), "\n".join(errors))
        # A compiler may put off some instantiations, so the order is not that of the source.
        for cure in MISTAKES.values():
            self.assertGreaterEqual(sum(cure in error for error in errors),
                                    list(MISTAKES.values()).count(cure), cure)
        self.assertLess(output.count("\n"), 10 * len(MISTAKES))

    def test_gcc_gives_one_short_error_for_each(self) -> None:
        self.check("g++", "-fno-diagnostics-show-caret")

    def test_clang_gives_one_short_error_for_each(self) -> None:
        self.check("clang++", "-ferror-limit=0", "-fno-caret-diagnostics")
