// The part of `ForkJoinTask<V>` that depends on `V`. It makes no shared access of its own.
//
// `Base` is a variant's `ForkJoinTaskBase`. It does the waiting, and throws unless the task ended
// normally; what is left is to copy or move the result.
#pragma once

#include <forkjoin/port/api/result_slot.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/time.hpp>

#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class T, class... Others>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Others> || ...);

template <class V>
inline constexpr bool kIsCopyable = std::is_copy_constructible_v<V>;

// A standard container claims to be copyable whatever it holds. A class that only derives from one,
// or resembles one, may have a way to copy what it holds.
template <template <class...> class Container, class... Arguments>
requires kIsOneOf<typename Container<Arguments...>::allocator_type, Arguments...> && requires {
  typename Container<Arguments...>::value_type;
}
inline constexpr bool kIsCopyable<Container<Arguments...>> =
    std::is_copy_constructible_v<Container<Arguments...>> &&
    kIsCopyable<typename Container<Arguments...>::value_type>;

template <class Base, class V>
class TypedTask : public Base {
  static_assert(std::is_object_v<V> && !std::is_const_v<V> && std::is_move_constructible_v<V>,
                "a task's result is void or a movable value: not a reference, and not const");

 public:
  using Result = V;

  // Waits, helping with other tasks meanwhile. Rethrows what the task threw.
  V join() {
    Base::join();
    return getRawResult();
  }

  // Runs the task on this thread, and waits if that does not complete it.
  V invoke() {
    Base::invoke();
    return getRawResult();
  }

  // Like `join`, but it wraps the task's exception in an ExecutionException, and off a worker it
  // can be interrupted.
  V get() {
    Base::get();
    return getRawResult();
  }
  V get(Timeout timeout) {
    Base::get(timeout);
    return getRawResult();
  }

  // Like `join`, but moves the result out. No other thread may be copying it.
  V take() {
    Base::join();
    return takeRawResult();
  }

  // Ends the task with this result, whether or not its body has run.
  virtual void complete(V value) {
    this->completeUnless(attempt([&] { setRawResult(std::move(value)); }));
  }

  // The result as it stands, without waiting. If there is none, `V{}`, where Java gives null.
  V getRawResult() {
    static_assert(kIsCopyable<V>,
                  "join(), get() and invoke() copy the result, and this one can only be moved: "
                  "call take(), or pass the task to pool.invoke() with std::move");
    if constexpr (kIsCopyable<V>) {
      if (result_.isFromBody()) [[likely]] {
        return result_.fromBody();
      }
      return copyOtherResult();
    } else {
      return takeRawResult();
    }
  }

  V takeRawResult() {
    V* const value = result_.isFromBody() ? std::addressof(result_.fromBody()) : rawResult();
    if (!result_.markTaken()) throwTaken();
    if (value == nullptr) return emptyResult();
    return std::move(*value);
  }

  virtual void setRawResult(V value) { result_.store(*this, std::move(value)); }

  void reinitialize() override {
    result_.compact();
    Base::reinitialize();
  }

 protected:
  // Override this and `setRawResult` to keep the result in a field of your own. It is final in
  // `RecursiveTask`, as in Java, so what `compute` has returned is read without asking.
  virtual V* rawResult() { return result_.find(); }

  ResultSlot<V>& resultSlot() { return result_; }
  FORKJOIN_INLINE void storeResultOf(auto&& body) { result_.storeFromBody(*this, V(body())); }

 private:
  [[noreturn]] static void throwTaken() {
    throw std::logic_error("the task's result has already been moved out by take()");
  }

  [[gnu::cold, gnu::noinline]] V copyOtherResult() {
    V* const value = rawResult();
    if (result_.isTaken()) throwTaken();
    if (value == nullptr) return emptyResult();
    return *value;
  }

  static V emptyResult() {
    if constexpr (std::is_default_constructible_v<V>) {
      return V();
    } else {
      throw std::logic_error("the task has no result, and its type has no default value");
    }
  }

  friend bool isQuickToDelete(const TypedTask& task) {
    return task.isLeftWithoutFailure() && task.result_.isLeftWithoutBoxes();
  }

  ResultSlot<V> result_;
};

template <class Base>
class TypedTask<Base, void> : public Base {
 public:
  using Result = void;

  void take() { Base::join(); }

  virtual void complete() {
    this->completeUnless(attempt([&] { setRawResult(); }));
  }

  void getRawResult() {}
  void takeRawResult() {}
  virtual void setRawResult() {}

 protected:
  virtual void* rawResult() { return nullptr; }  // only for `RecursiveTask` to make final
  void storeResultOf(auto&& body) { body(); }

 private:
  friend bool isQuickToDelete(const TypedTask& task) { return task.isLeftWithoutFailure(); }
};

// Not a member, since a member's name would hide the user's own in each task class.
template <class Base, class V>
Base& untypedPartOf(TypedTask<Base, V>& task) {
  return task;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
