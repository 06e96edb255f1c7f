// What a group reports and to whom, and how its work is cancelled.
#include "support/scenario.hpp"

#include <forkjoin/port/base/finally.hpp>

#include <memory>
#include <optional>

namespace conformance {
namespace {

class Groups : public Scenario {
 protected:
  // Runs `rest` as a body whose sibling has failed.
  static void inFailedWork(const Body& rest) {
    fj::TaskGroup group;
    group.fork(Body([&] {
      group.cancel();
      rest();
    }));
    group.join();
  }

  // Each kind of form, with 9 bodies in all.
  void runEachForm(std::atomic<int>& bodies) {
    const Body count = [&] { ++bodies; };
    fj::parallelInvoke(count, Body([&] { fj::parallelInvoke(count, count); }));
    fj::parallelFor(0, 4, [&](int /*index*/) { count(); });
    pool()->invoke(count);
    fj::TaskGroup group;
    group.fork(count);
  }

  static void whileUnwinding(const Body& cleanUp) {
    const port::Finally atExit(cleanUp);
    throw Err();
  }
};

TEST_F(Groups, TheDestructorDoesAllThatJoinDoes) {
  const auto scopeWith = [&](const Call& body) {
    {
      fj::TaskGroup group;
      group.fork(body);
      group.fork(call("newer"));
    }
    ran.add("after");
  };
  inside([&] {
    seeCall("sound", [&] { scopeWith(call("older")); });
    seeCall("failing", [&] { scopeWith(failingCall()); });
    seeCall("skipped", [&] { inFailedWork([&] { scopeWith(call("skipped")); }); });
  });
  see("ran", ran.entries());
  expectSeen(
      "sound=ok; failing=throws Boom; skipped=throws CancellationException; "
      "ran=[newer, older, after, newer]");
}

TEST_F(Groups, WhileAnExceptionUnwindsItStartsNoBodyAndThrowsNothing) {
  inside([&] {
    seeCall("scope", [&] {
      fj::TaskGroup group;
      group.fork(call("skipped"));
      group.fork(failingCall());
      Task::pollNextLocalTask()->invoke();
      throw Err();
    });
  });
  see("ran", ran.entries());
  expectSeen("scope=throws Err; ran=[]");
}

TEST_F(Groups, ACancelAfterTheLastJoinDoesNotMakeTheDestructorThrow) {
  seeCall("scope", [&] {
    fj::TaskGroup request(*pool());
    request.fork(call("a"));
    request.join();
    request.cancel();
  });
  expectSeen("scope=ok");
}

TEST_F(Groups, AFormThatStartsDuringUnwindingRunsWhole) {
  std::atomic<int> bodies{0};
  const Body cleanUp = [&] { whileUnwinding([&] { runEachForm(bodies); }); };
  start(2);
  inside([&] { seeCall("failed", [&] { inFailedWork(cleanUp); }); });
  see("bodies", bodies.exchange(0));

  const auto stopped = launch([&] {
    pool()->shutdownNow();
    seeCall("stopped", cleanUp);
    ready = true;
  });
  awaitReady();
  see("bodies", bodies.load());
  expectSeen("failed=throws Err; stopped=throws Err; bodies=9 (2 times)");
}

TEST_F(Groups, ItsOwnFailureStillEndsSuchAForm) {
  inside([&] {
    seeCall("scope", [&] {
      whileUnwinding([&] {
        seeCall("form", [&] { fj::parallelInvoke(failingCall(), call("skipped")); });
        seeCall("form", [&] { inFailedWork([&] { fj::parallelInvoke(call("a"), call("b")); }); });
      });
    });
  });
  see("ran", ran.entries());
  expectSeen("scope=throws Err; form=throws Boom; form=throws CancellationException; ran=[]");
}

TEST_F(Groups, NoBodyJoinsAGroupThatEnclosesIt) {
  start(2);
  TestPool other({});
  inside([&] {
    fj::TaskGroup outer;
    const Body join = [&] { seeCall("join", [&] { outer.join(); }); };
    const auto inGroup = [](const Body& body) { fj::TaskGroup().fork(body); };
    outer.fork(Body([&] {
      inGroup(join);
      inGroup([&] { fj::parallelInvoke(join, Body([&] { inGroup(join); })); });
      other->invoke(join);
      fj::TaskGroup(*other).fork(join);
      task(join)->invoke();
      boom();
    }));
    seeCall("owner", [&] { outer.join(); });
  });
  expectSeen("join=throws logic_error (6 times); owner=throws Boom");
}

TEST_F(Groups, EachOfSeveralJoinersWaitsAndGetsTheFailure) {
  fj::TaskGroup group(*pool());
  group.fork(Body([&] {
    ready = true;
    waitAtGate();
    boom();
  }));
  awaitReady();
  const Body join = [&] { seeCall("join", [&] { group.join(); }); };
  {
    const Thread first = blockedOutsider(join);
    const Thread second = blockedOutsider(join);
    release();
  }
  join();
  seeCall("afterwards", [&] { group.join(); });
  expectSeen("join=throws Boom (3 times); afterwards=ok");
}

TEST_F(Groups, AnEarlierJoinerTakesTheFailureFromNobody) {
  inside([&] {
    fj::TaskGroup load;
    const Body join = [&] { load.join(); };
    const Body joinInABody = [&] { fj::parallelInvoke(join, Body([] {})); };
    load.fork(failingCall());
    seeCall("others", joinInABody);
    seeCall("others", joinInABody);
    load.fork(call("next"));
    seeCall("owner", join);
    seeCall("ownerAgain", join);
    seeCall("nextRound", joinInABody);
  });
  expectSeen("others=throws Boom (2 times); owner=throws Boom; ownerAgain=ok; nextRound=ok");
}

TEST_F(Groups, NorFromTheDestructor) {
  seeCall("scope", [&] {
    fj::TaskGroup group(*pool());
    group.fork(failingCall());
    forkjoin::Thread([&] { seeCall("monitor", [&] { group.join(); }); }).join();
  });
  expectSeen("monitor=throws Boom; scope=throws Boom");
}

TEST_F(Groups, AnOlderGroupThatIsUsedDuringUnwindingRunsWhole) {
  const Body work = [&] {
    fj::TaskGroup member;
    const Body flush = [&] {
      member.fork(call("flush"));
      member.join();
    };
    seeCall("scope", [&] { whileUnwinding(flush); });
    seeCall("later", flush);
  };
  inside([&] { seeCall("work", [&] { inFailedWork(work); }); });
  see("ran", ran.entries());
  expectSeen(
      "scope=throws Err; later=throws CancellationException; work=throws CancellationException; "
      "ran=[flush]");
}

TEST_F(Groups, AHelpedTaskDoesNotTakeItsJoinersExceptionForItsOwn) {
  auto group = std::make_unique<fj::TaskGroup>();
  inside([&] {
    group->fork(call("body"));
    const auto task = Task::adapt([&] { group.reset(); });
    task->fork();
    seeCall("scope", [&] { whileUnwinding([&] { task->join(); }); });
  });
  see("ran", ran.entries());
  expectSeen("scope=throws Err; ran=[body]");
}

TEST_F(Groups, ABodyMayHoldTheLastReferenceToItsGroup) {
  auto group = std::make_shared<fj::TaskGroup>(*pool());
  const std::weak_ptr<fj::TaskGroup> watcher = group;
  group->fork([this, group] { awaitReady(); });
  group.reset();
  ready = true;
  pool().awaitRest();
  EXPECT_TRUE(watcher.expired());
}

TEST_F(Groups, AStoppedPoolsWorkerMayForkIntoAnotherPoolsGroup) {
  fj::ForkJoinPool other(inCurrentMode({.parallelism = 1}));
  fj::TaskGroup log(*pool());
  other.execute([&] {
    other.shutdownNow();
    log.fork(call("entry"));
    ready = true;
  });
  awaitReady();
  log.join();
  EXPECT_EQ(show(ran.entries()), "[entry]");
}

TEST_F(Groups, OneThatAnIndexMadeIsNoPartOfTheNextIndex) {
  std::optional<fj::TaskGroup> log;
  fj::TaskGroup request(*pool());
  const auto visit = [&](int index) {
    if (index == 0) {
      log.emplace();
      return;
    }
    request.cancel();
    log->fork(call("entry"));
    log->join();
  };
  request.fork([&] { fj::parallelFor(0, 2, visit, 2); });
  seeCall("request", [&] { request.join(); });
  see("ran", ran.entries());
  expectSeen("request=throws CancellationException; ran=[entry]");
}

TEST_F(Groups, AGroupIsPartOfItsMakerOnlyWhileThatRuns) {
  std::optional<fj::TaskGroup> log;
  inside([&] {
    fj::TaskGroup request;
    request.fork(Body([&] {
      const Body maker = [&] {
        log.emplace();
        log->fork(Body([&] {
          request.cancel();
          fj::parallelInvoke(call("skipped"), call("skipped"));
        }));
        Task::pollNextLocalTask()->invoke();
        log->fork(call("skipped"));
      };
      port::attempt([&] { pool()->invoke(maker); });
      log->fork(call("while the request has failed"));
      Task::pollNextLocalTask()->invoke();
    }));
    seeCall("request", [&] { request.join(); });
    log->fork(call("later"));
    seeCall("log", [&] { log->join(); });
  });
  see("ran", ran.entries());
  expectSeen(
      "request=throws CancellationException; log=throws CancellationException; "
      "ran=[while the request has failed, later]");
}

TEST_F(Groups, OneThatIsGivenAPoolRunsEveryBodyThere) {
  TestPool other({});
  const Body useGroup = [&] {
    fj::TaskGroup group(*pool());
    for (int i = 0; i < 3; ++i)
      group.fork(Body([&] { see("there", Task::getPool() == &*pool()); }));
    group.join();
  };
  pool();
  useGroup();
  inside(useGroup);
  other->invoke(useGroup);
  expectSeen("there=true (9 times)");
}

TEST_F(Groups, ItRejectsForksOnceThatPoolHasGone) {
  std::optional<fj::ForkJoinPool> brief(std::in_place, inCurrentMode({.parallelism = 1}));
  fj::TaskGroup group(*brief);
  group.fork(call("a"));
  brief.reset();
  seeCall("fork", [&] { group.fork(call("b")); });
  seeCall("join", [&] { group.join(); });
  see("ran", ran.entries());
  expectSeen(
      "fork=throws RejectedExecutionException; join=throws RejectedExecutionException; ran=[a]");
}

TEST_F(Groups, CancelReachesNestedBodiesAndJoinWaitsForThem) {
  start(2);
  fj::TaskGroup request(*pool());
  request.fork(Body([&] {
    see("before", fj::isCancelled());
    seeCall("nested", [&] {
      fj::parallelFor(0, 1, [&](int /*index*/) {
        ready = true;
        eventually(fj::isCancelled);
      });
    });
    seeCall("later", [&] { fj::parallelInvoke(call("skipped"), call("skipped")); });
    ran.add("body");
  }));
  awaitReady();
  request.cancel();
  request.fork(call("skipped"));
  see("outside", fj::isCancelled());
  seeCall("join", [&] { request.join(); });
  request.fork(call("again"));
  seeCall("reuse", [&] { request.join(); });
  see("ran", ran.entries());
  expectSeen(
      "before=false; outside=false; nested=throws CancellationException; "
      "later=throws CancellationException; join=throws CancellationException; reuse=ok; "
      "ran=[body, again]");
}

// The pool's only worker is held to the end.
TEST_F(Groups, JoinDoesNotWaitForTheTurnOfCancelledBodies) {
  hold();
  fj::TaskGroup request(*pool());
  const Body join = [&] { seeCall("join", [&] { request.join(); }); };
  for (const bool joinsFirst : {false, true}) {
    for (int i = 0; i < 3; ++i) request.fork(call("skipped"));
    if (!joinsFirst) request.cancel();
    const Thread joiner = joinsFirst ? blockedOutsider(join) : Thread(join);
    if (joinsFirst) request.cancel();
  }
  release();
  pool().awaitRest();
  join();
  see("ran", ran.entries());
  expectSeen("join=throws CancellationException (3 times); ran=[]");
}

TEST_F(Groups, AfterShutdownNowNoFormStartsABody) {
  launch([&] {
    see("before", fj::isCancelled());
    seeCall("running", [&] {
      fj::parallelFor(
          0, 1000,
          [&](int i) {
            ran.add(show(i));
            pool()->shutdownNow();
          },
          1000);
    });
    see("after", fj::isCancelled());
    seeCall("new", [&] { fj::parallelInvoke(call("a"), call("b")); });
    seeCall("new", [&] { fj::TaskGroup().fork(call("c")); });
    ready = true;
  });
  awaitReady();
  see("ran", ran.entries());
  expectSeen(
      "before=false; after=true; running=throws CancellationException; "
      "new=throws CancellationException (2 times); ran=[0]");
}

TEST_F(Groups, EachBodyOfOneFormIsAJoinerOfItsOwn) {
  inside([&] {
    fj::TaskGroup group;
    int heard = 0;
    const auto body = [&](int index) {
      if (index == 0) group.fork([] { throw Boom(); });
      if (port::attempt([&] { group.join(); })) ++heard;
    };
    fj::parallelInvoke([&] { body(0); }, [&] { body(1); }, [&] { body(2); });
    see("ofInvoke", std::exchange(heard, 0));
    fj::parallelFor(0, 8, body, 1);
    see("ofLoop", heard);
  });
  expectSeen("ofInvoke=3; ofLoop=8");
}

}  // namespace
}  // namespace conformance
