// Holds the explorer's stale loads against Relacy's: the explorer may reach no outcome of a litmus
// test that Relacy does not.
#include "litmus.hpp"

#include "checker.hpp"

#include <forkjoin/atomic.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/thread.hpp>

#include <algorithm>
#include <deque>
#include <iostream>
#include <optional>
#include <set>
#include <stdexcept>

namespace litmus {
namespace {

using Outcomes = std::set<Outcome>;

// With the interface of `weak::Word`.
struct ExplorersWord : forkjoin::Atomic<std::uint64_t> {
  std::uint64_t fetchAdd(std::uint64_t delta, std::memory_order order) {
    return fetch_add(delta, order);
  }
  bool compareExchange(std::uint64_t& expected, std::uint64_t desired, std::memory_order order) {
    return compare_exchange_strong(expected, desired, order);
  }
};

struct RelacysWord : weak::Word {
  RelacysWord() : Word(0) {}
};

// Gives what it read, or 0.
std::uint64_t perform(const Access& access, auto& word, auto makeFence) {
  using enum Access::Kind;
  std::uint64_t read = 0;
  switch (access.kind) {
    case load:
      return word.load(access.order);
    case exchange:
      return word.exchange(access.value, access.order);
    case add:
      return word.fetchAdd(access.value, access.order);
    case compareExchange:
      word.compareExchange(read, access.value, access.order);
      break;
    case store:
      word.store(access.value, access.order);
      break;
    case fence:
      makeFence(access.order);
      break;
  }
  return read;
}

void runThread(const Test& test, std::size_t thread, auto& words, auto fence, Outcome& outcome) {
  if (thread >= test.threads.size()) return;
  for (std::size_t index = 0; const Access& access : test.threads[thread]) {
    outcome.at(thread).at(index++) = perform(access, words.at(access.variable), fence);
  }
}

Outcomes explorersOutcomes(const Test& test, std::uint64_t schedules) {
  Outcomes outcomes;
  const auto report = forkjoin::explore({.schedules = schedules, .showProgress = false}, [&] {
    std::array<ExplorersWord, kVariables> words{};
    const auto fence = [](std::memory_order order) { forkjoin::atomic_thread_fence(order); };
    Outcome outcome{};
    std::deque<forkjoin::Thread> threads;
    for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
      threads.emplace_back([&, thread] { runThread(test, thread, words, fence, outcome); });
    }
    threads.clear();
    outcomes.insert(outcome);
  });
  if (report.failed()) throw std::runtime_error(report.summary());
  return outcomes;
}

// Relacy takes plain functions, and calls whatever they allocate and keep a leak.
void addRelacysOutcomes(const Test& test, std::size_t schedules, Outcomes& outcomes) {
  static const Test* current = nullptr;
  static std::optional<std::array<RelacysWord, kVariables>> words;
  static std::vector<Outcome> runs;
  current = &test;
  runs.clear();
  runs.reserve(schedules);
  const auto before = [] {
    words.emplace();
    runs.emplace_back();
  };
  const auto thread = [](int index) {
    runThread(*current, static_cast<std::size_t>(index), *words, weak::fence, runs.back());
  };
  std::cout.setstate(std::ios::badbit);  // it prints its speed each time
  const bool hasPassed = weak::check({before, thread, [] { words.reset(); }}, schedules);
  std::cout.clear();
  if (!hasPassed) throw std::runtime_error("Relacy failed on " + test.name);
  outcomes.insert(runs.begin(), runs.end());
}

struct Tally {
  std::size_t tests = 0;
  std::size_t ofRelacy = 0;
  std::size_t ofBoth = 0;
  std::vector<std::string> forbidden;
};

// Relacy's schedules are random too, so it gets more of them before an outcome counts as forbidden.
void compare(const Test& test, const Test& asRelacyHasIt, Tally& tally) {
  const Outcomes explored = explorersOutcomes(test, 2000);
  Outcomes allowed;
  for (const std::size_t schedules : {5'000U, 1'000'000U}) {
    addRelacysOutcomes(asRelacyHasIt, schedules, allowed);
    if (std::ranges::includes(allowed, explored)) break;
  }
  ++tally.tests;
  tally.ofRelacy += allowed.size();
  for (const Outcome& outcome : explored) {
    if (allowed.contains(outcome)) {
      ++tally.ofBoth;
    } else {
      tally.forbidden.push_back(describe(test, outcome));
    }
  }
}

bool conclude(const char* kind, const Tally& tally) {
  for (const std::string& run : tally.forbidden) std::cout << "Relacy forbids " << run << '\n';
  std::cout << tally.tests << ' ' << kind << " tests: the explorer reached " << tally.ofBoth
            << " of Relacy's " << tally.ofRelacy << " outcomes, and " << tally.forbidden.size()
            << " others\n";
  return tally.forbidden.empty();
}

// The comparison must object if the explorer gets relaxed orders, and Relacy seq_cst ones.
void requireLiveComparison() {
  const std::vector<Test> tests = standardTests();
  const auto named = [&](const char* name) { return *std::ranges::find(tests, name, &Test::name); };
  Tally tally;
  compare(named("store buffering, relaxed"), named("store buffering, seq_cst"), tally);
  if (tally.forbidden.empty()) throw std::runtime_error("the comparison cannot fail");
}

bool runAll(unsigned generatedTests) {
  requireLiveComparison();
  Tally standard;
  for (const Test& test : standardTests()) compare(test, test, standard);
  Tally generated;
  for (unsigned seed = 1; seed <= generatedTests; ++seed) {
    const Test test = generatedTest(seed);
    compare(test, test, generated);
  }
  const bool standardOnesAgree = conclude("standard", standard);
  return conclude("generated", generated) && standardOnesAgree;
}

}  // namespace
}  // namespace litmus

int main(int argc, char** argv) try {
  const std::string argument = argc == 2 ? argv[1] : "";
  if (argument.empty() || argument.find_first_not_of("0123456789") != std::string::npos) {
    throw std::invalid_argument("usage: litmus GENERATED_TESTS");
  }
  return litmus::runAll(static_cast<unsigned>(std::stoul(argument))) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
