#include "loop_watch.hpp"

#include <forkjoin/sim/roster.hpp>

#include <algorithm>
#include <utility>

namespace forkjoin::sim {

bool LoopWatch::observe(const Step& step, bool byWorker) {
  progress_.observe(step, byWorker);
  shutdownCost_.observe(step, simulation_.roster().all().size());
  const SpinWatch::Verdict spin = spins_.observe(step);
  const ThreadStatus* const waiter =
      spin.asksForClock() ? simulation_.roster().earliestTimeout() : nullptr;
  if (waiter != nullptr && mayHurry(*waiter, spin.visits)) {
    hurriedBy_ = step.source;
    simulation_.advanceClockTo(waiter->deadline);
  }

  persistence_.observe(step, spin.visits > 0);
  if (persistence_.hasRunOut() && !std::exchange(hasPersistedInVain_, true)) {
    gaps_.spins.insert(persistence_.loop());
  }
  if (progress_.isAtEndOfStretch() && progress_.pollsVariable() && !persistence_.holds()) {
    gaps_.longLoops.insert(step.source);
  }
  return spin.yields || step.op == Op::yield;
}

// Whether threads have polled for so long that they must be waiting for `waiter`'s deadline. A
// sleep is meant to end, and a short one gets less patience than a timeout does.
bool LoopWatch::mayHurry(const ThreadStatus& waiter, std::uint64_t polls) const {
  constexpr std::int64_t kNanosOfSleepForAPoll = 100'000;
  if (settings_.isScenario || settings_.switchedOff.has(vocabulary::Switch::clockWaitsForLongLoops))
    return true;
  if (persistence_.holds()) return false;
  const int longest = longestLoop(options_);
  if (!waiter.isAsleep) return simulation_.stepCount() >= static_cast<std::uint64_t>(longest);
  const std::int64_t patience = (waiter.deadline - simulation_.now()) / kNanosOfSleepForAPoll;
  return static_cast<std::int64_t>(polls) >= std::min<std::int64_t>(patience, longest / 10);
}

void LoopWatch::allowForShutdown() {
  if (settings_.switchedOff.has(vocabulary::Switch::wideShutdownTakesLong)) return;
  if (std::ranges::any_of(simulation_.pools(), &PoolSnapshot::isStopping)) {
    stepsForShutdown_ = shutdownCost_.steps();
  }
}

std::optional<std::string> LoopWatch::findLivelock(const Roster& threads) {
  const bool isEndOfStretch = progress_.isAtEndOfStretch();
  if (isEndOfStretch) allowForShutdown();
  const std::uint64_t steps = simulation_.stepCount();
  if (steps - std::min(steps, stepsForShutdown_) >= options_.maxSteps) {
    return "the run has not ended after " + std::to_string(steps) + " steps";
  }
  if (!isEndOfStretch) return std::nullopt;

  Progress::Surroundings now{.nextDeadline = std::nullopt,
                             .threads = threads.all().size(),
                             .stepsForShutdown = stepsForShutdown_};
  if (const ThreadStatus* const waiter = threads.earliestTimeout()) {
    now.nextDeadline = waiter->deadline;
    now.mayHurry = mayHurry(*waiter, progress_.stepsWithout());
    if (now.mayHurry && progress_.pollsVariable()) hurriedBy_ = persistence_.loop();
  }
  if (persistence_.holds() || progress_.endStretch(simulation_, now)) return std::nullopt;
  return "threads have run for " + std::to_string(progress_.stepsWithout()) +
         " steps without moving or completing a task" +
         (progress_.pollsVariable() ? ", or changing a variable" : "");
}

}  // namespace forkjoin::sim
