// Makes the port follow a recorded trace, and compares each of its steps with Java's.
#pragma once

#include <forkjoin/sim/simulation.hpp>

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "trace_format.hpp"

namespace lockstep {

// Only the thread, the clock, random values and whether a wake-up was spurious come from the trace.
class Follower final : public forkjoin::sim::Scheduler {
 public:
  using Observer = std::function<void(const forkjoin::sim::Step&)>;

  // `onMatch`, if there is one, is given each step that is Java's.
  Follower(const Trace& trace, Observer onMatch) : trace_(trace), onMatch_(std::move(onMatch)) {}

  int pick(std::span<const forkjoin::sim::ThreadStatus> liveThreads) override;
  void onStep(const forkjoin::sim::Step& step) override;
  std::int32_t random(int thread, std::string_view kind) override;
  std::int64_t time(std::int64_t virtualNow) override;
  bool wakesSpuriously() override;

  // Checks that the port's threads have come to the same end as Java's.
  void checkEnding(std::span<const forkjoin::sim::ThreadStatus> liveThreads);

  std::size_t matchedSteps() const { return sources_.size(); }
  bool mismatched() const { return !portStep_.empty(); }

  // The last steps, and Java's line beside the port's. Every line is indented.
  std::string describeMismatch() const;

 private:
  const std::string& expected() const { return trace_.steps[matchedSteps()].line; }
  std::int64_t lastNumber() const;
  void mismatch(std::string portStep, const forkjoin::sim::SourceLine& source);

  const Trace& trace_;
  const Observer onMatch_;
  std::vector<forkjoin::sim::SourceLine> sources_;  // of the steps that matched
  std::string line_;
  std::string portStep_;
  forkjoin::sim::SourceLine portSource_;
};

}  // namespace lockstep
