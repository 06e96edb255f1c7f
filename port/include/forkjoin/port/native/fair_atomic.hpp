// The port's atomics under ThreadSanitizer.
//
// The sanitizer takes a readers-writer lock round each ordered access, and a waiting writer does
// not hold new readers back. With more spinning threads than processors, one has nearly always been
// preempted inside that lock, so the store that they wait for never happens. Here a load lets
// writers go first. The bookkeeping is relaxed, so it orders nothing and hides no race.
#pragma once

#include <atomic>

namespace forkjoin::inline native::port {

// Announces a write to `word` while it lives.
class PendingWrite {
 public:
  explicit PendingWrite(const void* word) noexcept;
  PendingWrite(const PendingWrite&) = delete;
  PendingWrite& operator=(const PendingWrite&) = delete;
  ~PendingWrite();

  static void awaitAll(const void* word) noexcept;
  // For a child of fork(2).
  static void forgetAll() noexcept;

 private:
  std::atomic<unsigned>& count_;
};

template <class T>
class FairAtomic : public std::atomic<T> {
  using Base = std::atomic<T>;
  static constexpr std::memory_order kDefault = std::memory_order_seq_cst;

 public:
  using Base::Base;
  using Base::operator=;

  [[nodiscard]] T load(std::memory_order order = kDefault) const noexcept {
    if (order != std::memory_order_relaxed) PendingWrite::awaitAll(this);
    return Base::load(order);
  }

  void store(T value, std::memory_order order = kDefault) noexcept {
    const PendingWrite pending(this);
    Base::store(value, order);
  }
  T exchange(T value, std::memory_order order = kDefault) noexcept {
    const PendingWrite pending(this);
    return Base::exchange(value, order);
  }
  template <class... Orders>
  bool compare_exchange_strong(T& expected, T desired, Orders... orders) noexcept {
    const PendingWrite pending(this);
    return Base::compare_exchange_strong(expected, desired, orders...);
  }
  T fetch_add(T delta, std::memory_order order = kDefault) noexcept {
    const PendingWrite pending(this);
    return Base::fetch_add(delta, order);
  }
  T fetch_sub(T delta, std::memory_order order = kDefault) noexcept {
    const PendingWrite pending(this);
    return Base::fetch_sub(delta, order);
  }
};

}  // namespace forkjoin::inline native::port
