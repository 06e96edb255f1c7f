// A repair leaves alone what the original gets right, and a pool counts its acts.
#include "support/scenario.hpp"

namespace conformance {
namespace {

class Repairs : public Scenario {
 protected:
  std::uint64_t acts(const char* fault) { return pool()->snapshot().repairCounts[fault]; }

  // The pool's worker joins `task` in `onTermination`, once `shutdown` has returned. JDK 8 spins or
  // waits, and JDK 7 cancels the task by design.
  void joinInAStoppedPool(const Ref<Job>& task, const Body& finishIt) {
    Latch shutDown;
    Ref<fj::ForkJoinWorkerThread> worker;
    start({.onTermination = [&](int /*worker*/, const Body& base) {
      worker = Ref<fj::ForkJoinWorkerThread>(fj::ForkJoinWorkerThread::current());
      shutDown.awaitUninterruptibly();
      ready = true;
      task->quietlyJoin();
      base();
    }});
    pool()->invoke(b);
    pool()->shutdown();
    shutDown.countDown();
    awaitReady();
    eventually([&] {
      if (task->isDone()) return true;
      if (isRepaired()) return worker->getState() == Thread::State::waiting;
      return perVariant(false,
                        static_cast<bool>(fj::Internals::queue(*worker).currentJoin.inspect()));
    });
    finishIt();
    EXPECT_TRUE(pool()->awaitTermination(kLong));
    EXPECT_EQ(state(task), perVariant("cancelled", "normal"));
  }
};

TEST_F(Repairs, AJoinerInAStoppedPoolLeavesAnotherPoolsTaskAlone) {
  TestPool other({});
  const auto foreign = other->submit(task([&] { waitAtGate(); }));
  joinInAStoppedPool(foreign, [&] { release(); });
}

TEST_F(Repairs, NorDoesItCancelATaskThatAnOutsiderIsRunning) {
  const auto invoked = task([&] { waitAtGate(); });
  const Thread outsider = blockedOutsider([&] { invoked->quietlyInvoke(); });
  joinInAStoppedPool(invoked, [&] { release(); });
}

TEST_F(Repairs, AHookMayWaitForATaskToBeCompletedByHand) {
  joinInAStoppedPool(a, [&] { a->complete("by hand"); });
}

TEST_F(Repairs, AWorkerInHelpQuiesceIsNotTakenForABlockedOne) {
  const auto quiescer = launch([&] {
    while (!ready) Task::helpQuiesce();
  });
  eventually([&] { return quiescer->hasStarted(); });
  for (int i = 0; i < 2000; ++i) pool()->execute(task());
  ready = true;
  quiescer->join();
  EXPECT_EQ(pool().threadsCreated(), 1);
  EXPECT_EQ(acts("K5"), 0U);
}

TEST_F(Repairs, ATaskOutlastsSeveralWorkersThatDieInOnStart) {
  start({.onStart = [](int worker, const Body& base) { worker <= 5 ? boom() : base(); }});
  pool()->execute(a);
  pool().awaitRest();
  EXPECT_EQ(state(a), perVariant("normal", isRepaired() ? "normal" : "pending"));
  EXPECT_EQ(acts("K17"), perVariant(0U, isRepaired() ? 5U : 0U));
}

TEST_F(Repairs, ASpareInExcessRunsWhatItsOnStartSubmitted) {
  start({.onStart = [this](int worker, const Body& base) {
    base();
    if (worker != 2) return;
    release();
    awaitReady();
    pool()->execute(b);
    c->invoke();
  }});
  inside([&] {
    blockAtGate();
    ready = true;
    awaitDone(c);
    awaitBlocked(c);
    EXPECT_EQ(state(b), perVariant(isRepaired() ? "normal" : "pending", "normal"));
  });
  EXPECT_EQ(acts("K19"), perVariant(isRepaired() ? 1U : 0U, 0U));
  pool()->shutdownNow();
}

// As when there is memory for a worker and none for its deque.
TEST_F(Repairs, TasksEndIfNoWorkerOfSeveralCanEverStart) {
  start({.parallelism = 4, .onStart = [this](int /*worker*/, const Body& /*base*/) {
           waitAtGate();
           throw std::bad_alloc();
         }});
  for (const auto& each : {a, b, c, d}) pool()->execute(each);
  release();
  if (!isRepaired()) pool()->shutdownNow();
  pool().awaitRest();
  if (isRepaired()) {
    EXPECT_EQ(show(states({a, b, c, d})), "[cancelled, cancelled, cancelled, cancelled]");
  }
  EXPECT_EQ(pool()->getPoolSize(), 0);
}

// In exact mode JDK 7 goes on for ever.
TEST_F(Repairs, WorkersThatAllDieInOnStartAreNotReplacedWithoutEnd) {
  start({.onStart = [](int /*worker*/, const Body& /*base*/) { boom(); }});
  pool()->execute(a);
  if (perVariant(!isRepaired(), false)) {
    eventually([&] { return pool().threadsCreated() > port::FailedStarts::kMostInARow; });
    EXPECT_EQ(pool()->pollSubmission(), a);
    pool()->shutdownNow();
  }
  pool().awaitRest();
  EXPECT_EQ(pool()->getPoolSize(), 0);
  EXPECT_EQ(state(a), isRepaired() ? "cancelled" : "pending");
}

TEST_F(Repairs, ForksFromBeforeTheBaseOnStartAreKept) {
  start({.onStart = [this](int /*worker*/, const Body& base) {
    b->fork();
    base();
    c->fork();
  }});
  pool()->execute(a);
  pool().awaitRest();
  EXPECT_EQ(show(states({b, c})), isRepaired()
                                      ? "[normal, normal]"
                                      : perVariant("[pending, normal]", "[pending, pending]"));
}

TEST_F(Repairs, AForkFromTheHandlerIsCancelledAsItsThreadEnds) {
  struct Dying final : fj::ForkJoinWorkerThread {
    using ForkJoinWorkerThread::ForkJoinWorkerThread;
    void onTermination(std::exception_ptr exception) override {
      ForkJoinWorkerThread::onTermination(exception);
      boom();
    }
  };
  Ref<Dying> worker;
  fj::ForkJoinPool own(inCurrentMode(
      {.parallelism = 1,
       .factory = [&](fj::ForkJoinPool& asking) { return worker = make<Dying>(asking); },
       .handler = [&](auto& /*worker*/, const auto& /*exception*/) { b->fork(); }}));
  own.invoke(a);
  own.shutdown();
  eventually([&] { return !worker->isAlive(); });
  EXPECT_EQ(state(b), isRepaired() ? "cancelled" : "pending");
}

TEST_F(Repairs, BlockingInAHookGoesAhead) {
  start({.onStart = [this](int worker, const Body& base) {
    base();
    if (worker == 1) fj::blocking(call("hook"));
  }});
  pool()->invoke(a);
  eventually([&] { return ran.entries().size() == 2; });
}

TEST_F(Repairs, BlockingInEveryOnStartStartsNoChainOfSpares) {
  start({.onStart = [this](int worker, const Body& base) {
    base();
    if (worker < 10) fj::blocking([this] { awaitReady(); });
  }});
  pool()->execute(a);
  forkjoin::Thread::sleep(kBrief);
  EXPECT_LE(pool().threadsCreated(), 2);
  ready = true;
  a->join();
}

TEST_F(Repairs, InvokeAnyInATaskStillTimesOut) {
  const Calls held{[&] {
    waitAtGate();
    return std::string();
  }};
  inside([&] { seeCall("invokeAny", [&] { return pool()->invokeAny(held, kBrief); }); });
  release();
  expectSeen("invokeAny=throws TimeoutException");
}

}  // namespace
}  // namespace conformance
