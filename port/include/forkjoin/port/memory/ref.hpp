// Counted references: what stands in for the garbage collector.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/block_cache.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class T>
class Ref;

template <class T, class... Args>
Ref<T> make(Args&&... args);

// An object's owners are its count, plus one while it is lent. port/README.md has the proof.
//
// A loan lets the worker that made a task put it in a slot, and take it back, with plain stores.
// Its `state_` only ever moves on: unmade, the maker's mark, lent, settled.
class Counted {
 public:
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;

  // The only `operator delete` that a class can have and still learn the size.
  static void* operator new(std::size_t size) { return allocateBlock(size); }
  static void operator delete(void* block, std::size_t size) noexcept { freeBlock(block, size); }
  static void* operator new(std::size_t size, std::align_val_t alignment) {
    return ::operator new(size, alignment);
  }
  static void operator delete(void* block, std::align_val_t alignment) noexcept {
    ::operator delete(block, alignment);
  }

 protected:
  Counted() = default;
  virtual ~Counted() {
    if (loadUnshared(state_) == kUnmade) [[unlikely]] {
      abortIfStillReferenced();
    }
  }

  // Runs when the last reference has gone. That owner's count is never taken off, so a `dispose`
  // may hand it to a new owner as it is.
  virtual void dispose() const noexcept { delete this; }

  // False on the stack, under a bare `new`, and until the constructor has returned.
  [[nodiscard]] bool isMade() const { return state_.load(std::memory_order_relaxed) != kUnmade; }

  // The state is the same before and after the count is read, so it was then too. Nobody can copy a
  // reference from an only owner that is letting go (see CountedWord).
  [[nodiscard]] bool hasOneOwner() const noexcept {
    const std::uint32_t state = state_.load(std::memory_order_acquire);
    return state >= kSettled && count_.load(std::memory_order_acquire) == 1 &&
           state_.load(std::memory_order_acquire) == state;
  }

 private:
  friend void requireMade(const Counted& task);
  template <class T>
  friend class Ref;
  template <class T, class... Args>
  friend Ref<T> make(Args&&... args);

  void retain() const noexcept { count_.fetch_add(1, std::memory_order_relaxed); }

  // For a worker that holds a reference. Only the maker lends, so two loans cannot race.
  void lendOrRetain() const noexcept {
    if (state_.load(std::memory_order_relaxed) == locals().maker) [[likely]] {
      state_.store(kLent, std::memory_order_relaxed);
    } else {
      retain();
    }
  }

  // For one that holds two. With only those, nobody else can be ending the loan.
  bool tryEndLoan() const noexcept {
    if (state_.load(std::memory_order_relaxed) != kLent ||
        count_.load(std::memory_order_acquire) != 1) [[unlikely]] {
      return false;
    }
    state_.store(kSettled, std::memory_order_release);
    return true;
  }

  [[gnu::noinline]] void release() const noexcept;

  template <class T>
  static constexpr bool inheritsDispose() {
    return requires { requires std::same_as<decltype(&T::dispose), decltype(&Counted::dispose)>; };
  }

  // The usual end of a task, with no virtual call. Once these tests have ruled out the rare work in
  // the library's destructors, the compiler drops those, and often the counting of the depth too.
  template <class T>
  [[gnu::flatten]] static bool tryDeleteInline(T* task) noexcept {
    const Counted& counted = *task;
    if (!counted.hasOneOwner() || loadUnshared(counted.state_) == kUnmade ||
        !isQuickToDelete(*task) || locals().destructionDepth >= kMaxDestructionDepth) [[unlikely]] {
      return false;
    }
    ++locals().destructionDepth;
    task->~T();
    --locals().destructionDepth;
    T::operator delete(task, sizeof(T));
    return true;
  }

  // Disposing of one object releases the next, and a chain may be millions long.
  static constexpr std::uint32_t kMaxDestructionDepth = 32;
  void disposeInBoundedStack() const noexcept;
  [[gnu::cold]] void disposeIteratively() const noexcept;
  [[gnu::cold]] void abortIfStillReferenced() const noexcept;

