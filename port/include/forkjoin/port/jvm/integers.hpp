// Java's `int` and `long`: signed, and wrapping on overflow.
//
// Queue indices, seeds, checksums and event counts all overflow by design. With built-in types that
// is undefined, and a compiler may then turn `base - top < 0` into `base < top`.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <cstdint>
#include <type_traits>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Signed>
class Wrapping {
  using Unsigned = std::make_unsigned_t<Signed>;

 public:
  constexpr Wrapping() = default;
  constexpr Wrapping(Signed value) : value_(value) {}

  // For constants whose top bit is set.
  static constexpr Wrapping fromBits(Unsigned bits) { return static_cast<Signed>(bits); }

  [[nodiscard]] constexpr Signed value() const { return value_; }
  [[nodiscard]] constexpr Unsigned bits() const { return static_cast<Unsigned>(value_); }

  // Java's `>>>`.
  [[nodiscard]] constexpr Wrapping ushr(int shift) const { return fromBits(bits() >> shift); }

  // Java's casts: each keeps the low bits and extends the sign.
  [[nodiscard]] constexpr Wrapping<std::int32_t> toShort() const {
    return static_cast<std::int16_t>(value_);
  }
  [[nodiscard]] constexpr Wrapping<std::int32_t> toInt() const {
    return static_cast<std::int32_t>(value_);
  }
  [[nodiscard]] constexpr Wrapping<std::int64_t> toLong() const { return value_; }

  [[nodiscard]] constexpr bool hasAny(Wrapping mask) const { return (value_ & mask.value_) != 0; }

  friend constexpr bool operator==(Wrapping a, Wrapping b) { return a.value_ == b.value_; }
  friend constexpr bool operator<(Wrapping a, Wrapping b) { return a.value_ < b.value_; }
  friend constexpr bool operator>(Wrapping a, Wrapping b) { return a.value_ > b.value_; }
  friend constexpr bool operator<=(Wrapping a, Wrapping b) { return a.value_ <= b.value_; }
  friend constexpr bool operator>=(Wrapping a, Wrapping b) { return a.value_ >= b.value_; }

  friend constexpr Wrapping operator+(Wrapping a, Wrapping b) {
    return fromBits(a.bits() + b.bits());
  }
  friend constexpr Wrapping operator-(Wrapping a, Wrapping b) {
    return fromBits(a.bits() - b.bits());
  }
  friend constexpr Wrapping operator*(Wrapping a, Wrapping b) {
    return fromBits(a.bits() * b.bits());
  }
  friend constexpr Wrapping operator&(Wrapping a, Wrapping b) { return a.value_ & b.value_; }
  friend constexpr Wrapping operator|(Wrapping a, Wrapping b) { return a.value_ | b.value_; }
  friend constexpr Wrapping operator^(Wrapping a, Wrapping b) { return a.value_ ^ b.value_; }
  friend constexpr Wrapping operator<<(Wrapping a, int shift) {
    return fromBits(a.bits() << shift);
  }
  friend constexpr Wrapping operator>>(Wrapping a, int shift) { return a.value_ >> shift; }
  constexpr Wrapping operator~() const { return ~value_; }
  constexpr Wrapping operator-() const { return Wrapping() - *this; }

  constexpr Wrapping& operator+=(Wrapping other) { return *this = *this + other; }
  constexpr Wrapping& operator-=(Wrapping other) { return *this = *this - other; }
  constexpr Wrapping& operator++() { return *this += 1; }
  constexpr Wrapping& operator--() { return *this -= 1; }

 private:
  Signed value_ = 0;
};

using Int = Wrapping<std::int32_t>;
using Long = Wrapping<std::int64_t>;

// The base of a `Word` that packs several fields into an `Int` or a `Long`.
template <class Word, class Bits>
class PackedWord {
 public:
  constexpr PackedWord() = default;
  constexpr explicit PackedWord(Bits bits) : bits_(bits) {}

  [[nodiscard]] constexpr Bits bits() const { return bits_; }
  friend constexpr bool operator==(const Word& a, const Word& b) { return a.bits() == b.bits(); }

 protected:
  Bits bits_;
};

// One round of Marsaglia's generator. The originals use three different triples of shifts.
constexpr Int xorshift(Int seed, int first = 13, int second = 17, int third = 5) {
  seed = seed ^ (seed << first);
  seed = seed ^ seed.ushr(second);
  return seed ^ (seed << third);
}

// Bits 16 to 30 of a word, zero for 0 and far apart for consecutive values of `count`.
constexpr Int scatteredVersion(Int count) {
  return (count * Int::fromBits(0x9e3779b9)) & 0x7fff0000;
}

// Sets every bit below the highest one that is set.
constexpr Int smearRight(Int value) {
  for (int shift = 1; shift < 32; shift *= 2) value = value | value.ushr(shift);
  return value;
}

// The output function of SplitMix64.
constexpr std::uint64_t splitMix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
