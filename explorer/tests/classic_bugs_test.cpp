// Classic bugs in a user's own code, each beside its repaired twin.
#include <forkjoin/atomic.hpp>
#include <forkjoin/condition_variable.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/semaphore.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace classic_bugs {
namespace {

using forkjoin::Atomic;
using forkjoin::ConditionVariable;
using forkjoin::Latch;
using forkjoin::Mutex;
using forkjoin::Plain;
using forkjoin::Semaphore;
using forkjoin::Thread;
using Kind = forkjoin::Finding::Kind;
constexpr auto kRelaxed = std::memory_order_relaxed;

void check(bool holds, const char* what) {
  if (!holds) forkjoin::failCheck(what);
}

template <class Work>
void onTwoThreads(const Work& work) {
  const Thread other(work);
  work();
}

void lostUpdate(bool repaired) {
  Atomic<int> count{0};
  onTwoThreads([&] {
    if (repaired) {
      ++count;
    } else {
      count = count + 1;
    }
  });
  check(count == 2, "an update was lost");
}

void checkThenAct(bool repaired) {
  Mutex mutex;
  Plain<int> balance{100};
  onTwoThreads([&] {
    std::unique_lock lock(mutex);
    if (balance.get() < 100) return;
    if (!repaired) {
      lock.unlock();
      lock.lock();
    }
    balance.set(balance.get() - 100);
  });
  check(balance.get() == 0, "overdrawn");
}

void relaxedPublication(bool repaired) {
  Plain<int> payload{0, "payload"};
  Atomic<bool> ready{false};
  const Thread writer([&] {
    payload.set(42);
    ready.store(true, repaired ? std::memory_order_release : kRelaxed);
  });
  while (!ready.load(std::memory_order_acquire)) {
  }
  check(payload.get() == 42, "stale");
}

void publicationOfANewObject(bool repaired) {
  Atomic<Plain<int>*> slot{nullptr};
  std::unique_ptr<Plain<int>> made;
  const Thread writer([&] {
    made = std::make_unique<Plain<int>>(42, "node");
    if (repaired) forkjoin::atomic_thread_fence(std::memory_order_release);
    slot.store(made.get(), kRelaxed);
  });
  const Plain<int>* const seen = slot.load(kRelaxed);
  forkjoin::atomic_thread_fence(std::memory_order_acquire);
  check(seen == nullptr || seen->get() == 42, "stale");
}

// A read-modify-write by a third party carries the release on, and a store does not.
void brokenReleaseSequence(bool repaired) {
  Plain<int> payload{0, "payload"};
  Atomic<int> stage{0};
  const Thread writer([&] {
    payload.set(42);
    stage.store(1, std::memory_order_release);
  });
  const Thread relay([&] {
    if (stage.load(kRelaxed) != 1) return;
    if (repaired) {
      stage.fetch_add(1, kRelaxed);
    } else {
      stage.store(2, kRelaxed);
    }
  });
  if (stage.load(kRelaxed) == 2 && stage.load(std::memory_order_acquire) == 2) {
    check(payload.get() == 42, "stale");
  }
}

template <class Pool, class Task>
void writeRacingAChild(bool repaired) {
  Pool pool(2);
  Plain<int> input{0, "input"};
  Plain<int> output{0, "output"};
  pool.invoke(Task::adapt([&] {
    if (repaired) input.set(1);
    const auto child = Task::adapt([&] { output.set(input.get()); });
    child->fork();
    if (!repaired) input.set(1);
    child->join();
    output.set(output.get() + 1);
  }));
  check(output.get() > 0, "no output");
}

// A stack of the nodes 1 to 3, whose head has the top node in its low byte and a version above.
void aba(bool repaired) {
  Atomic<int> head{1};
  std::array<Atomic<int>, 4> next{0, 2, 3, 0};
  const auto replace = [&](int& seen, int node) {
    return head.compare_exchange_weak(seen, node + (repaired ? (seen & ~0xff) + 0x100 : 0));
  };
  const auto pop = [&] {
    int seen = head.load();
    while (!replace(seen, next.at(static_cast<std::size_t>(seen & 0xff)).load())) {
    }
    return seen & 0xff;
  };
  int kept = 0;
  const Thread other([&] {
    const int node = pop();
    kept = pop();
    int seen = head.load();
    do {
      next.at(static_cast<std::size_t>(node)) = seen & 0xff;
    } while (!replace(seen, node));
  });
  pop();
  other.join();
  check((head & 0xff) != kept, "a popped node is on top");
}

void lockOrder(bool repaired) {
  Mutex left("left");
  Mutex right("right");
  const Thread other([&] {
    const std::scoped_lock outer(repaired ? left : right);
    const std::unique_lock inner(repaired ? right : left);
  });
  const std::lock_guard outer(left);
  const std::lock_guard inner(right);
}

// Static, so that each run meets them as the deadlock of an earlier one left them.
void lostNotification(bool repaired) {
  static Mutex mutex;
  static ConditionVariable changed("changed");
  Atomic<bool> ready{false};
  const Thread notifier([&] {
    if (repaired) mutex.lock();
    ready = true;
    if (repaired) mutex.unlock();
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return ready.load(); });
}

void tooManyPermits(bool repaired) {
  Semaphore turn(repaired ? 1 : 2);
  Plain<int> count{0, "count"};
  onTwoThreads([&] {
    turn.acquire();
    count.set(count.get() + 1);
    turn.release();
  });
}

void relaxedSpinLock(bool repaired) {
  Atomic<bool> locked{false};
  Plain<int> count{0, "count"};
  onTwoThreads([&] {
    while (locked.exchange(true, repaired ? std::memory_order_acquire : kRelaxed)) {
    }
    count.set(count.get() + 1);
    locked.store(false, std::memory_order_release);
  });
}

void waitThatNobodyNotifies(bool repaired) {
  Atomic<int> state{0, "state"};
  const Thread other([&] {
    state = 1;
    if (repaired) state.notify_all();
  });
  state.wait(0);
}

void relaxedCount(bool repaired) {
  struct Box {
    Atomic<int> owners{2};
    Plain<int> value{7, "value"};
  };
  onTwoThreads([repaired, box = new Box] {
    check(box->value.get() == 7, "the value is gone");
    if (box->owners.fetch_sub(1, repaired ? std::memory_order_acq_rel : kRelaxed) == 1) delete box;
  });
}

void changeInPlace(bool repaired) {
  Mutex mutex;
  Plain<std::vector<int>> queue{{}, "queue"};
  onTwoThreads([&] {
    std::unique_lock lock(mutex);
    if (!repaired) lock.unlock();
    queue.update([](std::vector<int>& items) { items.push_back(1); });
  });
  check(queue.get().size() == 2, "an item was lost");
}

void publishedBeforeWritten(bool repaired) {
  int data = 0;
  Atomic<bool> ready{false};
  const Thread writer([&] {
    if (repaired) data = 1;
    ready = true;
    if (!repaired) data = 1;
  });
  check(!ready || data == 1, "read too early");
}

void notifyOneForAll(bool repaired) {
  Atomic<int> go{0, "go"};
  const auto wait = [&] { go.wait(0); };
  const Thread first(wait);
  const Thread second(wait);
  go = 1;
  repaired ? go.notify_all() : go.notify_one();
}

// Only the younger waiter fails to pass the notification on.
void oldestWaiterAssumed(bool repaired) {
  Mutex mutex;
  ConditionVariable changed("changed");
  bool ready = false;
  const auto wait = [&](bool passesOn) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return ready; });
    if (passesOn) changed.notify_one();
  };
  const Thread older([&] { wait(true); });
  Thread::sleep(std::chrono::seconds(1));
  const Thread younger([&] { wait(repaired); });
  Thread::sleep(std::chrono::seconds(1));
  const std::lock_guard lock(mutex);
  ready = true;
  changed.notify_one();
}

