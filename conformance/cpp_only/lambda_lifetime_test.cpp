// No lambda form leaves its frame while a body can still run, so bodies may capture by reference.
#include "support/scenario.hpp"

#include <ostream>

namespace conformance {
namespace {

// A way to run two bodies. It runs `here` itself, and leaves `there` for a thief.
struct PairForm {
  const char* name;
  void (*run)(const Body& here, const Body& there);
};

void PrintTo(const PairForm& form, std::ostream* out) { *out << form.name; }

void pairByInvoke(const Body& here, const Body& there) { fj::parallelInvoke(here, there); }

void pairByLoop(const Body& here, const Body& there) {
  fj::parallelFor(0, 2, [&](int i) { i == 0 ? here() : there(); });
}

void pairByGroup(const Body& here, const Body& there) {
  fj::TaskGroup group;
  group.fork(there);
  here();
  group.join();
}

class LambdaForm : public Scenario, public testing::WithParamInterface<PairForm> {
 protected:
  // `upset` runs while the other body is held on the other worker.
  void upsetWhileABodyRuns(const Body& upset) {
    start(2);
    const auto caller = launch([this, upset] {
      const auto here = [&] {
        awaitReady();
        upset();
        isUpset_ = true;
      };
      const auto there = [&] {
        ready = true;
        waitAtGate();
        ran.add("body");
      };
      seeCall("call", [&] { GetParam().run(here, there); });
      ran.add("caller");
      hasEnded_ = true;
    });
    eventually([&] { return hasEnded_ || (isUpset_ && pool().isAtRest(2)); });
    release();
    eventually([&] { return hasEnded_.load(); });
    see("order", ran.entries());
  }

  std::atomic<bool> isUpset_{false};
  std::atomic<bool> hasEnded_{false};
};

TEST_P(LambdaForm, WaitsForARunningBodyWhenAnotherThrows) {
  upsetWhileABodyRuns([&] {
    isUpset_ = true;
    boom();
  });
  expectSeen("call=throws Boom; order=[body, caller]");
}

TEST_P(LambdaForm, WaitsForARunningBodyWhenThePoolIsStopped) {
  upsetWhileABodyRuns([&] { pool()->shutdownNow(); });
  expectSeen("call=throws CancellationException; order=[body, caller]");
}

TEST_P(LambdaForm, NeverRunsABodyWhoseTaskWasCancelledInTheQueue) {
  const Body there = [&] { ran.add("body"); };
  inside([&] {
    seeCall("call", [&] { GetParam().run([] { Task::peekNextLocalTask()->cancel(); }, there); });
  });
  pool().awaitRest();
  see("ran", ran.entries());
  expectSeen("call=throws CancellationException; ran=[]");
}

// The fork asks for a second worker after it has queued its task.
TEST_P(LambdaForm, LeavesNoBodyBehindWhenTheFactoryThrows) {
  start({.parallelism = 2, .admit = [](int call) { return call == 1 ? true : throw Boom(); }});
  std::atomic<bool> hasEnded{false};
  const Body body = [&] { EXPECT_FALSE(hasEnded); };
  port::attempt([&] {
    pool()->invoke(Body([&] {
      port::attempt([&] { GetParam().run(body, body); });
      hasEnded = true;
    }));
  });
  pool().awaitRest();
  EXPECT_GT(pool().factoryCalls(), 1);
}

INSTANTIATE_TEST_SUITE_P(Forms, LambdaForm,
                         testing::Values(PairForm{"invoke", pairByInvoke},
                                         PairForm{"loop", pairByLoop},
                                         PairForm{"group", pairByGroup}));

using LambdaLifetime = Scenario;

TEST_F(LambdaLifetime, InvokeWaitsThroughAStopAndAnInterruptAndKeepsTheFlag) {
  std::atomic<port::ThreadRecord*> caller{nullptr};
  std::atomic<bool> hasReturned{false};
  start(1);
  const Thread outsider([&] {
    caller = &port::currentThread();
    seeCall("invoke", [&] {
      pool()->invoke(Body([&] {
        ready = true;
        waitAtGate();
        ran.add("body");
      }));
    });
    ran.add("caller");
    see("interrupted", Thread::interrupted());
    hasReturned = true;
  });
  awaitReady();
  pool()->shutdownNow();
  awaitBlocked(*caller);
  see("blocks", blocksThroughInterrupt(*caller, [&] { return hasReturned.load(); }));
  release();
  outsider.join();
  see("order", ran.entries());
  expectSeen(
      "invoke=throws CancellationException; blocks=true; interrupted=true; order=[body, caller]");
}

TEST_F(LambdaLifetime, CapturesAreDestroyedByTheTimeJoinEnds) {
  start(4);
  inside([&] {
    const auto token = std::make_shared<int>();
    fj::TaskGroup group;
    for (const bool fails : {false, true}) {
      for (int i = 0; i < 100; ++i) {
        group.fork([token, fails, moveOnly = std::unique_ptr<int>()] {
          if (fails) boom();
        });
      }
      seeCall("join", [&] { group.join(); });
      see("owners", token.use_count());
    }
  });
  expectSeen("join=ok; join=throws Boom; owners=1 (2 times)");
}

TEST_F(LambdaLifetime, AGroupMayOutliveTheBodyThatMadeIt) {
  inside([&] {
    std::unique_ptr<fj::TaskGroup> group;
    const Body maker = [&] {
      group = std::make_unique<fj::TaskGroup>();
      boom();
    };
    seeCall("maker", [&] { pairByInvoke(maker, maker); });
    group->fork(call("a"));
    seeCall("join", [&] { group->join(); });
  });
  see("ran", ran.entries());
  expectSeen("maker=throws Boom; join=ok; ran=[a]");
}

using JoiningForm = Scenario;

// The thief's fork can be run, and so destroyed, only by the worker that joins the failed form.
TEST_F(JoiningForm, DoesNotCancelTheDestructorOfATaskThatItHelpsWith) {
  start(2);
  forkjoin::Latch forked;
  forkjoin::Latch destroyed;
  bool wasCancelled = true;
  const auto there = [&] {
    const auto atEnd = [&](void* /*nothing*/) {
      wasCancelled = fj::isCancelled();
      destroyed.countDown();
    };
    Task::adapt([token = std::shared_ptr<void>(nullptr, atEnd)] {})->fork();
    forked.countDown();
    destroyed.await();
  };
  const auto here = [&] {
    forked.await();
    throw Boom();
  };
  inside([&] { port::attempt([&] { fj::parallelInvoke(here, there); }); });
  EXPECT_FALSE(wasCancelled);
}

}  // namespace
}  // namespace conformance
