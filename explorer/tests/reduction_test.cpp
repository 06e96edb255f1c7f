// The reduced search against the plain one, on generated programs. `./run reduction` does the
// pools.
#include <forkjoin/atomic.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/mutex.hpp>
#include <forkjoin/semaphore.hpp>
#include <forkjoin/thread.hpp>

#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace reduction {
namespace {

enum class Act {
  load,
  store,
  add,
  cas,
  locked,
  tryLock,
  yield,
  signal,
  nap,
  poll,
  publish,
  consume
};

struct Instruction {
  Act act;
  std::size_t place;
};

using Program = std::vector<std::vector<Instruction>>;
// What each thread saw.
using Outcome = std::vector<std::vector<int>>;

// Only `publish` and `consume` can race, and only `locked` can deadlock.
Program generate(unsigned seed, bool mayFail) {
  std::mt19937 dice(seed);
  Program program(2 + dice() % 2);
  const auto acts = static_cast<unsigned>(mayFail ? Act::consume : Act::poll) + 1;
  for (auto& thread : program) {
    thread.resize(program.size() == 2 ? 4 : 2);
    for (Instruction& each : thread) each = {static_cast<Act>(dice() % acts), dice() % 2};
  }
  return program;
}

class Machine {
 public:
  explicit Machine(bool mayFail) : mayFail_(mayFail) {}

  int execute(Instruction instruction, int self) {
    forkjoin::Atomic<int>& word = words_.at(instruction.place);
    forkjoin::Mutex& mutex = mutexes_.at(instruction.place);
    int seen = 0;
    switch (instruction.act) {
      case Act::load:
        return word.load(std::memory_order_relaxed);
      case Act::store:
        return word = self;
      case Act::add:
        return word.fetch_add(self);
      case Act::cas:
        word.compare_exchange_strong(seen, self);
        return seen;
      case Act::locked: {
        const std::lock_guard outer(mutex);
        if (mayFail_) std::lock_guard{mutexes_.at(1 - instruction.place)};
        return word = word + self;
      }
      case Act::tryLock:
        return std::unique_lock(mutex, std::try_to_lock).owns_lock() ? 1 : 0;
      case Act::yield:
        forkjoin::Thread::yield();
        return 0;
      case Act::signal:
        permits_.release();
        return 0;
      case Act::nap:
        forkjoin::Thread::sleep(std::chrono::microseconds(3 * self));
        return word.load();
      case Act::poll:
        return permits_.try_acquire_for(std::chrono::seconds(self)) ? 1 : 0;
      case Act::publish:
        data_.at(instruction.place).set(self);
        return word = self;
      default:
        return word.load() == 0 ? 0 : data_.at(instruction.place).get();
    }
  }

 private:
  const bool mayFail_;
  std::array<forkjoin::Atomic<int>, 2> words_;
  std::array<forkjoin::Plain<int>, 2> data_;
  std::array<forkjoin::Mutex, 2> mutexes_;
  forkjoin::Semaphore permits_{0};
};

struct Search {
  forkjoin::ExploreReport report;
  std::set<Outcome> outcomes;
};

Search search(unsigned seed, bool mayFail, bool reduce) {
  const Program program = generate(seed, mayFail);
  Search done;
  const forkjoin::ExploreOptions options{.schedules = 1'000'000,
                                         .preemptions = 2,
                                         .eagerClock = seed % 4 == 0,
                                         .shrink = false,
                                         .reduce = reduce};
  done.report = forkjoin::explore(options, [&] {
    Machine machine(mayFail);
    Outcome outcome(program.size());
    const auto runThread = [&](std::size_t thread) {
      for (const Instruction each : program[thread]) {
        outcome[thread].push_back(machine.execute(each, static_cast<int>(thread) + 1));
      }
    };
    {
      std::vector<forkjoin::Thread> others;
      for (std::size_t i = 1; i < program.size(); ++i)
        others.emplace_back([&, i] { runThread(i); });
      runThread(0);
    }
    done.outcomes.insert(outcome);
  });
  return done;
}

// In program 87 it matters at which step a nap ends.
constexpr unsigned kFirstSeed = 85;

unsigned programs() {
  const char* const wanted = std::getenv("FORKJOIN_PROGRAMS");
  return wanted == nullptr ? 12 : static_cast<unsigned>(std::stoul(wanted));
}

TEST(Reduction, ReachesEveryOutcomeOfThePlainSearchInFewerSchedules) {
  std::uint64_t plainSchedules = 0;
  std::uint64_t reducedSchedules = 0;
  for (unsigned seed = kFirstSeed; seed < kFirstSeed + programs(); ++seed) {
    const Search plain = search(seed, false, false);
    const Search reduced = search(seed, false, true);
    ASSERT_TRUE(plain.report.exhausted && reduced.report.exhausted) << "seed " << seed;
    EXPECT_EQ(reduced.outcomes, plain.outcomes) << "seed " << seed;
    plainSchedules += plain.report.schedules;
    reducedSchedules += reduced.report.schedules;
  }
  EXPECT_LT(reducedSchedules, plainSchedules);
}

TEST(Reduction, FailsWithinTheSameBoundAsThePlainSearch) {
  unsigned failures = 0;
  for (unsigned seed = kFirstSeed; seed < kFirstSeed + programs(); ++seed) {
    const forkjoin::ExploreReport plain = search(seed, true, false).report;
    const forkjoin::ExploreReport reduced = search(seed, true, true).report;
    EXPECT_EQ(reduced.failed(), plain.failed()) << "seed " << seed;
    EXPECT_EQ(reduced.preemptionsCovered, plain.preemptionsCovered) << "seed " << seed;
    failures += plain.failed() ? 1U : 0U;
  }
  EXPECT_GT(failures, 0U);
  EXPECT_LT(failures, programs());
}

}  // namespace
}  // namespace reduction
