// A shared field. Every access names Java's access mode, and is one step of a trace.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <atomic>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// What a plain access to the field must guarantee in C++ (docs/learn/java-to-cpp.md has the
// reasons).
enum class PlainMode : std::uint8_t {
  relaxed,     // some volatile access nearby supplies the ordering
  publishing,  // stores release and loads are sequentially consistent
};

// `T` is `bool`, `Int`, `Long`, a packed word over one of those, or a pointer to an `Object`.
template <class T, PlainMode kPlain = PlainMode::relaxed>
class Field {
  using Integer = std::conditional_t<sizeof(T) == sizeof(std::int64_t), std::int64_t, std::int32_t>;
  using Raw = std::conditional_t<std::is_class_v<T>, Integer, T>;

 public:
  // Like a store in a Java constructor, this is not a step.
  Field(const Object& owner, const char* name, T initial = T())
      : word_(std::bit_cast<Raw>(initial)), location_(owner.identity(), name) {}

  [[nodiscard]] T getPlain(Site site = Site::here()) const {
    constexpr bool kRelaxed = kPlain == PlainMode::relaxed;
    return load<(kRelaxed ? std::memory_order_relaxed : std::memory_order_seq_cst)>(Op::ld, site);
  }
  [[nodiscard]] T getVolatile(Site site = Site::here()) const {
    return load<std::memory_order_seq_cst>(Op::ldv, site);
  }

  void setPlain(T value, Site site = Site::here()) {
    constexpr bool kRelaxed = kPlain == PlainMode::relaxed;
    store<(kRelaxed ? std::memory_order_relaxed : std::memory_order_release)>(Op::st, value, site);
  }
  void putOrdered(T value, Site site = Site::here()) {
    store<std::memory_order_release>(Op::str, value, site);
  }
  void setVolatile(T value, Site site = Site::here()) {
    store<std::memory_order_seq_cst>(Op::stv, value, site);
  }

  // Where Java counts on a later unlock to order this store before a load, C++ needs the store
  // itself to be sequentially consistent. The step still declares Java's mode.
  void setPlainFenced(T value, Site site = Site::here()) {
    store<std::memory_order_seq_cst>(Op::st, value, site);
  }
  void putOrderedFenced(T value, Site site = Site::here()) {
    store<std::memory_order_seq_cst>(Op::str, value, site);
  }

  // Never fails spuriously, and leaves `expected` alone.
  bool cas(T expected, T desired, Site site = Site::here()) {
    beginStep(Op::cas, location_, site);
    Raw seen = std::bit_cast<Raw>(expected);
    const bool won =
        word_.compare_exchange_strong(seen, std::bit_cast<Raw>(desired), std::memory_order_seq_cst);
    endStep(Op::cas, location_, traced(expected), traced(desired), won);
    return won;
  }

  T getAndAdd(Wrapping<Integer> delta, Site site = Site::here()) {
    beginStep(Op::add, location_, site);
    const Raw before = word_.fetch_add(delta.value(), std::memory_order_seq_cst);
    endStep(Op::add, location_, delta.value(), before);
    return std::bit_cast<T>(before);
  }

  // A read that Java does not make and that is no step: for reclamation and for diagnostics.
  [[nodiscard]] T inspect() const {
    return std::bit_cast<T>(word_.load(std::memory_order_seq_cst));
  }

 private:
  template <std::memory_order kOrder>
  [[nodiscard]] T load(Op op, Site site) const {
    beginStep(op, location_, site);
    const T value = std::bit_cast<T>(word_.load(kOrder));
    endStep(op, location_, traced(value));
    return value;
  }

  template <std::memory_order kOrder>
  void store(Op op, T value, Site site) {
    beginStep(op, location_, site);
    word_.store(std::bit_cast<Raw>(value), kOrder);
    endStep(op, location_, traced(value));
  }

  static auto traced(T value) {
    if constexpr (std::is_pointer_v<T>) {
      return identityOf(value);
    } else {
      return static_cast<std::int64_t>(std::bit_cast<Raw>(value));
    }
  }

  Atomic<Raw> word_;
  [[no_unique_address]] Location location_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
