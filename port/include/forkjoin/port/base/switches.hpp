// A name for each repair, and for each other change to the steps that a program makes.
//
// All are on, except in a simulation that replays a run from before some of them existed.
#pragma once

#include <cstdint>

namespace forkjoin::vocabulary {

enum class Switch : std::uint8_t {
  // Repairs of the JDKs' faults, which a pool in exact mode does without.
  lateSubmission,           // K1
  signalLostToRetirement,   // K2
  staleSize,                // K3
  staleRegistry,            // K4
  allWorkersBlocked,        // K5
  restingIsNotBlocked,      // K5
  countOfFailedSpare,       // K6
  failedStart,              // K7
  unseenSubmission,         // K8
  unreportedCancel,         // K9
  spinningAtStop,           // K10
  foreignTaskIsLeftAlone,   // K10
  tasksLeftAtTermination,   // K11
  taskLostToFactory,        // K12
  cyclicStealChain,         // K13
  blockedOnRetiringWorker,  // K14
  reusedName,               // K15
  staleStealer,             // K16
  deathInOnStart,           // K17
  hopelessOnStart,          // K17
  noMemoryForWorker,        // K18
  tasksLeftByHook,          // K19
  refusedThread,            // K20
  forkWithoutDeque,         // K21
  spinningInOnStart,        // K21
  untidyDeparture,          // K22
  unmanagedInvokeAny,       // K23

  // What the port's own code does, in either mode.
  invokeAnyInLockstep,
  joinerClaimsBodies,
  groupListsOnlyLiveBodies,
  invokeRunsInPlace,
  formsHeedStop,
  loopsPaceTheirLooks,
  startValueCountsOnce,
  cleanUpRunsWhole,
  skipIsNoFailure,
  quiesceOverlooksHiddenWaits,
  hookBlocksWithoutSpare,
  failureIsAStep,

  // What the simulator and the search do.
  misuseIsFound,
  notifyOneWakesOne,
  additionIsNoExchange,
  clockWaitsForLongLoops,
  wideShutdownTakesLong,

  // Wrong results that cannot be had again. Turning one off only has a simulation note that it was
  // met.
  destructorHidFailure,
  joinerTookFailure,
  groupClungToItsMaker,
  sumWasNarrowed,
};

class Switches {
 public:
  void add(Switch name) { bits_ |= bitOf(name); }
  [[nodiscard]] bool has(Switch name) const { return (bits_ & bitOf(name)) != 0; }

 private:
  static std::uint64_t bitOf(Switch name) { return std::uint64_t{1} << static_cast<int>(name); }

  std::uint64_t bits_ = 0;
};

}  // namespace forkjoin::vocabulary
