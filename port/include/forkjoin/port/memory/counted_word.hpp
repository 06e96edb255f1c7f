// One atomic word that owns a counted reference and can be read while others replace it.
//
// Reading a pointer and then raising its count is a race: the owner may drop the last count in
// between. So bit 0 of the word is a pin. Whoever sets it is the only one who may change the word
// until it is cleared, and the word's own count keeps the object alive meanwhile. Under a pin there
// is no step, no user code, no lock and no second pin.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>
#include <cstdint>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Spins, then yields, then sleeps: yielding alone would starve a pinner of lower priority.
void waitForUnpin(unsigned attempt) noexcept;

template <class T>
class CountedWord {
 public:
  CountedWord() = default;
  CountedWord(const CountedWord&) = delete;
  CountedWord& operator=(const CountedWord&) = delete;
  ~CountedWord() {
    const std::uintptr_t word = loadUnshared(word_);
    if (word != 0) [[unlikely]] {
      releaseLeftover(word);
    }
  }

  // For the last owner of the object that this word is in.
  [[nodiscard]] bool isLeftEmpty() const { return loadUnshared(word_) == 0; }

  // For comparing only: the object may be freed at any moment.
  [[nodiscard]] T* inspect() const { return decode(word_.load(std::memory_order_seq_cst)); }

  [[nodiscard]] Ref<T> load() const {
    Ref<T> held;
    inspect([&](T& object) { held = Ref<T>(&object); });
    return held;
  }

  // Calls `read` on the object, if there is one. Cheaper than `load`, but `read` runs under the
  // pin.
  template <class Read>
  T* inspect(Read read) const {
    for (;;) {
      T* const seen = inspect();
      if (seen == nullptr) return nullptr;
      if (!replace(seen, encode(seen) | kPin)) continue;
      read(*seen);
      word_.store(encode(seen), std::memory_order_release);
      return seen;
    }
  }

  // For a word that is null and has no other writer. Nobody pins a null word.
  template <std::memory_order kOrder>
  void fill(Ref<T> value) {
    word_.store(encode(value.detach()), kOrder);
  }

  [[nodiscard]] Ref<T> exchange(Ref<T> value) {
    const std::uintptr_t desired = encode(value.detach());
    for (;;) {
      T* const seen = inspect();
      if (replace(seen, desired)) return Ref<T>::adopt(seen);
    }
  }

  // On success `value` and the word have swapped their contents.
  bool compareAndSwap(const T* expected, Ref<T>& value) {
    if (!replace(expected, encode(value.get()))) return false;
    static_cast<void>(value.detach());
    value = Ref<T>::adopt(const_cast<T*>(expected));
    return true;
  }

  // Empties the word if it holds `expected` and `stillWanted()` says so while it is pinned.
  template <class Check>
  Ref<T> takeIf(const T* expected, Check stillWanted) {
    const std::uintptr_t word = encode(expected);
    if (!replace(expected, word | kPin)) return {};
    const bool take = stillWanted();
    word_.store(take ? 0 : word, std::memory_order_release);
    return Ref<T>::adopt(take ? decode(word) : nullptr);
  }

 private:
  static constexpr std::uintptr_t kPin = 1;

  static std::uintptr_t encode(const T* object) { return reinterpret_cast<std::uintptr_t>(object); }
  static T* decode(std::uintptr_t word) { return reinterpret_cast<T*>(word & ~kPin); }

  // A CAS for which a pinned `expected` is neither a match nor a mismatch, but a reason to wait.
  bool replace(const T* expected, std::uintptr_t desired) const {
    std::uintptr_t seen = encode(expected);
    if (word_.compare_exchange_strong(seen, desired, std::memory_order_seq_cst)) [[likely]] {
      return true;
    }
    return seen == (encode(expected) | kPin) && replaceAfterUnpin(expected, desired);
  }

  [[gnu::noinline]] bool replaceAfterUnpin(const T* expected, std::uintptr_t desired) const {
    for (unsigned attempt = 0;; ++attempt) {
      waitForUnpin(attempt);
      std::uintptr_t seen = encode(expected);
      if (word_.compare_exchange_strong(seen, desired, std::memory_order_seq_cst)) return true;
      if (seen != (encode(expected) | kPin)) return false;
    }
  }

  [[gnu::noinline]] static void releaseLeftover(std::uintptr_t word) noexcept {
    Ref<T>::adopt(decode(word));
  }

  mutable Atomic<std::uintptr_t> word_{0};
};

// A pointer that was read without a count. It can be compared and used in a CAS, but not followed.
template <class T>
class Sighting {
 public:
  // Made within the step that read it, when a simulated object is certain to be alive.
  Sighting(const T* object) : address_(object), identity_(identityOf(object)) {}

  [[nodiscard]] const T* address() const { return address_; }
  [[nodiscard]] Identity identity() const { return identity_; }
  explicit operator bool() const { return address_ != nullptr; }

  friend bool operator==(const Sighting& a, const Sighting& b) {
    return a.address_ == b.address_ && a.identity_ == b.identity_;
  }

 private:
  const T* address_;
  [[no_unique_address]] Identity identity_;
};

// Java's read of such a word, as one step. `holdStep` also takes a count.
template <class T>
[[nodiscard]] Sighting<T> sightStep(const CountedWord<T>& word, Location location, Op op,
                                    Site site) {
  beginStep(op, location, site);
  const Sighting<T> seen(word.inspect());
  endStep(op, location, seen.identity());
  return seen;
}

template <class T>
[[nodiscard]] Ref<T> holdStep(const CountedWord<T>& word, Location location, Op op, Site site) {
  beginStep(op, location, site);
  Ref<T> held = word.load();
  endStep(op, location, identityOf(held.get()));
  return held;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
