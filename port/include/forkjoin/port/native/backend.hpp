// The native back end: real atomics and threads. Steps compile to nothing.
#pragma once

#define FORKJOIN_BACKEND native

#include <forkjoin/port/base/locals.hpp>
#include <forkjoin/port/native/build_mark.hpp>
#include <forkjoin/port/native/fair_atomic.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <new>
#include <type_traits>

namespace forkjoin::inline native::port {

#ifdef FORKJOIN_THREAD_SANITIZER
template <class T>
using Atomic = FairAtomic<T>;
#else
template <class T>
using Atomic = std::atomic<T>;
#endif

// For a thread that has `word` to itself. Unlike a relaxed load, two such reads compile to one.
template <class T>
T loadUnshared(const Atomic<T>& word) {
  static_assert(std::is_standard_layout_v<Atomic<T>> && sizeof(Atomic<T>) == sizeof(T));
  return *reinterpret_cast<const T*>(&word);
}

// Guards the port's own bookkeeping. Never held across a step.
using InternalMutex = std::mutex;

inline constexpr bool kReusesBlocks = true;

struct Site {
  [[gnu::always_inline]] static constexpr Site here() { return {}; }
};

struct Identity {
  constexpr Identity() = default;
  constexpr explicit Identity(Kind /*kind*/) {}
  friend constexpr bool operator==(Identity /*left*/, Identity /*right*/) { return true; }
};

struct Location {
  constexpr Location(Identity /*owner*/, const char* /*field*/) {}
  constexpr Location(Identity /*array*/, std::int32_t /*index*/) {}
};

[[gnu::always_inline]] inline void beginStep(Op /*op*/, Location /*location*/, Site /*site*/) {}

template <class... Values>
[[gnu::always_inline]] inline void endStep(Op /*op*/, Location /*location*/, Values... /*values*/) {
}

struct MonitorWaiter;
struct MonitorState {
  void lock();
  void unlock();

  std::atomic<bool> isHeld{false};
  std::atomic<std::uint32_t> isAwaited{0};  // by the first in `line`, which sleeps on this
  std::mutex line;
  MonitorWaiter* waiters = nullptr;
};

// In any other model, position-independent code saves registers round each access, as for a call.
[[gnu::tls_model("initial-exec")]] extern constinit thread_local Locals threadLocals;

// Where g++ tests this address for null, as it does for UBSan, it may use the flags of the `add`
// that formed it. The linker turns that `add` into a `lea`, which sets none. The empty `asm` parts
// the two, and is there only in a build whose compiler would not drop such a test.
[[gnu::always_inline]] inline Locals& locals() {
  Locals* address = &threadLocals;
  if (__builtin_constant_p(address != nullptr) == 0) asm("" : "+r"(address));
  return *address;
}

// Unlike the guard of a local static, it does not have a child of fork(2) wait for a thread that
// was left behind in the middle of the action. The child starts the action again.
class Once {
 public:
  [[nodiscard]] bool isDone() const { return state_.load(std::memory_order_acquire) == kDone; }
  void run(void (*action)());

 private:
  static constexpr unsigned kDone = 1;
  std::atomic<unsigned> state_{0};
};

// Never destroyed, because workers may still be running while the process exits.
template <class T>
T& singleton() {
  alignas(T) static constinit std::array<std::byte, sizeof(T)> storage{};
  static constinit Once once;
  if (!once.isDone()) [[unlikely]] {
    once.run([] { ::new (storage.data()) T(); });
  }
  return *std::launder(reinterpret_cast<T*>(storage.data()));
}

// The simulated back end can shrink the queues, to reach their growth in a short run.
constexpr std::int32_t initialCapacity(std::int32_t javaValue) { return javaValue; }
constexpr std::int32_t maximumCapacity(std::int32_t javaValue) { return javaValue; }

constexpr bool isOn(Switch /*name*/) { return true; }
inline void noteCorrected(Switch /*fault*/) {}

}  // namespace forkjoin::inline native::port
