// Where a task keeps its result.
//
// In Java a result is a reference, and `complete(v)` may replace it while the body is still running
// or a joiner is reading it. A C++ value cannot be assigned under a reader, so nothing is ever
// overwritten: the body's first result goes inline, and every other one into a box of its own.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class V>
class ResultSlot {
 public:
  ResultSlot() {}  // NOLINT(modernize-use-equals-default): the union member stays unconstructed
  ResultSlot(const ResultSlot&) = delete;
  ResultSlot& operator=(const ResultSlot&) = delete;
  ~ResultSlot() {
    Box* const newest = loadUnshared(newestBox_);
    if (newest != nullptr) [[unlikely]] {
      freeBoxes(newest);
    }
    if (inlineCount_ != 0) std::destroy_at(std::addressof(inline_));
  }

  // For the task's last owner.
  [[nodiscard]] bool isLeftWithoutBoxes() const { return loadUnshared(newestBox_) == nullptr; }

  // For the one thread that runs the body.
  FORKJOIN_INLINE void storeFromBody(const Counted& task, V&& value) {
    if (inlineCount_ != 0) [[unlikely]] {
      // A copy of a small one, so that the caller's needs no address.
      store(task, std::conditional_t<std::is_scalar_v<V>, V, V&&>(std::move(value)));
      return;
    }
    prepare(std::move(value));
    publishPrepared();
  }

  // The two halves of that, for a result that is known before the body runs.
  void prepare(V&& value) {
    std::construct_at(std::addressof(inline_), std::move(value));
    inlineCount_ = 1;
  }
  void publishPrepared() {
    if (inlineCount_ != 0) latest_.store(Latest::inlined, std::memory_order_release);
  }

  // For any thread.
  [[gnu::cold, gnu::noinline]] void store(const Counted& task, V&& value) {
    encumber(task);
    auto* const box = new Box{std::move(value), nullptr};
    box->older = newestBox_.exchange(box, std::memory_order_acq_rel);
    latest_.store(Latest::boxed, std::memory_order_release);
  }

  // Whether the inline value is the one that was stored last.
  [[nodiscard]] bool isFromBody() const {
    return latest_.load(std::memory_order_acquire) == Latest::inlined;
  }
  V& fromBody() { return inline_; }

  // The value that was stored last, or null. It stays valid until `compact`.
  V* find() {
    const Latest latest = latest_.load(std::memory_order_acquire);
    if (latest == Latest::inlined) return std::addressof(inline_);
    if (latest != Latest::boxed) return nullptr;
    return std::addressof(newestBox_.load(std::memory_order_acquire)->value);
  }

  [[nodiscard]] bool isTaken() const {
    return latest_.load(std::memory_order_acquire) == Latest::taken;
  }

  // True for one caller only.
  bool markTaken() {
    return latest_.exchange(Latest::taken, std::memory_order_acq_rel) != Latest::taken;
  }

  // Frees the boxes that no longer hold the result. No other thread may be using the task.
  void compact() {
    if (isTaken()) {
      if (std::exchange(inlineCount_, 0) != 0) std::destroy_at(std::addressof(inline_));
      latest_.store(Latest::none, std::memory_order_relaxed);
    }
    Box* const newest = newestBox_.load(std::memory_order_acquire);
    if (newest != nullptr) freeBoxes(std::exchange(newest->older, nullptr));
  }

 private:
  enum class Latest : std::uint32_t { none, inlined, boxed, taken };

  struct Box {
    V value;
    Box* older;
  };

  [[gnu::noinline]] static void freeBoxes(Box* box) {
    while (box != nullptr) delete std::exchange(box, box->older);
  }

  Atomic<Box*> newestBox_{nullptr};
  // These two fill a word, which one store clears.
  Atomic<Latest> latest_{Latest::none};
  std::uint32_t inlineCount_ = 0;
  union {
    V inline_;
  };
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
