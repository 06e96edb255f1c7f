// What `fjlab trace` has been asked for, and its ways to answer.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "language/traced_run.hpp"

namespace fjlab {

// Both ends belong to it.
struct Range {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

struct TraceArguments {
  std::string scenario;
  forkjoin::scenario::Overrides overrides;
  std::string variant;
  std::uint64_t seed = 1;
  std::optional<Range> seeds;
  forkjoin::TraceFilter filter;
  std::optional<std::string> replay;
  std::optional<std::string> html;
  std::optional<std::string> perfetto;
  bool exact = false;
  bool accesses = false;
  bool summary = false;
  bool costs = false;
  bool json = false;
};

// One run on each design, as text, as JSON or in files.
void showRuns(const forkjoin::scenario::Scenario& scenario, const TraceArguments& arguments);
// The counts of each run, by phase, as tables or as JSON.
void printCosts(const std::deque<forkjoin::scenario::TracedRun>& runs,
                const TraceArguments& arguments);
// A row for each seed and design, printed as it comes.
void tabulateSeeds(const forkjoin::scenario::Scenario& scenario, const TraceArguments& arguments,
                   Range seeds);

}  // namespace fjlab
