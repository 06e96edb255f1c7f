// The pool's life cycle, and the lock on its registry, in one word.
//
//       31          30        29          2         1        0
//   | SHUTDOWN | TERMINATED | STOP | .. | STARTED | RSIGNAL | RSLOCK |
//
// J8-RUN-1: STARTED, SHUTDOWN, STOP and TERMINATED are set by the lock's holder as it unlocks, and
// are never cleared.
#pragma once

#include <forkjoin/port/jvm/integers.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

class RunState : public port::PackedWord<RunState, port::Int> {
  using Int = port::Int;

 public:
  static constexpr Int RSLOCK = 1;
  static constexpr Int RSIGNAL = Int(1) << 1;
  static constexpr Int STARTED = Int(1) << 2;
  static constexpr Int STOP = Int(1) << 29;
  static constexpr Int TERMINATED = Int(1) << 30;
  static constexpr Int SHUTDOWN = Int(1) << 31;

  using PackedWord::PackedWord;

  [[nodiscard]] constexpr bool isLocked() const { return bits_.hasAny(RSLOCK); }
  [[nodiscard]] constexpr bool hasLockWaiter() const { return bits_.hasAny(RSIGNAL); }
  [[nodiscard]] constexpr bool isStarted() const { return bits_.hasAny(STARTED); }
  [[nodiscard]] constexpr bool isShutDown() const { return bits_ < 0; }
  [[nodiscard]] constexpr bool isStopping() const { return bits_.hasAny(STOP); }
  [[nodiscard]] constexpr bool isTerminated() const { return bits_.hasAny(TERMINATED); }
  [[nodiscard]] constexpr bool isInUse() const { return bits_ > 0; }

  [[nodiscard]] constexpr RunState with(Int flag) const { return RunState(bits_ | flag); }
  [[nodiscard]] constexpr RunState unlocked() const { return RunState(bits_ & ~RSLOCK); }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
