// The parts of each problem that its parallel and serial solutions share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "workloads/catalogue.hpp"

namespace fjlab {

// A number below 2^24 that looks random. Sums of them stay exact in any JSON reader.
constexpr Number scramble(Number value) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  std::uint64_t bits = static_cast<std::uint64_t>(value) * kGoldenRatio;
  bits ^= bits >> 32;
  return static_cast<Number>((bits * kGoldenRatio) >> 40);
}

inline std::vector<int> unsortedNumbers(Number count) {
  std::vector<int> numbers(static_cast<std::size_t>(count));
  Number index = 0;
  for (int& number : numbers) number = static_cast<int>(scramble(++index));
  return numbers;
}

// Depends on the order as well as the values.
inline Number checksum(std::span<const int> numbers) {
  Number sum = 0;
  for (const int number : numbers) sum = (sum * 31 + number) % 1'000'000'007;
  return sum;
}

// A chess board with a queen in each row so far. A set bit is a square of the next row that is
// attacked, or off the board.
struct Board {
  static constexpr int kMaximumSize = 14;

  unsigned columns = 0;
  unsigned rising = 0;
  unsigned falling = 0;

  static Board empty(Number size) { return {~0U << size}; }

  [[nodiscard]] bool isFull() const { return columns == ~0U; }
  [[nodiscard]] unsigned freeSquares() const { return ~(columns | rising | falling); }
  [[nodiscard]] Board with(unsigned square) const {
    return {columns | square, (rising | square) << 1, (falling | square) >> 1};
  }
};

}  // namespace fjlab
