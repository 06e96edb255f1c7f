// Causes: how a joiner helps, when a blocked worker is replaced, and how timed waits are made.
#include "support/scenario.hpp"

namespace conformance {
namespace {

using JoiningDifferences = Scenario;

// Covers: row:join_buried row:order_async_join_oldest
TEST_F(JoiningDifferences, JoiningAForkThatIsNotTheNewest) {
  for (const bool async : {false, true}) {
    start({.asyncMode = async});
    const auto oldest = task();
    inside([&] {
      oldest->fork();
      task()->fork();
      if (async) task()->fork();
      oldest->join();
      see("ranOnJoiner", oldest->ranHere());
    });
    see("threadsCreated", pool().threadsCreated());
  }
  expectSeen(perVariant("ranOnJoiner=false (2 times); threadsCreated=2 (2 times)",
                        "ranOnJoiner=true (2 times); threadsCreated=1 (2 times)"));
}

// Covers: row:join_buried_placeholder hazard:A13
TEST_F(JoiningDifferences, WhatATimedGetOfABuriedForkLeavesInTheDeque) {
  start({.onStart = [&](int worker, const Body& base) {
    base();
    if (worker > 1) waitAtGate();
  }});
  inside([&] {
    forkABC();
    seeCall("get", [&] { return b->get(kBrief); });
    see("queued", Task::getQueuedTaskCount());
    Texts popped;
    while (const Ref<Task> next = Task::pollNextLocalTask()) popped.push_back(nameOf(next));
    see("popped", popped);
  });
  expectSeen(perVariant("get=throws TimeoutException; queued=3; popped=[c, b, a]",
                        "get=b; queued=3; popped=[c, EmptyTask, a]"));
}

// Covers: row:join_buried_peer_busy
TEST_F(JoiningDifferences, JoiningABuriedForkWhileThePeerIsBusy) {
  start(2);
  hold();
  const auto joiner = launch([&] {
    a->fork();
    b->fork();
    a->join();
  });
  see("doneWhilePeerHeld", endsBeforeRest(a, 2));
  see("threadsCreated", pool().threadsCreated());
  release();
  joiner->join();
  see("finally", state(a));
  expectSeen(perVariant("doneWhilePeerHeld=false; threadsCreated=2; finally=normal",
                        "doneWhilePeerHeld=true; threadsCreated=2; finally=normal"));
}

// Covers: row:join_task_in_peer_queue
TEST_F(JoiningDifferences, JoiningATaskThatStillWaitsInAPeersDeque) {
  const auto pair = launchPair(
      [&] {
        a->fork();
        ready = true;
        waitAtGate();
      },
      [&] {
        awaitReady();
        a->join();
        see("ranOnJoiner", a->ranHere());
      });
  see("doneWhileOwnerHeld", endsBeforeRest(a, 2));
  release();
  pair.second->join();
  see("finally", state(a));
  expectSeen(perVariant("doneWhileOwnerHeld=true; ranOnJoiner=true; finally=normal",
                        "doneWhileOwnerHeld=false; ranOnJoiner=false; finally=normal"));
}

// Covers: row:timed_get_worker_helps_thief
TEST_F(JoiningDifferences, WhetherATimedGetHelpsTheThief) {
  start(2);
  inside([&] {
    const auto child = haveThiefForkA([&] { waitAtGate(); });
    seeCall("get", [&] { return child->get(kBrief); });
    see("a", state(a));
    see("aRanOnWaiter", a->ranHere());
  });
  expectSeen(perVariant("get=throws TimeoutException; a=pending; aRanOnWaiter=false",
                        "get=throws TimeoutException; a=normal; aRanOnWaiter=true"));
}

// Covers: row:timed_get_zero_interrupted row:timed_get_zero_interrupted_done
TEST_F(JoiningDifferences, AnInterruptedGetWithNoTimeToWait) {
  const auto probe = [&] {
    interruptSelf();
    seeCall("get", [&] { return a->get(seconds(0)); });
    see("flagAfter", Thread::interrupted());
  };
  probe();
  expectSeen(perVariant("get=throws TimeoutException; flagAfter=true",
                        "get=throws InterruptedException; flagAfter=false"));
  a->invoke();
  probe();
  expectSeen(
      perVariant("get=a; flagAfter=true", "get=throws InterruptedException; flagAfter=false"));
}

// Covers: row:timed_get_worker_interrupted
TEST_F(JoiningDifferences, AnInterruptedWorkersTimedGet) {
  inside([&] {
    a->fork();
    interruptSelf();
    seeCall("get", [&] { return a->get(seconds(1)); });
    see("flagAfter", Thread::interrupted());
  });
  expectSeen(
      perVariant("get=a; flagAfter=true", "get=throws InterruptedException; flagAfter=false"));
}

// One early return is proof, and a busy machine can hide any one, so there are many tries.
// Covers: row:timed_get_submillisecond row:timed_get_submillisecond_worker
TEST_F(JoiningDifferences, ATimeoutOfLessThanAMillisecond) {
  const auto probe = [&] {
    constexpr microseconds kTimeout(900);
    bool alwaysWaited = true;
    for (int i = 0; i < 100 && alwaysWaited; ++i) {
      const Clock::time_point before = Clock::now();
      EXPECT_THROW(a->get(kTimeout), forkjoin::TimeoutException);
      alwaysWaited = Clock::now() - before >= kTimeout;
    }
    seeCall("get", [&] { return a->get(kTimeout); });
    see("alwaysWaitedFullTimeout", alwaysWaited);
  };
  probe();
  inside(probe);
  expectSeen(
      perVariant("get=throws TimeoutException (2 times); alwaysWaitedFullTimeout=false (2 times)",
                 "get=throws TimeoutException (2 times); alwaysWaitedFullTimeout=true (2 times)"));
}

// Covers: row:await_interrupted_zero row:await_interrupted_terminated
TEST_F(JoiningDifferences, AnInterruptedAwaitTerminationThatNeedNotWait) {
  const auto probe = [&](seconds timeout) {
    interruptSelf();
    seeCall("await", [&] { return pool()->awaitTermination(timeout); });
    see("flagAfter", Thread::interrupted());
  };
  probe(seconds(0));
  expectSeen(perVariant("await=false; flagAfter=true",
                        "await=throws InterruptedException; flagAfter=false"));
  pool()->shutdown();
  probe(seconds(1));
  expectSeen(perVariant("await=true; flagAfter=true",
                        "await=throws InterruptedException; flagAfter=false"));
}

// Covers: row:managed_peer_busy_local_work
TEST_F(JoiningDifferences, BlockingWithAForkQueuedWhileThePeerIsBusy) {
  start(2);
  hold();
  launch([&] {
    a->fork();
    blockAtGate();
  });
  see("aDone", endsBeforeRest(a, 2));
  see("size", pool()->getPoolSize());
  expectSeen(perVariant("aDone=false; size=2", "aDone=true; size=3"));
}

// Covers: row:helpQuiesce_peer_managed_blocked
TEST_F(JoiningDifferences, WhetherHelpQuiesceWaitsForABlockedPeer) {
  const auto pair = launchPair([&] { blockAtGate(); },
                               [&] {
                                 eventually([&] { return blockedAtGate == 1; });
                                 ready = true;
                                 Task::helpQuiesce();
                               });
  awaitReady();
  see("returnedWhilePeerBlocked",
      within(perVariant<milliseconds>(5 * kBrief, kLong), [&] { return pair.second->isDone(); }));
  expectSeen(perVariant("returnedWhilePeerBlocked=false", "returnedWhilePeerBlocked=true"));
}

// Covers: row:managed_one_at_a_time
TEST_F(JoiningDifferences, BlockersSubmittedOneAtATime) {
  for (int submitted = 0; submitted < 8 && blockedAtGate == submitted; ++submitted) {
    launch([&] { blockAtGate(); });
    eventually([&] { return pool().isAtRest(blockedAtGate); });
  }
  see("started", blockedAtGate.load());
  see("size", pool()->getPoolSize());
  see("queuedSubmissions", pool()->getQueuedSubmissionCount());
  expectSeen(perVariant("started=8; size=9; queuedSubmissions=0",
                        isRepaired() ? "started=8; size=8; queuedSubmissions=0"
                                     : "started=3; size=3; queuedSubmissions=1"));
}

// Covers: row:shutdownNow_then_join
TEST_F(JoiningDifferences, JoiningAfterShutdownNow) {
  Ref<fj::ForkJoinWorkerThread> worker;
  launch([&] {
    worker = Ref<fj::ForkJoinWorkerThread>(fj::ForkJoinWorkerThread::current());
    pool()->shutdownNow();
    ready = true;
    seeCall("join", [&] { return a->join(); });
  });
  awaitReady();
  eventually([&] { return a->isDone() || fj::Internals::queue(*worker).currentJoin.inspect(); });
  const bool spins = perVariant(false, !isRepaired());
  see("terminated", pool()->awaitTermination(spins ? 5 * kBrief : kLong));
  see("a", state(a));
  if (spins) see("workerState", worker->getState() == Thread::State::runnable ? "RUNNABLE" : "?");
  pool()->shutdownNow();
  see("terminatedAfterSecondCall", pool()->awaitTermination(kLong));
  const char* const cancels =
      "terminated=true; a=cancelled; terminatedAfterSecondCall=true; "
      "join=throws CancellationException";
  expectSeen(perVariant(cancels, isRepaired()
                                     ? cancels
                                     : "terminated=false; a=pending; workerState=RUNNABLE; "
                                       "terminatedAfterSecondCall=true; "
                                       "join=throws CancellationException"));
}

}  // namespace
}  // namespace conformance
