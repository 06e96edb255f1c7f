// Pools on a machine that runs out of threads, or whose workers die as they start.
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <system_error>
#include <vector>

namespace refusals {
namespace {

template <class PoolType, class Options, class WorkerType, class Base>
struct Design {
  using Pool = PoolType;
  using Task = Base;

  // Only the first `sound` workers get past `onStart`. The others queue a task there, and throw.
  static Options withFailingStarts(int parallelism, int sound) {
    struct Worker final : WorkerType {
      Worker(Pool& pool, bool isSound) : WorkerType(pool), isSound_(isSound) {}
      void onStart() override {
        if (isSound_) return;
        Task::adapt([] {})->fork();
        throw std::runtime_error("no configuration");
      }
      const bool isSound_;
    };
    return {.parallelism = parallelism,
            .factory =
                [sound, made = 0](Pool& pool) mutable {
                  return forkjoin::port::make<Worker>(pool, ++made <= sound);
                },
            .handler = [](auto& /*worker*/, const auto& /*exception*/) {}};
  }

  // The first worker's `onStart` waits for a task that it has submitted.
  static Options withWaitingStart() {
    struct Worker final : WorkerType {
      Worker(Pool& pool, bool waits) : WorkerType(pool), waits_(waits) {}
      void onStart() override {
        WorkerType::onStart();
        if (waits_) Task::getPool()->submit([] {})->join();
      }
      const bool waits_;
    };
    return {.parallelism = 1, .factory = [made = 0](Pool& pool) mutable {
              return forkjoin::port::make<Worker>(pool, ++made == 1);
            }};
  }

  static int fib(int n) {
    if (n < 2) return n;
    const auto left = Task::adapt([n] { return fib(n - 1); });
    left->fork();
    const int right = fib(n - 2);
    return left->join() + right;
  }
};

void check(bool holds, const char* what) {
  if (!holds) forkjoin::failCheck(what);
}

// The threads include the program's own.
void exploreWith(std::size_t threads, const std::function<void()>& body) {
  const auto report = forkjoin::explore(
      {.schedules = 40, .checkPools = false, .settings = {.maxLiveThreads = threads}}, body);
  EXPECT_FALSE(report.failed()) << report.summary();
}

template <class D>
class RefusedThreads : public testing::Test {};

namespace seven = forkjoin::jdk7;
namespace eight = forkjoin::jdk8;
using Designs = testing::Types<Design<seven::ForkJoinPool, seven::PoolOptions,
                                      seven::ForkJoinWorkerThread, seven::ForkJoinTaskBase>,
                               Design<eight::ForkJoinPool, eight::PoolOptions,
                                      eight::ForkJoinWorkerThread, eight::ForkJoinTaskBase>>;
TYPED_TEST_SUITE(RefusedThreads, Designs, );

TYPED_TEST(RefusedThreads, TheWorkersThatThereAreFinishTheWork) {
  for (const std::size_t workers : {1U, 3U}) {
    exploreWith(1 + workers, [] {
      typename TypeParam::Pool pool(8);
      const auto first = pool.submit([] { return TypeParam::fib(5); });
      const int sum = pool.invoke([] {
        return forkjoin::port::ParallelReduce<typename TypeParam::Task>()(0, 8, 0, std::negate<>(),
                                                                          std::plus<>());
      });
      check(sum == -28 && first->join() == 5, "a wrong result");
    });
  }
}

TYPED_TEST(RefusedThreads, ACallIntoAnotherPoolCancelsNothing) {
  exploreWith(3, [] {
    typename TypeParam::Pool pool(1);
    typename TypeParam::Pool other(1);
    other.invoke([] {});
    const auto first = pool.submit([&] { other.invoke([] {}); });
    pool.submit([] {})->join();
    first->join();
  });
}

TYPED_TEST(RefusedThreads, OneSpareIsEnoughForAJoinInOnStart) {
  exploreWith(3, [] {
    typename TypeParam::Pool pool(TypeParam::withWaitingStart());
    check(pool.invoke([] { return true; }), "a wrong result");
  });
}

TYPED_TEST(RefusedThreads, AFewAreEnoughForInvokeAnyInALoop) {
  exploreWith(8, [] {
    typename TypeParam::Pool pool(1);
    const std::vector<std::function<int()>> callables{[] { return 1; }};
    const auto ask = [&](int /*index*/) { return pool.invokeAny(callables); };
    const int sum = pool.invoke([&] {
      return forkjoin::port::ParallelReduce<typename TypeParam::Task>()(0, 24, 0, ask,
                                                                        std::plus<>(), 1);
    });
    check(sum == 24, "a wrong result");
  });
}

TYPED_TEST(RefusedThreads, AndForTwoPoolsThatCallEachOthersInvokeAny) {
  exploreWith(8, [] {
    typename TypeParam::Pool left(1);
    typename TypeParam::Pool right(1);
    forkjoin::Latch bothAreIn(2);
    const auto ask = [&](typename TypeParam::Pool& other) {
      bothAreIn.countDown();
      bothAreIn.await();
      return other.invokeAny(std::vector<std::function<int()>>{[] { return 1; }});
    };
    const auto first = left.submit([&] { return ask(right); });
    check(right.invoke([&] { return ask(left); }) + first->join() == 2, "a wrong result");
  });
}

TYPED_TEST(RefusedThreads, ABlockerThatCannotHaveItsSpareIsTold) {
  exploreWith(2, [] {
    typename TypeParam::Pool pool(1);
    try {
      pool.invoke([] { forkjoin::port::Blocking<typename TypeParam::Pool>()([] {}); });
      check(false, "it blocked");
    } catch (const std::system_error&) {
      check(pool.invoke([] { return true; }), "the worker was lost");
    }
  });
}

TYPED_TEST(RefusedThreads, WithNoWorkerEachSubmitterIsToldOrItsTaskIsCancelled) {
  exploreWith(2, [] {
    typename TypeParam::Pool pool(1);
    forkjoin::Latch bothAreThrough(2);
    const auto submit = [&] {
      try {
        const auto task = pool.submit([] {});
        task->quietlyJoin();
        check(task->isCancelled(), "a task ran");
      } catch (const std::system_error&) {
        // It has been told.
      }
      bothAreThrough.countDown();
      bothAreThrough.await();
    };
    const forkjoin::Thread other(submit);
    submit();
  });
}

TYPED_TEST(RefusedThreads, IfEveryStartFailsTheTasksAreCancelledAndTheBirthsEnd) {
  exploreWith(100, [] {
    typename TypeParam::Pool pool(TypeParam::withFailingStarts(3, 0));
    const auto task = pool.submit([] {});
    task->quietlyJoin();
    check(task->isCancelled(), "it ran");
    forkjoin::Thread::sleep(std::chrono::seconds(1));
    check(pool.getPoolSize() == 0, "workers are still being born");
  });
}

TYPED_TEST(RefusedThreads, ButNotWhileABlockedWorkerMayComeBack) {
  exploreWith(100, [] {
    typename TypeParam::Pool pool(TypeParam::withFailingStarts(1, 1));
    const auto pause = [] { forkjoin::Thread::sleep(std::chrono::seconds(1)); };
    pool.execute([&] { forkjoin::port::Blocking<typename TypeParam::Pool>()(pause); });
    pool.submit([] {})->join();
  });
}

}  // namespace
}  // namespace refusals
