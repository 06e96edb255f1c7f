// An ordinary program, for building with a sanitizer and the optimiser together. It prints nothing.

#include <forkjoin/jdk8.hpp>

#include <vector>

namespace {

namespace fj = forkjoin::jdk8;

struct Step final : fj::RecursiveTask<long> {
  explicit Step(int number) : id(number) {}
  long compute() override { return id; }
  int id;
  std::vector<Step*> needs;
};

// Whether the false report of a null `Locals` appears in `main` depends on which registers g++
// picks. This finds the construct behind it whichever they are: see `port::locals`.
[[gnu::noinline]] bool nullTestsSeeTheBareAddress() {
  const auto* const bare = &forkjoin::port::threadLocals;
  const auto* const given = &forkjoin::port::locals();
  return __builtin_constant_p(bare != nullptr) == 0 && __builtin_constant_p(given == bare) != 0;
}

// Optimised, the inlined forms must draw no warning, nor `make` as a pointer an error.
long sumOfThree(int n) {
  if (n < 2) return n;
  const auto [a, b, c] = fj::parallelInvoke([n] { return sumOfThree(n - 1); },
                                            [n] { return sumOfThree(n - 2); }, [] { return 1; });
  return a + b + c;
}

fj::Ref<Step> makeWith(fj::Ref<Step> (*maker)(int&), int id) { return maker(id); }

}  // namespace

int main(int argc, char** /*argv*/) {
  constexpr int kSteps = 60;
  for (int round = 0; round < argc; ++round) {
    std::vector<fj::Ref<Step>> steps;
    for (int id = 0; id < kSteps; ++id) steps.push_back(makeWith(fj::make<Step, int&>, id));
    fj::ForkJoinPool pool(2);
    if (pool.invoke(steps.back()) != kSteps - 1) return 1;
    if (pool.invoke([argc] { return sumOfThree(argc + 2); }) < 1) return 1;
  }
  return nullTestsSeeTheBareAddress() ? 2 : 0;
}
