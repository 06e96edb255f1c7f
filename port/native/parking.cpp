// Parking, interrupts and the clock.
#include "native_thread.hpp"
#include "platform.hpp"
#include "tidying.hpp"

#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/memory/counted_word.hpp>

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// Each attempt waits longer than the last, up to a limit.
void sleepWithBackoff(unsigned attempt) {
  constexpr unsigned kLongestShift = 8;
  std::this_thread::sleep_for(std::chrono::microseconds(20 << std::min(attempt, kLongestShift)));
}

// It would wait for ever, in a pool that has no other thread.
[[noreturn]] void endChildOfTask() {
  static_cast<void>(std::fputs(
      "forkjoin: a task called fork(2), and returned in the child. The child must exec or exit.\n",
      stderr));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

Long nanoTime(Site /*site*/) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * kNanosPerSecond + now.tv_nsec;
}

Deadline::Deadline(Long nanos) {
  if (nanos == kForever) return;
  const Long end = nanoTime() + std::max(nanos, Long(0));
  if (end >= 0) nanos_ = end.value();  // an overflow is centuries away
}

void Doorbell::ring() {
  rings_.fetch_add(1);
  if (sleepers_.load() > 0) platform::wakeAllOn(rings_);
}

void Doorbell::sleepUnlessRung(std::uint32_t ringsBefore, Deadline deadline) {
  sleepers_.fetch_add(1);
  platform::sleepOn(rings_, ringsBefore, deadline);
  sleepers_.fetch_sub(1);
}

void park(Long nanos, Site /*site*/) {
  NativeThread& self = NativeThread::current();
  if (self.lostItsPool) endChildOfTask();
  self.parkEdges.fetch_add(1);
  awaitPermitAndTidy(self, Deadline(nanos));
  // Before the permit goes, so that `parkTicket` never sees a woken thread as parked.
  self.parkEdges.fetch_add(1);
  self.permit.exchange(false);
}

std::optional<std::uint64_t> parkTicket(const ThreadRecord& thread) {
  const NativeThread& target = NativeThread::of(thread);
  const std::uint64_t edges = target.parkEdges.load();
  if (edges % 2 == 0 || target.permit.load() || target.interrupted.load()) return std::nullopt;
  return target.parkEdges.load() == edges ? std::optional(edges) : std::nullopt;
}

void unpark(ThreadRecord& thread, Site /*site*/) {
  NativeThread& target = NativeThread::of(thread);
  if (target.state.load() == ThreadState::unstarted) return;
  if (!target.permit.exchange(true)) target.wakeUp.ring();
}

void interrupt(ThreadRecord& thread, Site /*site*/) {
  NativeThread& target = NativeThread::of(thread);
  if (target.state.load() == ThreadState::unstarted) return;
  target.interrupted.store(true);
  target.permit.store(true);
  target.wakeUp.ring();
}

bool isInterrupted(const ThreadRecord& thread, Site /*site*/) {
  const NativeThread& target = NativeThread::of(thread);
  return target.interrupted.load() && inspectThreadState(target) != ThreadState::terminated;
}

bool clearInterrupt(Site /*site*/) {
  ThreadRecord* const thread = locals().thread;
  if (thread == nullptr) return false;  // nobody has had a handle to interrupt it with
  std::atomic<bool>& flag = NativeThread::of(*thread).interrupted;
  return flag.load() && flag.exchange(false);
}

ThreadState inspectThreadState(const ThreadRecord& thread) {
  const NativeThread& target = NativeThread::of(thread);
  return target.isLeftBehind() ? ThreadState::terminated : target.state.load();
}

ThreadState threadState(const ThreadRecord& thread, Site /*site*/) {
  return inspectThreadState(thread);
}

void yield(Site /*site*/) { sched_yield(); }

// Polls, so that the paths being watched need not announce anything.
void awaitCondition(const std::function<bool()>& holds, Site /*site*/) {
  ThreadRecord* const thread = locals().thread;
  std::atomic<ThreadState> unobserved{};
  std::atomic<ThreadState>& state =
      thread == nullptr ? unobserved : NativeThread::of(*thread).state;
  const Finally restore(
      [&state, before = state.exchange(ThreadState::waiting)] { state = before; });
  for (unsigned attempt = 0; !holds(); ++attempt) sleepWithBackoff(attempt);
}

void waitForUnpin(unsigned attempt) noexcept {
  constexpr unsigned kSpins = 64;
  constexpr unsigned kYields = 16;
  if (attempt >= kSpins + kYields) {
    sleepWithBackoff(0);
  } else if (attempt >= kSpins) {
    sched_yield();
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
