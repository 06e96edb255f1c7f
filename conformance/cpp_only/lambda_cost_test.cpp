// A lambda form costs no more threads, memory or time than its job calls for.
#include "support/heap.hpp"
#include "support/scenario.hpp"

#include <algorithm>
#include <array>
#include <ctime>

namespace conformance {
namespace {

class LambdaCost : public Scenario {
 protected:
  void seeThatOneWorkerDoes(const Body& work) {
    inside([&] {
      work();
      see("queued", Task::getQueuedTaskCount());
    });
    see("threads", pool().threadsCreated());
    see("bodies", bodies.load());
  }

  std::atomic<int> bodies{0};
  const Body count = [this] { ++bodies; };
};

TEST_F(LambdaCost, InvokeOnThePoolsOwnWorkerNeedsNoSpare) {
  seeThatOneWorkerDoes(
      [&] { fj::parallelFor(0, 50, [&](int /*index*/) { pool()->invoke(count); }); });
  expectSeen("bodies=50; threads=1; queued=0");
}

TEST_F(LambdaCost, NorDoGroupsThatAreJoinedOldestFirst) {
  seeThatOneWorkerDoes([&] {
    fj::TaskGroup older;
    fj::TaskGroup newer;
    for (int i = 0; i < 50; ++i) (i < 20 || i % 2 == 0 ? older : newer).fork(count);
    older.join();
    see("afterOlder", bodies.load());
    newer.join();
  });
  expectSeen("afterOlder=35; bodies=50; threads=1; queued=0");
}

TEST_F(LambdaCost, NorDoForksIntoAGroupFromALoop) {
  seeThatOneWorkerDoes([&] {
    fj::TaskGroup group;
    fj::parallelFor(0, 50, [&](int /*index*/) { group.fork(count); });
  });
  expectSeen("bodies=50; threads=1; queued=0");
}

TEST_F(LambdaCost, ABodyThatRunsInPlaceCannotTakeItsOwnTask) {
  const Body runQueuedTasks = [&] {
    while (const Ref<Task> queued = Task::pollTask()) queued->invoke();
  };
  seeThatOneWorkerDoes([&] {
    fj::TaskGroup group;
    fj::parallelInvoke(Body([&] { group.fork(count); }), runQueuedTasks);
  });
  expectSeen("bodies=1; threads=1; queued=0");
}

TEST_F(LambdaCost, FinishedTasksDoNotPileUpUnderLiveOnes) {
  inside([&] {
    std::array<fj::TaskGroup, 3> groups;
    groups[2].fork(count);
    for (std::size_t round = 0; round < 2000; ++round) {
      groups.at(round % 2).join();
      groups.at(round % 2).fork(count);
    }
    EXPECT_LT(Task::getQueuedTaskCount(), 200);
  });
  EXPECT_EQ(bodies, 2001);
}

TEST_F(LambdaCost, AGroupKeepsNoFinishedTask) {
  fj::TaskGroup group(*pool());
  std::ptrdiff_t atStart = 0;
  const Body relay = [&] {
    if (++bodies == 100) atStart = bytesInUse();
    if (bodies < 20'000) return group.fork(std::cref(relay));
    EXPECT_LT(bytesInUse() - atStart, 100'000);
    ready = true;
  };
  group.fork(std::cref(relay));
  awaitReady();
  group.join();
}

// The 300 cheap bodies have the loop take long strides, and the slow ones have to undo that.
TEST_F(LambdaCost, ALoopOfSlowBodiesStopsWithinOneOfThem) {
  constexpr int kCheap = 300;
  constexpr int kCancelledAt = kCheap + 9'000;
  const auto body = [&](int i) {
    bodies = i;
    const auto end = Clock::now() + microseconds(i < kCheap ? 0 : 5);
    while (Clock::now() < end) {
    }
    if (i == kCancelledAt) pool()->shutdownNow();
  };
  seeCall("loop",
          [&] { pool()->invoke(Body([&] { fj::parallelFor(0, 1'000'000, body, 1'000'000); })); });
  see("last", bodies.load() - kCancelledAt);
  expectSeen("loop=throws CancellationException; last=0");
}

void nestGroups(int depth) {
  fj::TaskGroup group;
  if (depth > 0) group.fork(Body([depth] { nestGroups(depth - 1); }));
}

// If each of these groups had to look at all that enclose it, that would take some 100 times as
// long.
TEST_F(LambdaCost, AFailureElsewhereDoesNotSlowNestedWork) {
  const auto leastCost = [] {
    std::clock_t least = std::numeric_limits<std::clock_t>::max();
    for (int round = 0; round < 5; ++round) {
      const std::clock_t before = std::clock();
      nestGroups(1000);
      least = std::min(least, std::clock() - before);
    }
    return least + 1;
  };
  start({.stackSize = 64 << 20});
  pool()->invoke(Body([&] {
    const std::clock_t alone = leastCost();
    fj::TaskGroup sibling;
    sibling.cancel();
    EXPECT_LT(leastCost(), 8 * alone);
  }));
}

TEST_F(LambdaCost, AFailureOrAStopSlowsOtherFormsOnlyWhileItsOwnerLives) {
  const auto seeAlarm = [&](const char* when) { see(when, port::Alarm::isRaised()); };
  {
    fj::TaskGroup group(*pool());
    group.cancel();
    group.cancel();
    seeAlarm("cancelled");
    port::attempt([&] { group.join(); });
    seeAlarm("joined");
  }
  inside([&] { port::attempt([&] { fj::parallelInvoke([] { throw Boom(); }, count); }); });
  seeAlarm("thrown");
  {
    fj::ForkJoinPool stopped(1);
    stopped.shutdownNow();
    stopped.shutdownNow();
    seeAlarm("stopped");
  }
  seeAlarm("destroyed");
  expectSeen("cancelled=true; joined=false; thrown=false; stopped=true; destroyed=false");
}

}  // namespace
}  // namespace conformance
