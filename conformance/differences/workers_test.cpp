// Causes: when workers are started, what a failing factory does, and what the hooks are for.
#include "support/scenario.hpp"

namespace conformance {
namespace {

class WorkerDifferences : public Scenario {
 protected:
  void startHoldingWorkersFrom(int first) {
    start({.parallelism = 8, .onStart = [this, first](int worker, const Body& base) {
             base();
             if (worker >= first) waitAtGate();
           }});
  }

  void seeThreadsAfterEachOfSix(const Body& addTask) {
    Texts counts;
    for (int i = 0; i < 6; ++i) {
      addTask();
      counts.push_back(show(pool().threadsCreated()));
    }
    see("threadsCreated", counts);
  }

  void seeBlockThatEndsAtOnce() {
    bool blockCalled = false;
    seeCall("managedBlock", [&] {
      managedBlock([] { return false; },
                   [&] {
                     blockCalled = true;
                     return true;
                   });
    });
    see("blockCalled", blockCalled);
  }

  static bool throwAfterFirstCall(int call) {
    if (call > 1) boom();
    return true;
  }
};

// Covers: row:start_on_submit
TEST_F(WorkerDifferences, HowManyWorkersSubmissionsStart) {
  startHoldingWorkersFrom(1);
  seeThreadsAfterEachOfSix([&] { pool()->execute(task()); });
  expectSeen(perVariant("threadsCreated=[1, 2, 3, 4, 5, 6]", "threadsCreated=[1, 2, 2, 2, 2, 2]"));
}

// Covers: row:start_on_fork
TEST_F(WorkerDifferences, HowManyWorkersForksStart) {
  startHoldingWorkersFrom(2);
  inside([&] { seeThreadsAfterEachOfSix([] { task()->fork(); }); });
  expectSeen(perVariant("threadsCreated=[2, 3, 4, 4, 4, 4]", "threadsCreated=[2, 3, 3, 3, 3, 3]"));
}

// Covers: row:factory_null_then_shutdown
TEST_F(WorkerDifferences, ShuttingDownAPoolThatNeverGotAWorker) {
  start({.admit = [](int /*call*/) { return false; }});
  pool()->execute(a);
  pool()->shutdown();
  see("afterShutdown", pool().lifecycle());
  pool()->shutdownNow();
  see("afterShutdownNow", pool().lifecycle());
  expectSeen(
      "afterShutdown=shutdown:true,terminating:false,terminated:false; "
      "afterShutdownNow=shutdown:true,terminating:false,terminated:true");
  see("a", state(a));
  expectSeen(perVariant("a=cancelled", isRepaired() ? "a=cancelled" : "a=pending"));
}

// Covers: row:factory_null_twice_recovers
TEST_F(WorkerDifferences, WhetherLaterSubmissionsKeepAskingTheFactory) {
  start({.admit = [](int call) { return call > 2; }});
  for (const auto& each : {a, b, c, d}) pool()->execute(each);
  pool().awaitRest();
  see("ran", ran.entries());
  see("factoryCalls", pool().factoryCalls());
  expectSeen(perVariant("ran=[a, b, c, d]; factoryCalls=3", "ran=[]; factoryCalls=2"));
}

// Covers: row:factory_throws_on_fork
TEST_F(WorkerDifferences, TheFactoryThrowsDuringAFork) {
  start({.parallelism = 2, .admit = throwAfterFirstCall});
  inside([&] {
    seeCall("fork", [&] { a->fork(); });
    see("queued", Task::getQueuedTaskCount());
  });
  pool().awaitRest();
  see("a", state(a));
  expectSeen(perVariant("fork=ok; queued=1; a=normal", "fork=throws Boom; queued=1; a=normal"));
}

// Covers: row:factory_throws_on_compensation
TEST_F(WorkerDifferences, TheFactoryThrowsWhenASpareIsNeeded) {
  start({.admit = throwAfterFirstCall});
  inside([&] {
    seeBlockThatEndsAtOnce();
    see("size", pool()->getPoolSize());
    see("active", pool()->getActiveThreadCount());
  });
  expectSeen(perVariant("managedBlock=ok; blockCalled=true; size=1; active=1",
                        isRepaired()
                            ? "managedBlock=throws Boom; blockCalled=false; size=1; active=1"
                            : "managedBlock=throws Boom; blockCalled=false; size=1; active=0"));
}

// Covers: row:factory_null_on_compensation
TEST_F(WorkerDifferences, TheFactoryRefusesASpare) {
  start({.admit = [](int call) { return call == 1 || call > 6; }});
  inside([&] {
    seeBlockThatEndsAtOnce();
    see("factoryCalls", pool().factoryCalls());
  });
  expectSeen(perVariant("managedBlock=ok; blockCalled=true; factoryCalls=2",
                        "managedBlock=ok; blockCalled=true; factoryCalls=7"));
}

// Covers: row:hook_onStart_no_super hazard:B14
TEST_F(WorkerDifferences, OnStartOmitsTheBaseCall) {
  start({.onStart = [](int /*worker*/, const Body& /*base*/) {}});
  inside([&] {
    seeCall("fork", [&] { a->fork(); });
    see("queued", Task::getQueuedTaskCount());
  });
  pool().awaitRest();
  see("a", state(a));
  expectSeen(perVariant(isRepaired(), true) ? "fork=ok; queued=1; a=normal"
                                            : "fork=ok; queued=0; a=pending");
}

// Covers: row:hook_onStart_forks
TEST_F(WorkerDifferences, OnStartForks) {
  start({.onStart = [&](int /*worker*/, const Body& base) {
    base();
    b->fork();
  }});
  pool()->execute(a);
  pool().awaitRest();
  see("states", states({a, b}));
  expectSeen(perVariant(true, isRepaired()) ? "states=[normal, normal]"
                                            : "states=[normal, pending]");
}

// Covers: row:hook_onStart_throws ForkJoinPoolTest.testSetUncaughtExceptionHandler
TEST_F(WorkerDifferences, OnStartThrows) {
  start({.onStart = [](int worker, const Body& base) { worker == 1 ? boom() : base(); }});
  pool()->execute(a);
  pool().awaitRest();
  see("a", state(a));
  see("threadsCreated", pool().threadsCreated());
  see("handler", pool().handled());
  see("onTerminationArg", pool().terminations().at(0));
  expectSeen(perVariant(true, isRepaired())
                 ? "a=normal; threadsCreated=2; handler=[Boom]; onTerminationArg=Boom"
                 : "a=pending; threadsCreated=1; handler=[Boom]; onTerminationArg=Boom");
}

// Covers: row:hook_onTermination_no_super hazard:B14
TEST_F(WorkerDifferences, OnTerminationOmitsTheBaseCall) {
  start({.onTermination = [](int /*worker*/, const Body& /*base*/) {}});
  pool()->invoke(a);
  pool()->shutdown();
  pool().awaitRest();
  see("await", pool()->awaitTermination(kBrief));
  see("size", pool()->getPoolSize());
  expectSeen(perVariant(isRepaired(), true) ? "await=true; size=0" : "await=false; size=1");
}

// Covers: row:hook_onTermination_sees_pool
TEST_F(WorkerDifferences, WhatOnTerminationSeesOfThePool) {
  start({.onTermination = [&](int /*worker*/, const Body& base) {
    base();
    see("size", Task::getPool()->getPoolSize());
    see("terminated", Task::getPool()->isTerminated());
  }});
  pool()->invoke(a);
  pool()->shutdown();
  pool().awaitRest();
  expectSeen(perVariant("size=0; terminated=true", "size=1; terminated=false"));
}

// Covers: row:idle_spares
TEST_F(WorkerDifferences, HowSoonSurplusSparesRetire) {
  Latch allQueued;
  launch([&] { allQueued.await(); });
  pool().awaitRest(1);
  for (int i = 0; i < 8; ++i) launch([&] { blockAtGate(); });
  allQueued.countDown();
  eventually([&] { return blockedAtGate == 8; });
  pool().awaitRest(8);
  see("sizeWhileBlocked", pool()->getPoolSize());
  release();
  pool().awaitRest();
  see("sizeAfter", pool()->getPoolSize());
  expectSeen(perVariant("sizeWhileBlocked=9; sizeAfter=9", "sizeWhileBlocked=8; sizeAfter=3"));
}

}  // namespace
}  // namespace conformance
