// The variables, the condition variable and the semaphore. This file is built for both back ends.
#include <forkjoin/atomic.hpp>
#include <forkjoin/condition_variable.hpp>
#include <forkjoin/gtest.hpp>
#include <forkjoin/semaphore.hpp>
#include <forkjoin/thread.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

namespace primitives {
namespace {

using forkjoin::Atomic;
using forkjoin::ConditionVariable;
using forkjoin::Mutex;
using forkjoin::Plain;
using forkjoin::Semaphore;
using forkjoin::Thread;
using namespace std::chrono_literals;

void explore(const std::function<void()>& body) {
  forkjoin::exploreInTest({.schedules = 50}, body);
}

#ifndef FORKJOIN_SIM
static_assert(sizeof(Atomic<int>) == sizeof(int) && sizeof(Plain<long>) == sizeof(long));
#endif

template <template <class> class AnyAtomic>
std::vector<long> exerciseEveryOperation() {
  AnyAtomic<int> word{std::numeric_limits<int>::max()};
  int expected = 0;
  std::vector<long> seen = {word.fetch_add(1),
                            word.fetch_sub(2),
                            word = 12,
                            word++,
                            ++word,
                            word--,
                            --word,
                            word += 5,
                            word -= 2,
                            word &= 14,
                            word |= 3,
                            word ^= 5,
                            word.fetch_and(6),
                            word.fetch_or(8),
                            word.fetch_xor(1),
                            word.exchange(7),
                            word.compare_exchange_strong(expected, 1),
                            expected,
                            word.compare_exchange_strong(expected, 2, std::memory_order_acq_rel,
                                                         std::memory_order_acquire),
                            word};
  std::array<long, 3> cells = {10, 20, 30};
  AnyAtomic<long*> cursor = cells.data();
  AnyAtomic<double> real = 0.5;
  AnyAtomic<std::uint8_t> small = 255;
  seen.insert(seen.end(), {*(cursor += 2), *--cursor, static_cast<long>(real += 1.5), ++small});
  cursor = nullptr;
  seen.push_back(cursor.load() == nullptr ? 1 : 0);
  return seen;
}

template <class Variable>
constexpr bool kChangesACopy = requires(Variable queue) {
  queue.get().push_back(1);
};

TEST(PlainVariable, IsChangedInPlaceAndNotThroughGet) {
  static_assert(!kChangesACopy<Plain<std::vector<int>>>);
  explore([] {
    Plain<std::vector<int>> queue{{1}};
    EXPECT_EQ(queue.update([](std::vector<int>& items) { return items.emplace_back(2); }), 2);
    EXPECT_EQ(queue.get(), (std::vector<int>{1, 2}));
  });
}

TEST(Atomic, DoesWhatTheStandardOneDoes) {
  explore(
      [] { EXPECT_EQ(exerciseEveryOperation<Atomic>(), exerciseEveryOperation<std::atomic>()); });
}

TEST(Plain, HoldsAndCopiesAnyValue) {
  explore([] {
    std::vector<Plain<std::string>> texts(2);
    texts[0].set("kept");
    texts[1] = texts[0];
    texts.resize(40);
    EXPECT_EQ(texts[1].get() + texts[39].get(), "kept");
  });
}

TEST(ConditionVariable, HandsOverEveryItemAndWakesAllAtTheEnd) {
  explore([] {
    Mutex mutex;
    ConditionVariable changed;
    Plain<int> queued;
    Plain<int> taken;
    const auto consume = [&] {
      std::unique_lock lock(mutex);
      for (;;) {
        changed.wait(lock, [&] { return queued.get() > 0 || taken.get() == 3; });
        if (queued.get() == 0) return;
        queued.set(queued.get() - 1);
        taken.set(taken.get() + 1);
        if (taken.get() == 3) changed.notify_all();
      }
    };
    {
      const Thread first(consume);
      const Thread second(consume);
      for (int item = 0; item < 3; ++item) {
        const std::lock_guard lock(mutex);
        queued.set(queued.get() + 1);
        changed.notify_one();
      }
    }
    EXPECT_EQ(taken.get(), 3);
  });
}

TEST(ConditionVariable, TimesOutWithItsLockAndLeavesTheQueue) {
  explore([] {
    Mutex mutex;
    ConditionVariable changed;
    std::unique_lock lock(mutex);
    Thread::currentThread().interrupt();
    while (changed.wait_for(lock, 1ms) != std::cv_status::timeout) {
    }
    EXPECT_TRUE(Thread::interrupted());
    EXPECT_FALSE(changed.wait_for(lock, -1h, [] { return false; }));
    EXPECT_FALSE(mutex.try_lock());

    const Thread notifier([&] {
      const std::lock_guard held(mutex);
      changed.notify_one();
    });
    EXPECT_EQ(changed.wait_for(lock, std::chrono::hours::max()), std::cv_status::no_timeout);
    lock.unlock();
    EXPECT_THROW(changed.wait(lock), std::logic_error);
  });
}

TEST(Semaphore, CountsItsPermits) {
  explore([] {
    Semaphore permits(1);
    EXPECT_TRUE(permits.try_acquire());
    EXPECT_FALSE(permits.try_acquire());
    EXPECT_FALSE(permits.try_acquire_for(1ms));
    const Thread releaser([&] { permits.release(2); });
    permits.acquire();
    EXPECT_TRUE(permits.try_acquire_for(1h));
    EXPECT_FALSE(permits.try_acquire());
  });
}

TEST(Semaphore, RefusesWhatItCannotCount) {
  EXPECT_THROW(Semaphore(-1), std::invalid_argument);
  Semaphore permits(1);
  EXPECT_THROW(permits.release(-1), std::invalid_argument);
  EXPECT_THROW(permits.release(std::numeric_limits<std::ptrdiff_t>::max()), std::overflow_error);
}

}  // namespace
}  // namespace primitives
