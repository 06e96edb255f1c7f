// The packed words that coordinate workers: `ctl`, `eventCount` and `scanGuard`.
#pragma once

#include <forkjoin/port/jvm/integers.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

using port::Int;
using port::Long;

inline constexpr Int MAX_ID = 0x7fff;
inline constexpr Int SMASK = 0xffff;
inline constexpr Int SHORT_SIGN = Int(1) << 15;
inline constexpr Int INT_SIGN = Int(1) << 31;

// A worker's name on the idle stack. The index is complemented, so that no name is zero.
//
//    30       16 15       0
//   | releases | ~poolIndex |
class EventCount : public port::PackedWord<EventCount, Int> {
 public:
  static constexpr int EC_SHIFT = 16;
  static constexpr Int EC_UNIT = Int(1) << EC_SHIFT;
  static constexpr Int E_MASK = 0x7fffffff;

  using PackedWord::PackedWord;

  static constexpr EventCount ofNewWorker(Int poolIndex) { return EventCount(~poolIndex & SMASK); }

  [[nodiscard]] constexpr bool isNone() const { return bits_ == 0; }
  [[nodiscard]] constexpr Int poolIndex() const { return ~bits_ & SMASK; }

  // Bit 31 is set if this was read from a `ctl` that has STOP_BIT.
  [[nodiscard]] constexpr EventCount masked() const { return EventCount(bits_ & E_MASK); }

  // J7-IDLE-1: a waiter sleeps until its count changes. Each release changes it, so a pop that was
  // prepared before the worker left the stack and came back must fail.
  [[nodiscard]] constexpr EventCount next() const { return EventCount(bits_ + EC_UNIT); }
};

// The worker counts, the stop flag and the top of the idle stack, so that one CAS covers them all.
//
//    63    48 47    32   31   30                           0
//   |   AC   |   TC   | STOP | the top waiter's eventCount |
//
// AC and TC are the active and total counts, less the parallelism: negative means too few.
//
// J7-CTL-1: TC counts each worker from before it is created until it deregisters. AC counts those
// of them that are not on the idle stack, not blocked and not resting in `helpQuiescePool`.
class Ctl : public port::PackedWord<Ctl, Long> {
 public:
  static constexpr int AC_SHIFT = 48;
  static constexpr int TC_SHIFT = 32;
  static constexpr int ST_SHIFT = 31;
  static constexpr Long STOP_BIT = Long(1) << ST_SHIFT;
  static constexpr Long AC_MASK = SMASK.toLong() << AC_SHIFT;
  static constexpr Long TC_MASK = SMASK.toLong() << TC_SHIFT;
  static constexpr Long AC_UNIT = Long(1) << AC_SHIFT;
  static constexpr Long TC_UNIT = Long(1) << TC_SHIFT;

  // The same fields within the upper half.
  static constexpr int UAC_SHIFT = AC_SHIFT - 32;
  static constexpr int UTC_SHIFT = TC_SHIFT - 32;
  static constexpr Int UAC_MASK = SMASK << UAC_SHIFT;
  static constexpr Int UTC_MASK = SMASK << UTC_SHIFT;
  static constexpr Int UAC_UNIT = Int(1) << UAC_SHIFT;
  static constexpr Int UTC_UNIT = Int(1) << UTC_SHIFT;

  using PackedWord::PackedWord;

  static constexpr Ctl withNoWorkers(Int parallelism) {
    return Ctl().plusActive(-parallelism).plusTotal(-parallelism);
  }

  [[nodiscard]] constexpr Int activeSurplus() const { return upperHalf() >> UAC_SHIFT; }
  [[nodiscard]] constexpr Int totalSurplus() const { return upperHalf().ushr(UTC_SHIFT).toShort(); }
  [[nodiscard]] constexpr bool isStopping() const { return bits_.hasAny(STOP_BIT); }

  // The whole lower half, with STOP_BIT.
  [[nodiscard]] constexpr EventCount topWaiter() const { return EventCount(bits_.toInt()); }
  [[nodiscard]] constexpr bool hasWaiter() const { return !topWaiter().masked().isNone(); }

  // Too few are active, and one can be woken (its name has SHORT_SIGN) or created (TC has it).
  [[nodiscard]] constexpr bool wantsSignal() const {
    constexpr Int kBothSigns = INT_SIGN | SHORT_SIGN;
    return ((bits_.toInt() | upperHalf()) & kBothSigns) == kBothSigns && !isStopping();
  }

  // True if AC has not gone down since `earlier`.
  [[nodiscard]] constexpr bool isAsActiveAs(Ctl earlier) const {
    return ((bits_ - earlier.bits_) & AC_MASK) >= 0;
  }

  [[nodiscard]] constexpr Ctl plusActive(Int delta) const {
    return Ctl(bits_ + AC_UNIT * delta.toLong());
  }
  [[nodiscard]] constexpr Ctl plusTotal(Int delta) const {
    return Ctl(((bits_ + TC_UNIT * delta.toLong()) & TC_MASK) | (bits_ & ~TC_MASK));
  }
  // For an empty stack.
  [[nodiscard]] constexpr Ctl plusNewWorker() const {
    const Int upper = upperHalf();
    return Ctl((((upper + UTC_UNIT) & UTC_MASK) | ((upper + UAC_UNIT) & UAC_MASK)).toLong() << 32);
  }
  [[nodiscard]] constexpr Ctl withTopWaiter(EventCount waiter) const {
    return Ctl((bits_ & (AC_MASK | TC_MASK | STOP_BIT)) | waiter.masked().bits().toLong());
  }
  [[nodiscard]] constexpr Ctl stopping() const { return Ctl(bits_ | STOP_BIT); }

 private:
  [[nodiscard]] constexpr Int upperHalf() const { return bits_.ushr(32).toInt(); }
};

// A sequence lock on the registry, and the mask that covers the indices in use.
//
//    31     17    16     15   0
//   | version | SG_UNIT | mask |
//
// J7-GUARD-1: the registry changes only while SG_UNIT is set, and the word differs afterwards. So a
// scan that reads the same word before and after has missed no worker.
class ScanGuard : public port::PackedWord<ScanGuard, Int> {
 public:
  static constexpr Int SG_UNIT = Int(1) << 16;

  using PackedWord::PackedWord;

  [[nodiscard]] constexpr Int mask() const { return bits_ & SMASK; }
  [[nodiscard]] constexpr bool isLocked() const { return bits_.hasAny(SG_UNIT); }

  // These three are asked of the unlocked word.
  [[nodiscard]] constexpr ScanGuard locked() const { return ScanGuard(bits_ | SG_UNIT); }
  [[nodiscard]] constexpr ScanGuard nextVersion() const {
    return ScanGuard(bits_ + (SG_UNIT << 1));
  }
  // The version starts again from zero.
  [[nodiscard]] constexpr ScanGuard widened() const {
    return ScanGuard(((mask() << 1) + 1) & SMASK);
  }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
