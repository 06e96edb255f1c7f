// The packed words that coordinate workers: `ctl`, `scanState` and `config`.
#pragma once

#include <forkjoin/port/jvm/integers.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

using port::Int;
using port::Long;

inline constexpr Int SMASK = 0xffff;
inline constexpr Int MAX_CAP = 0x7fff;
inline constexpr Int EVENMASK = 0xfffe;
// Submitters share at most 64 queues, all at even indices.
inline constexpr Int SQMASK = 0x007e;

// The upper half of a pool's or a queue's `config`. The lower is its parallelism or its index.
inline constexpr Int MODE_MASK = Int(0xffff) << 16;
inline constexpr Int LIFO_QUEUE = 0;
inline constexpr Int FIFO_QUEUE = Int(1) << 16;
inline constexpr Int SHARED_QUEUE = Int(1) << 31;

// What a worker is doing. It doubles as the worker's name on the idle stack.
//
//       31     30     16 15      1     0
//   | INACTIVE | version |  index  | SCANNING |
//
// A worker's index is odd, so the low 16 bits are the whole index whenever it is scanning.
class ScanState : public port::PackedWord<ScanState, Int> {
 public:
  static constexpr Int SCANNING = 1;
  static constexpr Int INACTIVE = Int(1) << 31;
  static constexpr Int SS_SEQ = Int(1) << 16;

  using PackedWord::PackedWord;

  [[nodiscard]] constexpr bool isNone() const { return bits_ == 0; }
  [[nodiscard]] constexpr bool isActive() const { return bits_ >= 0; }
  [[nodiscard]] constexpr bool isScanning() const { return bits_.hasAny(SCANNING); }
  [[nodiscard]] constexpr Int index() const { return bits_ & SMASK; }

  [[nodiscard]] constexpr ScanState busy() const { return ScanState(bits_ & ~SCANNING); }
  [[nodiscard]] constexpr ScanState scanning() const { return ScanState(bits_ | SCANNING); }
  [[nodiscard]] constexpr ScanState inactivated() const { return ScanState(bits_ | INACTIVE); }

  // J8-IDLE-1: each release bumps the version, so a worker never has the same name on the stack
  // twice running, and a pop that was prepared before it left and came back must fail.
  [[nodiscard]] constexpr ScanState reactivated() const {
    return ScanState((bits_ + SS_SEQ) & ~INACTIVE);
  }
};

// The worker counts and the top of the idle stack, so that one CAS can change them together.
//
//    63    48 47    32 31                            0
//   |   AC   |   TC   | SP: the top waiter's scanState |
//
// AC and TC are the active and total counts, less the parallelism: negative means too few.
//
// J8-CTL-1: TC counts each worker from before it is created until it deregisters. AC counts those
// of them that are not on the idle stack, not blocked and not resting in `helpQuiescePool`.
class Ctl : public port::PackedWord<Ctl, Long> {
 public:
  static constexpr Long SP_MASK = 0xffffffff;
  static constexpr Long UC_MASK = ~SP_MASK;
  static constexpr int AC_SHIFT = 48;
  static constexpr Long AC_UNIT = Long(1) << AC_SHIFT;
  static constexpr Long AC_MASK = Long(0xffff) << AC_SHIFT;
  static constexpr int TC_SHIFT = 32;
  static constexpr Long TC_UNIT = Long(1) << TC_SHIFT;
  static constexpr Long TC_MASK = Long(0xffff) << TC_SHIFT;
  static constexpr Long ADD_WORKER = Long(1) << (TC_SHIFT + 15);

  using PackedWord::PackedWord;

  static constexpr Ctl withNoWorkers(Int parallelism) {
    return Ctl().plusActive(-parallelism).plusTotal(-parallelism);
  }

  [[nodiscard]] constexpr Int activeSurplus() const { return (bits_ >> AC_SHIFT).toInt(); }
  [[nodiscard]] constexpr Int totalSurplus() const { return (bits_ >> TC_SHIFT).toShort(); }
  [[nodiscard]] constexpr bool hasTooFewActive() const { return bits_ < 0; }
  [[nodiscard]] constexpr bool hasTooFewWorkers() const { return bits_.hasAny(ADD_WORKER); }
  [[nodiscard]] constexpr ScanState topWaiter() const { return ScanState(bits_.toInt()); }
  [[nodiscard]] constexpr bool hasWaiter() const { return !topWaiter().isNone(); }

  [[nodiscard]] constexpr Ctl plusActive(Int delta) const {
    return Ctl(bits_ + AC_UNIT * delta.toLong());
  }
  [[nodiscard]] constexpr Ctl plusTotal(Int delta) const {
    return Ctl(((bits_ + TC_UNIT * delta.toLong()) & TC_MASK) | (bits_ & ~TC_MASK));
  }
  [[nodiscard]] constexpr Ctl withTopWaiter(ScanState waiter) const {
    return Ctl((bits_ & UC_MASK) | (waiter.bits().toLong() & SP_MASK));
  }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
