// How `forkjoin::explore` is to search. A test that also builds natively may include this.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/sim/simulation.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace forkjoin {

struct ExploreOptions {
  // Random schedules with the seeds `seed`, `seed + 1` and so on. To split a search across
  // processes, give each its own range.
  std::uint64_t schedules = 1000;
  std::uint64_t seed = 1;
  // Instead, try every schedule that preempts at most this often, stopping at `schedules`.
  std::optional<int> preemptions = std::nullopt;
  // Instead, run the one schedule that this token from a report names.
  std::string replay{};

  // Timeouts may expire, and parks end, at any moment. Otherwise the clock jumps ahead only when
  // every thread is waiting.
  bool eagerClock = false;
  // Check each pool whenever every thread is waiting. Turn it off if a factory waits or refuses.
  bool checkPools = true;
  bool shrink = true;
  // A run that takes more counts as a livelock.
  std::uint64_t maxSteps = 5'000'000;
  sim::Settings settings{};

  // Sees each step of one run: the failing one as it is reported, or else the last.
  std::function<void(const sim::Step&, const sim::Simulation&)> onStep = nullptr;

  // Asked between schedules, outside the simulation. Once it says yes, the search ends with what
  // it has, and a failure is shrunk no further.
  std::function<bool()> shouldStop = nullptr;

  // Run each schedule in which a repair acted again without that act, to see whether it was needed.
  bool auditRepairs = false;

  // With `preemptions`: skip a schedule that only reorders independent steps of another. It is for
  // a body that shares nothing unordered but `Atomic` and `Plain`, since no other race is seen.
  bool reduce = false;
  // No schedule starts after this much real time.
  std::optional<std::chrono::duration<double>> timeLimit = std::nullopt;
  // A thread that makes no step for so long is stuck where the explorer cannot see or stop it, so
  // the process prints where and aborts. Zero is no limit.
  std::chrono::seconds stallLimit{10};
  // If standard error is a terminal, a long search shows there how far it is.
  bool showProgress = true;
  // A program that also holds native code for an `Atomic` or a `Plain` is refused, unless this says
  // that the body shares no inline function or class with that code.
  bool allowNativeVariables = false;
};

}  // namespace forkjoin

#include <forkjoin/port/base/epilogue.hpp>
