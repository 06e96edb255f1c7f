// Long runs on real threads, compiled once for each variant. FORKJOIN_SOAK_SECONDS and
// FORKJOIN_SOAK_ROUNDS set their length; without them each test is a short sample.
#include FORKJOIN_VARIANT_HEADER
#include <forkjoin/port/base/description.hpp>

#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace fj = forkjoin::FORKJOIN_VARIANT;
using forkjoin::Thread;
using Clock = std::chrono::steady_clock;
using Task = fj::Ref<fj::ForkJoinTaskBase>;
using namespace std::chrono_literals;

long setting(const char* name, long otherwise) {
  const char* const text = std::getenv(name);
  return text == nullptr ? otherwise : std::stol(text);
}

// Two tests share the time.
auto endOfTimedTest() { return Clock::now() + setting("FORKJOIN_SOAK_SECONDS", 2) * 500ms; }

// SIGALRM ends the process if the next call does not come in time.
void expectProgress() { alarm(120); }

struct Boom : std::runtime_error {
  Boom() : std::runtime_error("boom") {}
};

struct Census {
  std::atomic<long> liveTasks{0};
  std::atomic<long> bodies{0};
  std::atomic<long> secondRuns{0};
  std::atomic<long> wrongResults{0};
  std::atomic<long> births{0};
};

class Nap final : public fj::ForkJoinPool::ManagedBlocker {
 public:
  bool isReleasable() override { return false; }
  bool block() override {
    Thread::sleep(200us);
    return true;
  }
};

// Counts the nodes of its own tree, which may block, throw or cancel on the way.
class Node final : public fj::RecursiveTask<long> {
 public:
  Node(Census& census, int depth, std::uint_fast32_t seed)
      : census_(census), depth_(depth), dice_(seed) {
    ++census_.liveTasks;
  }
  ~Node() override { --census_.liveTasks; }

  long compute() override {
    ++census_.bodies;
    if (ran_.exchange(true)) ++census_.secondRuns;
    if (oneIn(60)) throw Boom();
    if (Nap nap; oneIn(20)) fj::ForkJoinPool::managedBlock(nap);
    if (depth_ == 0) return 1;

    auto first = fj::make<Node>(census_, depth_ - 1, dice_());
    auto second = fj::make<Node>(census_, depth_ - 1, dice_());
    first->fork();
    second->fork();
    if (oneIn(60)) first->cancel();
    if (oneIn(3)) std::swap(first, second);
    const long nodes = second->join();
    const long total = 1 + nodes + first->join();
    if (total != (2L << depth_) - 1) ++census_.wrongResults;
    return total;
  }

 private:
  bool oneIn(unsigned odds) { return dice_() % odds == 0; }

  Census& census_;
  const int depth_;
  std::minstd_rand dice_;
  std::atomic<bool> ran_{false};
};

class ShortLived final : public fj::ForkJoinWorkerThread {
 public:
  ShortLived(fj::ForkJoinPool& pool, bool doomed) : ForkJoinWorkerThread(pool), doomed_(doomed) {}

 private:
  void onStart() override {
    ForkJoinWorkerThread::onStart();
    if (doomed_) throw Boom();
  }

  const bool doomed_;
};

void ignoreException(fj::ForkJoinWorkerThread& /*worker*/, const std::exception_ptr& /*boom*/) {}

// With `failEvery`, workers are now and then refused, thrown at, or doomed.
fj::ForkJoinWorkerThreadFactory factoryFor(Census& census, long failEvery) {
  return [&census, failEvery](fj::ForkJoinPool& pool) -> fj::Ref<fj::ForkJoinWorkerThread> {
    const long birth = ++census.births;
    const long fate = failEvery != 0 && birth % failEvery == 0 ? birth / failEvery % 3 : -1;
    if (fate == 0) return nullptr;
    if (fate == 1) throw Boom();
    return fj::make<ShortLived>(pool, fate == 2);
  };
}

void submitUntilRejected(fj::ForkJoinPool& pool, Census& census, unsigned seed,
                         std::vector<Task>& accepted) {
  std::minstd_rand dice(seed);
  for (int count = 0; count < 40; ++count) {
    try {
      const int depth = static_cast<int>(dice() % 5);
      const Task task = pool.submit(fj::make<Node>(census, depth, dice()));
      accepted.push_back(task);
      if (dice() % 10 == 0) task->cancel();
      if (dice() % 10 == 0) pool.execute([] { throw Boom(); });
      if (dice() % 10 == 0) static_cast<void>(pool.toString());
      if (dice() % 4 == 0) task->get(2ms);
    } catch (const forkjoin::RejectedExecutionException&) {
      return;
    } catch (const std::runtime_error&) {
      // The factory's, the task's, or a timeout.
    }
  }
}

