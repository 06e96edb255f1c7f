// One run of the subject under one strategy, with every check.
#pragma once

#include "gaps.hpp"
#include "schedule.hpp"
#include "thread_locals.hpp"
#include "watchdog.hpp"

#include <forkjoin/explore.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace forkjoin::sim {

using vocabulary::Deed;

struct Withholding {
  Deed deed;
  // From the first time, only workers run until none of them can.
  bool holdsOutsiders = false;
};

struct Experiment {
  const ExploreOptions& options;
  const std::function<std::unique_ptr<ExploreSubject>()>& makeSubject;
  Watchdog& watchdog;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::optional<Withholding> withheld = std::nullopt;
  int version = kTokenVersion;
  // These two are of the whole search.
  std::shared_ptr<Gaps> gaps = std::make_shared<Gaps>();
  std::shared_ptr<ThreadLocalWatch> threadLocals = std::make_shared<ThreadLocalWatch>();

  [[nodiscard]] bool isInterrupted() const { return options.shouldStop && options.shouldStop(); }
  [[nodiscard]] bool isOutOfTime() const {
    return options.timeLimit && std::chrono::steady_clock::now() - start >= *options.timeLimit;
  }
  [[nodiscard]] bool shouldStop() const { return isInterrupted() || isOutOfTime(); }
};

struct TrialResult {
  std::optional<Finding> finding;
  std::uint64_t steps = 0;
  // What was chosen, up to the finding.
  Schedule schedule;
  std::vector<Slice> slices;
  // Its threads could not be brought to an end, so its memory is lost.
  bool stuck = false;
  std::string explanation;
  std::map<Deed, std::uint64_t> repairActs;
  // Of each thread's steps up to the finding, however they were interleaved.
  std::uint64_t fingerprint = 0;
  std::vector<std::string> escapedExceptions;
  std::vector<std::string> correctedFaults;
  Gaps gaps;
  // A thread that was let poll on never left its loop.
  bool persistedInVain = false;
};

// With `observed`, the run is explained and shown to `ExploreOptions::onStep`.
TrialResult runTrial(const Experiment& experiment, std::uint64_t seed, Strategy& strategy,
                     bool observed = false);

// A schedule with the same kind of failure, and as few deviations as a bounded search finds.
TrialResult shrink(const Experiment& experiment, TrialResult failure);

// Adds the trial's repairs to the report, and audits them if the options say so.
void tallyRepairs(const Experiment& experiment, const TrialResult& trial, ExploreReport& report);

// The finding for a body that has not repeated itself. `how` completes "it ...".
Finding nondeterminism(const std::string& how);

// Tries each schedule within `ExploreOptions::preemptions`, for as long as `goOn` says so, and
// keeps what the report says of coverage up to date.
void searchExhaustively(const Experiment& experiment, ExploreReport& report,
                        const std::function<bool(TrialResult)>& goOn);

}  // namespace forkjoin::sim