  // Starts at one, so that a constructor can make a reference to `this` and drop it again.
  mutable Atomic<std::uint32_t> count_{1};
  static constexpr std::uint32_t kUnmade = 0;
  static constexpr std::uint32_t kLent = 1;
  static constexpr std::uint32_t kSettled = kAnyMaker;
  mutable Atomic<std::uint32_t> state_{kUnmade};
};

// Finds the count of what a `Ref` points to. A mixin that is not itself `Counted` overloads this.
inline const Counted& countedPartOf(const Counted& object) { return object; }

// A task whose exact type is known, and that lives in an ordinary block.
template <class T>
concept DeletableInline = std::is_final_v<T> && std::is_destructible_v<T> &&
                          (alignof(T) <= alignof(std::max_align_t)) &&
                          requires(T* task) {
  isQuickToDelete(*task);
  T::operator delete(task, sizeof(T));
};

// A shared owner, one word wide. Like `std::shared_ptr`, one `Ref` object is not itself atomic.
template <class T>
class Ref {
 public:
  using element_type = T;

  Ref() = default;
  Ref(std::nullptr_t) {}

  // One more reference to an object that `make` made and that is still alive, such as `this`.
  explicit Ref(T* object) : object_(object) {
    if (object_ != nullptr) countedPartOf(*object_).retain();
  }

  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.detach()) {}

  template <class U>
  requires std::convertible_to<U*, T*> Ref(const Ref<U>& other) : Ref(other.get()) {}

  template <class U>
  requires std::convertible_to<U*, T*> Ref(Ref<U>&& other)
  noexcept : object_(other.detach()) {}

  // By value, so that `node = node->next` reads the source before its owner can die.
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  ~Ref() {
    T* const object = object_;
    if (object == nullptr) return;
    if constexpr (DeletableInline<T> && Counted::inheritsDispose<T>()) {
      if (Counted::tryDeleteInline(object)) [[likely]] {
        return;
      }
    }
    countedPartOf(*object).release();
  }

  // The same as `Ref(object)` and `reset()`, for a worker that forks a task and then joins it. The
  // caller holds another reference throughout each call.
  static Ref lend(T& object) noexcept {
    countedPartOf(object).lendOrRetain();
    return adopt(&object);
  }
  void giveBack() noexcept {
    const Counted& counted = countedPartOf(*detach());
    if (!counted.tryEndLoan()) [[unlikely]] {
      counted.release();
    }
  }

  // Takes over a count that `detach` gave up.
  static Ref adopt(T* object) noexcept {
    Ref owner;
    owner.object_ = object;
    return owner;
  }
  [[nodiscard]] T* detach() noexcept { return std::exchange(object_, nullptr); }

  void reset() noexcept { *this = nullptr; }

  [[nodiscard]] T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  explicit operator bool() const noexcept { return object_ != nullptr; }

  template <class U>
  bool operator==(const Ref<U>& other) const noexcept {
    return object_ == other.get();
  }
  template <class U>
  bool operator==(const U* other) const noexcept {
    return object_ == other;
  }
  bool operator==(std::nullptr_t) const noexcept { return object_ == nullptr; }

 private:
  T* object_ = nullptr;
};

// Gives the calling thread a mark of its own, so that it can lend what it makes.
void becomeLender() noexcept;

// The one way to create a task or a worker thread.
template <class T, class... Args>
Ref<T> make(Args&&... args) {
  requireMatchingBuild<T>();
  T* const object = new T(std::forward<Args>(args)...);
  static_cast<Counted*>(object)->state_.store(locals().maker, std::memory_order_relaxed);
  return Ref<T>::adopt(object);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port

template <class T>
struct std::hash<forkjoin::port::Ref<T>> {
  std::size_t operator()(const forkjoin::port::Ref<T>& ref) const noexcept {
    return std::hash<T*>()(ref.get());
  }
};
