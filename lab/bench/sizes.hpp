// How much work each benchmark does. Bench.java has the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "workloads/problems.hpp"

namespace bench {

using fjlab::Board;
using fjlab::Strip;

constexpr int kFib = 32;
// Eleven times the tasks, to see whether the time for each stays the same.
constexpr int kLargeFib = 37;
constexpr int kQueens = 11;
constexpr std::int64_t kSkynetLeaves = 1'000'000;
constexpr int kItems = 10'000'000;
constexpr int kSubmissions = 400'000;
constexpr int kRoundTrips = 20'000;

constexpr int kBuriedRounds = 2000;
constexpr int kBuriedForks = 8;
constexpr int kBlockers = 200;
constexpr int kRampUps = 100;
constexpr int kWakeUps = 200;

// Cheap items for a loop: the input is 0, 1, 2 and so on. Only the C++ runtimes have these.
struct Items {
  static const Items& shared() {
    static std::vector<std::int32_t> numbers(2 * std::size_t{kItems});
    static const Items items = [] {
      std::iota(numbers.begin(), numbers.begin() + kItems, 0);
      return Items{numbers.data(), numbers.data() + kItems};
    }();
    return items;
  }

  [[nodiscard]] std::int64_t at(int i) const { return in[i]; }
  void fill(int i) const { out[i] = 3 * in[i] + 1; }

  // Adds up every thousandth output, and clears it for the next run.
  [[nodiscard]] std::int64_t sample() const {
    std::int64_t sum = 0;
    for (int i = 0; i < kItems; i += 1000) sum += std::exchange(out[i], 0);
    return sum;
  }

  const std::int32_t* in;
  std::int32_t* out;
};

}  // namespace bench
