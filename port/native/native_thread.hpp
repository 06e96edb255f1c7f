// A thread of the native back end, and the doorbell that it sleeps on.
#pragma once

#include <forkjoin/port/base/process.hpp>
#include <forkjoin/port/jvm/runtime.hpp>

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;

// A point on the monotonic clock, or none.
class Deadline {
 public:
  // `nanos` may be kForever, or as large as a `long`.
  explicit Deadline(Long nanos);

  [[nodiscard]] bool isNever() const { return nanos_ == kNever; }
  [[nodiscard]] bool hasPassed() const { return !isNever() && nanoTime() >= nanos_; }
  [[nodiscard]] std::int64_t nanos() const { return nanos_; }

 private:
  static constexpr std::int64_t kNever = -1;
  std::int64_t nanos_ = kNever;
};

// Lets a thread sleep until a condition holds. Whoever makes it hold rings afterwards.
class Doorbell {
 public:
  // Returns whether the condition holds.
  template <class Condition>
  bool sleepUntil(Condition holds, Deadline deadline) {
    for (;;) {
      const std::uint32_t ringsBefore = rings_.load();
      if (holds()) return true;
      if (deadline.hasPassed()) return false;
      sleepUnlessRung(ringsBefore, deadline);
    }
  }

  void ring();

 private:
  void sleepUnlessRung(std::uint32_t ringsBefore, Deadline deadline);

  std::atomic<std::uint32_t> rings_{0};
  std::atomic<std::uint32_t> sleepers_{0};
};

struct NativeThread : ThreadRecord {
  static NativeThread& of(ThreadRecord& record) { return static_cast<NativeThread&>(record); }
  static const NativeThread& of(const ThreadRecord& record) {
    return static_cast<const NativeThread&>(record);
  }
  static NativeThread& current() { return of(currentThread()); }

  // Sleeps on `bell`, and shows as waiting meanwhile.
  template <class Condition>
  bool waitOn(Doorbell& bell, Condition holds, Deadline deadline) {
    if (holds()) return true;
    const ThreadState before = state.exchange(ThreadState::waiting);
    const bool held = bell.sleepUntil(holds, deadline);
    state.store(before);
    return held;
  }

  // Whether it stayed in the parent of a fork(2). Nothing of it may be locked or waited for then.
  [[nodiscard]] bool isLeftBehind() const {
    return state.load() != ThreadState::unstarted && startedAt.load() != forkDepth;
  }

  std::atomic<unsigned> startedAt{forkDepth};
  std::atomic<ThreadState> state{ThreadState::unstarted};
  std::atomic<bool> permit{false};
  std::atomic<bool> interrupted{false};
  std::atomic<std::uint64_t> parkEdges{0};  // odd while parked
  Doorbell wakeUp;                          // for the thread itself
  Doorbell ended;                           // for those who join it

  // For tidying.cpp.
  NativeThread* next = nullptr;
  NativeThread* previous = nullptr;
  std::atomic<bool> askedToTidy{false};
  bool isTidier = false;

  Runnable body;
  bool lostItsPool = false;  // it was a worker, and called fork(2), and this is the child

  // Guards the rest. A new thread passes through it first, and so waits until it has been set up.
  std::mutex handleMutex;
  pthread_t handle{};
  // While it lives, unless it is the main thread, whose name is that of the process.
  bool isRenamable = false;
  std::array<char, 16> osName{};
};

// For a child of fork(2): frees every monitor, and forgets the waiters.
void resetMonitors() noexcept;

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
