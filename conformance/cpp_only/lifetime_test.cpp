// What the garbage collector did: tasks, workers and pools end at the right time, and only once.
#include "support/heap.hpp"
#include "support/shapes.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace conformance {
namespace {

using Lifetime = Scenario;

// Calls `body` when its last copy goes.
std::shared_ptr<void> whenDestroyed(const Body& body) {
  return {nullptr, [body](void* /*null*/) { body(); }};
}

// Covers: hazard:A14 hazard:A15 hazard:E16
TEST_F(Lifetime, ForgottenForksRunAndAreDestroyedOnceBeforeThePoolIsGone) {
  std::atomic<int> runs{0};
  std::atomic<int> destructions{0};
  TestPool({.parallelism = 4})->execute(task([&] {
    for (int i = 0; i < 1000; ++i) {
      task([&runs, token = whenDestroyed([&] { ++destructions; })] { ++runs; })->fork();
    }
  }));
  EXPECT_EQ(runs, 1000);
  EXPECT_EQ(destructions, 1000);
}

TEST_F(Lifetime, AFinishedTaskGoesWhileAForkOfItStillWaits) {
  const auto forkAWaiter = [&] {
    return task(
        [&, token = whenDestroyed([&] { ready = true; })] { task([&] { awaitReady(); })->fork(); });
  };
  pool()->invoke(forkAWaiter());
  awaitReady();
  pool().awaitRest();

  // The same where `helpQuiesce` has stolen it from a worker that is held.
  ready = false;
  start(2);
  Latch forked;
  const auto [holder, helper] = launchPair(
      [&] {
        forkAWaiter()->fork();
        forked.countDown();
        awaitReady();
      },
      [&] {
        forked.await();
        Task::helpQuiesce();
      });
  holder->join();
  helper->join();
}

TEST_F(Lifetime, ARefMayBeMadeFromAPlainPointerWhileAThiefIsTheOnlyOwner) {
  for (int round = 0; round < 2000; ++round) {
    std::atomic<bool> finished{false};
    std::atomic<bool> destroyed{false};
    ready = false;
    Ref<Job> only = task([&, token = whenDestroyed([&] { destroyed = true; })] {
      ready = true;
      while (!finished) Thread::yield();
    });
    Job* const plain = only.get();
    pool()->execute(std::move(only));
    for (int copies = 1; !ready; ++copies) {
      static_cast<void>(Ref<Job>(plain));
      if (copies % 1024 == 0) Thread::yield();
    }
    EXPECT_FALSE(destroyed);
    finished = true;
    while (!destroyed) Thread::yield();
  }
}

// Covers: hazard:E15
TEST_F(Lifetime, AChildOutlivesAParentThatThrew) {
  start(2);
  auto parent = launch([&, token = whenDestroyed([&] { ran.add("parent destroyed"); })] {
    haveThiefForkA([&] { waitAtGate(); });
    boom();
  });
  seeCall("join", [&] { return parent->join(); });
  parent.reset();
  eventually([&] { return a->isDone() && ran.entries().size() == 2; });
  release();
  pool().awaitRest();
  see("ran", sorted(ran.entries()));
  expectSeen("join=throws Boom; ran=[a, parent destroyed]");
}

// Covers: hazard:A3
TEST_F(Lifetime, ATasksDestructorMayForkAndSubmit) {
  hold();
  pool()->execute(task([token = whenDestroyed([&] {
                          a->fork();
                          pool()->execute(b);
                        })] {}));
  release();
  pool().awaitRest();
  see("states", states({a, b}));
  expectSeen("states=[normal, normal]");
}

// Covers: hazard:F8
TEST_F(Lifetime, ATaskThatMakeHasNotFinishedIsRefused) {
  struct ForksItself final : Job {
    ForksItself() : Job("r", nullptr) { fork(); }
  };
  Job onStack("r", nullptr);
  inside([&] {
    seeCall("all", [] { make<ForksItself>(); });
    seeCall("all", [&] { onStack.fork(); });
    seeCall("all", [&] { onStack.join(); });
    seeCall("all", [&] { onStack.invoke(); });
    seeCall("all", [&] { onStack.get(); });
    seeCall("all", [&] { onStack.get(kLong); });
    seeCall("all", [&] { pool()->submit(Ref<Job>(&onStack)); });
  });
  expectSeen("all=throws invalid_argument (7 times)");
}

// Covers: hazard:F6 hazard:F7
TEST_F(Lifetime, ALongChainOfTasksIsDestroyedInBoundedStack) {
  struct Link final : fj::RecursiveAction {
    void compute() override {}
    Ref<Link> next;
  };
  start({.stackSize = 256 << 10});
  inside([&] {
    const std::ptrdiff_t before = bytesInUse();
    Ref<Link> head;
    for (int i = 0; i < 30'000; ++i) {
      Ref<Link> link = make<Link>();
      link->next = std::move(head);
      head = std::move(link);
    }
    for (int i = 0; i < 10; ++i) head = head->next;
    head.reset();
    forkjoin::port::releaseSpareBlocks();
    EXPECT_LT(bytesInUse() - before, 100'000);
  });
}

TEST_F(Lifetime, AFinalTaskThatOverridesDisposeEndsThroughIt) {
  struct Disposing final : fj::RecursiveAction {
    explicit Disposing(int& count) : disposals(count) {}
    void compute() override {}
    void dispose() const noexcept override {
      ++disposals;
      fj::RecursiveAction::dispose();
    }
    int& disposals;
  };
  int disposals = 0;
  make<Disposing>(disposals).reset();
  EXPECT_EQ(disposals, 1);
}

TEST_F(Lifetime, TheBlocksOfABurstOfTasksGoWithThePool) {
  port::emptyBlockCache();  // of what earlier tests left
  const std::ptrdiff_t before = bytesInUse();
  const auto burst = [] {
    std::vector<Ref<fj::ForkJoinTaskBase>> tasks(30'000);
    for (auto& task : tasks) task = fj::ForkJoinTaskBase::adapt([] {});
  };
  fj::ForkJoinPool(1).submit(burst)->join();
  port::emptyBlockCache();  // which holds a slab or two for each size that making the pool used
  EXPECT_LT(bytesInUse() - before, 30'000);
  burst();
  // This thread's cache keeps up to 512 of the blocks, and with them their slabs.
  EXPECT_LT(bytesInUse() - before, 200'000);
  port::emptyBlockCache();
  EXPECT_LT(bytesInUse() - before, 30'000);
}

TEST_F(Lifetime, AQueueThatWasBeingReadWhenItsWorkerEndedGoesWithThePool) {
  struct Queue final : port::HazardObject {
    explicit Queue(bool& flag) : isGone(flag) {}
    ~Queue() override { isGone = true; }
    bool& isGone;
  };
  static bool isGone;  // outlives a failure
  isGone = false;
  {
    const fj::ForkJoinPool unused(1);
    auto queue = make<Queue>(isGone);
    const port::Atomic<Queue*> registry{queue.get()};
    const auto reader = port::HazardPtr<Queue>::read(registry);
    queue.reset();
    EXPECT_FALSE(isGone);
  }
  EXPECT_TRUE(isGone);
}

// Covers: hazard:G1 hazard:B15
TEST_F(Lifetime, APoolMayBeDestroyedAsSoonAsJoinReturns) {
  for (int round = 0; round < 100; ++round) {
    const Computation computation = recursiveTaskFibonacci(4, Leaves::succeed);
    fj::ForkJoinPool(inCurrentMode({.parallelism = 3})).invoke(computation.task);
    ASSERT_EQ(computation.value(), 3);
  }
}

// Covers: hazard:G2 hazard:G3 hazard:G4
TEST_F(Lifetime, ATaskMayDestroyItsOwnPool) {
  static_assert(std::is_final_v<fj::ForkJoinPool> &&
                !std::is_move_constructible_v<fj::ForkJoinPool>);
  auto doomed = std::make_unique<fj::ForkJoinPool>(inCurrentMode({.parallelism = 1}));
  Ref<fj::ForkJoinWorkerThread> worker;
  const auto destroyer = doomed->submit(task([&] {
    worker = Ref<fj::ForkJoinWorkerThread>(fj::ForkJoinWorkerThread::current());
    awaitReady();
    doomed.reset();
    see("shutdown", Task::getPool()->isShutdown());
    a->fork();
  }));
  ready = true;
  destroyer->join();
  worker->join();
  see("a", state(a));
  see("terminated", worker->getPool()->isTerminated());
  expectSeen("shutdown=true; a=normal; terminated=true");
}

// Covers: hazard:B7 hazard:B8
TEST_F(Lifetime, AWorkerObjectMayOutliveItsThreadAndPool) {
  Ref<fj::ForkJoinWorkerThread> worker;
  fj::ForkJoinPool(inCurrentMode({.parallelism = 1})).invoke(task([&] {
    worker = Ref<fj::ForkJoinWorkerThread>(fj::ForkJoinWorkerThread::current());
  }));
  worker->interrupt();
  EXPECT_FALSE(worker->isAlive());
  EXPECT_TRUE(worker->getPool()->isTerminated());
}

// Covers: hazard:G5
TEST_F(Lifetime, TheDestructorWaitsThroughAnInterruptAndCancelsWhatCannotRun) {
  const Thread caller = Thread::currentThread();
  const auto slow = task([&] { awaitBlocked(caller.record()); });
  interruptSelf();
  TestPool({})->execute(slow);
  TestPool({.admit = [](int /*call*/) { return false; }})->execute(a);
  see("states", states({slow, a}));
  see("flagAfter", Thread::interrupted());
  expectSeen("states=[normal, cancelled]; flagAfter=true");
}

// A submitter is in the factory when the destructor finds no worker, and starts one while the
// destructor cancels what is queued.
// Covers: hazard:G5
TEST_F(Lifetime, ATaskThatARacingSubmissionStartsOutlivesThePool) {
  struct SlowToCancel final : Job {
    explicit SlowToCancel(Body body) : Job("slow", nullptr), delay(std::move(body)) {}
    bool cancel(bool mayInterruptIfRunning) override {
      delay();
      return Job::cancel(mayInterruptIfRunning);
    }
    const Body delay;
  };
  int factoryCalls = 0;
  Ref<fj::ForkJoinWorkerThread> worker;
  const auto factory = [&](fj::ForkJoinPool& pool) -> Ref<fj::ForkJoinWorkerThread> {
    if (++factoryCalls != 2) return nullptr;
    waitAtGate();
    return worker = fj::ForkJoinPool::defaultForkJoinWorkerThreadFactory(pool);
  };
  auto owner =
      std::make_unique<fj::ForkJoinPool>(inCurrentMode({.parallelism = 1, .factory = factory}));
  const Ref<fj::PoolCore> core(&fj::Internals::core(*owner));

  std::atomic<bool> submitted{false};
  Latch poolIsGone;
  Thread submitter = blockedOutsider([&] {
    core->standIn.execute(make<SlowToCancel>([&] {
      release();
      eventually([&] { return submitted && ready; });
    }));
    core->standIn.execute(task([&, token = whenDestroyed([&] { ran.add("destroyed"); })] {
      ready = true;
      poolIsGone.awaitUninterruptibly();
    }));
    submitted = true;
  });
  owner.reset();
  see("whileRunning", ran.entries());
  poolIsGone.countDown();
  submitter.join();
  worker->join();
  see("after", ran.entries());
  expectSeen("whileRunning=[]; after=[destroyed]");
}

// Covers: hazard:G5 hazard:B14
TEST_F(Lifetime, WhatADyingWorkerForksIsCancelledWithThePool) {
  const auto forkOnTheWayOut = [&](fj::ForkJoinWorkerThread& /*worker*/,
                                   const std::exception_ptr& /*exception*/) { a->fork(); };
  struct Dying final : fj::ForkJoinWorkerThread {
    using ForkJoinWorkerThread::ForkJoinWorkerThread;
    void onTermination(std::exception_ptr exception) override {
      ForkJoinWorkerThread::onTermination(exception);
      boom();
    }
  };
  const auto factory = [](fj::ForkJoinPool& pool) { return make<Dying>(pool); };
  fj::ForkJoinPool(
      inCurrentMode({.parallelism = 1, .factory = factory, .handler = forkOnTheWayOut}))
      .invoke(b);
  EXPECT_EQ(state(a), "cancelled");
}

// In exact mode a submission can slip in after termination, and then waits for the destructor.
// Covers: hazard:G6
TEST_F(Lifetime, NoSubmissionThatRacesWithShutdownIsLeftPending) {
  for (int round = 0; round < 40; ++round) {
    Tasks accepted;
    {
      TestPool racing({.parallelism = 2});
      Latch first;
      const Thread submitter(Body([&] {
        try {
          for (int i = 0; i < 200; ++i, first.countDown())
            accepted.push_back(racing->submit(task()));
        } catch (const forkjoin::RejectedExecutionException&) {
          // The usual end.
        }
      }));
      first.await();
      round % 2 == 0 ? racing->shutdown() : static_cast<void>(racing->shutdownNow());
    }
    for (const Ref<Task>& each : accepted) ASSERT_TRUE(each->isDone());
  }
}

// Covers: hazard:G7
TEST_F(Lifetime, AWorkerThatDestroysAnotherPoolIsReplacedMeanwhile) {
  inside([&] {
    a->fork();
    TestPool({})->execute(task([&] { awaitDone(a); }));
    see("aRanHere", a->ranHere());
  });
  expectSeen("aRanHere=false");
}

// Covers: hazard:G2 hazard:G8
TEST_F(Lifetime, ATaskMayCallExitWithItsPoolAStatic) {
  inFreshProcess([] {
    static fj::ForkJoinPool own(inCurrentMode({.parallelism = 2}));
    own.invoke(task([] { std::exit(EXIT_SUCCESS); }));
    ADD_FAILURE() << "exit returned";
  });
}

// Covers: hazard:G9
TEST_F(Lifetime, StaticAndThreadLocalDestructorsMayStillUseTasksAndPools) {
  inFreshProcess(
      [] {
        const auto usePool = [] {
          const auto failed = task(boom);
          fj::ForkJoinPool(inCurrentMode({.parallelism = 1})).submit(failed)->quietlyJoin();
          std::fputs(show(failed->getException()).c_str(), stderr);
        };
        static const std::shared_ptr<void> atExit = whenDestroyed(usePool);
        Thread(Body([&] { thread_local const auto atThreadExit = whenDestroyed(usePool); })).join();
      },
      "BoomBoom");
}

// Covers: hazard:B11 hazard:B12
TEST_F(Lifetime, AWorkerThatIsNeverStartedLeavesNoTrace) {
  struct Stillborn final : fj::ForkJoinWorkerThread {
    explicit Stillborn(fj::ForkJoinPool& pool) : ForkJoinWorkerThread(pool) { boom(); }
  };
  const auto factory = [&](fj::ForkJoinPool& pool) {
    seeCall("constructor", [&] { make<Stillborn>(pool); });
    see("discardedIsAlive", make<fj::ForkJoinWorkerThread>(pool)->isAlive());
    return make<fj::ForkJoinWorkerThread>(pool);
  };
  fj::ForkJoinPool wasteful(inCurrentMode({.parallelism = 1, .factory = factory}));
  see("invoke", wasteful.invoke(a));
  wasteful.shutdown();
  see("await", wasteful.awaitTermination(kLong));
  expectSeen("constructor=throws Boom; discardedIsAlive=false; invoke=a; await=true");
}

TEST_F(Lifetime, AWorkerMadeForAnotherPoolIsRefused) {
  const auto factory = [&](fj::ForkJoinPool& /*own*/) {
    return make<fj::ForkJoinWorkerThread>(*pool());
  };
  fj::ForkJoinPool confused(inCurrentMode({.parallelism = 1, .factory = factory}));
  seeCall("execute", [&] { confused.execute(a); });
  see("size", confused.getPoolSize());
  expectSeen("execute=throws invalid_argument; size=0");
}

long addressSpaceInUse() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

std::ptrdiff_t threadsOfProcess() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Covers: hazard:B5 hazard:B10
TEST_F(Lifetime, WorkersThatEndGiveBackTheirQueuesAndStacksWhileThePoolLives) {
  constexpr int kWorkers = 60;
  constexpr long kStack = 8 << 20;
  start({.admit = [&](int /*call*/) { return ready.exchange(false); },
         .onStart =
             [](int /*worker*/, const Body& base) {
               base();
               boom();
             },
         .stackSize = kStack});
  const auto loseWorkers = [&](int count) {
    const std::ptrdiff_t threadsBefore = threadsOfProcess();
    for (int i = 0; i < count; ++i) {
      ready = true;
      pool()->execute(a);
      pool().awaitRest();
      pool()->pollSubmission();
    }
    // A thread that has left its pool may still be exiting, and the heap's figures are not yet
    // final.
    eventually([&] { return threadsOfProcess() <= threadsBefore; });
  };
  loseWorkers(65);  // which also gives the pool's logs room for 128
  const std::ptrdiff_t heapBefore = bytesInUse();
  const long addressSpaceBefore = addressSpaceInUse();
  loseWorkers(kWorkers);
  EXPECT_EQ(pool().threadsCreated(), 65 + kWorkers);
  EXPECT_LT(bytesInUse() - heapBefore, kWorkers * 256);
  EXPECT_LT(addressSpaceInUse() - addressSpaceBefore, kWorkers * kStack * 3 / 4);
}

// Covers: hazard:B3
TEST_F(Lifetime, OutgrownArraysTakeLessRoomThanTheNewest) {
  inside([&] {
    constexpr std::ptrdiff_t kFinalArray = 32768 * sizeof(void*);
    const std::ptrdiff_t before = bytesInUse();
    for (int i = 0; i < 20'000; ++i) a->fork();
    EXPECT_GT(bytesInUse() - before, kFinalArray);
    EXPECT_LT(bytesInUse() - before, 2 * kFinalArray);
  });
}

}  // namespace
}  // namespace conformance
