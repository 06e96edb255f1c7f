#include "harness.hpp"

#include <benchmark/benchmark.h>
#include <sched.h>

#include <fstream>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "problems.hpp"

namespace bench {
namespace {

// Known without running anything: from tables, closed forms and plain counting.
std::int64_t expectedResult(const std::string& name) {
  constexpr auto kEnd = static_cast<std::int64_t>(Strip::kEnd);
  static const std::map<std::string, std::int64_t> kResults = {
      {"fib", 2'178'309},
      {"largeFib", 24'157'817},
      {"lambdaFib", 2'178'309},
      {"parallelFor", 3000 * (std::int64_t{10'000} * 9999 / 2) + 10'000},
      {"parallelReduce", std::int64_t{kItems} * (kItems - 1) / 2},
      {"queens", 2680},
      {"skynet", kSkynetLeaves * (kSkynetLeaves - 1) / 2},
      {"integrate", kEnd * kEnd * kEnd * kEnd / 4 + kEnd * kEnd / 2},
      {"submit", kSubmissions},
      {"roundTrip", kRoundTrips},
      {"contended", kSubmissions},
      {"buried", kBuriedRounds * kBuriedForks},
      {"blocking", kBlockers},
      {"rampUp", kRampUps},
      {"wakeUp", kWakeUps},
  };
  return kResults.at(name);
}

int processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

double peakResidentKb() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes;
}

// Reports the best iteration too, as the JVM's side does.
void measure(benchmark::State& state, const std::string& name, const Setup& setup) {
  using Seconds = std::chrono::duration<double>;
  const std::function<Outcome()> run = setup(static_cast<int>(state.range(0)));
  Seconds best = Seconds::max();
  for ([[maybe_unused]] auto iteration : state) {
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome = run();
    const Seconds whole = std::chrono::steady_clock::now() - start;
    if (outcome.result != expectedResult(name)) {
      state.SkipWithError(("wrong result: " + std::to_string(outcome.result)).c_str());
      return;
    }
    best = std::min(best, outcome.measured.count() > 0 ? Seconds(outcome.measured) : whole);
  }
  state.counters["bestMs"] = best.count() * 1000;
  state.counters["peakKb"] = peakResidentKb();
}

}  // namespace

void add(const std::string& name, const Setup& setup) {
  auto* const family = benchmark::RegisterBenchmark(name.c_str(), measure, name, setup);
  family->UseRealTime()->Unit(benchmark::kMillisecond);
  for (const int threads : std::set{1, 2, processors()}) {
    family->Arg(threads);
  }
}

void submitFromOutside(int submitters, const std::function<void(int count)>& submit) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < submitters; ++i) threads.emplace_back(submit, kSubmissions / submitters);
}

}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  bench::addWorkloads();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
