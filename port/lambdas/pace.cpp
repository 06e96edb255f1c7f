#include <forkjoin/port/lambdas/pace.hpp>

#include <forkjoin/port/jvm/runtime.hpp>

#include <algorithm>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

unsigned Pace::fixedStrideFor(std::uint64_t indices) {
  return static_cast<unsigned>(std::clamp<std::uint64_t>(indices / 64, 1, 4096));
}

void Pace::endLap() {
  constexpr std::int64_t kNanosBetweenLooks = 1000;
  looksLeft_ = kLooksPerLap;
  const Long before = std::exchange(lapStart_, nanoTime());
  if (before == 0) return;

  const std::int64_t nanos = std::max<std::int64_t>((lapStart_ - before).value(), 1);
  const std::int64_t fitting = kNanosBetweenLooks * kLooksPerLap * stride_ / nanos;
  stride_ = static_cast<unsigned>(std::clamp<std::int64_t>(fitting, 1, kLongestStride));
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
