#include "cores.hpp"

#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/sim/roster.hpp>

#include <algorithm>
#include <limits>

namespace forkjoin::sim {

Cores::Cores(Simulation& simulation, int count, Prices prices,
             std::span<const about::Placement> layout, std::uint64_t seed, Observer observer)
    : simulation_(simulation),
      prices_(prices),
      lines_(layout, seed),
      dice_(seed),
      observer_(std::move(observer)) {
  for (int core = 0; core < count; ++core) freeCores_[core] = 0;
}

std::int32_t Cores::random(int /*thread*/, std::string_view /*kind*/) {
  dice_ = port::splitMix(dice_ + 1);
  return std::max(static_cast<std::int32_t>(dice_ >> 33), 1);
}

Picos Cores::idleTime() const {
  Picos idle = pastIdleTime_;
  for (const auto& [core, since] : freeCores_) idle += now() - since;
  return idle;
}

// Choosing the next step.

int Cores::pick(std::span<const ThreadStatus> liveThreads) {
  if (isStopped_) return kStop;
  if (threads_.empty()) {
    admit(liveThreads.front().number, 0);
    return findNext();
  }

  Thread& thread = threads_[running_];
  if (simulation_.roster().find(thread.number) == nullptr) {
    vacate(thread);
    wakeReadySleepers(thread);
    return findNext();
  }
  learnNextStep(thread);
  if (mayRunAhead(thread)) return choose(thread);
  schedule(thread);
  return findNext();
}

void Cores::learnNextStep(Thread& thread) {
  const std::optional<Step> step = simulation_.nextStepOf(thread.number);
  thread.line = step ? &lines_.of(*step) : nullptr;
  thread.writes = step && step->op != Op::ld && step->op != Op::ldv;
  thread.monitor = step && step->op == Op::lock ? std::optional(step->object) : std::nullopt;
  thread.begun = thread.clock;
}

// Switching fibers is most of a run's real time. No core can notice another in less than a
// transfer, so a thread that keeps to its own cache may get half of one ahead.
bool Cores::mayRunAhead(const Thread& thread) const {
  const Picos behind = thread.clock - prices_.transfer / 2;
  return thread.line != nullptr && !thread.monitor && !isTurnOver(thread) &&
         thread.line->isHeldBy(thread.core, thread.writes) &&
         (due_.empty() || std::get<Picos>(due_.top()) >= behind) &&
         (timeouts_.empty() || timeouts_.begin()->first >= behind);
}

int Cores::findNext() {
  for (;;) {
    if (due_.empty()) wakeReadySleepers(threads_[running_]);
    if (!timeouts_.empty() &&
        (due_.empty() || timeouts_.begin()->first <= std::get<Picos>(due_.top()))) {
      const auto [deadline, number] = *timeouts_.begin();
      std::erase(sleepers_, number);
      wake(threadOf(number), deadline);
      continue;
    }
    if (due_.empty()) return kStop;
    Thread& thread = threadOf(std::get<int>(due_.top()));
    due_.pop();
    if (canStep(thread)) return choose(thread);
  }
}

// It is this thread's moment. If it cannot make its step, it is put where it has to wait.
bool Cores::canStep(Thread& thread) {
  const bool isServed = std::exchange(thread.isServed, false);
  if (!isServed && isTurnOver(thread)) {
    vacate(thread);
    seekCore(thread);
    return false;
  }
  if (!isServed && thread.line != nullptr && !thread.line->isHeldBy(thread.core, thread.writes)) {
    thread.clock = thread.line->request(thread.writes, thread.clock, prices_.transfer);
    thread.isServed = true;
    ++thread.charge.transfers;
    schedule(thread);
    return false;
  }

  const ThreadStatus& status = *simulation_.roster().find(thread.number);
  const bool hasTimedOut =
      status.readiness == Readiness::timed && status.deadline <= thread.clock / kPicosPerNano;
  if (status.readiness == Readiness::ready || hasTimedOut) return true;
  sleep(thread);
  return false;
}

int Cores::choose(Thread& thread) {
  if (thread.line != nullptr) thread.line->giveTo(thread.core, thread.writes);
  simulation_.advanceClockTo(thread.clock / kPicosPerNano);
  running_ = static_cast<std::size_t>(thread.number);
  return thread.number;
}

// Paying for a step.

void Cores::onStep(const Step& step) {
  Thread& thread = threads_[running_];
  if (thread.line == nullptr) thread.begun = thread.clock;
  thread.clock += priceOf(step);

  if (step.op <= Op::add) {
    // A constructor makes no step, but it has left a new task in its maker's cache.
    const Name stored = step.values[0].object;
    if (step.op == Op::str && step.index >= 0 && stored.kind == Kind::task) {
      lines_.of({.object = stored}).giveTo(thread.core, true);
    }
  } else {
    if (step.op == Op::start && step.result == nullptr) admit(step.object.number, thread.clock);
    if (step.op == Op::yield) thread.turnEnds = thread.clock;
    followLock(step, thread);
    wakeReadySleepers(thread);
  }
  thread.charge.time = thread.clock - thread.begun;
  isStopped_ = !observer_(step, std::exchange(thread.charge, {}));
}

Picos Cores::priceOf(const Step& step) const {
  if (step.op == Op::start) return prices_.start;
  if (step.op == Op::yield) return prices_.syscall;
  const bool changesPermit = step.op == Op::park || step.op == Op::unpark || step.op == Op::intr;
  return isLockedInstruction(step.op) || changesPermit ? prices_.locked : prices_.hit;
}

void Cores::followLock(const Step& step, Thread& thread) {
  const auto found = lockQueues_.find({step.object.kind, step.object.number});
  if (found == lockQueues_.end()) return;
  LockQueue& queue = found->second;
  if (step.op == Op::lock && queue.waiters.front() == thread.number) {
    queue.waiters.pop_front();
    queue.isFirstAwake = false;
    if (queue.waiters.empty()) lockQueues_.erase(found);
  } else if ((step.op == Op::unlock || step.op == Op::wait) && !queue.isFirstAwake) {
    queue.isFirstAwake = true;
    wake(threadOf(queue.waiters.front()), thread.clock);
    thread.clock += prices_.syscall;
  }
}

void Cores::wakeReadySleepers(Thread& waker) {
  std::erase_if(sleepers_, [&](int number) {
    if (readinessOf(threadOf(number)) != Readiness::ready) return false;
    wake(threadOf(number), waker.clock);
    waker.clock += prices_.syscall;
    return true;
  });
}

Readiness Cores::readinessOf(const Thread& thread) const {
  return simulation_.roster().find(thread.number)->readiness;
}

// Sharing the cores.

void Cores::admit(int number, Picos time) {
  if (std::ssize(threads_) <= number) threads_.resize(static_cast<std::size_t>(number) + 1);
  threadOf(number).number = number;
  wake(threadOf(number), time);
}

void Cores::sleep(Thread& thread) {
  if (thread.monitor) {
    // The attempt is a CAS that fails.
    thread.line->giveTo(thread.core, true);
    thread.clock += prices_.locked;
    LockQueue& queue = queueOf(*thread.monitor);
    if (std::exchange(thread.charge.waitedForLock, true)) {
      queue.isFirstAwake = false;
    } else {
      queue.waiters.push_back(thread.number);
    }
  } else {
    sleepers_.push_back(thread.number);
    const ThreadStatus& status = *simulation_.roster().find(thread.number);
    constexpr std::int64_t kLatest = std::numeric_limits<Picos>::max() / 2 / kPicosPerNano;
    if (status.readiness == Readiness::timed && status.deadline < kLatest) {
      thread.deadline = status.deadline * kPicosPerNano;
      timeouts_.emplace(*thread.deadline, thread.number);
    }
  }
  vacate(thread);
}

void Cores::wake(Thread& thread, Picos time) {
  if (const auto deadline = std::exchange(thread.deadline, std::nullopt)) {
    timeouts_.erase({*deadline, thread.number});
  }
  thread.clock = std::max(thread.clock, time) + prices_.wake;
  seekCore(thread);
}

bool Cores::isTurnOver(const Thread& thread) const {
  return !awaitingCore_.empty() && thread.clock >= thread.turnEnds;
}

void Cores::seekCore(Thread& thread) {
  if (freeCores_.empty()) return awaitingCore_.push_back(thread.number);
  // Its own core still has its lines. Failing that, the one that has been idle longest.
  auto core = freeCores_.find(thread.lastCore);
  if (core == freeCores_.end()) {
    core = std::ranges::min_element(freeCores_, {}, [](const auto& free) { return free.second; });
  }
  thread.clock = std::max(thread.clock, core->second);
  pastIdleTime_ += thread.clock - core->second;
  seat(thread, core->first);
  freeCores_.erase(core);
}

void Cores::seat(Thread& thread, int core) {
  thread.core = thread.lastCore = core;
  thread.turnEnds = thread.clock + prices_.slice;
  if (!thread.charge.waitedForLock) thread.begun = thread.clock;
  schedule(thread);
}

void Cores::vacate(Thread& thread) {
  const int core = std::exchange(thread.core, kNobody);
  if (awaitingCore_.empty()) {
    freeCores_[core] = thread.clock;
    return;
  }
  Thread& next = threadOf(awaitingCore_.front());
  awaitingCore_.pop_front();
  next.clock = std::max(next.clock, thread.clock + prices_.syscall);
  pastIdleTime_ += next.clock - thread.clock;
  seat(next, core);
}

}  // namespace forkjoin::sim
