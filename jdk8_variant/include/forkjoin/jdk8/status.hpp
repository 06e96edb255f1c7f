// A task's `status` word.
//
//    31      28      16 15             0
//   | completion | SIGNAL |     tag      |
//
// J8-STATUS-1: the completion bits are set once, by a CAS, and only `reinitialize` clears them.
// J8-STATUS-2: a waiter sets SIGNAL before it looks again under the monitor, so the completer
// either sees the bit and notifies, or has completed before that look.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/jvm/integers.hpp>

#include <cstdint>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

class Status : public port::PackedWord<Status, port::Int> {
  using Int = port::Int;

 public:
  static constexpr Int DONE_MASK = Int::fromBits(0xf0000000);
  // As signed numbers: EXCEPTIONAL < CANCELLED < NORMAL < 0.
  static constexpr Int NORMAL = Int::fromBits(0xf0000000);
  static constexpr Int CANCELLED = Int::fromBits(0xc0000000);
  static constexpr Int EXCEPTIONAL = Int::fromBits(0x80000000);
  static constexpr Int SIGNAL = 0x00010000;
  static constexpr Int SMASK = 0x0000ffff;

  using PackedWord::PackedWord;

  [[nodiscard]] constexpr bool isDone() const { return bits_ < 0; }
  [[nodiscard]] constexpr bool isAbnormal() const { return bits_ < NORMAL; }
  [[nodiscard]] constexpr bool is(Int completion) const {
    return (bits_ & DONE_MASK) == completion;
  }
  [[nodiscard]] constexpr bool hasWaiter() const { return bits_.ushr(16) != 0; }
  [[nodiscard]] constexpr std::int16_t tag() const {
    return static_cast<std::int16_t>(bits_.value());
  }

  [[nodiscard]] constexpr Status with(Int flags) const { return Status(bits_ | flags); }
  [[nodiscard]] constexpr Status withTag(std::int16_t tag) const {
    return Status((bits_ & ~SMASK) | (Int(tag) & SMASK));
  }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

#include <forkjoin/port/base/epilogue.hpp>
