// Litmus tests: a few threads that each make a few atomic accesses, with given memory orders.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace litmus {

constexpr std::size_t kVariables = 3;
constexpr std::size_t kThreads = 4;
constexpr std::size_t kLongestThread = 5;

struct Access {
  enum class Kind { load, store, exchange, add, compareExchange, fence };

  Kind kind = Kind::load;
  std::size_t variable = 0;
  std::memory_order order = std::memory_order_seq_cst;
  std::uint64_t value = 0;  // every variable starts at 0, which a compareExchange expects
};

struct Test {
  std::string name;
  std::vector<std::vector<Access>> threads;
};

// What each access read, by thread.
using Outcome = std::array<std::array<std::uint64_t, kLongestThread>, kThreads>;

// The well-known shapes, each with several choices of orders and fences.
std::vector<Test> standardTests();
// It writes no variable more than twice, since Relacy remembers only three values.
Test generatedTest(unsigned seed);

std::string describe(const Test& test, const Outcome& outcome);

}  // namespace litmus
