// Runs a scenario on each port, in exact mode, and prints how each run went as the JVMs do.
#include "language/exploring.hpp"

#include <algorithm>
#include <iostream>
#include <span>

#include <nlohmann/json.hpp>

#include "language/file.hpp"

namespace {

using forkjoin::Finding;
using Json = nlohmann::json;

const char* kindOf(const Finding& finding) {
  switch (finding.kind) {
    case Finding::Kind::strandedTask:
      return "stranded";
    case Finding::Kind::lostTask:
      return "lost";
    case Finding::Kind::livelock:
      return "spinning";
    case Finding::Kind::exception:
    case Finding::Kind::unexpectedOutcome:
      return "unexpected";
    default:
      return "broken";
  }
}

Json runOnce(const forkjoin::scenario::Scenario& scenario, forkjoin::scenario::Target target,
             std::uint64_t seed) {
  std::ptrdiff_t peak = 0;
  forkjoin::ExploreOptions options{.schedules = 1, .seed = seed, .shrink = false};
  options.onStep = [&](const forkjoin::sim::Step& step, const forkjoin::sim::Simulation& run) {
    if (step.op != forkjoin::sim::Op::begin) return;
    const auto threads = run.liveThreads();
    peak = std::max(peak, std::count_if(threads.begin(), threads.end(),
                                        [](const auto& thread) { return thread.isWorker; }));
  };
  bool mainFinished = false;
  const auto report =
      forkjoin::scenario::exploreScenario(scenario, target, options, nullptr, &mainFinished);

  Json findings = Json::object();
  if (!mainFinished) findings["unfinished"] = "main did not reach its end";
  if (report.finding && (mainFinished || report.finding->kind != Finding::Kind::deadlock)) {
    findings[kindOf(*report.finding)] = report.finding->message;
  }
  return {{"peakThreads", peak}, {"findings", findings}};
}

}  // namespace

int main(int count, char** words) {
  const std::span arguments(words, static_cast<std::size_t>(count));
  if (arguments.size() != 4) {
    std::cerr << "usage: jdks_ports FILE FIRST_SEED RUNS\n";
    return 2;
  }
  try {
    const auto scenario = forkjoin::scenario::load(arguments[1]);
    const std::uint64_t first = std::stoull(arguments[2]);
    const std::uint64_t end = first + std::stoull(arguments[3]);
    Json outcomes = Json::object();
    for (const forkjoin::scenario::Target target :
         forkjoin::scenario::chooseTargets(&scenario, "", true, std::nullopt)) {
      for (std::uint64_t seed = first; seed < end; ++seed) {
        outcomes[target.variantName()].push_back(runOnce(scenario, target, seed));
      }
    }
    std::cout << outcomes << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
