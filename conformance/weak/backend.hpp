// A third back end, on Relacy. The shipped sources compile against it unchanged.
#pragma once

#define FORKJOIN_BACKEND checked

#include "checker.hpp"

#include <forkjoin/port/base/locals.hpp>

#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace forkjoin::inline checked::port {

template <class T>
class Atomic {
  static constexpr auto kStrongest = std::memory_order_seq_cst;

 public:
  Atomic(T initial = T()) : word_(encode(initial)) {}

  [[nodiscard]] T load(std::memory_order order = kStrongest) const {
    return decode(word_.load(order));
  }
  void store(T value, std::memory_order order = kStrongest) { word_.store(encode(value), order); }
  T exchange(T value, std::memory_order order = kStrongest) {
    return decode(word_.exchange(encode(value), order));
  }
  T fetch_add(T delta, std::memory_order order = kStrongest) {
    return decode(word_.fetchAdd(encode(delta), order));
  }
  T fetch_sub(T delta, std::memory_order order = kStrongest) {
    return decode(word_.fetchAdd(-encode(delta), order));
  }
  bool compare_exchange_strong(T& expected, T desired, std::memory_order order = kStrongest) {
    std::uint64_t seen = encode(expected);
    const bool won = word_.compareExchange(seen, encode(desired), order);
    expected = decode(seen);
    return won;
  }

 private:
  using Integer = std::conditional_t<std::is_pointer_v<T>, std::uintptr_t, T>;

  static std::uint64_t encode(T value) {
    return static_cast<std::uint64_t>(std::bit_cast<Integer>(value));
  }
  static T decode(std::uint64_t word) { return std::bit_cast<T>(static_cast<Integer>(word)); }

  weak::Word word_;
};

template <class T>
T loadUnshared(const Atomic<T>& word) {
  return word.load(std::memory_order_relaxed);
}

inline constexpr bool kReusesBlocks = false;

class InternalMutex {
 public:
  void lock() { turn_.acquire(); }
  void unlock() { turn_.release(); }

 private:
  weak::Semaphore turn_{1};
};

struct Site : weak::Place {
  static constexpr Site here(const char* callerFile = __builtin_FILE(),
                             int callerLine = __builtin_LINE(),
                             const char* caller = __builtin_FUNCTION()) {
    return {{callerFile, callerLine, caller}};
  }
};

// As on the native back end, an object is only its address.
struct Identity {
  Identity() = default;
  explicit Identity(Kind /*kind*/) {}
  bool operator==(const Identity& /*other*/) const { return true; }
};

struct Location {
  template <class Where>
  Location(Identity /*owner*/, Where /*fieldOrIndex*/) {}
};

inline void beginStep(Op /*op*/, Location /*location*/, Site site) { weak::setPlace(site); }

template <class... Values>
void endStep(Op /*op*/, Location /*location*/, Values... /*values*/) {}

struct MonitorState {};

Locals& locals();

void* findOrCreateSingleton(const void* key, std::shared_ptr<void> (*create)());

template <class T>
T& singleton() {
  static char key = 0;
  const auto create = []() -> std::shared_ptr<void> { return std::make_shared<T>(); };
  return *static_cast<T*>(findOrCreateSingleton(&key, create));
}

// Small, so that a short test grows its deque.
constexpr std::int32_t initialCapacity(std::int32_t /*javaValue*/) { return 4; }
constexpr std::int32_t maximumCapacity(std::int32_t javaValue) { return javaValue; }

constexpr bool isOn(Switch /*name*/) { return true; }
inline void noteCorrected(Switch /*fault*/) {}

// Runs `body` as the main thread of that many schedules. Returns whether all passed.
bool checkWeakly(void (*body)(), std::uint64_t schedules);

}  // namespace forkjoin::inline checked::port
