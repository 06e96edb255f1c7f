// Holds the reduced search to the plain one, and says how many schedules it saves.
//
//   reduction_check PREEMPTIONS SECONDS [K|generated]
//   reduction_check PREEMPTIONS SECONDS SCENARIO jdk7|jdk8 exact|default
//
// The first form takes each such scenario, design and mode. Both searches go on past a finding,
// each for at most SECONDS. Within the highest bound that both complete, they must meet the same
// kinds of finding and, among the runs that pass, the same sequences of steps for each thread.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "language/exploring.hpp"
#include "search/trial.hpp"

namespace {

using forkjoin::ExploreOptions;
using forkjoin::scenario::Scenario;

struct Harvest {
  std::uint64_t schedules = 0;  // with those of the lower bounds
  std::set<forkjoin::Finding::Kind> findings;
  std::set<std::uint64_t> passes;
};

// One for each bound that the search completes.
std::vector<Harvest> harvest(const Scenario& scenario, forkjoin::scenario::Target target,
                             const ExploreOptions& given) {
  const ExploreOptions options = forkjoin::scenario::optionsFor(scenario, given);
  const forkjoin::scenario::SubjectMaker makeSubject =
      forkjoin::scenario::subjectsOf(scenario, target);
  forkjoin::sim::Watchdog watchdog(options.stallLimit);
  const forkjoin::sim::Experiment experiment{options, makeSubject, watchdog};

  forkjoin::ExploreReport report;
  const auto completed = [&] {
    return static_cast<std::size_t>(report.preemptionsCovered.value_or(-1) + 1);
  };
  std::vector<Harvest> harvests;
  std::uint64_t schedules = 0;
  forkjoin::sim::searchExhaustively(experiment, report, [&](const forkjoin::sim::TrialResult& run) {
    harvests.resize(completed() + 1);
    harvests.back().schedules = ++schedules;
    if (run.finding) {
      harvests.back().findings.insert(run.finding->kind);
    } else {
      harvests.back().passes.insert(run.fingerprint);
    }
    return !experiment.isOutOfTime();
  });
  harvests.resize(completed(), Harvest(harvests.back()));  // it may have leapt to the last bound
  return harvests;
}

class Comparison {
 public:
  Comparison(int preemptions, double seconds)
      : options_{.preemptions = preemptions, .timeLimit = std::chrono::duration<double>(seconds)} {}

  void add(const std::string& name, const Scenario& scenario, forkjoin::scenario::Target target) {
    if (!scenario.runsOn(target.variant())) return;
    options_.reduce = false;
    const std::vector<Harvest> plain = harvest(scenario, target, options_);
    options_.reduce = true;
    const std::vector<Harvest> reduced = harvest(scenario, target, options_);

    std::printf("%-14s %-5s %-8s", name.substr(name.rfind('/') + 1).c_str(), target.variantName(),
                target.exact ? "exact" : "default");
    const std::size_t bounds = std::min(plain.size(), reduced.size());
    if (bounds == 0) {
      std::puts("no bound was completed");
      return;
    }
    const Harvest& all = plain[bounds - 1];
    const Harvest& some = reduced[bounds - 1];
    const bool agree = all.findings == some.findings && all.passes == some.passes;
    const double ratio = static_cast<double>(all.schedules) / static_cast<double>(some.schedules);
    std::printf("bound %zu: %9s to %8s schedules (%5.1fx), %6zu passing runs, %zu kinds found%s\n",
                bounds - 1, std::to_string(all.schedules).c_str(),
                std::to_string(some.schedules).c_str(), ratio, all.passes.size(),
                all.findings.size(), agree ? "" : ": THE SEARCHES DIFFER");
    if (!agree) {
      std::printf("  reduced: %zu passing runs, %zu kinds found\n", some.passes.size(),
                  some.findings.size());
    }
    std::fflush(stdout);
    ++compared_;
    differing_ += agree ? 0 : 1;
    if (!target.exact && static_cast<int>(bounds) > options_.preemptions) {
      sumOfLogs_ += std::log(ratio);
      ++complete_;
    }
  }

  [[nodiscard]] bool conclude() const {
    std::printf("%d of %d differ", differing_, compared_);
    if (complete_ > 0) {
      std::printf(
          "; %.1f times fewer, as the geometric mean of the %d in default mode that reached "
          "the bound",
          std::exp(sumOfLogs_ / complete_), complete_);
    }
    std::puts("");
    return compared_ > 0 && differing_ == 0;
  }

 private:
  ExploreOptions options_;
  int compared_ = 0;
  int differing_ = 0;
  int complete_ = 0;
  double sumOfLogs_ = 0;
};

void addEach(Comparison& comparison, const std::string& which, forkjoin::scenario::Target target) {
  constexpr std::uint64_t kGeneratedScenarios = 25;
  for (std::uint64_t seed = 1; which == "generated" && seed <= kGeneratedScenarios; ++seed) {
    comparison.add("seed " + std::to_string(seed),
                   forkjoin::scenario::generatedScenario(seed, target), target);
  }
  for (const std::string& name : forkjoin::scenario::scenarioNames()) {
    if (name.starts_with(which))
      comparison.add(name, forkjoin::scenario::findScenario(name), target);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  Comparison comparison(std::stoi(words.at(0)), std::stod(words.at(1)));
  const std::string which = words.size() > 2 ? words[2] : "K";
  if (words.size() > 3) {
    const forkjoin::scenario::Target target{forkjoin::sim::findDesign(words[3]),
                                            words.at(4) == "exact"};
    comparison.add(which, forkjoin::scenario::findScenario(which), target);
  } else {
    for (const auto* const design : forkjoin::scenario::chooseDesigns("")) {
      for (const bool exact : {false, true}) addEach(comparison, which, {design, exact});
    }
  }
  return comparison.conclude() ? 0 : 1;
}
