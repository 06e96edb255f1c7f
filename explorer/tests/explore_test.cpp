// forkjoin::explore on a user's own code.
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string>

#include "jdk8_variant/pool_core.hpp"

namespace {

namespace fj = forkjoin::jdk8;
using forkjoin::explore;
using forkjoin::ExploreReport;
using forkjoin::Latch;
using forkjoin::Mutex;
using forkjoin::Thread;
using testing::HasSubstr;
using Kind = forkjoin::Finding::Kind;
using namespace std::chrono_literals;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

void lockInOppositeOrders() {
  Mutex first;
  Mutex second;
  const Thread other([&] {
    const std::lock_guard outer(second);
    first.lock();
    first.unlock();
  });
  const std::lock_guard outer(first);
  const std::lock_guard inner(second);
}

// Right only if neither thread is preempted between its read and its write.
void incrementWithoutALock() {
  int counter = 0;
  const auto increment = [&] {
    const int seen = counter;
    static_cast<void>(Thread::interrupted());
    counter = seen + 1;
  };
  const Thread other(increment);
  increment();
  other.join();
  require(counter == 2, "an update was lost");
}

void useBothDesigns() {
  fj::ForkJoinPool eight(2);
  forkjoin::jdk7::ForkJoinPool seven(2);
  const auto task = seven.submit([&] { return eight.submit([] { return 42; })->join(); });
  require(task->get(1s) == 42, "wrong result");
}

void expectFinding(const ExploreReport& report, Kind kind, const std::string& words) {
  ASSERT_TRUE(report.failed()) << report.summary();
  EXPECT_EQ(report.finding->kind, kind) << report.summary();
  EXPECT_THAT(report.summary(), HasSubstr(words));
}

TEST(Explore, FindsNothingInACorrectProgram) {
  const ExploreReport report = explore({.schedules = 30}, useBothDesigns);
  EXPECT_FALSE(report.failed()) << report.summary();
  EXPECT_EQ(report.schedules, 30U);
}

TEST(Explore, ShrinksADeadlockToOnePreemptionAndNamesItsLines) {
  const ExploreReport report = explore({}, lockInOppositeOrders);
  expectFinding(report, Kind::deadlock, "explore_test.cpp:");
  EXPECT_EQ(std::count(report.token.begin(), report.token.end(), 't'), 1) << report.token;
}

TEST(Explore, ATokenReplaysTheSameFailure) {
  const ExploreReport found = explore({}, lockInOppositeOrders);
  const ExploreReport replayed =
      explore({.replay = " " + found.token + "\r\n"}, lockInOppositeOrders);
  expectFinding(replayed, Kind::deadlock, found.explanation);
  EXPECT_EQ(replayed.token, found.token);
}

TEST(Explore, ReportsAnExceptionOutOfTheBodyOrOutOfAThread) {
  expectFinding(explore({}, incrementWithoutALock), Kind::exception, "an update was lost");
  const auto throwOnAThread = [] { const Thread thread([] { require(false, "boom"); }); };
  expectFinding(explore({}, throwOnAThread), Kind::exception, "Thread-0 ended by throwing: boom");
}

TEST(Explore, ABoundedSearchFindsAFaultAtExactlyItsNumberOfPreemptions) {
  const ExploreReport none = explore({.preemptions = 0}, incrementWithoutALock);
  EXPECT_FALSE(none.failed()) << none.summary();
  EXPECT_TRUE(none.exhausted);
  expectFinding(explore({.preemptions = 1}, incrementWithoutALock), Kind::exception, "lost");
}

TEST(Explore, ABoundedSearchSaysWhenItWasCutShort) {
  const ExploreReport report = explore({.schedules = 5, .preemptions = 2}, useBothDesigns);
  EXPECT_EQ(report.schedules, 5U);
  EXPECT_FALSE(report.exhausted);
}

TEST(Explore, TellsALivelockFromALongPoll) {
  const auto pollForEver = [] {
    for (;;) Thread::yield();
  };
  expectFinding(explore({}, pollForEver), Kind::livelock, "without moving or completing a task");

  const ExploreReport report = explore({.schedules = 3}, [] {
    fj::ForkJoinPool pool(1);
    const auto task = pool.submit([] { Thread::sleep(1h); });
    while (!task->isDone()) Thread::yield();
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TEST(Explore, AWorkerThatNeverReturnsIsADeadlock) {
  const auto body = [] {
    fj::ForkJoinTaskBase::adapt([] { Latch().awaitUninterruptibly(); })->fork();
  };
  expectFinding(explore({}, body), Kind::deadlock, "ForkJoinPool.commonPool-worker-");
}

TEST(Explore, TimeoutsExpireEarlyOnlyWithTheEagerClock) {
  EXPECT_FALSE(explore({.schedules = 50}, useBothDesigns).failed());
  expectFinding(explore({.eagerClock = true}, useBothDesigns), Kind::exception, "timed out");
}

TEST(Explore, EachScheduleHasAFreshCommonPoolAndPoolNumbers) {
  std::set<std::string> names;
  const ExploreReport report = explore({.schedules = 5}, [&] {
    fj::ForkJoinPool::configureCommonPool({.parallelism = 3});
    require(fj::ForkJoinPool::getCommonPoolParallelism() == 3, "not configured");
    names.insert(fj::ForkJoinPool(1).snapshot().name);
  });
  EXPECT_FALSE(report.failed()) << report.summary();
  EXPECT_THAT(names, testing::ElementsAre("ForkJoinPool-1"));
}

// What fails otherwise is the leak check, under AddressSanitizer.
TEST(Explore, ASnapshotTakenAsAThreadEndsLeaksNothing) {
  int queuesSeen = 0;
  const auto look = [&](const forkjoin::sim::Step& step, const forkjoin::sim::Simulation& machine) {
    if (step.op != forkjoin::sim::Op::end) return;
    for (const auto& pool : machine.pools()) queuesSeen += static_cast<int>(pool.queues.size());
  };
  explore({.schedules = 1, .onStep = look}, [] {
    fj::ForkJoinPool pool(1);
    const Thread submitter([&] { pool.execute([] {}); });
  });
  EXPECT_GT(queuesSeen, 0);
}

TEST(Explore, SeedRangesAddUpToTheWholeSearch) {
  const auto stepsOf = [](std::uint64_t seed, std::uint64_t schedules) {
    return explore({.schedules = schedules, .seed = seed}, useBothDesigns).steps;
  };
  EXPECT_EQ(stepsOf(1, 4) + stepsOf(5, 6), stepsOf(1, 10));
}

// Runs `corrupt` on an idle pool of one, and then rests.
ExploreReport exploreCorrupted(const std::function<void(fj::PoolCore&, fj::WorkQueue&)>& corrupt) {
  return explore({.schedules = 1}, [&] {
    fj::ForkJoinPool pool(1);
    const auto* const worker = pool.submit(fj::ForkJoinWorkerThread::current)->join();
    Thread::sleep(1ms);
    corrupt(fj::Internals::core(pool), fj::Internals::queue(*worker));
    Thread::sleep(1ms);
  });
}

TEST(Explore, ChecksTheCountsTheIdleStackAndTheIndices) {
  using fj::PoolCore;
  using fj::WorkQueue;
  const auto overcount = [](PoolCore& pool, WorkQueue&) { pool.ctl.getAndAdd(fj::Ctl::TC_UNIT); };
  expectFinding(exploreCorrupted(overcount), Kind::brokenInvariant, "J8-CTL-1");

  const auto loop = [](PoolCore&, WorkQueue& queue) {
    queue.stackPred.setPlain(queue.scanState.inspect());
  };
  expectFinding(exploreCorrupted(loop), Kind::brokenInvariant, "J8-IDLE-1");

  const auto rewind = [](PoolCore&, WorkQueue& queue) {
    queue.base.setVolatile(queue.base.inspect());
    queue.base.setVolatile(queue.base.inspect() - 1);
  };
  expectFinding(exploreCorrupted(rewind), Kind::brokenInvariant, "J8-DEQUE-2");
}

TEST(Explore, RefusesBadOptionsAndTokens) {
  const auto nothing = [] {};
  EXPECT_THROW(explore({.schedules = 0}, nothing), std::invalid_argument);
  EXPECT_THROW(explore({.preemptions = -1}, nothing), std::invalid_argument);
  EXPECT_THROW(explore({}, nullptr), std::invalid_argument);
  for (const char* token : {"x", "fj0-s1", "fj4-s1", "fj1-s1-3", "fj1-s1-0t9", "fj1-s1-99999t0"}) {
    EXPECT_THROW(explore({.replay = token}, nothing), std::invalid_argument) << token;
  }
}

TEST(Explore, APoolOutsideASimulationSaysWhatIsMissing) {
  fj::ForkJoinPool pool(1);
  EXPECT_THAT([&] { pool.execute([] {}); },
              testing::ThrowsMessage<std::logic_error>(HasSubstr("forkjoin::explore")));
}

TEST(Explore, ASearchThatIsToldToStopCountsWhatItTried) {
  for (const std::optional<int> bound : {std::optional<int>(), std::optional<int>(2)}) {
    int runs = 0;
    const ExploreReport report =
        explore({.preemptions = bound, .shouldStop = [&] { return runs >= 3; }}, [&] {
          ++runs;
          fj::ForkJoinPool(2).submit([] {})->get();
        });
    EXPECT_TRUE(report.interrupted);
    EXPECT_FALSE(report.exhausted);
    EXPECT_THAT(report.summary(), HasSubstr("Interrupted after 3 schedules"));
  }
}

TEST(Explore, AFailureSurvivesAStopWhileItIsShrunk) {
  const std::uint64_t tried = explore({.shrink = false}, lockInOppositeOrders).schedules;
  std::uint64_t runs = 0;
  const ExploreReport report = explore({.shouldStop = [&] { return runs > tried; }}, [&] {
    ++runs;
    lockInOppositeOrders();
  });
  EXPECT_TRUE(report.interrupted);
  EXPECT_EQ(runs, tried + 2) << "one attempt to shrink, and the run that explains the failure";
  EXPECT_TRUE(explore({.replay = report.token}, lockInOppositeOrders).failed());
}

}  // namespace
