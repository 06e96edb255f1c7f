// The parts of each problem that its parallel and serial solutions share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "workloads/catalogue.hpp"

namespace fjlab {

constexpr int kSubmitterThreads = 8;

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

// A chess board with a queen in each row so far. A set bit is a square of the next row.
struct Board {
  static constexpr int kMaximumSize = 14;  // the catalogue's largest N must not exceed it

  unsigned row;  // every square
  unsigned columns = 0;
  unsigned leftDiagonals = 0;
  unsigned rightDiagonals = 0;

  static Board empty(Number size) { return {(1U << size) - 1}; }

  [[nodiscard]] bool solved() const { return columns == row; }

  // Calls `visit` with the board that each safe square of the next row leads to.
  template <class Visit>
  void forEachPlacement(Visit visit) const {
    for (unsigned safe = row & ~(columns | leftDiagonals | rightDiagonals); safe != 0;
         safe &= safe - 1) {
      const unsigned queen = safe & -safe;
      visit(
          Board{row, columns | queen, (leftDiagonals | queen) << 1, (rightDiagonals | queen) >> 1});
    }
  }
};

}  // namespace fjlab