void runOnePool(Census& census, unsigned seed) {
  constexpr std::size_t kSubmitters = 8;
  std::mt19937 dice(seed);
  const bool faulty = dice() % 3 == 0;
  fj::ForkJoinPool pool({.parallelism = static_cast<int>(1 + dice() % 6),
                         .asyncMode = dice() % 4 == 0,
                         .factory = factoryFor(census, faulty ? 4 : 0),
                         .handler = ignoreException,
                         .stackSize = 1 << 20});
  std::vector<std::vector<Task>> accepted(kSubmitters);
  {
    std::vector<Thread> submitters;
    for (std::vector<Task>& own : accepted) {
      submitters.emplace_back([&, ownSeed = static_cast<unsigned>(dice())] {
        submitUntilRejected(pool, census, ownSeed, own);
      });
    }
    Thread::sleep(std::chrono::microseconds(dice() % 30'000));
    // A pool that has been refused a worker may never finish by itself.
    if (faulty || dice() % 2 == 0) {
      pool.shutdownNow();
    } else {
      pool.shutdown();
    }
  }
  ASSERT_TRUE(pool.awaitTermination(60s)) << pool.snapshot().toString();
  for (const std::vector<Task>& own : accepted) {
    for (const Task& task : own) ASSERT_TRUE(task->isDone()) << pool.snapshot().toString();
  }
}

TEST(Soak, EveryTaskEndsOnceAndIsFreedWhateverHappensToThePool) {
  const auto end = endOfTimedTest();
  Census census;
  unsigned pools = 0;
  while (Clock::now() < end) {
    expectProgress();
    SCOPED_TRACE("seed " + std::to_string(++pools));
    ASSERT_NO_FATAL_FAILURE(runOnePool(census, pools));
    ASSERT_EQ(census.liveTasks, 0);
    ASSERT_EQ(census.secondRuns, 0);
    ASSERT_EQ(census.wrongResults, 0);
  }
  std::cout << pools << " pools, " << census.births << " factory calls, " << census.bodies
            << " task bodies\n";
}

// Counts the leaves of a tree of lambdas. Each body writes to its caller's frame with nothing to
// order that but the call, so a sanitizer sees one that is late.
long countLeaves(Census& census, int depth, std::uint_fast32_t seed) {
  std::minstd_rand dice(seed);
  ++census.bodies;
  if (dice() % 100 == 0) throw Boom();
  if (dice() % 20 == 0) fj::blocking([] { Thread::sleep(200us); }, 4);
  if (depth == 0) return 1;

  std::vector<long> leaves(3);
  const auto visit = [&, base = dice()](std::size_t child) {
    return leaves[child] = countLeaves(census, depth - 1, base + child);
  };
  const auto form = dice() % 4;
  if (form == 0) {
    fj::parallelInvoke([&] { visit(0); }, [&] { visit(1); }, [&] { visit(2); });
  } else if (form == 1) {
    fj::parallelFor(0, leaves.size(), visit);
  } else if (form == 2) {
    return fj::parallelReduce(0, leaves.size(), 0L, visit, std::plus<>());
  } else {
    fj::TaskGroup group;
    group.fork([&] { visit(0); });
    group.fork([&] { group.fork([&] { visit(1); }); });
    visit(2);
    group.join();
  }
  return leaves[0] + leaves[1] + leaves[2];
}

void invokeUntilRejected(fj::ForkJoinPool& pool, Census& census, unsigned seed) {
  std::minstd_rand dice(seed);
  for (int count = 0; count < 40; ++count) {
    try {
      long leaves = 0;
      pool.invoke([&] { leaves = countLeaves(census, 3, dice()); });
      if (leaves != 27) ++census.wrongResults;
    } catch (const forkjoin::RejectedExecutionException&) {
      return;
    } catch (const std::runtime_error&) {
      // The factory's, a body's, or a cancellation.
    }
  }
}

TEST(Soak, NoLambdaOutlivesItsCallWhateverHappensToThePool) {
  const auto end = endOfTimedTest();
  Census census;
  unsigned pools = 0;
  while (Clock::now() < end) {
    expectProgress();
    std::mt19937 dice(++pools);
    fj::ForkJoinPool pool({.parallelism = static_cast<int>(1 + dice() % 6),
                           .asyncMode = dice() % 4 == 0,
                           .factory = factoryFor(census, dice() % 3 == 0 ? 4 : 0),
                           .handler = ignoreException,
                           .stackSize = 1 << 20});
    {
      std::vector<Thread> callers;
      for (int i = 0; i < 4; ++i) {
        callers.emplace_back([&, ownSeed = static_cast<unsigned>(dice())] {
          invokeUntilRejected(pool, census, ownSeed);
        });
      }
      Thread::sleep(std::chrono::microseconds(dice() % 30'000));
      pool.shutdownNow();
    }
    const long bodiesByLastReturn = census.bodies;
    ASSERT_TRUE(pool.awaitTermination(60s)) << pool.snapshot().toString();
    ASSERT_EQ(census.bodies, bodiesByLastReturn) << "seed " << pools;
    ASSERT_EQ(census.wrongResults, 0) << "seed " << pools;
  }
  std::cout << pools << " pools, " << census.bodies << " lambda bodies\n";
}

TEST(Soak, ASubmissionThatRacesAShutdownIsRejectedOrEnds) {
  const long races = setting("FORKJOIN_SOAK_ROUNDS", 200);
  long accepted = 0;
  for (long race = 0; race < races; ++race) {
    expectProgress();
    fj::ForkJoinPool pool(1);
    std::vector<Task> tasks;
    std::atomic<bool> submitting{false};
    Thread stopper([&] {
      while (!submitting) Thread::yield();
      race % 2 == 0 ? pool.shutdown() : static_cast<void>(pool.shutdownNow());
    });
    // Submitting until refused makes every round a race. Yielding keeps the queue short, so that an
    // orderly shutdown can find it empty.
    EXPECT_THROW(
        for (;;) {
          tasks.push_back(pool.submit([] {}));
          submitting = true;
          if (tasks.size() % 16 == 0) Thread::yield();
        },
        forkjoin::RejectedExecutionException);
    stopper.join();
    ASSERT_TRUE(pool.awaitTermination(60s)) << pool.snapshot().toString();
    for (const Task& task : tasks) ASSERT_TRUE(task->isDone()) << "lost in race " << race;
    accepted += static_cast<long>(tasks.size());
  }
  std::cout << races << " races, " << accepted << " tasks accepted, none lost\n";
}

// A thread-local's destructor runs after its worker has left the pool, and this one keeps it there.
struct SlowExit {
  forkjoin::Latch& exiting;
  forkjoin::Latch& release;
  ~SlowExit() {
    exiting.countDown();
    release.awaitUninterruptibly();
  }
};

TEST(Soak, AWorkerThatIsSlowToExitHoldsUpNoOther) {
  expectProgress();
  forkjoin::Latch bothRunning(2);
  forkjoin::Latch exiting;
  forkjoin::Latch release;
  fj::ForkJoinPool pool(2);
  const auto meet = [&] {
    bothRunning.countDown();
    bothRunning.awaitUninterruptibly();
  };
  pool.execute([&] {
    thread_local const SlowExit slowExit{exiting, release};
    meet();
  });
  std::optional<Thread> other;
  pool.execute([&] {
    other = Thread::currentThread();
    meet();
    exiting.awaitUninterruptibly();
  });
  bothRunning.awaitUninterruptibly();
  pool.shutdownNow();

  other->join();
  EXPECT_EQ(other->getState(), Thread::State::terminated);
  release.countDown();
}

struct Memory {
  std::size_t heapKb = mallinfo2().uordblks / 1024;
  long residentKb = 0;
  long mappedKb = 0;

  Memory() {
    std::ifstream("/proc/self/statm") >> mappedKb >> residentKb;
    mappedKb *= getpagesize() / 1024;
    residentKb *= getpagesize() / 1024;
  }
};

std::ostream& operator<<(std::ostream& out, const Memory& memory) {
  return out << "heap " << memory.heapKb << " KB, resident " << memory.residentKb << " KB, mapped "
             << memory.mappedKb << " KB";
}

// A sanitizer keeps freed memory back, so only Release builds run this.
TEST(ReleaseSoak, MemoryStaysFlatWhileWorkersComeAndGo) {
  const long births = setting("FORKJOIN_SOAK_ROUNDS", 2000);
  std::atomic<long> born{0};
  std::atomic<long> doomedUntil{0};
  const auto factory = [&](fj::ForkJoinPool& pool) {
    return fj::make<ShortLived>(pool, ++born <= doomedUntil);
  };
  fj::ForkJoinPool pool({.parallelism = 2, .factory = factory, .handler = ignoreException});

  // A JDK 7 worker dies only in a hook. A JDK 8 one dies of a runnable.
  if (pool.snapshot().description->java == 7) doomedUntil = births;
  const auto churnUntil = [&](long target) {
    while (born < target) {
      expectProgress();
      pool.execute([] { throw Boom(); });
      pool.submit([] {})->quietlyJoin();
    }
  };

  churnUntil(births / 10);
  const Memory early;
  churnUntil(births);
  const Memory late;
  std::cout << born << " births\nafter a tenth: " << early << "\nat the end: " << late << '\n';

  // A few workers may be on their way in or out. A leak is 64 KB of deque or 8 MB of stack a birth.
  EXPECT_LT(late.heapKb, early.heapKb + 4096);
  EXPECT_LT(late.residentKb, early.residentKb + 16384);
  EXPECT_LT(late.mappedKb, early.mappedKb + 2048L * 1024);
}

std::chrono::microseconds processorTime() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

TEST(ReleaseSoak, AnIdlePoolUsesNoProcessorTime) {
  expectProgress();
  Census census;
  fj::ForkJoinPool pool(4);
  pool.submit(fj::make<Node>(census, 4, 1U))->quietlyJoin();
  while (!pool.isQuiescent()) Thread::yield();

  const auto before = processorTime();
  Thread::sleep(1s);
  const auto used = processorTime() - before;
  std::cout << pool.getPoolSize() << " idle workers used " << used.count() << " us in a second\n";
  EXPECT_LT(used, 20ms);
}

}  // namespace
