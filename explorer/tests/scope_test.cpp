// What a verdict says of its own limits, and correct programs that must get no finding.
#include <forkjoin/atomic.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/mutex.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <mutex>
#include <string>
#include <thread>

namespace scope {
namespace {

using forkjoin::Atomic;
using forkjoin::explore;
using forkjoin::failCheck;
using forkjoin::Latch;
using forkjoin::Thread;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using namespace std::chrono_literals;

TEST(Scope, NamesATimeoutThatNeverExpired) {
  const auto body = [] {
    Atomic<int> result{0};
    Latch done;
    const Thread worker([&] {
      result = 1;
      done.countDown();
    });
    static_cast<void>(done.await(1s));
  };
  EXPECT_THAT(explore({.schedules = 50}, body).scope,
              ElementsAre(AllOf(HasSubstr("scope_test.cpp"), HasSubstr("eagerClock"))));
  EXPECT_THAT(explore({.schedules = 50, .eagerClock = true}, body).scope, IsEmpty());
}

TEST(Scope, NamesASpinThatWasCutShort) {
  const auto report = explore({.preemptions = 0, .maxSteps = 20'000}, [] {
    Atomic<bool> ready{false};
    const Thread producer([&] { ready = true; });
    while (!ready) {
    }
  });
  EXPECT_FALSE(report.failed());
  EXPECT_THAT(report.summary(), HasSubstr("was taken for a spin and cut short"));
}

TEST(Scope, SaysWhenWeakOrdersWereTakenForStrongOnes) {
  const auto body = [] { Atomic<int>().store(1, std::memory_order_relaxed); };
  EXPECT_THAT(explore({.preemptions = 1}, body).scope,
              ElementsAre(HasSubstr("sequentially consistent")));
  EXPECT_THAT(explore({.schedules = 50}, body).scope, IsEmpty());
}

TEST(Scope, SaysWhenTheBodyMadeNoStepOfItsOwn) {
  EXPECT_THAT(explore({.schedules = 5}, [] {}).scope, ElementsAre(HasSubstr("made no step, so")));
  EXPECT_THAT(explore({.schedules = 5}, [] { Thread([] {}).join(); }).scope,
              ElementsAre(HasSubstr("no step of its own")));
}

TEST(Doubts, AFindingThatMayComeFromAThreadLocalSaysSo) {
  static thread_local int own = 0;
  const auto withVariable = [](int& variable) {
    variable = 1;
    Thread([&] { variable = 2; }).join();
    if (variable != 1) failCheck("it has changed");
  };
  EXPECT_THAT(explore({}, [&] { withVariable(own); }).summary(), HasSubstr("each thread_local"));
#ifndef FORKJOIN_TEST_HAS_SANITIZER  // whose own thread-local storage changes too
  int shared = 0;
  EXPECT_THAT(explore({}, [&] { withVariable(shared); }).summary(),
              AllOf(HasSubstr("it has changed"), testing::Not(HasSubstr("thread_local"))));
#endif
}

TEST(Doubts, ARaceNamesTheOrderThatIsNotSeen) {
  const auto report = explore({}, [] {
    forkjoin::Plain<int> value{0};
    const Thread other([&] { value.set(1); });
    value.set(2);
  });
  EXPECT_THAT(report.summary(), HasSubstr("std::shared_ptr's count"));
}

TEST(Findings, ARealThreadThatTouchesASimulatedObjectIsOne) {
  const auto report = explore({}, [] {
    Atomic<int> count{0};
    std::thread([&] { ++count; }).join();
  });
  EXPECT_THAT(report.summary(), HasSubstr("misuse: a thread that the explorer did not start"));
}

TEST(Findings, ASiblingMayStartBeforeAFailureIsKnown) {
  const auto report = explore({.schedules = 2000}, [] {
    Atomic<bool> committed{false};
    const auto both = [&] {
      forkjoin::jdk8::parallelInvoke([] { throw 1; }, [&] { committed = true; });
    };
    forkjoin::jdk8::ForkJoinPool(2).submit(both)->quietlyJoin();
    if (committed) failCheck("committed");
  });
  EXPECT_THAT(report.summary(), HasSubstr("failed check: committed"));
}

TEST(Findings, StepsBearTheNamesOfTheirCalls) {
  std::string steps;
  const auto note = [&](const forkjoin::sim::Step& step, const auto& /*simulation*/) {
    if (step.call != nullptr) steps += std::string(step.call) + ' ';
  };
  explore({.schedules = 1, .onStep = note}, [] {
    forkjoin::Mutex mutex;
    const std::lock_guard lock(mutex);
    Atomic<int>().fetch_add(1);
  });
  EXPECT_THAT(steps, AllOf(StartsWith("lock "), HasSubstr(" fetch_add unlock ")));
}

TEST(NoFinding, ALongLoopDoesNotMakeATimeoutExpire) {
  const auto report = explore({.schedules = 5}, [] {
    const Atomic<bool> stop{false};
    Latch done;
    const Thread worker([&] {
      for (int item = 0; item < 3000 && !stop; ++item) {
      }
      done.countDown();
    });
    if (!done.await(1h)) failCheck("an hour has passed");
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TEST(NoFinding, AStoreBecomesVisibleInTime) {
  const auto report = explore({}, [] {
    Atomic<bool> stop{false};
    const Thread worker([&] {
      Thread::sleep(1s);
      if (!stop.load(std::memory_order_relaxed)) failCheck("it is still stale");
    });
    stop.store(true, std::memory_order_relaxed);
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TEST(NoFinding, PaddingDoesNotKeepAnExchangeFromSucceeding) {
  struct Tagged {
    char tag;
    int index;
  };
  const auto report = explore({.schedules = 20}, [] {
    Atomic<Tagged> top{{1, 2}};
    Tagged expected{};
    std::memset(&expected, -1, sizeof expected);
    while (!top.compare_exchange_weak(expected, {3, 4})) {
    }
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

// With the stale load dropped, the same check would fail if the timeout came early.
TEST(Findings, ShrinkingMakesNoTimeoutExpireEarly) {
  const auto report = explore({}, [] {
    Atomic<bool> go{false};
    Latch done;
    go.store(false);
    const Thread worker([&] {
      Thread::sleep(10us);
      if (go.load(std::memory_order_relaxed)) done.countDown();
    });
    go.store(true);
    if (!done.await(1s)) failCheck("timed out");
  });
  EXPECT_THAT(report.summary(), HasSubstr("timed out; with a stale load"));
}

TEST(NoFinding, EachThreadHasItsOwnErrno) {
  const auto report = explore({.schedules = 100}, [] {
    Atomic<int> calls{0};
    const auto call = [&](int code) {
      errno = code;
      ++calls;
      if (errno != code) failCheck("errno has changed");
    };
    const Thread other([&] { call(EDOM); });
    call(ERANGE);
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TEST(NoFinding, AWidePoolsShutdownIsNoLivelock) {
  const auto report = explore({.schedules = 2, .shrink = false}, [] {
    forkjoin::jdk8::ForkJoinPool(24).invoke(
        [] { forkjoin::jdk8::parallelFor(0, 100, [](int) {}); });
  });
  EXPECT_FALSE(report.failed()) << report.summary().substr(0, 200);
}

}  // namespace
}  // namespace scope
