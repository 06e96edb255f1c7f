// A thread that is new to the library, and for which no allocation succeeds.
#include "support/heap.hpp"
#include "support/test_pool.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <thread>

namespace conformance {
namespace {

void onNewThreadWithoutMemory(const Body& body) {
  std::thread([&] {
    const AllocationLimit limit(0);
    body();
  }).join();
}

TEST(WithoutMemory, AnIdlePoolIsDestroyed) {
  auto pool = std::make_unique<fj::ForkJoinPool>(inCurrentMode({.parallelism = 2}));
  const Thread worker = pool->submit(Thread::currentThread)->take();
  eventually([&] { return pool->isQuiescent(); });
  onNewThreadWithoutMemory([&] { pool.reset(); });
  EXPECT_FALSE(worker.isAlive());
}

TEST(WithoutMemory, TheDestructorCancelsWhatNoWorkerCanRun) {
  const auto refuse = [](fj::ForkJoinPool& /*pool*/) { return Ref<fj::ForkJoinWorkerThread>(); };
  auto pool =
      std::make_unique<fj::ForkJoinPool>(inCurrentMode({.parallelism = 2, .factory = refuse}));
  Tasks tasks;
  for (int i = 0; i < 3; ++i) tasks.push_back(pool->submit(Body([] {})));
  onNewThreadWithoutMemory([&] { pool.reset(); });
  for (const Ref<Task>& task : tasks) EXPECT_TRUE(task->isCancelled());
}

TEST(WithoutMemory, ShutdownNowInterruptsAndCancels) {
  Latch started;
  Latch never;
  TestPool pool({});
  const Ref<Task> running = pool->submit(Body([&] {
    started.countDown();
    never.await();
  }));
  started.await();
  const Ref<Task> queued = pool->submit(Body([] {}));
  onNewThreadWithoutMemory([&] {
    pool->shutdownNow();
    running->quietlyJoin();
    EXPECT_TRUE(pool->awaitTermination(kLong));
  });
  EXPECT_TRUE(queued->isCancelled());
}

}  // namespace
}  // namespace conformance
