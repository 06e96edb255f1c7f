// What must go on working when the process has run out of memory or of thread-specific keys.
#include "support/heap.hpp"
#include "support/watchdog.hpp"

#include <forkjoin/latch.hpp>
#include <forkjoin/port/memory/hazard.hpp>
#include <forkjoin/thread.hpp>

#include <gtest/gtest.h>
#include <pthread.h>

#include <array>
#include <optional>
#include <thread>

namespace conformance {
namespace {

namespace port = forkjoin::port;

TEST(Exhaustion, ANewThreadWaitsParksAndInterruptsWithoutMemory) {
  // More threads than the reserve has cells, so each must give its own back.
  for (int round = 0; round < 4200; ++round) {
    std::thread([] {
      const AllocationLimit limit(0);
      EXPECT_FALSE(forkjoin::Latch().await(std::chrono::nanoseconds(1)));
      forkjoin::Thread::currentThread().interrupt();
      port::park(port::kForever);
      EXPECT_TRUE(forkjoin::Thread::interrupted());
    }).join();
  }
}

TEST(Exhaustion, GuardsTakenWithoutMemoryKeepTheirObjectAlive) {
  struct Watchful final : port::HazardObject {
    explicit Watchful(bool& flag) : deleted(flag) {}
    ~Watchful() override { deleted = true; }
    bool& deleted;
  };
  bool deleted = false;
  auto object = port::make<Watchful>(deleted);
  const port::Atomic<Watchful*> source{object.get()};
  std::thread([&] {
    const AllocationLimit limit(0);
    std::array<port::HazardPtr<Watchful>, 500> guards;
    for (auto& guard : guards) guard = port::HazardPtr<Watchful>::read(source);
    object.reset();
    EXPECT_FALSE(deleted);
  }).join();
  EXPECT_TRUE(deleted);
}

TEST(Exhaustion, ALongChainIsFreedInBoundedStackWithoutMemory) {
  struct Link final : port::Counted {
    Link(port::Ref<Link> rest, int& count) : next(std::move(rest)), freed(count) {}
    ~Link() override { ++freed; }
    port::Ref<Link> next;
    int& freed;
  };
  constexpr int kLinks = 300'000;
  int freed = 0;
  port::Ref<Link> head;
  for (int i = 0; i < kLinks; ++i) head = port::make<Link>(std::move(head), freed);
  const AllocationLimit limit(0);
  head.reset();
  EXPECT_EQ(freed, kLinks);
}

TEST(Exhaustion, ThreadsEndWithNoKeyLeftAndTouchNobodyElses) {
  inFreshProcess([] {
    std::thread([] {}).join();  // libc++ takes a key of its own for the first one
    std::vector<pthread_key_t> keys;
    for (pthread_key_t key{}; pthread_key_create(&key, nullptr) == 0;) keys.push_back(key);

    forkjoin::Thread([&] {
      for (const pthread_key_t key : keys) EXPECT_EQ(pthread_getspecific(key), nullptr);
    }).join();
    std::optional<forkjoin::Thread> foreign;
    std::thread([&] { foreign = forkjoin::Thread::currentThread(); }).join();
    EXPECT_FALSE(foreign->isAlive());
  });
}

}  // namespace
}  // namespace conformance
