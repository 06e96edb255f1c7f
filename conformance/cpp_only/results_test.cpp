// Results and exceptions are values here, where Java passes references around.
#include "support/scenario.hpp"

#include <forkjoin/port/base/finally.hpp>

#include <limits>

namespace conformance {
namespace {

using Results = Scenario;

// Covers: hazard:E4 hazard:E5
TEST_F(Results, AMoveOnlyResultCanBeTakenOnce) {
  // The type traits call this copyable.
  using Boxes = std::vector<std::unique_ptr<int>>;
  const auto boxUp = [](int number) {
    return [box = std::make_unique<int>(number)]() mutable {
      Boxes boxes;
      boxes.push_back(std::move(box));
      return boxes;
    };
  };
  const auto future = pool()->submit(boxUp(1));
  see("first", *future->take().at(0));
  seeCall("second", [&] { future->take(); });
  see("invoke", *pool()->invoke(Task::adapt(boxUp(2))).at(0));
  expectSeen("first=1; second=throws logic_error; invoke=2");
}

// Covers: hazard:E4
TEST_F(Results, AfterTakeThereIsNoResultUntilTheNextRun) {
  see("copied", pool()->invoke(a));
  see("copied", a->join());
  see("taken", a->take());
  seeCall("afterwards", [&] { return a->join(); });
  seeCall("afterwards", [&] { return a->get(); });
  seeCall("afterwards", [&] { return a->getRawResult(); });
  a->reinitialize();
  see("nextRun", a->invoke());
  expectSeen("copied=a (2 times); taken=a; afterwards=throws logic_error (3 times); nextRun=a");
}

// Covers: hazard:E3
TEST_F(Results, AResultNeedsNoDefaultValueAndMayBeOverAligned) {
  struct alignas(256) Wide {
    explicit Wide(int held) : number(held) {}
    int number;
  };
  struct Widen final : fj::RecursiveTask<Wide> {
    Wide compute() override { return Wide(7); }
  };
  const auto widen = make<Widen>();
  seeCall("before", [&] { widen->getRawResult(); });
  see("after", pool()->invoke(widen).number);
  see("misalignment", reinterpret_cast<std::uintptr_t>(widen.get()) % alignof(Wide));
  expectSeen("before=throws logic_error; after=7; misalignment=0");
}

TEST_F(Results, ATaskMayKeepItsResultInAFieldOfItsOwn) {
  struct Keeper final : fj::ForkJoinTask<int> {
    bool exec() override {
      number = 1;
      return true;
    }
    int* rawResult() override { return &number; }
    void setRawResult(int value) override { number = value; }
    int number = 0;
  };
  const auto keeper = make<Keeper>();
  see("body", pool()->invoke(keeper));
  keeper->complete(2);
  see("field", keeper->number);
  see("taken", keeper->take());
  seeCall("afterwards", [&] { return keeper->join(); });
  expectSeen("body=1; field=2; taken=2; afterwards=throws logic_error");
}

TEST_F(Results, TheLastOwnerFreesBoxedResultsAndFailures) {
  struct Holder final : fj::RecursiveTask<std::shared_ptr<int>> {
    std::shared_ptr<int> compute() override { return nullptr; }
  };
  const auto token = std::make_shared<int>();
  make<Holder>()->complete(token);
  // A thread holds the last exception that it handled, until it ends.
  forkjoin::Thread([&] {
    make<Holder>()->completeExceptionally(std::make_exception_ptr(token));
  }).join();
  EXPECT_EQ(token.use_count(), 1);
}

// Too long for a string to hold inline, so a torn or freed one is a sanitizer error.
std::string longText(char letter) { return std::string(100, letter); }

// Covers: hazard:E1 hazard:E4
TEST_F(Results, JoinersGetAWholeValueWhileCompleteRacesWithTheBody) {
  start(2);
  for (int round = 0; round < 100; ++round) {
    const auto contested = make<Job>(longText('b'), nullptr);
    const Body join = [&] {
      see("whole", distinct({contested->join(), longText('b'), longText('c')}).size());
    };
    const Thread first(join);
    const Thread second(join);
    pool()->execute(contested);
    if (round % 2 == 0) Thread::yield();
    contested->complete(longText('c'));
    pool().awaitRest();
  }
  expectSeen("whole=2 (200 times)");
}

// Covers: hazard:E8 hazard:E9
TEST_F(Results, AnExceptionOutlivesItsTaskAndIsNotInheritedByTheNext) {
  start(2);
  for (int round = 0; round < 200; ++round) {
    const std::string label = longText('x') + show(round);
    try {
      pool()->invoke(task([label] { throw Boom(label); }));
      ADD_FAILURE() << "nothing was thrown";
    } catch (const Boom& caught) {
      Thread::yield();
      EXPECT_EQ(caught.what(), label);
    }
  }
}

// Covers: hazard:E15
TEST_F(Results, InvokeAllAndWaitThrowsOnlyOnceEveryBodyHasStopped) {
  start(2);
  inside([&] {
    const Thread caller = Thread::currentThread();
    std::string local = "untouched";
    const auto straggler = task([&] {
      ready = true;
      awaitBlocked(caller.record());
      local = "written";
    });
    const auto failing = task([&] {
      awaitReady();
      boom();
    });
    seeCall("call", [&] { Task::invokeAllAndWait(failing, straggler); });
    see("local", local);
  });
  expectSeen("call=throws Boom; local=written");
}

TEST_F(Results, FailuresThatAreJoinedInsideAHandlerDoNotPileUp) {
  const auto token = std::make_shared<int>();
  const auto joinFailures = [&] {
    for (int i = 0; i < 1000; ++i) {
      const auto failing = task([&] { throw std::shared_ptr(token); });
      EXPECT_THROW(failing->invoke(), std::shared_ptr<int>);
    }
    EXPECT_LT(token.use_count(), 20);
  };
  try {
    pool()->invoke(task(boom));
  } catch (const Boom& outer) {
    joinFailures();
    EXPECT_STREQ(outer.what(), "Boom");
  }
  // And while the stack unwinds.
  EXPECT_THROW(
      {
        const port::Finally unwinding(joinFailures);
        boom();
      },
      Boom);
}

TEST_F(Results, ATimeoutThatIsFarBelowZeroOrNotANumberHasRunOut) {
  using Seconds = std::chrono::duration<double>;
  const auto running = hold();
  for (const port::Timeout timeout :
       {port::Timeout(seconds::min()), port::Timeout(nanoseconds::min()),
        port::Timeout(nanoseconds::min() + seconds(1)), port::Timeout(std::chrono::years::min()),
        port::Timeout(Seconds(std::numeric_limits<double>::quiet_NaN())),
        port::Timeout(Seconds(-std::numeric_limits<double>::infinity()))}) {
    see("invokeAll", statesOf(pool()->invokeAll(Calls{call("a")}, timeout)));
    seeCall("invokeAny", [&] { return pool()->invokeAny(Calls{call("a")}, timeout); });
    seeCall("get", [&] { return running->get(timeout); });
    see("terminated", pool()->awaitTermination(timeout));
    see("opened", Latch().await(timeout));
    Thread::sleep(timeout);
    expectSeen(
        "invokeAll=[cancelled]; invokeAny=throws TimeoutException; get=throws TimeoutException; "
        "terminated=false; opened=false");
  }
}

TEST_F(Results, InvokeAllAndWaitNeverStartsWhatFollowsAFailure) {
  inside([&] { seeCall("call", [&] { Task::invokeAllAndWait(Tasks{a, task(boom), c, d}); }); });
  pool().awaitRest();
  see("states", states({a, c, d}));
  see("ran", ran.entries());
  expectSeen("call=throws Boom; states=[normal, cancelled, cancelled]; ran=[a]");
}

// Covers: hazard:D11
TEST_F(Results, AHugeTimeoutWaitsInsteadOfOverflowing) {
  for (const port::Timeout timeout : std::initializer_list<port::Timeout>{
           nanoseconds::max(), std::chrono::hours::max(), std::chrono::duration<double>(1e300)}) {
    start(1);
    const auto awaited = task();
    const auto onWorker = launch([&] { seeCall("get", [&] { return awaited->get(timeout); }); });
    pool().awaitRest(1);
    const Thread getter =
        blockedOutsider([&] { seeCall("get", [&] { return awaited->get(timeout); }); });
    const Thread awaiter =
        blockedOutsider([&] { see("await", pool()->awaitTermination(timeout)); });
    awaited->invoke();
    onWorker->join();
    pool()->shutdown();
  }
  expectSeen("get=r (6 times); await=true (3 times)");
}

// Monitors share a table, and JDK 7's timed get takes any wake-up for a timeout.
// Covers: hazard:G11 hazard:G12
TEST_F(Results, OtherObjectsNotificationsDoNotEndATimedGet) {
  const Thread getter = blockedOutsider([&] { seeCall("get", [&] { return a->get(kLong); }); });
  for (Latch& neighbour : std::vector<Latch>(10'000)) neighbour.countDown();
  a->invoke();
  getter.join();
  expectSeen("get=a");
}

}  // namespace
}  // namespace conformance
