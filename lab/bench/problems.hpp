// The sizes, and the serial parts that only the benchmarks have. Bench.java has the same.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "workloads/problems.hpp"

namespace bench {

using fjlab::Board;

constexpr int kFib = 32;
// Eleven times the tasks, to see whether the time for each stays the same.
constexpr int kLargeFib = 37;
constexpr int kQueens = 11;
constexpr std::int64_t kSkynetLeaves = 1'000'000;
constexpr int kSkynetFanOut = 10;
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

// One trapezium under (x^2 + 1)x, which is halved until its area stops changing.
struct Strip {
  double left;
  double right;
  double leftHeight;
  double rightHeight;

  static double height(double x) { return (x * x + 1) * x; }
  static Strip whole() { return {0, kEnd, height(0), height(kEnd)}; }

  [[nodiscard]] double area() const { return (leftHeight + rightHeight) * (right - left) / 2; }
  [[nodiscard]] double middle() const { return (left + right) / 2; }
  [[nodiscard]] Strip leftHalf() const { return {left, middle(), leftHeight, height(middle())}; }
  [[nodiscard]] Strip rightHalf() const { return {middle(), right, height(middle()), rightHeight}; }
  [[nodiscard]] bool isAccurate(double refined) const {
    return std::abs(refined - area()) <= kError;
  }

  static constexpr double kEnd = 420;
  static constexpr double kError = 1e-9;
};

}  // namespace bench
