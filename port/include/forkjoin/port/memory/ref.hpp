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

class Counted;
template <class T>
class Ref;

[[noreturn]] void throwTaskNotMade();
inline void requireMade(const Counted& task);
// For an owner that is about to give a task a failure or a boxed result.
void encumber(const Counted& task) noexcept;

template <class T, class... Args>
inline Ref<T> make(Args&&... args);

// An object has one owner, plus its count, plus one while it is lent. port/README.md has the proof.
//
// A loan lets the worker that made a task put it in a slot, and take it back, with plain stores.
// `state_` is unmade, the mark of the one worker that may lend, lent, or settled for good.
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

  // Runs when the last reference has gone. The object still counts one owner, so a `dispose` may
  // hand it to a new one as it is.
  virtual void dispose() const noexcept { delete this; }

  // False on the stack, under a bare `new`, and until the constructor has returned.
  [[nodiscard]] bool isMade() const { return state_.load(std::memory_order_relaxed) != kUnmade; }

  // The state is the same before and after the count is read, so it was then too. Nobody can copy a
  // reference from an only owner that is letting go (see CountedWord).
  [[nodiscard]] bool hasOneOwner() const noexcept {
    const std::uint32_t state = state_.load(std::memory_order_acquire);
    return state >= kSettled && othersIn(count_.load(std::memory_order_acquire)) == 0 &&
           state_.load(std::memory_order_acquire) == state;
  }

 private:
  friend void requireMade(const Counted& task);
  friend void encumber(const Counted& task) noexcept;
  template <class T>
  friend class Ref;
  template <class T, class... Args>
  friend Ref<T> make(Args&&... args);

  void retain() const noexcept { count_.fetch_add(1, std::memory_order_relaxed); }

  // For a worker that holds a reference. Only one thread has the mark, so two loans cannot race.
  void lendOrRetain() const {
    if (state_.load(std::memory_order_relaxed) == locals().maker) [[likely]] {
      state_.store(kLent, std::memory_order_relaxed);
    } else {
      requireMade(*this);
      retain();
    }
  }

  // For one that holds two. With only those, nobody else can be ending the loan.
  FORKJOIN_INLINE bool tryEndLoan() const noexcept {
    if (state_.load(std::memory_order_relaxed) != kLent ||
        count_.load(std::memory_order_acquire) != 0) [[unlikely]] {
      return false;
    }
    state_.store(locals().maker, std::memory_order_release);
    return true;
  }

  [[gnu::noinline]] void release() const noexcept;
  [[gnu::cold, gnu::noinline]] void releaseRarely() const noexcept { release(); }

  template <class T>
  static constexpr bool inheritsDispose() {
    return requires { requires std::same_as<decltype(&T::dispose), decltype(&Counted::dispose)>; };
  }

  // The usual end of a task, with no virtual call. No other thread changes a state that is this
  // thread's mark, so one look is enough. A count of 0 also rules out the rare work in the
  // library's destructors, so the compiler drops those.
  template <class T>
  FORKJOIN_INLINE static bool tryDeleteOwn(T* task) noexcept {
    const Counted& counted = *task;
    if (Mark{counted.state_.load(std::memory_order_acquire)} != locals().deleter ||
        counted.count_.load(std::memory_order_acquire) != 0) [[unlikely]] {
      return false;
    }
    destroyOwn(task);
    T::operator delete(task, sizeof(T));
    return true;
  }

  // What the destructor releases finds no mark to match, and takes the path that counts the depth.
  template <class T>
  [[gnu::flatten]] static void destroyOwn(T* task) noexcept {
    const Mark mark = std::exchange(locals().deleter, kNoMark);
    hints::assume(loadUnshared(static_cast<const Counted*>(task)->state_) != kUnmade);
    hints::assume(isQuickToDelete(*task));
    task->~T();
    locals().deleter = mark;
  }

  // Disposing of one object releases the next, and a chain may be millions long.
  static constexpr std::uint32_t kMaxDestructionDepth = 32;
  void disposeInBoundedStack() const noexcept;
  [[gnu::cold]] void disposeIteratively() const noexcept;
  [[gnu::cold]] void abortIfStillReferenced() const noexcept;

  // `make` is an owner from the start, so a constructor can make a reference to `this` and drop it.
  mutable Atomic<std::uint32_t> count_{0};
  // A bit of the count: the task's destructor has more to do than usual.
  static constexpr std::uint32_t kEncumbered = 1U << 31;
  static constexpr std::uint32_t othersIn(std::uint32_t count) { return count & ~kEncumbered; }

  static constexpr std::uint32_t kUnmade = 0;
  static constexpr std::uint32_t kLent = 1;
  static constexpr std::uint32_t kSettled = kAnyMaker;
  mutable Atomic<std::uint32_t> state_{kUnmade};
};

inline void requireMade(const Counted& task) {
  if (!task.isMade()) [[unlikely]] {
    throwTaskNotMade();
  }
}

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

  // Inline even in a handler's clean-up, or the `Ref` would need an address.
  FORKJOIN_INLINE ~Ref() {
    if (object_ != nullptr) drop(object_);
  }

  // The same as `Ref(object)` and `reset()`, for a worker that forks a task and then joins it. The
  // caller holds another reference throughout each call.
  static Ref lend(T& object) {
    countedPartOf(object).lendOrRetain();
    return adopt(&object);
  }
  FORKJOIN_INLINE void giveBack() noexcept {
    const Counted& counted = countedPartOf(*detach());
    if (!counted.tryEndLoan()) counted.releaseRarely();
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
  T* operator->() const noexcept { return hints::afresh(object_); }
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
  FORKJOIN_INLINE static void drop(T* object) noexcept {
    if constexpr (DeletableInline<T> && Counted::inheritsDispose<T>()) {
      object = hints::afresh(object);
      if (!Counted::tryDeleteOwn(object)) countedPartOf(*object).releaseRarely();
    } else {
      countedPartOf(*object).release();
    }
  }

  T* object_ = nullptr;
};

// What a joiner has taken back from its own deque, if anything. It is given back at the scope's
// end.
template <class T>
class TakenBack {
 public:
  TakenBack(Ref<T> task) : task_(task.detach()) {}
  TakenBack(const TakenBack&) = delete;
  TakenBack& operator=(const TakenBack&) = delete;
  FORKJOIN_INLINE ~TakenBack() {
    if (task_ != nullptr) Ref<T>::adopt(task_).giveBack();
  }

  explicit operator bool() const { return task_ != nullptr; }

 private:
  T* const task_;
};

// Gives the calling thread a mark of its own, so that it can lend what it makes.
void becomeLender() noexcept;

// The one way to create a task or a worker thread.
template <class T, class... Args>
inline Ref<T> make(Args&&... args) {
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