void ifForWhile(bool repaired) {
  Mutex mutex;
  ConditionVariable changed;
  bool ready = false;
  const Thread producer([&] {
    const std::lock_guard lock(mutex);
    ready = true;
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  if (!ready) changed.wait(lock);
  while (repaired && !ready) changed.wait(lock);
  check(ready, "went on without the data");
}

void weakExchangeOnce(bool repaired) {
  Atomic<int> state{0};
  int expected = 0;
  while (!state.compare_exchange_weak(expected, 1) && repaired) {
  }
  check(state == 1, "the exchange failed");
}

void slowPathOfABoundedSpin(bool repaired) {
  Atomic<bool> ready{false};
  const Thread producer([&] { ready = true; });
  for (int tries = 0; tries < 40; ++tries) {
    if (ready) return;
  }
  check(repaired, "the slow path is wrong");
}

void unlockByAnother(bool repaired) {
  Mutex mutex("door");
  mutex.lock();
  const auto unlock = [&] { mutex.unlock(); };
  repaired ? unlock() : Thread(unlock).join();
}

void destructionOfAHeldLock(bool repaired) {
  Mutex mutex("door");
  mutex.lock();
  if (repaired) mutex.unlock();
}

void notificationAfterDestruction(bool repaired) {
  Mutex mutex;
  bool done = false;
  std::optional<ConditionVariable> holder(std::in_place, "changed");
  ConditionVariable& changed = *holder;
  const Thread signaller([&] {
    std::unique_lock lock(mutex);
    done = true;
    if (!repaired) lock.unlock();
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return done; });
  lock.unlock();
  holder.reset();
}

void storeAfterDestruction(bool repaired) {
  std::optional<Atomic<int>> holder(std::in_place, 0, "result");
  const Thread worker([&result = *holder] { result = 1; });
  if (repaired) worker.join();
  holder.reset();
}

void forbiddenOrder(bool repaired) {
  const Atomic<int> state{0, "state"};
  check(state.load(repaired ? std::memory_order_acquire : std::memory_order_release) == 0, "not 0");
}

// A Chase-Lev deque with two items. Its owner pops one, and a thief tries for both.
void dequeWithoutFences(bool repaired) {
  Atomic<int> top{0, "top"};
  Atomic<int> bottom{2, "bottom"};
  Atomic<int> takersOfSecond{0};
  const auto fence = [&] {
    if (repaired) forkjoin::atomic_thread_fence(std::memory_order_seq_cst);
  };
  const Thread thief([&] {
    for (int tries = 0; tries < 2; ++tries) {
      int oldest = top.load(std::memory_order_acquire);
      fence();
      if (oldest >= bottom.load(std::memory_order_acquire)) return;
      if (top.compare_exchange_strong(oldest, oldest + 1) && oldest == 1) ++takersOfSecond;
    }
  });
  bottom.store(1, kRelaxed);
  fence();
  int oldest = top.load(kRelaxed);
  if (oldest < 1 || (oldest == 1 && top.compare_exchange_strong(oldest, 2))) ++takersOfSecond;
  thief.join();
  check(takersOfSecond < 2, "an item was taken twice");
}

// The bounded search tries no stale load, and is too slow for a pool. The reduced one sees no raw
// data.
enum class Search { random, unreduced, reduced };

struct Bug {
  const char* name;
  void (*body)(bool repaired);
  Kind kind;
  const char* says;  // a regular expression
  Search narrowest = Search::reduced;
};

constexpr std::array kBugs = {
    Bug{"LostUpdate", lostUpdate, Kind::failedCheck, "an update was lost"},
    Bug{"CheckThenAct", checkThenAct, Kind::failedCheck, "overdrawn"},
    Bug{"RelaxedPublication", relaxedPublication, Kind::dataRace,
        "\"payload\": T1 .Thread-0. writes it at [^ ]*bugs_test.cpp:[0-9]+ and T0 .main. reads it "
        "at [^ ]*bugs_test.cpp:[0-9]+"},
    Bug{"PublicationOfANewObject", publicationOfANewObject, Kind::dataRace, "initialises it"},
    Bug{"BrokenReleaseSequence", brokenReleaseSequence, Kind::dataRace, "payload"},
    Bug{"WriteRacingAChildOnJdk7",
        writeRacingAChild<forkjoin::jdk7::ForkJoinPool, forkjoin::jdk7::ForkJoinTaskBase>,
        Kind::dataRace, "input", Search::random},
    Bug{"WriteRacingAChildOnJdk8",
        writeRacingAChild<forkjoin::jdk8::ForkJoinPool, forkjoin::jdk8::ForkJoinTaskBase>,
        Kind::dataRace, "input", Search::random},
    Bug{"Aba", aba, Kind::failedCheck, "a popped node is on top"},
    Bug{"LockOrder", lockOrder, Kind::deadlock,
        "T0 .main. waits for mutex \"right\", which T1 locked at [^ ]*bugs_test.cpp:[0-9]+, in "
        "lockOrder .[^ ]*bugs_test.cpp:.*`lock` on o. \"left\""},
    Bug{"LostNotification", lostNotification, Kind::deadlock, "condition variable \"changed\""},
    Bug{"TooManyPermits", tooManyPermits, Kind::dataRace, "count"},
    Bug{"RelaxedSpinLock", relaxedSpinLock, Kind::dataRace, "count"},
    Bug{"WaitThatNobodyNotifies", waitThatNobodyNotifies, Kind::deadlock, "variable \"state\""},
    Bug{"RelaxedCount", relaxedCount, Kind::dataRace, "\"value\": .* destroys it"},
    Bug{"ChangeInPlace", changeInPlace, Kind::dataRace, "\"queue\": .* changes it"},
    Bug{"PublishedBeforeWritten", publishedBeforeWritten, Kind::failedCheck, "too early",
        Search::unreduced},
    Bug{"NotifyOneForAll", notifyOneForAll, Kind::deadlock, "variable \"go\""},
    Bug{"OldestWaiterAssumed", oldestWaiterAssumed, Kind::deadlock, "T1 .* \"changed\""},
    Bug{"IfForWhile", ifForWhile, Kind::failedCheck, "ends spuriously"},
    Bug{"WeakExchangeOnce", weakExchangeOnce, Kind::failedCheck, "fails for no reason"},
    Bug{"SlowPathOfABoundedSpin", slowPathOfABoundedSpin, Kind::failedCheck, "slow path"},
    Bug{"UnlockByAnother", unlockByAnother, Kind::misuse, "unlocks mutex \"door\", which T0"},
    Bug{"DestructionOfAHeldLock", destructionOfAHeldLock, Kind::misuse, "while it is held"},
    Bug{"NotificationAfterDestruction", notificationAfterDestruction, Kind::misuse, "notify_one"},
    Bug{"StoreAfterDestruction", storeAfterDestruction, Kind::misuse, "\"result\""},
    Bug{"ForbiddenOrder", forbiddenOrder, Kind::misuse, "release"},
    Bug{"DequeWithoutFences", dequeWithoutFences, Kind::failedCheck,
        "taken twice; with a stale load of .* and misses the store that T. made at",
        Search::random},
};

class ClassicBug : public testing::TestWithParam<Bug> {
 protected:
  static std::vector<forkjoin::ExploreOptions> searches() {
    std::vector<forkjoin::ExploreOptions> all{
        {.schedules = GetParam().kind == Kind::dataRace ? 200U : 500U},
        {.schedules = 100'000, .preemptions = 2},
        {.schedules = 100'000, .preemptions = 2, .reduce = true}};
    all.resize(static_cast<std::size_t>(GetParam().narrowest) + 1);
    for (forkjoin::ExploreOptions& options : all) options.maxSteps = 100'000;  // for short spins
    return all;
  }
};

TEST_P(ClassicBug, IsFoundByEverySearchAndReplays) {
  const auto body = [] { GetParam().body(false); };
  for (const forkjoin::ExploreOptions& options : searches()) {
    const forkjoin::ExploreReport report = forkjoin::explore(options, body);
    const forkjoin::Finding finding = report.finding.value_or(forkjoin::Finding{});
    EXPECT_EQ(finding.kind, GetParam().kind) << report.summary();
    EXPECT_THAT(report.summary(), testing::ContainsRegex(GetParam().says));
    EXPECT_THAT(forkjoin::explore({.replay = report.token}, body).summary(),
                testing::HasSubstr(finding.message));
  }
}

TEST_P(ClassicBug, IsNotFoundInItsRepairedTwin) {
  for (const forkjoin::ExploreOptions& options : searches()) {
    const forkjoin::ExploreReport report =
        forkjoin::explore(options, [] { GetParam().body(true); });
    EXPECT_FALSE(report.failed()) << report.summary();
    EXPECT_EQ(report.exhausted, options.preemptions.has_value());
  }
}

INSTANTIATE_TEST_SUITE_P(, ClassicBug, testing::ValuesIn(kBugs),
                         [](const auto& each) { return std::string(each.param.name); });

void PrintTo(const Bug& bug, std::ostream* out) { *out << bug.name; }

}  // namespace
}  // namespace classic_bugs
