// Pools and threads in a child of fork(2).
#include "port/memory/slabs.hpp"
#include "support/child.hpp"
#include "support/test_pool.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

namespace conformance {
namespace {

void expectToWork(fj::ForkJoinPool& pool) {
  const Ref<Task> left = Task::adapt(Body([] {}));
  const Ref<Task> right = Task::adapt(Body([] {}));
  pool.submit(Body([&] { Task::invokeAll(left, right); }))->join();
  EXPECT_TRUE(right->isCompletedNormally());
}

void expectANewPoolToWork() {
  fj::ForkJoinPool pool(inCurrentMode({.parallelism = 2}));
  expectToWork(pool);
}

// JDK 7's submission lock, or JDK 8's run-state lock.
template <class Core>
void withPoolLocked(Core& core, const Body& body) {
  if constexpr (requires { core.submissionLock; }) {
    const port::Synchronized lock(core.submissionLock);
    body();
  } else {
    const auto state = core.lockRunState();
    body();
    core.unlockRunState(state);
  }
}

TEST(Forked, TheChildExitsThoughStaticPoolsAndThreadsAreIdleOrBusy) {
  inFreshProcess([] {
    static Latch started(2);
    static Latch release;
    const Body hold = [] {
      started.countDown();
      release.await();
    };
    static fj::ForkJoinPool idle(inCurrentMode({.parallelism = 2}));
    static fj::ForkJoinPool busy(inCurrentMode({.parallelism = 1}));
    static const Thread thread(hold);
    expectToWork(idle);
    busy.execute(hold);
    started.await();
    const Ref<Task> queued = busy.submit(Body([] {}));

    inChild([&] {
      EXPECT_FALSE(thread.isAlive());
      thread.join();
    });
    release.countDown();
    queued->join();
  });
}

TEST(Forked, AnInheritedPoolStartsAfreshWhileItsLockStaysHeld) {
  auto pool = std::make_unique<fj::ForkJoinPool>(inCurrentMode({.parallelism = 1}));
  Latch held(2);
  Latch release;
  const Body hold = [&] {
    held.countDown();
    release.await();
  };
  pool->execute(hold);
  eventually([&] { return held.getCount() == 1; });
  const Ref<Task> queued = pool->submit(Body([] {}));
  const Thread locker(Body([&] { withPoolLocked(fj::Internals::core(*pool), hold); }));
  held.await();

  inChild([&] { pool.reset(); });
  inChild([&] {
    EXPECT_TRUE(pool->isQuiescent());
    EXPECT_FALSE(pool->hasQueuedSubmissions());
    EXPECT_TRUE(pool->submit([&] { return Task::getPool() == pool.get(); })->join());
    expectToWork(*pool);
    inChild([&] { expectToWork(*pool); });
    pool->shutdown();
    EXPECT_TRUE(pool->awaitTermination(kLong));
    EXPECT_TRUE(pool->isTerminated());
    pool.reset();
    EXPECT_FALSE(queued->isDone()) << "it is the parent's to run";
  });
  release.countDown();
  queued->join();
}

TEST(Forked, AnInheritedPoolKeepsItsFactoryAndItsShutdown) {
  TestPool unused({});
  TestPool closed({});
  closed->shutdown();
  inChild([&] {
    expectToWork(*unused);
    EXPECT_GT(unused.factoryCalls(), 0);
    EXPECT_THROW(closed->execute(Body([] {})), forkjoin::RejectedExecutionException);
  });
}

TEST(Forked, TheChildFindsThePortsOwnLocksFree) {
  static std::atomic<int> forksBegun{0};
  ASSERT_EQ(pthread_atfork([] { ++forksBegun; }, nullptr, nullptr), 0);
  for (std::mutex* mutex : {&port::settingsMutex, &port::hazardMutex(), &port::slabMutex()}) {
    std::atomic<bool> locked{false};
    std::thread holder([&, before = forksBegun.load()] {
      const std::lock_guard lock(*mutex);
      locked = true;
      eventually([&] { return forksBegun > before; });
      std::this_thread::sleep_for(kBrief);  // time for a fork that does not wait to go wrong
    });
    eventually([&] { return locked.load(); });
    inChild(expectANewPoolToWork);
    holder.join();
  }
}

TEST(Forked, TheChildFindsMonitorsFree) {
  const port::Object object(port::Kind::other);
  std::atomic<bool> locked{false};
  std::atomic<bool> done{false};
  const Thread holder(Body([&] {
    const port::Synchronized monitor(object);
    locked = true;
    eventually([&] { return done.load(); });
  }));
  eventually([&] { return locked.load(); });
  inChild([&] { port::notifyAllOn(object); });
  done = true;
}

TEST(Forked, TheChildDoesNotWaitForASingletonThatWasBeingMade) {
  static std::atomic<int> begun{0};
  static std::atomic<bool> done{false};
  struct Slow {
    Slow() {
      if (++begun == 1) eventually([] { return done.load(); });
    }
  };
  inFreshProcess([] {
    const Thread maker(Body([] { port::singleton<Slow>(); }));
    eventually([] { return begun == 1; });
    inChild([] {
      port::singleton<Slow>();
      EXPECT_EQ(begun, 2);
    });
    done = true;
  });
}

TEST(Forked, InTheChildOfATaskTheThreadIsAnOutsider) {
  inFreshProcess([] {
    static fj::ForkJoinPool pool(inCurrentMode({.parallelism = 2}));
    pool.invoke(Task::adapt(Body([] {
      inChild([] {
        EXPECT_FALSE(Task::inForkJoinPool());
        expectANewPoolToWork();
        expectToWork(pool);
      });
    })));
  });
}

TEST(Forked, ATaskThatReturnsInTheChildEndsItWithAMessage) {
  inFreshProcess(
      [] {
        fj::ForkJoinPool pool(inCurrentMode({.parallelism = 1}));
        Latch submitted;
        const auto forking = pool.submit([&] {
          submitted.await();
          return forkWithAlarm();
        });
        submitted.countDown();
        EXPECT_EQ(WEXITSTATUS(statusOf(forking->join())), EXIT_FAILURE);
      },
      "The child must exec or exit");
}

}  // namespace
}  // namespace conformance
