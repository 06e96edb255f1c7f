// Durations as the originals count them: nanoseconds or milliseconds in a `long`.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <chrono>
#include <cstdint>
#include <limits>
#include <ratio>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// As the timeout of a wait or a park, zero means that there is none.
inline constexpr Long kForever = 0;

inline constexpr std::int64_t kNanosPerMilli = 1'000'000;
constexpr Long nanosToMillis(Long nanos) { return nanos.value() / kNanosPerMilli; }
constexpr Long millisToNanos(Long millis) { return millis * kNanosPerMilli; }

// Any `std::chrono` duration. Like Java's `TimeUnit` it saturates, where a cast would overflow.
// NaN counts as the least.
class Timeout {
 public:
  template <class Rep, class Period>
  constexpr Timeout(std::chrono::duration<Rep, Period> duration)
      : nanos_(saturate(std::chrono::duration<long double, std::nano>(duration).count())) {}

  [[nodiscard]] constexpr Long nanos() const { return nanos_; }
  // For adding to the clock: a deadline that lay centuries back would wrap round to the future.
  [[nodiscard]] constexpr Long nanosToDeadline() const { return nanos_ < 0 ? Long(-1) : nanos_; }
  [[nodiscard]] constexpr Long millis() const { return nanosToMillis(nanos_); }

 private:
  static constexpr std::int64_t saturate(long double nanos) {
    using Limits = std::numeric_limits<std::int64_t>;
    if (nanos >= static_cast<long double>(Limits::max())) return Limits::max();
    if (nanos > static_cast<long double>(Limits::min())) return static_cast<std::int64_t>(nanos);
    return Limits::min();
  }

  Long nanos_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
