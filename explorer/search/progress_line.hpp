// How far a search is: on a terminal while it runs, and in words if it ends early.
#pragma once

#include <forkjoin/explore.hpp>

#include <chrono>
#include <optional>
#include <string>

namespace forkjoin::sim {

// Empty unless the search ended early with nothing found.
std::string describeCoverage(const ExploreOptions& options, const ExploreReport& report);

// One line of standard error, rewritten every so often and wiped at the end.
class ProgressLine {
 public:
  explicit ProgressLine(const ExploreOptions& options) : options_(options) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const ExploreReport& report);

 private:
  using Clock = std::chrono::steady_clock;

  const ExploreOptions& options_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point startOfBound_ = start_;
  Clock::time_point due_ = start_ + std::chrono::seconds(1);
  std::optional<int> covered_;
  bool isShown_ = false;
};

}  // namespace forkjoin::sim
