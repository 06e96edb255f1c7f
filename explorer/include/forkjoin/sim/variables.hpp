// `Atomic` and `Plain` on the simulated back end. Part of atomic.hpp.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/sim/variable.hpp>

#include <array>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace forkjoin::inline simulated {

// No step. It orders `Plain` accesses, and limits how stale a later load may be.
void atomic_thread_fence(std::memory_order order);

template <class T>
class Atomic {
  static_assert(std::is_trivially_copyable_v<T>, "an Atomic needs a trivially copyable type");

  using Order = std::memory_order;
  using Site = port::Site;
  static constexpr Order kStrongest = std::memory_order_seq_cst;
  static constexpr bool kHasBits = std::integral<T> && !std::same_as<T, bool>;
  static constexpr bool kCounts = kHasBits || std::is_pointer_v<T>;
  static constexpr bool kAdds = kCounts || std::floating_point<T>;
  using Delta = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

 public:
  using value_type = T;
  using difference_type = Delta;
  static constexpr bool is_always_lock_free = std::atomic<T>::is_always_lock_free;

  constexpr Atomic(Site site = Site::here()) : Atomic(T(), {}, site) {}
  constexpr Atomic(T initial, std::string_view name = {}, Site site = Site::here())
      : held_(initial), variable_(name, site) {}
  Atomic(const Atomic&) = delete;
  // A temporary does not bind to it, so `atomic = 1` has only one meaning.
  Atomic& operator=(const volatile Atomic&) = delete;

  void setName(std::string_view name) { variable_.setName(name); }
  [[nodiscard]] bool is_lock_free() const noexcept { return is_always_lock_free; }

  T load(Order order = kStrongest, Site site = Site::here()) const {
    return loadIn(variable_.begin("load", site), order);
  }

  void store(T desired, Order order = kStrongest, Site site = Site::here()) {
    const port::Visit visit = variable_.begin("store", site);
    variable_.requireOrder(port::Touch::write, order, visit);
    port::beginStep(site);
    const T before = std::exchange(held_, desired);
    const port::Op ordered = order == kStrongest ? port::Op::stv : port::Op::str;
    const port::Op op = order == std::memory_order_relaxed ? port::Op::st : ordered;
    variable_.endStep({op,
                       port::Touch::write,
                       order,
                       port::operandOf(desired),
                       {},
                       !isSame(before, desired),
                       bytesOf(before)});
  }

  T exchange(T desired, Order order = kStrongest, Site site = Site::here()) {
    return update(
        "exchange", [&](T /*before*/) { return desired; }, order, site);
  }

  bool compare_exchange_strong(T& expected, T desired, Order success, Order failure,
                               Site site = Site::here()) {
    return compareExchange(/*isWeak=*/false, expected, desired, success, failure, site);
  }
  bool compare_exchange_strong(T& expected, T desired, Order order = kStrongest,
                               Site site = Site::here()) {
    return compare_exchange_strong(expected, desired, order, port::withoutRelease(order), site);
  }

  bool compare_exchange_weak(T& expected, T desired, Order success, Order failure,
                             Site site = Site::here()) {
    return compareExchange(/*isWeak=*/true, expected, desired, success, failure, site);
  }
  bool compare_exchange_weak(T& expected, T desired, Order order = kStrongest,
                             Site site = Site::here()) {
    return compare_exchange_weak(expected, desired, order, port::withoutRelease(order), site);
  }

  T fetch_add(Delta delta, Order order = kStrongest, Site site = Site::here()) requires kAdds {
    return update<kHasBits>(
        "fetch_add", [&](T before) { return sum(before, delta); }, order, site);
  }
  T fetch_sub(Delta delta, Order order = kStrongest, Site site = Site::here()) requires kAdds {
    return update<kHasBits>(
        "fetch_sub", [&](T before) { return difference(before, delta); }, order, site);
  }
  T fetch_and(T mask, Order order = kStrongest, Site site = Site::here()) requires kHasBits {
    return update(
        "fetch_and", [&](T before) { return static_cast<T>(before & mask); }, order, site);
  }
  T fetch_or(T mask, Order order = kStrongest, Site site = Site::here()) requires kHasBits {
    return update(
        "fetch_or", [&](T before) { return static_cast<T>(before | mask); }, order, site);
  }
  T fetch_xor(T mask, Order order = kStrongest, Site site = Site::here()) requires kHasBits {
    return update(
        "fetch_xor", [&](T before) { return static_cast<T>(before ^ mask); }, order, site);
  }

