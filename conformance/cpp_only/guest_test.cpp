// The pool as a guest in a process: how its workers start, and the memory that it gives back.
#include "support/heap.hpp"
#include "support/test_pool.hpp"

#include <gtest/gtest.h>
#include <pthread.h>

#include <array>
#include <cfenv>
#include <csignal>
#include <thread>

namespace conformance {
namespace {

TEST(Guest, AWorkerHasTheSignalMaskAndTheRoundingOfTheConstructorsThread) {
  const auto change = [](int signal, int rounding) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, signal);
    pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
    std::fesetround(rounding);
  };
  std::thread([&] {
    change(SIGUSR1, FE_UPWARD);
    TestPool pool({});
    change(SIGUSR2, FE_DOWNWARD);
    pool->submit(Body([] {
          sigset_t blocked;
          pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
          EXPECT_EQ(sigismember(&blocked, SIGUSR1), 1);
          EXPECT_EQ(sigismember(&blocked, SIGUSR2), 0);
          EXPECT_EQ(std::fegetround(), FE_UPWARD);
        }))
        ->join();
  }).join();
}

// The queue's array stays, at up to 16 bytes for each task.
constexpr int kBurst = 100'000;
constexpr std::ptrdiff_t kKeptAfterBurst = 16 * kBurst + (std::ptrdiff_t{3} << 20);

TEST(Guest, TheMemoryOfABurstGoesBackWhileThePoolIsIdle) {
  for (const bool submitterFrees : {false, true}) {
    Latch release;
    TestPool pool({});
    const std::ptrdiff_t before = bytesInUse();
    pool->execute(Body([&] { release.await(); }));
    Tasks kept;
    for (int i = 0; i < kBurst; ++i) {
      Ref<Task> task = pool->submit([ballast = std::array<char, 100>()] { return ballast[0]; });
      if (submitterFrees) kept.push_back(std::move(task));
    }
    EXPECT_GT(bytesInUse() - before, 2 * kKeptAfterBurst);
    release.countDown();
    pool.awaitRest();
    kept = Tasks();
    EXPECT_TRUE(within(kLong, [&] { return bytesInUse() - before < kKeptAfterBurst; }));
  }
}

}  // namespace
}  // namespace conformance
