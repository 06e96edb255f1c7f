// Runs scenario files under the explorer.
#pragma once

#include <forkjoin/explore.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "designs.hpp"
#include "file.hpp"

namespace forkjoin::scenario {

// Those that are built into the program.
std::vector<std::string> scenarioNames();
bool isScenarioName(const std::string& name);

// A built-in name, in any letter case, or else a path. Throws `std::invalid_argument`.
Scenario findScenario(const std::string& nameOrFile, const Overrides& overrides = {});

struct Target {
  const about::Description* design = nullptr;
  bool exact = false;
  int generatorVersion = 1;  // matters only to generated scenarios

  [[nodiscard]] Variant variant() const;
  [[nodiscard]] const char* variantName() const { return design->name; }
};

// Such as `jdk8-exact-fj3-s7-58t1`: the library's token, and what it has to be run on. A
// generator after the first is named too, as in `jdk8-g2-fj3-s7`.
struct ScenarioToken {
  Target target;
  std::string schedule;

  // Throws `std::invalid_argument`.
  static ScenarioToken parse(const std::string& text);
  [[nodiscard]] std::string toString() const;
};

// The one of that name; or for no name, those that FJLAB_VARIANTS lists, or else all of them.
// Throws `std::invalid_argument` if one is unknown.
sim::Designs chooseDesigns(const std::string& name);

// What `--variant`, `--exact` and `--replay` ask for. `scenario` is null for generated ones. Throws
// `std::invalid_argument` if they disagree.
std::vector<Target> chooseTargets(const Scenario* scenario, const std::string& variantName,
                                  bool exact, const std::optional<std::string>& token);

// Calls that have begun, by operation.
using OperationCounts = std::array<std::uint64_t, kOperationCount>;

// The same options, with the scenario's own clock and capacities.
ExploreOptions optionsFor(const Scenario& scenario, ExploreOptions options);

// `mainFinished` is set if main reaches its end in any run.
using SubjectMaker = std::function<std::unique_ptr<ExploreSubject>()>;
SubjectMaker subjectsOf(const Scenario& scenario, Target target, OperationCounts* counts = nullptr,
                        bool* mainFinished = nullptr);

// `options.replay` is a token's `schedule`, and the report has a whole ScenarioToken.
ExploreReport exploreScenario(const Scenario& scenario, Target target,
                              const ExploreOptions& options, OperationCounts* counts = nullptr,
                              bool* mainFinished = nullptr);

// One line with the finding and its token. The report must have failed.
std::string findingInBrief(const ExploreReport& report);

// The well-behaved scenario that goes with a seed, within the parallelism that the design allows.
Scenario generatedScenario(std::uint64_t seed, Target target);

// One schedule for each seed, on that seed's own scenario.
ExploreReport exploreGenerated(Target target, const ExploreOptions& options,
                               OperationCounts* counts = nullptr);

}  // namespace forkjoin::scenario
