// The port's own atomics and mutex on the simulated back end. They make no steps, but the machine
// sees each access, and so knows what happens before what, and which steps do not commute.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <atomic>
#include <bit>
#include <cstdint>
#include <mutex>
#include <type_traits>

namespace forkjoin::inline simulated::port {

enum class Touch : std::uint8_t { read, write, update };

// False until a run has a use for what `Shadow` tells it.
extern bool isShadowing;

// Stands for one word in the machine's tables.
class Shadow {
 public:
  // `flipped` is the bits that a write changed, where that is known.
  void touch(Touch how, std::memory_order order, std::uint64_t flipped = kUnknownChange) const {
    if (isShadowing) report(how, order, flipped);
  }

  static constexpr std::uint64_t kUnknownChange = ~std::uint64_t{0};

  // Given at the first touch in each run.
  mutable std::uint64_t serial = 0;

 private:
  void report(Touch how, std::memory_order order, std::uint64_t flipped) const;
};

// The order of a compare-and-swap that fails, if only the other was given.
constexpr std::memory_order withoutRelease(std::memory_order order) {
  if (order == std::memory_order_acq_rel) return std::memory_order_acquire;
  return order == std::memory_order_release ? std::memory_order_relaxed : order;
}

template <class T>
class Atomic {
  static constexpr auto kStrongest = std::memory_order_seq_cst;

 public:
  constexpr Atomic(T initial = T()) : word_(initial) {}

  [[nodiscard]] T load(std::memory_order order = kStrongest) const {
    shadow_.touch(Touch::read, order);
    return word_.load(order);
  }
  void store(T desired, std::memory_order order = kStrongest) {
    if (isShadowing) written(Touch::write, order, word_.load(), desired);
    word_.store(desired, order);
  }
  T exchange(T desired, std::memory_order order = kStrongest) {
    return written(Touch::update, order, word_.exchange(desired, order), desired);
  }
  T fetch_add(T delta, std::memory_order order = kStrongest) {
    shadow_.touch(Touch::update, order);
    return word_.fetch_add(delta, order);
  }
  T fetch_sub(T delta, std::memory_order order = kStrongest) {
    shadow_.touch(Touch::update, order);
    return word_.fetch_sub(delta, order);
  }
  bool compare_exchange_strong(T& expected, T desired, std::memory_order order = kStrongest) {
    if (word_.compare_exchange_strong(expected, desired, order)) {
      written(Touch::update, order, expected, desired);
      return true;
    }
    shadow_.touch(Touch::read, withoutRelease(order));
    return false;
  }

 private:
  static std::uint64_t bitsOf(T held) {
    using Integer = std::conditional_t<std::is_pointer_v<T>, std::uintptr_t, T>;
    return static_cast<std::uint64_t>(std::bit_cast<Integer>(held));
  }

  T written(Touch how, std::memory_order order, T before, T after) const {
    shadow_.touch(how, order, bitsOf(before) ^ bitsOf(after));
    return before;
  }

  std::atomic<T> word_;
  Shadow shadow_;
};

// Never held across a step, so never contended.
class InternalMutex {
 public:
  void lock() {
    mutex_.lock();
    shadow_.touch(Touch::read, std::memory_order_acquire);
  }
  void unlock() {
    shadow_.touch(Touch::update, std::memory_order_release);
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
  Shadow shadow_;
};

}  // namespace forkjoin::inline simulated::port

#include <forkjoin/port/base/epilogue.hpp>
