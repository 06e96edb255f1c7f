// Runs scenario files under the explorer.
#pragma once

#include <forkjoin/explore.hpp>
#include <forkjoin/scenario/file.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "designs.hpp"

namespace fjlab {

// Those that are built into the program.
std::vector<std::string> scenarioNames();
bool isScenarioName(const std::string& name);

// A built-in name, in any letter case, or else a path. Throws `std::invalid_argument`.
forkjoin::scenario::Scenario findScenario(const std::string& nameOrFile,
                                          const forkjoin::scenario::Overrides& overrides = {});

struct Target {
  const forkjoin::about::Description* design = nullptr;
  bool exact = false;
  int generatorVersion = 1;  // matters only to generated scenarios

  [[nodiscard]] forkjoin::scenario::Variant variant() const;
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
forkjoin::sim::Designs chooseDesigns(const std::string& name);

// What `--variant`, `--exact` and `--replay` ask for. `scenario` is null for generated ones. Throws
// `std::invalid_argument` if they disagree.
std::vector<Target> chooseTargets(const forkjoin::scenario::Scenario* scenario,
                                  const std::string& variantName, bool exact,
                                  const std::optional<std::string>& token);

// Calls that have begun, by operation.
using OperationCounts = std::array<std::uint64_t, forkjoin::scenario::kOperationCount>;

// The same options, with the scenario's own clock and capacities.
forkjoin::ExploreOptions optionsFor(const forkjoin::scenario::Scenario& scenario,
                                    forkjoin::ExploreOptions options);

// `mainFinished` is set if main reaches its end in any run.
using SubjectMaker = std::function<std::unique_ptr<forkjoin::ExploreSubject>()>;
SubjectMaker subjectsOf(const forkjoin::scenario::Scenario& scenario, Target target,
                        OperationCounts* counts = nullptr, bool* mainFinished = nullptr);

// `options.replay` is a token's `schedule`, and the report has a whole ScenarioToken.
forkjoin::ExploreReport exploreScenario(const forkjoin::scenario::Scenario& scenario, Target target,
                                        const forkjoin::ExploreOptions& options,
                                        OperationCounts* counts = nullptr,
                                        bool* mainFinished = nullptr);

// One line with the finding and its token. The report must have failed.
std::string findingInBrief(const forkjoin::ExploreReport& report);

// The well-behaved scenario that goes with a seed, within the parallelism that the design allows.
forkjoin::scenario::Scenario generatedScenario(std::uint64_t seed, Target target);

// One schedule for each seed, on that seed's own scenario.
forkjoin::ExploreReport exploreGenerated(Target target, const forkjoin::ExploreOptions& options,
                                         OperationCounts* counts = nullptr);

}  // namespace fjlab
