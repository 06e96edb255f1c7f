// A task's `status`: 0 or SIGNAL while it is pending, and negative once it is done.
//
// J7-STATUS-1: a negative status is set once, by a CAS, and only `reinitialize` clears it.
// J7-STATUS-2: a waiter sets SIGNAL before it looks again under the monitor, so the completer
// either sees SIGNAL and notifies, or has completed before that look.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/jvm/integers.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

class Status : public port::PackedWord<Status, port::Int> {
  using Int = port::Int;

 public:
  static const Status NORMAL;
  static const Status CANCELLED;
  static const Status EXCEPTIONAL;
  static const Status SIGNAL;

  using PackedWord::PackedWord;

  [[nodiscard]] constexpr bool isDone() const { return bits_ < 0; }
  [[nodiscard]] constexpr bool isAbnormal() const { return bits_ < -1; }
  [[nodiscard]] constexpr bool hasWaiter() const { return bits_ > 0; }
};

inline constexpr Status Status::NORMAL{-1};
inline constexpr Status Status::CANCELLED{-2};
inline constexpr Status Status::EXCEPTIONAL{-3};
inline constexpr Status Status::SIGNAL{1};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

#include <forkjoin/port/base/epilogue.hpp>
