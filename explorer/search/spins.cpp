#include "spins.hpp"

#include "designs.hpp"

#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <utility>

namespace forkjoin::sim {
namespace {

bool isProgress(const Step& step) {
  if (step.changesVariable) return true;
  switch (step.op) {
    case Op::start:
    case Op::end:
    case Op::notify:
    case Op::note:
      return true;
    case Op::cas:
      if (*step.result != 'o') return false;
      [[fallthrough]];
    case Op::str:
    case Op::stv:
    case Op::xchg:
    case Op::add:
      return step.object.kind == Kind::task || step.object.kind == Kind::array;
    default:
      return false;
  }
}

// An idle worker reads the clock only to set its own timeout.
bool watchesClock(const Step& step) {
  return step.op == Op::time && !authorOf(step.source).does(about::kTimesItsPark);
}

// `helpQuiesce` spins by design, and an outside thread or a yield is the program's own loop.
bool isPolling(const Step& step, bool byWorker) {
  return !byWorker || step.object.kind == Kind::variable || step.op == Op::yield ||
         watchesClock(step) || authorOf(step.source).does(about::kSpins);
}

}  // namespace

int longestLoop(const ExploreOptions& options) {
  return static_cast<int>(std::clamp<std::uint64_t>(options.maxSteps / 5, 1, kLongestLoop));
}

void Progress::observe(const Step& step, bool byWorker) {
  if (isProgress(step)) {
    *this = {};
    return;
  }
  ++stepsWithout_;
  if (!isSpinning()) return;
  polled_ = polled_ || isPolling(step, byWorker);
  readClock_ = readClock_ || watchesClock(step);
  pollsVariable_ = pollsVariable_ || step.object.kind == Kind::variable;
}

bool Progress::endStretch(Simulation& simulation, const Surroundings& now) {
  // Leaps that grow sixteenfold from a millisecond cover two years.
  constexpr int kMostLeaps = 10;
  const bool polled = std::exchange(polled_, false);
  if (std::exchange(readClock_, false) && clockLeaps_ < kMostLeaps) {
    const std::int64_t target = simulation.now() + (std::int64_t{1'000'000} << (4 * clockLeaps_++));
    simulation.advanceClockTo(std::min(target, now.nextDeadline.value_or(target)));
    return true;
  }
  if (polled && now.nextDeadline) {
    if (now.mayHurry) simulation.advanceClockTo(*now.nextDeadline);
    return true;
  }
  // Honest work takes long too. The program's own loops may read variables all the way.
  const std::size_t forOwnLoops = pollsVariable_ ? kLongestLoop / kStretch : 0;
  return ++fruitlessStretches_ <
         3 + now.threads * now.threads + forOwnLoops + now.stepsForShutdown / kStretch;
}

SpinWatch::Verdict SpinWatch::observe(const Step& step) {
  constexpr std::uint64_t kVisitsToYield = 8;
  if (step.object.kind != Kind::variable) return {};
  const auto thread = static_cast<std::size_t>(step.thread);
  const auto variable = static_cast<std::size_t>(step.object.number);
  std::uint64_t& byThread = entryFor(changesByThread_, thread);
  std::uint64_t& changes = entryFor(changesToVariable_, variable);
  if (step.changesVariable) {
    ++byThread;
    ++changes;
    return {};
  }
  Visits& visits = visits_[std::uint64_t{thread} << 32 | variable];
  if (visits.changesToVariable != changes) visits = {.changesToVariable = changes};
  if (visits.changesByThread != byThread) visits.idle = 0;
  visits.changesByThread = byThread;
  return {.yields = ++visits.idle % kVisitsToYield == 0, .visits = ++visits.all};
}

void Persistence::observe(const Step& step, bool polls) {
  if (step.thread != thread_) *this = {};
  thread_ = step.thread;
  const bool wasHolding = holds();
  if (wasHolding) --stepsLeft_;
  ++stepsSincePoll_;
  if (!polls || (wasTaken_ && (!wasHolding || step.source.line != loop_.line))) return;
  loop_ = step.source;
  stepsSincePoll_ = 0;
}

void Persistence::take(int steps) {
  wasTaken_ = true;
  stepsLeft_ = steps;
}

void ShutdownCost::observe(const Step& step, std::size_t liveThreads) {
  if (step.object.kind != Kind::registry) return;
  mostThreads_ = std::max<std::uint64_t>(mostThreads_, liveThreads);
  registryLength_ = std::max(registryLength_, static_cast<std::uint64_t>(step.index + 1));
}

std::uint64_t ShutdownCost::steps() const {
  constexpr std::uint64_t kStepsForAnEntry = 32;
  return mostThreads_ * registryLength_ * registryLength_ * kStepsForAnEntry;
}

}  // namespace forkjoin::sim
