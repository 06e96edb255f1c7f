// Counters at their wrap points, queues under contention, and running out of memory or threads.
#include "support/heap.hpp"
#include "support/shapes.hpp"

#include <climits>

namespace conformance {
namespace {

using Limits = Scenario;

// The queue must be empty, with nobody looking at it.
template <class Queue>
void moveIndicesTo(Queue& queue, int position) {
  if constexpr (requires { queue.queueBase; }) {
    queue.queueBase.setVolatile(position);
    queue.queueTop.setVolatile(position);
  } else {
    queue.base.setVolatile(position);
    queue.top.setVolatile(position);
  }
}

template <class Core>
auto& ownSubmissionQueue(Core& core) {
  if constexpr (requires { core.submitterQueue(); }) {
    return *core.submitterQueue();
  } else {
    return core;
  }
}

// The word whose upper half counts a worker's releases from the idle stack.
template <class Queue>
auto& idleName(Queue& queue) {
  if constexpr (requires { queue.eventCount; }) {
    return queue.eventCount;
  } else {
    return queue.scanState;
  }
}

auto& ownQueue() { return fj::Internals::queue(*fj::ForkJoinWorkerThread::current()); }

std::vector<Ref<Job>> makeJobs(std::size_t count) {
  std::vector<Ref<Job>> jobs(count);
  for (Ref<Job>& each : jobs) each = task();
  return jobs;
}

int countNotRunOnce(const std::vector<Ref<Job>>& jobs) {
  int count = 0;
  for (const Ref<Job>& each : jobs) count += each->runs() == 1 ? 0 : 1;
  return count;
}

// Covers: hazard:D6
TEST_F(Limits, ADequeWorksAndGrowsAcrossTheOverflowOfItsIndices) {
  for (const int parallelism : {1, 3}) {
    for (const int first : {INT_MAX - 20, -20}) {
      const auto jobs = makeJobs(parallelism == 1 ? 9000 : 500);
      TestPool wrapping({.parallelism = parallelism, .asyncMode = first < 0});
      wrapping->invoke(task([&] {
        moveIndicesTo(ownQueue(), first);
        for (const Ref<Job>& each : jobs) each->fork();
        jobs[jobs.size() / 2]->join();
      }));
      wrapping.awaitRest();
      see("wrong", countNotRunOnce(jobs));
      see("queued", wrapping->getQueuedTaskCount());
    }
  }
  expectSeen("wrong=0 (4 times); queued=0 (4 times)");
}

// Covers: hazard:D6
TEST_F(Limits, ASubmissionQueueKeepsItsOrderAcrossTheOverflowOfItsIndices) {
  hold();
  moveIndicesTo(ownSubmissionQueue(fj::Internals::core(*pool())), INT_MAX - 5);
  Texts names;
  for (int i = 0; i < 20; ++i) pool()->execute(job(names.emplace_back(show(i))));
  EXPECT_EQ(pool()->getQueuedSubmissionCount(), 20);
  release();
  pool().awaitRest();
  EXPECT_EQ(ran.entries(), names);
}

// Covers: hazard:D7 hazard:D8
TEST_F(Limits, AWorkerStillWakesWhenItsReleaseCountWraps) {
  const auto releases = [] { return idleName(ownQueue()).inspect().bits().ushr(16).value(); };
  inside([] {
    auto& name = idleName(ownQueue());
    name.setVolatile(decltype(name.inspect())((name.inspect().bits() & 0xffff) | 0x7ffd0000));
  });
  for (int round = 0; round < 4; ++round) {
    pool().awaitRest();
    inside([&] { ran.add(show(releases())); });
  }
  see("releases", ran.entries());
  expectSeen("releases=[32766, 32767, 0, 1]");
}

// No worker is started: to stop one, JDK 8 makes as many passes as its registry has entries, which
// at this size is billions of steps.
// Covers: hazard:D9
TEST_F(Limits, TheCountsInCtlAreRightAtTheGreatestParallelism) {
  start({.parallelism = 32767, .admit = [&](int /*call*/) {
           see("counted", pool().ctl());
           see("size", pool()->getPoolSize());
           see("active", pool()->getActiveThreadCount());
           return false;
         }});
  pool()->execute(a);
  see("refused", pool().ctl());
  expectSeen("counted=0x8002800200000000; size=1; active=1; refused=0x8001800100000000");
}

// Covers: hazard:A10 hazard:A11 hazard:B1
TEST_F(Limits, ADequeLosesNothingWhenItGrowsUnderThieves) {
  constexpr int kCount = 24'000;
  std::atomic<int> forked{0};
  std::vector<Ref<Job>> jobs;
  // The thieves are paced to a quarter of the owner's speed, so they are at work at each growth.
  for (int i = 0; i < kCount; ++i) {
    jobs.push_back(task([&forked, i] {
      while (forked.load(std::memory_order_relaxed) < std::min(4 * i, int{kCount})) Thread::yield();
    }));
  }
  start(3);
  inside([&] {
    for (const Ref<Job>& each : jobs) {
      each->fork();
      forked.fetch_add(1, std::memory_order_relaxed);
    }
  });
  pool().awaitRest();
  EXPECT_EQ(countNotRunOnce(jobs), 0);
}

// Covers: hazard:A1 hazard:A2 hazard:C4
TEST_F(Limits, OneTaskCanGoRoundTheRingManyTimes) {
  const auto reused = task();
  start(4);
  for (int round = 0; round < 1000; ++round) {
    pool()->invoke(reused);
    reused->reinitialize();
  }
  pool().awaitRest();
  see("runs", reused->runs());
  see("queued", pool()->hasQueuedSubmissions());
  expectSeen("runs=1000; queued=false");
}

// Covers: hazard:A4 hazard:A6
TEST_F(Limits, AnOwnerMayLookAtTasksThatThievesAreRunningAndFreeing) {
  std::atomic<int> runs{0};
  start(3);
  inside([&] {
    for (int round = 0; round < 500; ++round) {
      const auto buried = task([&] { ++runs; });
      buried->fork();
      task([&] { ++runs; })->fork();
      const Ref<Task> newest = Task::peekNextLocalTask();
      EXPECT_TRUE(!newest || nameOf(newest) == "r");
      buried->join();
    }
  });
  pool().awaitRest();
  EXPECT_EQ(runs, 1000);
}

// Covers: hazard:B2 hazard:B4
TEST_F(Limits, TheRegistryGrowsWhileWorkersScanIt) {
  constexpr int kBlockers = 24;
  start(2);
  inside([&] {
    for (int i = 0; i < kBlockers; ++i) task([&] { blockAtGate(); })->fork();
  });
  eventually([&] { return blockedAtGate == kBlockers; });
  EXPECT_GE(pool().threadsCreated(), kBlockers);
  release();
  pool()->shutdown();
  EXPECT_TRUE(pool()->awaitTermination(kLong));
}

// Covers: hazard:B9
TEST_F(Limits, ManyThreadsMayMakeAPoolsFirstSubmissionAtOnce) {
  for (int round = 0; round < 20; ++round) {
    const auto jobs = makeJobs(6);
    {
      TestPool fresh({.parallelism = 2});
      Latch together(6);
      std::vector<Thread> submitters;
      for (const Ref<Job>& each : jobs) {
        submitters.emplace_back(Body([&] {
          together.countDown();
          together.await();
          fresh->execute(each);
        }));
      }
    }
    ASSERT_EQ(countNotRunOnce(jobs), 0);
  }
}

// Each allocation of a pool's first submission fails in turn.
// Covers: hazard:G15
TEST_F(Limits, RunningOutOfMemoryInASubmissionLeavesNoLockHeld) {
  long allowed = 0;
  for (bool failed = true; failed; ++allowed) {
    const auto second = task();
    {
      TestPool starved({});
      const auto first = task();
      const std::string outcome = outcomeOf([&] {
        const AllocationLimit limit(allowed);
        starved->execute(first);
      });
      failed = outcome != "ok";
      EXPECT_EQ(outcome, failed ? "throws bad_alloc" : "ok");
      starved->execute(second);
      // In exact mode, JDK 7 never recovers from a worker that failed to start.
      if (isRepaired()) second->join();
    }
    EXPECT_TRUE(second->isDone());
  }
  EXPECT_GT(allowed, 3);
}

// Each allocation for a spare fails in turn: in the factory, and then in the thread's start.
// Covers: hazard:B13 hazard:G15
TEST_F(Limits, ASpareThatCannotBeHadLeavesARepairedPoolWorking) {
  for (long allowed = 0; !ready || pool()->getPoolSize() < 2; ++allowed) {
    start(1);
    inside([&] {
      const std::string outcome = outcomeOf([&] {
        const AllocationLimit limit(allowed);
        managedBlock([] { return false; }, [] { return true; });
      });
      ready = outcome == "ok";
      EXPECT_EQ(outcome, ready ? "ok" : "throws bad_alloc");
    });
    pool().awaitRest();
    if (isRepaired()) {
      EXPECT_EQ(show(pool()->snapshot().brokenInvariants()), "[]");
      EXPECT_EQ(pool()->invoke(task()), "r");
    }
  }
}

// Covers: hazard:A12 hazard:G15
TEST_F(Limits, AQueueThatCannotGrowRefusesTasksAndLosesNone) {
  const auto overfill = [&](const std::vector<Ref<Job>>& jobs,
                            const std::function<void(const Ref<Job>&)>& push) {
    int refusals = 0;
    std::size_t next = 0;
    for (const AllocationLimit limit(0); refusals < 3; ++next) {
      try {
        push(jobs.at(next));
      } catch (const std::bad_alloc&) {
        ++refusals;
      }
    }
    push(jobs.at(next));
    return std::pair(std::vector(jobs.begin(), jobs.begin() + std::ptrdiff_t(next) - 3),
                     jobs[next]);
  };

  const auto holder = hold(nullptr, [&] {
    const auto [forked, last] = overfill(makeJobs(8200), [](const auto& each) { each->fork(); });
    Task::helpQuiesce();
    see("lostForks", countNotRunOnce(forked) + countNotRunOnce({last}));
  });
  const auto [submitted, last] =
      overfill(makeJobs(8200), [&](const auto& each) { pool()->execute(each); });
  release();
  holder->join();
  pool().awaitRest();
  see("lostSubmissions", countNotRunOnce(submitted) + countNotRunOnce({last}));
  expectSeen("lostForks=0; lostSubmissions=0");
}

TEST_F(Limits, ATaskThatThrowsWithNoMemoryLeftStillFails) {
  const auto failing = task([] { throw Err(); });
  {
    const AllocationLimit limit(0);
    failing->quietlyInvoke();
  }
  see("state", state(failing));
  const std::string exception = show(failing->getException());
  see("known", exception == "Err" || exception == "bad_alloc");
  expectSeen("state=exceptional; known=true");
}

// Covers: hazard:B13 hazard:G15
TEST_F(Limits, AThreadThatCannotBeCreatedIsReportedAndHoldsNothingUp) {
  constexpr std::uint64_t kBeyondTheAddressSpace = sizeof(void*) == 8 ? 1ULL << 60 : 0xff00'0000;
  {
    TestPool threadless({.parallelism = 2, .stackSize = kBeyondTheAddressSpace});
    seeCall("execute", [&] { threadless->execute(a); });
    seeCall("execute", [&] { threadless->execute(b); });
    threadless->shutdownNow();
    if (isRepaired()) {
      EXPECT_TRUE(threadless->isTerminated());
    }
  }
  see("states", states({a, b}));
  expectSeen("execute=throws system_error (2 times); states=[cancelled, cancelled]");
}

// Covers: hazard:G15
TEST_F(Limits, WorkersGetTheStackSizeThatWasAskedFor) {
  constexpr std::size_t kStack = 24 << 20;
  start({.stackSize = kStack});
  inside([] {
    pthread_attr_t attributes;
    std::size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
    EXPECT_GE(size, std::size_t{kStack});
  });
}

}  // namespace
}  // namespace conformance