  void wait(T old, Order order = kStrongest, Site site = Site::here()) const {
    const port::Visit visit = variable_.begin("wait", site);
    while (isSame(loadIn(visit, order), old)) {
      variable_.awaitNotification([&] { return isSame(held_, old); }, site);
    }
  }
  void notify_one(Site site = Site::here()) { variable_.notifyOne(site); }
  void notify_all(Site site = Site::here()) { variable_.notifyAll(site); }

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): `std::atomic` returns the value too.
  T operator=(port::Placed<T> desired) {
    store(desired.operand, kStrongest, desired.site);
    return desired.operand;
  }
  T operator+=(port::Placed<Delta> delta) requires kAdds {
    return sum(fetch_add(delta.operand, kStrongest, delta.site), delta.operand);
  }
  T operator-=(port::Placed<Delta> delta) requires kAdds {
    return difference(fetch_sub(delta.operand, kStrongest, delta.site), delta.operand);
  }
  T operator&=(port::Placed<T> mask) requires kHasBits {
    return static_cast<T>(fetch_and(mask.operand, kStrongest, mask.site) & mask.operand);
  }
  T operator|=(port::Placed<T> mask) requires kHasBits {
    return static_cast<T>(fetch_or(mask.operand, kStrongest, mask.site) | mask.operand);
  }
  T operator^=(port::Placed<T> mask) requires kHasBits {
    return static_cast<T>(fetch_xor(mask.operand, kStrongest, mask.site) ^ mask.operand);
  }

  // These have no operand, so their steps bear the line that made the variable.
  operator T() const { return load(kStrongest, variable_.declared()); }
  T operator++() requires kCounts { return *this += {1, variable_.declared()}; }
  T operator--() requires kCounts { return *this -= {1, variable_.declared()}; }
  T operator++(int) requires kCounts { return fetch_add(1, kStrongest, variable_.declared()); }
  T operator--(int) requires kCounts { return fetch_sub(1, kStrongest, variable_.declared()); }

 private:
  // Bytes are compared and copied, as by `std::atomic`, so that padding cannot keep a loop going.
  static bool isSame(const T& left, const T& right) {
    return significantBytesOf(left) == significantBytesOf(right);
  }

  static std::array<std::byte, sizeof(T)> significantBytesOf(const T& held) {
    alignas(T) std::array<std::byte, sizeof(T)> copy;
    std::memcpy(copy.data(), std::addressof(held), copy.size());
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(reinterpret_cast<T*>(copy.data()));
#endif
    return copy;
  }

  // A `std::atomic` wraps round where a signed integer would overflow.
  static T sum(T before, Delta delta) { return std::atomic<T>(before) += delta; }
  static T difference(T before, Delta delta) { return std::atomic<T>(before) -= delta; }

  static std::span<const std::byte> bytesOf(const T& held) {
    return std::as_bytes(std::span(std::addressof(held), 1));
  }

  T loadIn(const port::Visit& visit, Order order) const {
    variable_.requireOrder(port::Touch::read, order, visit);
    port::beginStep(visit.site);
    T seen = held_;
    const int age =
        variable_.chooseStore(order, std::as_writable_bytes(std::span(std::addressof(seen), 1)));
    const port::Op op = order == std::memory_order_relaxed ? port::Op::ld : port::Op::ldv;
    variable_.endStep({.op = op, .order = order, .first = port::operandOf(seen), .age = age});
    return seen;
  }

  bool compareExchange(bool isWeak, T& expected, T desired, Order success, Order failure,
                       Site site) {
    const port::Visit visit =
        variable_.begin(isWeak ? "compare_exchange_weak" : "compare_exchange_strong", site);
    variable_.requireOrder(port::Touch::read, failure, visit);
    port::beginStep(site);
    const T wanted = expected;
    const bool won = isSame(held_, expected) && !(isWeak && port::Variable::failsSpuriously());
    if (won) {
      held_ = desired;
    } else {
      std::memcpy(static_cast<void*>(std::addressof(expected)), std::addressof(held_),
                  sizeof held_);
    }
    variable_.endStep({port::Op::cas, won ? port::Touch::update : port::Touch::read,
                       won ? success : failure, port::operandOf(wanted), port::operandOf(desired),
                       won && !isSame(wanted, desired), bytesOf(wanted)});
    return won;
  }

  // The step of an integer's addition gives the difference, and any other the new value.
  template <bool kIsAddition = false, class Change>
  T update(const char* call, Change change, Order order, Site site) {
    const port::Visit visit = variable_.begin(call, site);
    port::beginStep(site);
    const T before = std::exchange(held_, change(held_));
    port::Variable::Access access{
        port::Op::xchg,          port::Touch::update,    order,          port::operandOf(held_),
        port::operandOf(before), !isSame(before, held_), bytesOf(before)};
    if constexpr (kIsAddition) {
      if (port::isOn(port::Switch::additionIsNoExchange)) {
        access.op = port::Op::add;
        access.first = static_cast<std::int64_t>(static_cast<std::uint64_t>(held_) -
                                                 static_cast<std::uint64_t>(before));
      }
    }
    variable_.endStep(access);
    return before;
  }

  T held_;
  port::Variable variable_;
};

