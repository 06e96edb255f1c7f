// Thread, Latch and Mutex.
#include "port/native/native_thread.hpp"
#include "support/outcome.hpp"
#include "support/watchdog.hpp"

#include <forkjoin/latch.hpp>
#include <forkjoin/mutex.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/thread.hpp>

#include <gtest/gtest.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>

namespace conformance {
namespace {

using forkjoin::Latch;
using forkjoin::Thread;
using Body = std::function<void()>;

class Threads : public testing::Test, public Facts {
 protected:
  static Thread blocked(Body body) {
    Thread thread(std::move(body));
    eventually([&] { return thread.getState() == Thread::State::waiting; });
    return thread;
  }

  Latch latch;
};

TEST_F(Threads, AThreadRunsAMoveOnlyBodyAndItsDestructorJoins) {
  int result = 0;
  {
    const Thread thread([&result, box = std::make_unique<int>(5)] { result = *box; });
  }
  EXPECT_EQ(result, 5);
}

TEST_F(Threads, AStackSizeIsRoundedUpAndNeverWraps) {
  namespace port = forkjoin::port;
  constexpr std::size_t kOddSize = (std::size_t{24} << 20) + 1;
  std::size_t size = 0;
  const auto measure = [&size] {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_destroy(&attributes);
  };
  const auto thread = port::newThread();
  EXPECT_THROW(port::startThread(*thread, port::Runnable(measure), SIZE_MAX), std::system_error);
  port::startThread(*thread, port::Runnable(measure), kOddSize);
  port::reapThread(*thread);
  EXPECT_GE(size, kOddSize);
}

TEST_F(Threads, AThreadIsAliveUntilItsBodyEnds) {
  const Thread thread = blocked([&] { latch.await(); });
  EXPECT_TRUE(thread.isAlive());
  latch.countDown();
  thread.join();
  EXPECT_TRUE(thread.getState() == Thread::State::terminated);
  EXPECT_TRUE(Thread::currentThread().getState() == Thread::State::runnable);
}

TEST_F(Threads, AssigningOverAThreadJoinsItAndMisuseIsNamed) {
  bool firstRan = false;
  Thread first(Body([&] { firstRan = true; }));
  Thread second(Body([&] { seeCall("selfJoin", [] { Thread::currentThread().join(); }); }));
  first = std::move(second);
  see("firstRan", firstRan);
  seeCall("movedFrom", [&] { second.join(); });  // NOLINT(bugprone-use-after-move): the point
  seeCall("nullBody", [] { Thread(Body()).join(); });
  first.join();
  expectSeen(
      "firstRan=true; selfJoin=throws logic_error; movedFrom=throws logic_error; "
      "nullBody=throws invalid_argument:null");
}

TEST_F(Threads, AnExceptionThatLeavesAThreadIsPrintedWithItsName) {
  inFreshProcess(
      [] {
        Thread(Body(boom)).join();
        Thread(Body([] {
          Thread::currentThread().setName("renamed");
          throw Err();
        })).join();
      },
      "\"Thread-0\": Boom\n.*\"renamed\": an exception that is not a std::exception");
}

// Of two such waits at least one ends well after a whole second. It would spin if the system were
// given the seconds alone, as with the wrong layout of a time on a 32-bit target.
TEST_F(Threads, ATimedWaitSleepsUntilItsDeadline) {
  forkjoin::port::Doorbell bell;
  for (int wait = 0; wait < 2; ++wait) {
    int looks = 0;
    const forkjoin::port::Deadline deadline(50'000'000);
    EXPECT_FALSE(bell.sleepUntil([&] { return ++looks < 0; }, deadline));
    EXPECT_TRUE(deadline.hasPassed());
    EXPECT_LT(looks, 10);
  }
}

TEST_F(Threads, AWaitOfCenturiesSleepsUntilItIsRung) {
  constexpr std::int64_t kCentury = 3'155'760'000'000'000'000;
  forkjoin::port::Doorbell bell;
  std::atomic<int> looks{0};
  const Thread sleeper(Body([&] {
    bell.sleepUntil([&] { return ++looks >= 10 || latch.getCount() == 0; },
                    forkjoin::port::Deadline(2 * kCentury));
  }));
  eventually([&] { return looks > 0; });
  EXPECT_FALSE(within(std::chrono::milliseconds(50), [&] { return looks >= 10; }));
  latch.countDown();
  bell.ring();
}

TEST_F(Threads, ThreadsThatThePortDidNotStartAreToldApartByName) {
  inFreshProcess([] {
    EXPECT_EQ(Thread::currentThread().getName(), "main");
    std::thread([] {
      const std::string outer = Thread::currentThread().getName();
      EXPECT_TRUE(outer.starts_with("thread ")) << outer;
      std::thread([&] { EXPECT_NE(Thread::currentThread().getName(), outer); }).join();
    }).join();
  });
}

TEST_F(Threads, AThreadThatThePortDidNotStartCanBeInterruptedToo) {
  std::thread([&] {
    see("before", Thread::interrupted());
    Thread::currentThread().interrupt();
    see("peek", Thread::currentThread().isInterrupted());
    seeCall("sleep", [] { Thread::sleep(std::chrono::seconds(0)); });
    see("after", Thread::interrupted());
  }).join();
  expectSeen("before=false; peek=true; sleep=throws InterruptedException; after=false");
}

// Covers: hazard:G13
TEST_F(Threads, AnInterruptEndsEachInterruptibleWaitAndIsCleared) {
  for (const Body& wait : std::vector<Body>{[] { Thread::sleep(std::chrono::hours::max()); },
                                            [&] { latch.await(); }, [&] { latch.await(kLong); }}) {
    blocked([&] {
      seeCall("wait", wait);
      see("flagAfter", Thread::interrupted());
    }).interrupt();
  }
  expectSeen("wait=throws InterruptedException (3 times); flagAfter=false (3 times)");
}

// Covers: hazard:G13 hazard:D12
TEST_F(Threads, APermitSurvivesAMonitorWaitAndParkKeepsAnInterrupt) {
  Thread(Body([&] {
    forkjoin::port::unpark(Thread::currentThread().record());
    Thread::sleep(std::chrono::milliseconds(1));
    forkjoin::port::park(forkjoin::port::kForever);
    Thread::currentThread().interrupt();
    forkjoin::port::park(forkjoin::port::kForever);
    forkjoin::port::park(forkjoin::port::kForever);
    see("flagAfter", Thread::interrupted());
  })).join();
  expectSeen("flagAfter=true");
}

TEST_F(Threads, ALatchOpensAtZeroAndStaysOpen) {
  Latch two(2);
  two.countDown();
  const auto before = std::chrono::steady_clock::now();
  see("early", two.await(kBrief));
  see("waitedItOut", std::chrono::steady_clock::now() - before >= kBrief);
  two.countDown();
  two.countDown();
  see("late", two.await(std::chrono::seconds(0)));
  see("count", two.getCount());
  seeCall("negative", [] { Latch(-1).countDown(); });
  expectSeen("early=false; waitedItOut=true; late=true; count=0; negative=throws invalid_argument");
}

TEST_F(Threads, AWaiterMayDestroyALatchAsSoonAsItOpens) {
  for (int round = 0; round < 200; ++round) {
    auto owned = std::make_unique<Latch>();
    Latch* const opened = owned.get();
    const Thread opener(Body([opened] { opened->countDown(); }));
    EXPECT_TRUE(owned->await(kLong));
    owned.reset();
  }
}

TEST_F(Threads, UninterruptibleWaitsKeepTheInterrupt) {
  forkjoin::Mutex mutex;
  mutex.lock();
  EXPECT_FALSE(mutex.try_lock());
  const Thread onLatch = blocked([&] {
    latch.awaitUninterruptibly();
    see("latch", Thread::interrupted());
  });
  const Thread onMutex = blocked([&] {
    const std::lock_guard lock(mutex);
    see("mutex", Thread::interrupted());
  });
  onLatch.interrupt();
  onMutex.interrupt();
  EXPECT_FALSE(within(kBrief, [&] { return !onLatch.isAlive() || !onMutex.isAlive(); }));
  latch.countDown();
  mutex.unlock();
  onLatch.join();
  onMutex.join();
  expectSeen("latch=true; mutex=true");
}

TEST_F(Threads, AMutexAdmitsOneThreadAtATime) {
  forkjoin::Mutex mutex;
  int count = 0;
  std::vector<Thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back(Body([&] {
      for (int round = 0; round < 1000; ++round) {
        const std::lock_guard lock(mutex);
        ++count;
      }
    }));
  }
  threads.clear();
  EXPECT_EQ(count, 4000);
}

}  // namespace
}  // namespace conformance
