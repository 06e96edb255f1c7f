#include "litmus.hpp"

#include <random>
#include <sstream>
#include <string_view>

namespace litmus {
namespace {

using enum std::memory_order;
using Kind = Access::Kind;

// A thread is a word, and each letter an access: X stores to x, x loads it, and + adds to y.
struct Shape {
  const char* name;
  const char* threads;
};

constexpr std::array kShapes = {
    Shape{"store buffering", "Xy Yx"},
    Shape{"store buffering in a ring", "Xy Yz Zx"},
    Shape{"store buffering with own reads", "Xxy Yyx"},
    Shape{"message passing", "XY yx"},
    Shape{"load buffering", "xY yX"},
    Shape{"write-to-read causality", "X xY yx"},
    Shape{"read-to-write causality", "X xy Yx"},
    Shape{"ISA2", "XY yZ zx"},
    Shape{"independent reads of independent writes", "X Y xy yx"},
    Shape{"read-read coherence", "X X xx xx"},
    Shape{"write-read coherence", "Xx Xx"},
    Shape{"2+2W", "XYy YXx"},
    Shape{"R", "XYy Yx"},
    Shape{"S", "XYx yX"},
    Shape{"release sequence", "XY + yx"},
    Shape{"one thread's release sequence", "XYY yx"},
};

struct Orders {
  const char* name;
  std::memory_order load;
  std::memory_order store;
  std::memory_order update;
  std::memory_order fence;  // between any two accesses, unless it is relaxed
};

constexpr std::array kOrders = {
    Orders{"relaxed", relaxed, relaxed, relaxed, relaxed},
    Orders{"release only", relaxed, release, relaxed, relaxed},
    Orders{"acquire and release", acquire, release, relaxed, relaxed},
    Orders{"seq_cst loads", seq_cst, release, acq_rel, relaxed},
    Orders{"seq_cst stores", acquire, seq_cst, acq_rel, relaxed},
    Orders{"seq_cst", seq_cst, seq_cst, seq_cst, relaxed},
    Orders{"acq_rel fences", relaxed, relaxed, relaxed, acq_rel},
    Orders{"seq_cst fences", relaxed, relaxed, relaxed, seq_cst},
};

Access accessFor(char letter, const Orders& orders, std::uint64_t value) {
  if (letter == '+') return {Kind::add, 1, orders.update, value};
  if (letter >= 'x') return {Kind::load, static_cast<std::size_t>(letter - 'x'), orders.load};
  return {Kind::store, static_cast<std::size_t>(letter - 'X'), orders.store, value};
}

Test testOf(const Shape& shape, const Orders& orders) {
  Test test{std::string(shape.name) + ", " + orders.name, {}};
  std::istringstream words(shape.threads);
  std::uint64_t value = 0;
  for (std::string word; words >> word;) {
    std::vector<Access>& thread = test.threads.emplace_back();
    for (const char letter : word) {
      if (!thread.empty() && orders.fence != relaxed) {
        thread.push_back({Kind::fence, 0, orders.fence});
      }
      thread.push_back(accessFor(letter, orders, ++value));
    }
  }
  return test;
}

template <class T>
T among(std::mt19937& dice, std::initializer_list<T> choices) {
  return std::data(choices)[dice() % choices.size()];
}

std::memory_order orderFor(Kind kind, std::mt19937& dice) {
  if (kind == Kind::load) return among(dice, {relaxed, relaxed, acquire, seq_cst});
  if (kind == Kind::store) return among(dice, {relaxed, relaxed, release, seq_cst});
  if (kind == Kind::fence) return among(dice, {acquire, release, acq_rel, seq_cst, seq_cst});
  return among(dice, {relaxed, acquire, release, acq_rel, seq_cst});
}

}  // namespace

std::vector<Test> standardTests() {
  std::vector<Test> tests;
  for (const Shape& shape : kShapes) {
    for (const Orders& orders : kOrders) tests.push_back(testOf(shape, orders));
  }
  return tests;
}

Test generatedTest(unsigned seed) {
  using enum Access::Kind;
  std::mt19937 dice(seed);
  Test test{"generated test " + std::to_string(seed), {}};
  test.threads.resize(2 + dice() % 2);
  const std::size_t variables = among<std::size_t>(dice, {2, 2, kVariables});
  std::array<std::uint64_t, kVariables> writes{};
  for (std::vector<Access>& thread : test.threads) {
    thread.resize(2 + dice() % (5 - test.threads.size()));
    for (Access& access : thread) {
      access.kind = among(dice, {load, load, load, store, store, store, fence, fence, exchange, add,
                                 compareExchange});
      access.variable = dice() % variables;
      if (access.kind != load && access.kind != fence) {
        access.value = ++writes.at(access.variable);
        if (access.value > 2) access.kind = load;
      }
      access.order = orderFor(access.kind, dice);
    }
  }
  return test;
}

std::string describe(const Test& test, const Outcome& outcome) {
  constexpr std::array kKinds = {"load", "store", "exchange", "add", "cas", "fence"};
  constexpr std::array kOrderNames = {"relaxed", "consume", "acquire",
                                      "release", "acq_rel", "seq_cst"};
  std::ostringstream text;
  text << test.name;
  for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
    text << "\n  T" << thread << ':';
    for (std::size_t index = 0; const Access& access : test.threads[thread]) {
      text << ' ' << kKinds.at(static_cast<std::size_t>(access.kind)) << '('
           << kOrderNames.at(static_cast<std::size_t>(access.order));
      if (access.kind != Kind::fence) text << ", " << std::string_view("xyz")[access.variable];
      if (access.kind != Kind::fence && access.kind != Kind::load) text << ", " << access.value;
      text << ')';
      if (access.kind != Kind::fence && access.kind != Kind::store) {
        text << '=' << outcome.at(thread).at(index);
      }
      ++index;
    }
  }
  return text.str();
}

}  // namespace litmus
