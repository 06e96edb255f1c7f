// What stands behind a `Trace`.
#pragma once

#include "analysis.hpp"

#include <forkjoin/trace.hpp>

#include <cstddef>
#include <optional>
#include <utility>

namespace forkjoin::tracing {

class Recorder {
 public:
  // Only so that a program that never ends is refused.
  static constexpr std::size_t kMostCountedSteps = 200'000'000;

  static Recorder& of(Trace& trace) { return *trace.recorder_; }

  [[nodiscard]] std::size_t mostSteps() const {
    return keepsSteps ? Trace::kMaxSteps : kMostCountedSteps;
  }

  void observe(const sim::Step& step, const sim::Simulation& simulation) {
    if (simulation.stepCount() == 1 || !analysis_) {
      run.title = std::exchange(run, {}).title;
      run.keepsSteps = keepsSteps;
      isTooLong = false;
      analysis_.emplace(run, wording);
    }
    isTooLong = isTooLong || std::cmp_equal(run.length(), mostSteps());
    if (!isTooLong) analysis_->observe(step, simulation);
  }

  Run run;
  Trace::NoteWording wording;
  // If not, only the summary and the costs can be written.
  bool keepsSteps = true;
  bool isTooLong = false;

 private:
  std::optional<Analysis> analysis_;
};

}  // namespace forkjoin::tracing
