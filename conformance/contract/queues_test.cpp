// The order in which queued tasks run, and the methods that count or remove them.
#include "support/scenario.hpp"

#include <algorithm>

namespace conformance {
namespace {

using Queues = Scenario;

// Covers: row:order_lifo row:order_async
TEST_F(Queues, UnjoinedForksRunNewestFirstOrInAsyncModeOldestFirst) {
  for (const bool async : {false, true}) {
    Log order;
    start({.asyncMode = async});
    inside([&] {
      for (const char* name : {"a", "b", "c"}) task([&order, name] { order.add(name); })->fork();
    });
    pool().awaitRest();
    see("order", order.entries());
    expectSeen(async ? "order=[a, b, c]" : "order=[c, b, a]");
    EXPECT_EQ(pool()->getAsyncMode(), async);
  }
}

// Covers: row:order_submissions
TEST_F(Queues, OneThreadsSubmissionsRunInOrder) {
  hold();
  for (const auto& each : {a, b, c}) pool()->execute(each);
  release();
  c->join();
  see("order", ran.entries());
  expectSeen("order=[a, b, c]");
}

// Covers: row:order_local_before_submission
TEST_F(Queues, AWorkerRunsItsForksBeforeASubmission) {
  hold(nullptr, [&] { b->fork(); });
  pool()->execute(a);
  release();
  pool().awaitRest();
  see("order", ran.entries());
  expectSeen("order=[b, a]");
}

// Covers: row:tryUnfork_top_only
TEST_F(Queues, OnlyTheNewestForkCanBeUnforked) {
  inside([&] {
    a->fork();
    b->fork();
    for (const auto& each : {a, b, b, a}) ran.add(show(each->tryUnfork()));
  });
  pool().awaitRest();
  see("results", ran.entries());
  see("states", states({a, b}));
  expectSeen("results=[false, true, false, true]; states=[pending, pending]");
}

// Covers: row:peek_poll_lifo row:peek_poll_async
TEST_F(Queues, PeekAndPollEmptyTheDequeWithoutRunningAnything) {
  for (const bool async : {false, true}) {
    start({.asyncMode = async});
    inside([&] {
      forkABC();
      Texts results;
      for (const auto next : {Task::peekNextLocalTask, Task::pollNextLocalTask, Task::pollTask,
                              Task::pollTask, Task::peekNextLocalTask, Task::pollTask}) {
        results.push_back(nameOf(next()));
      }
      see("results", results);
    });
    pool().awaitRest();
    see("ran", ran.entries());
    expectSeen(async ? "results=[a, a, b, c, null, null]; ran=[]"
                     : "results=[c, c, b, a, null, null]; ran=[]");
  }
}

// Covers: row:pollTask_steals
TEST_F(Queues, PollTaskStealsTheOldestTaskOfAPeer) {
  const auto [owner, thief] = launchPair(
      [&] {
        a->fork();
        b->fork();
        ready = true;
        waitAtGate();
      },
      [&] {
        awaitReady();
        see("pollLocal", nameOf(Task::pollNextLocalTask()));
        see("pollTask", nameOf(Task::pollTask()));
      });
  thief->join();
  expectSeen("pollLocal=null; pollTask=a");
}

// Covers: row:surplus_one_worker
TEST_F(Queues, WithNobodyIdleEveryForkIsSurplus) {
  inside([&] {
    forkABC();
    see("queued", Task::getQueuedTaskCount());
    see("surplus", Task::getSurplusQueuedTaskCount());
  });
  expectSeen("queued=3; surplus=3");
}

TEST_F(Queues, TheSurplusAllowsForIdleWorkers) {
  for (const int parallelism : {1, 2, 4, 8, 16, 32}) {
    start(parallelism);
    inside([&] { ran.add(show(Task::getSurplusQueuedTaskCount())); });
  }
  see("surplus", ran.entries());
  expectSeen("surplus=[0, -1, -2, -4, -8, -8]");
}

// Covers: row:helpQuiesce_local
TEST_F(Queues, HelpQuiesceRunsTheCallersForks) {
  inside([&] {
    forkABC();
    Task::helpQuiesce();
    see("order", ran.entries());
    see("activeAfter", pool()->getActiveThreadCount());
  });
  expectSeen("order=[c, b, a]; activeAfter=1");
}

// Covers: row:pollSubmission_fifo ForkJoinPoolTest.testPollSubmission
TEST_F(Queues, PollSubmissionTakesTheOldest) {
  hold();
  pool()->execute(a);
  pool()->execute(b);
  for (int i = 0; i < 3; ++i) ran.add(nameOf(pool()->pollSubmission()));
  see("results", ran.entries());
  see("states", states({a, b}));
  expectSeen("results=[a, b, null]; states=[pending, pending]");
}

// Covers: row:drainTasksTo ForkJoinPoolTest.testDrainTasksTo
TEST_F(Queues, DrainTasksToEmptiesEveryQueueOldestFirst) {
  hold([&] {
    a->fork();
    b->fork();
  });
  pool()->execute(c);
  pool()->execute(d);
  Tasks drained;
  see("count", pool()->drainTasksTo(drained));
  const auto place = [&](const Ref<Job>& each) {
    return std::find(drained.begin(), drained.end(), each);
  };
  see("eachQueueOldestFirst", place(a) < place(b) && place(c) < place(d));
  release();
  pool().awaitRest();
  see("states", states(drained));
  expectSeen("count=4; eachQueueOldestFirst=true; states=[pending, pending, pending, pending]");
}

// Covers: row:steal_count_idle
TEST_F(Queues, TakingASubmissionCountsAsASteal) {
  for (int i = 0; i < 5; ++i) inside([] { Task::invokeAll(task(), task()); });
  pool().awaitRest();
  see("steals", pool()->getStealCount());
  expectSeen("steals=5");
}

// Covers: row:growth_keeps_order
TEST_F(Queues, ADequeKeepsItsOrderAsItGrows) {
  constexpr int kCount = 20000;
  int expectedNext = kCount;
  bool inOrder = true;
  inside([&] {
    for (int i = 0; i < kCount; ++i) task([&, i] { inOrder &= i == --expectedNext; })->fork();
    see("queued", Task::getQueuedTaskCount());
  });
  pool()->shutdown();
  EXPECT_TRUE(pool()->awaitTermination(kLong));
  see("ranNewestFirst", inOrder && expectedNext == 0);
  expectSeen("queued=20000; ranNewestFirst=true");
}

}  // namespace
}  // namespace conformance
