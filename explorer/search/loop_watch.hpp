// What a run does about threads that go round and round: let them, hurry the clock, or give up.
#pragma once

#include "gaps.hpp"
#include "spins.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace forkjoin::sim {

class LoopWatch {
 public:
  // It notes in `gaps` the loops that it cuts short.
  LoopWatch(const ExploreOptions& options, const Settings& settings, Simulation& simulation,
            Gaps& gaps)
      : options_(options), settings_(settings), simulation_(simulation), gaps_(gaps) {}

  // Returns whether the step ends its thread's turn.
  bool observe(const Step& step, bool byWorker);
  // For each choice of a thread. Gives the finding's message.
  std::optional<std::string> findLivelock(const Roster& threads);

  [[nodiscard]] bool isSpinning() const { return progress_.isSpinning(); }
  [[nodiscard]] Persistence& persistence() { return persistence_; }
  // A thread that was let poll on never left its loop.
  [[nodiscard]] bool hasPersistedInVain() const { return hasPersistedInVain_; }
  // The loop for which the clock was last moved on.
  [[nodiscard]] const std::optional<SourceLine>& hurriedBy() const { return hurriedBy_; }

 private:
  [[nodiscard]] bool mayHurry(const ThreadStatus& waiter, std::uint64_t polls) const;
  void allowForShutdown();

  const ExploreOptions& options_;
  const Settings& settings_;
  Simulation& simulation_;
  Gaps& gaps_;

  Progress progress_;
  SpinWatch spins_;
  Persistence persistence_;
  ShutdownCost shutdownCost_;
  std::uint64_t stepsForShutdown_ = 0;
  std::optional<SourceLine> hurriedBy_;
  bool hasPersistedInVain_ = false;
};

}  // namespace forkjoin::sim
