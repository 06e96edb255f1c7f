// What keeps "nothing found" honest, and what a search says when it cannot go on.
#include <forkjoin/atomic.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#ifdef FORKJOIN_TEST_HAS_ASAN
#include <sanitizer/common_interface_defs.h>
#endif

namespace verdicts {
namespace {

using forkjoin::Atomic;
using forkjoin::explore;
using forkjoin::ExploreOptions;
using forkjoin::ExploreReport;
using forkjoin::Latch;
using forkjoin::Thread;
using testing::HasSubstr;
using testing::Not;
using namespace std::chrono_literals;

void countOnThreeThreads() {
  Atomic<int> count;
  const auto work = [&] {
    for (int i = 0; i < 4; ++i) ++count;
  };
  const Thread first(work);
  const Thread second(work);
  work();
}

TEST(CarriedState, IsAFindingWhetherItDriftsAlternatesOrFails) {
  const std::vector<bool (*)(int)> differsInRun = {[](int run) { return run > 1; },
                                                   [](int run) { return run > 7; },
                                                   [](int run) { return run % 2 == 0; }};
  for (const auto differs : differsInRun) {
    for (const ExploreOptions& options : {ExploreOptions{.schedules = 10}, {.preemptions = 1}}) {
      for (const bool hangs : {false, true}) {
        int runs = 0;
        const ExploreReport report = explore(options, [&] {
          countOnThreeThreads();
          if (differs(++runs)) Latch(hangs ? 1 : 0).await();
        });
        EXPECT_THAT(report.summary(), HasSubstr("nondeterministic: the body is not deterministic"));
        EXPECT_THAT(report.summary(), Not(HasSubstr("token")));
        EXPECT_FALSE(report.exhausted);
      }
    }
  }
}

TEST(CarriedState, ThatChangesNoStepIsNoFinding) {
  static constinit Atomic<long> runs{0, "runs"};
  const ExploreReport report = explore({.schedules = 5}, [] { ++runs; });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TEST(Spin, OnAnAtomicWaitsEvenForASleeperWhileItCountsItsTurns) {
  for (const int stride : {0, 1}) {
    const auto body = [=] {
      Atomic<bool> flag;
      Atomic<int> turns;
      const Thread setter([&] {
        Thread::sleep(1h);
        flag = true;
      });
      while (!flag) turns += stride;
    };
    EXPECT_THAT(explore({.schedules = 2}, body).summary(), HasSubstr("Nothing found"));
  }
}

TEST(Spin, ThatNothingEndsIsALivelockAndALongLoopIsNot) {
  const auto readOften = [] {
    const Atomic<bool> stop;
    for (int i = 0; i < 50'000; ++i) EXPECT_FALSE(stop.load());
  };
  EXPECT_FALSE(explore({.schedules = 1}, readOften).failed());
  const ExploreReport report = explore({.schedules = 1, .maxSteps = 20'000}, [] {
    const Atomic<bool> stop;
    while (!stop.load()) {
    }
  });
  EXPECT_THAT(report.summary(), testing::ContainsRegex("livelock.*\n.*\n.*verdicts_test.cpp:"));
}

template <class Pool>
void expectEscapesCounted() {
  const ExploreReport report = explore({.schedules = 5}, [] {
    Pool pool(1);
    pool.execute([] { throw std::runtime_error("unheard"); });
    const auto joined = pool.submit([] { throw std::runtime_error("heard"); });
    EXPECT_THROW(joined->join(), std::runtime_error);
    pool.shutdown();
    pool.awaitTermination(1h);
  });
  EXPECT_EQ(report.escapedExceptions, 5U);
  EXPECT_THAT(report.summary(), HasSubstr("5 exceptions escaped"));
  EXPECT_THAT(report.summary(), HasSubstr("\"unheard\", in " + report.firstEscapedToken));
}

// An intrusive list may point at them, as a container does at its iterators in debug mode.
TEST(StuckRun, KeepsItsFramesThroughLaterRuns) {
  using Frame = std::array<std::size_t, 5000>;
  std::vector<const Frame*> frames;
  const auto body = [&] {
    Frame frame;
    frame.fill(frames.size());
    frames.push_back(&frame);
    Latch().await();
  };
  while (frames.size() < 80) ASSERT_TRUE(explore({.schedules = 1, .shrink = false}, body).failed());
  for (std::size_t run = 0; run < frames.size(); ++run) {
    EXPECT_THAT(*frames[run], testing::Each(run));
  }
}

TEST(EscapedException, IsCountedAndShownUnlessAThreadWasGivenIt) {
  expectEscapesCounted<forkjoin::jdk7::ForkJoinPool>();
  expectEscapesCounted<forkjoin::jdk8::ForkJoinPool>();
}

TEST(EarlyEnd, SaysWhichBoundsWereCovered) {
  const std::uint64_t withOne = explore({.preemptions = 1}, countOnThreeThreads).schedules;
  const ExploreReport report =
      explore({.schedules = withOne + 200, .preemptions = 3}, countOnThreeThreads);
  EXPECT_EQ(report.preemptionsCovered, 1);
  EXPECT_THAT(report.partOfNextBound, testing::AllOf(testing::Gt(0), testing::Lt(1)));
  EXPECT_THAT(report.summary(), HasSubstr("every schedule with at most 1 preemption, and"));
  EXPECT_THAT(report.summary(), HasSubstr("Not tried: the rest of those, and any with more."));
}

TEST(EarlyEnd, SaysWhichSeedsWereTriedInTheTime) {
  const ExploreReport report = explore({.seed = 7, .timeLimit = 1ns}, countOnThreeThreads);
  EXPECT_TRUE(report.timedOut);
  EXPECT_FALSE(report.interrupted);
  EXPECT_THAT(report.summary(), HasSubstr("Out of time after 1 schedule"));
  EXPECT_THAT(report.summary(), HasSubstr("Tried: seeds 7 to 7.\nNot tried: seeds 8 to 1006."));
  EXPECT_THROW(explore({.timeLimit = 0s}, countOnThreeThreads), std::invalid_argument);
}

TEST(Crowd, IsScheduledFairlyAndReplays) {
  const auto body = [] {
    Atomic<int> arrived;
    std::vector<Thread> threads;
    for (int i = 0; i < 70; ++i) {
      threads.emplace_back([&, i] {
        if (arrived.fetch_add(1) < 35 && i > 64) throw std::runtime_error("overtook");
        while (arrived.load() < 35) Thread::yield();
      });
    }
  };
  const ExploreReport report = explore({.shrink = false}, body);
  EXPECT_THAT(report.summary(), HasSubstr("overtook"));
  EXPECT_THAT(explore({.replay = report.token}, body).summary(), HasSubstr("overtook"));
}

class LastWordsDeathTest : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

void blockOnAStandardMutex() {
  std::mutex mutex;
  const std::lock_guard outer(mutex);
  const Thread other([&] {
    Thread::yield();
    const std::lock_guard inner(mutex);
  });
  other.join();
}

void spinOnAStandardAtomic() {
  std::atomic<bool> flag = false;
  const Thread setter([&] { flag = true; });
  while (!flag) {
  }
}

TEST_F(LastWordsDeathTest, SayWhereAThreadWaitsUnseen) {
  EXPECT_DEATH(explore({.stallLimit = 1s}, blockOnAStandardMutex),
               "T1, started at .*verdicts_test.cpp:[0-9]+, has made no step for 1 s, since its "
               "step at .*verdicts_test.cpp:[0-9]+");
  EXPECT_DEATH(explore({.stallLimit = 1s}, spinOnAStandardAtomic), "T0 has made no step");
}

TEST_F(LastWordsDeathTest, GiveTheTokenOfACrash) {
  const auto ifOvertaken = [](void (*crash)()) {
    return [crash] {
      Atomic<int> turn;
      const Thread other([&] { turn = 1; });
      if (turn.load() == 1) crash();
    };
  };
  const std::string token =
      explore({.preemptions = 1, .shrink = false}, ifOvertaken([] { forkjoin::failCheck(""); }))
          .token;
  const std::string words = "T0 crashed after its step at .*\nReplay token: " + token + "\n";
  EXPECT_DEATH(explore({.preemptions = 1}, ifOvertaken(std::abort)), words);
  EXPECT_DEATH(explore({.replay = token}, ifOvertaken([] { std::raise(SIGSEGV); })), words);
}

#ifdef FORKJOIN_TEST_HAS_ASAN
void readAfterFree() {
  auto box = std::make_unique<int>(0);
  const volatile int* const stale = box.get();
  box.reset();
  std::exit(*stale);  // NOLINT(clang-analyzer-cplusplus.NewDelete,concurrency-mt-unsafe)
}

// libFuzzer saves a crash in that callback.
TEST_F(LastWordsDeathTest, LeaveTheSanitizersDeathCallbackToTheProgram) {
  const auto crashAfter = [](void (*body)()) {
    __sanitizer_set_death_callback([] { std::fputs("the program's callback\n", stderr); });
    explore({.schedules = 1}, body);
    readAfterFree();
  };
  EXPECT_DEATH(crashAfter([] {}), "the program's callback");
  EXPECT_DEATH(crashAfter(readAfterFree), "Replay token: .*the program's callback");
}
#endif

}  // namespace
}  // namespace verdicts