template <class T>
class Plain {
  using Site = port::Site;
  using Write = port::Variable::Write;

 public:
  Plain(Site site = Site::here()) : Plain(T(), {}, site) {}
  Plain(T initial, std::string_view name = {}, Site site = Site::here())
      : held_(std::move(initial)), variable_(name, site) {
    variable_.writeWithoutStep(Write::initialises, site);
  }
  Plain(const Plain& other, Site site = Site::here()) : Plain(other.get(site), {}, site) {}
  Plain& operator=(const Plain& other) {
    if (this != &other) set(other.get(other.variable_.declared()), variable_.declared());
    return *this;
  }
  ~Plain() { variable_.writeWithoutStep(Write::destroys, variable_.declared()); }

  void setName(std::string_view name) { variable_.setName(name); }

  // NOLINTNEXTLINE(readability-const-return-type): a change to the copy would be lost.
  [[nodiscard]] const T get(Site site = Site::here()) const {
    const port::Visit visit = variable_.begin("get", site);
    port::beginStep(site);
    T seen = held_;
    variable_.endStep({.first = port::operandOf(seen)});
    return seen;
  }

  void set(T desired, Site site = Site::here()) {
    const port::Visit visit = variable_.begin("set", site);
    port::beginStep(site);
    const port::Operand written = port::operandOf(desired);
    // The old value dies after the step, since its destructor may make steps of its own.
    [[maybe_unused]] const T before = std::exchange(held_, std::move(desired));
    variable_.endStep(
        {.op = port::Op::st, .touch = port::Touch::write, .first = written, .changes = true});
  }

  // It is a write as it begins and as it ends, since `change` may make steps of its own.
  template <std::invocable<T&> Change>
  auto update(Change&& change, Site site = Site::here()) {
    const port::Visit visit = variable_.begin("update", site);
    port::beginStep(site);
    variable_.endStep({.op = port::Op::st, .touch = port::Touch::write, .changes = true});
    const port::Finally end([&] { variable_.writeWithoutStep(Write::changes, site); });
    return std::forward<Change>(change)(held_);
  }

 private:
  T held_;
  port::Variable variable_;
};

}  // namespace forkjoin::inline simulated

#include <forkjoin/port/base/epilogue.hpp>
