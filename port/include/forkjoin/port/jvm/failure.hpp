// The exception that a task ended with.
//
// The count inside `std::exception_ptr` lives in the C++ runtime, where ThreadSanitizer cannot see
// it. If that count decided who frees the exception, the free would look like a race with another
// thread's handler. So each exception gets one box with a count of ours, and a thread that is given
// the exception holds the box until it is next given one outside any handler, or ends. Inside
// handlers it holds a bounded number.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <exception>
#include <string>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class Failure final : public Counted, public Object {
 public:
  Failure(std::exception_ptr exception, Ref<Failure> cause)
      : Object(Kind::other), exception_(std::move(exception)), cause_(std::move(cause)) {}

  // Boxes the exception being handled. Out of memory, the box holds `std::bad_alloc` instead.
  [[gnu::cold]] static Ref<Failure> caught() noexcept;

  // Boxes an exception that the user supplies. Refuses a null one.
  static Ref<Failure> supplied(std::exception_ptr exception);

  static Ref<Failure> cancellation();

  // For use while the box is held.
  [[nodiscard]] const std::exception_ptr& exception() const { return exception_; }

  // These three hand the exception to the calling thread.
  [[nodiscard]] std::exception_ptr share();
  [[noreturn]] void rethrow();
  [[noreturn]] void rethrowAsCause();  // of an ExecutionException

 private:
  static Ref<Failure> boxOf(std::exception_ptr exception);
  void holdOnThisThread() noexcept;

  const std::exception_ptr exception_;
  const Ref<Failure> cause_;  // the box of a nested exception
};

// The simulator reports what a task threw if no thread is ever given it. Only it defines these.
void watchFailure(const Failure& failure) noexcept;
void markSeen(const Failure& failure) noexcept;

// Where a task keeps its failure, in place of the originals' weak table. The first one stays.
class FailureSlot {
 public:
  void record(Ref<Failure> failure) { word_.compareAndSwap(nullptr, failure); }
  [[nodiscard]] Ref<Failure> get() const { return word_.load(); }
  void clear() { static_cast<void>(word_.exchange(nullptr)); }
  [[nodiscard]] bool isLeftEmpty() const { return word_.isLeftEmpty(); }

 private:
  CountedWord<Failure> word_;
};

// Calls `body`, and returns what it threw. The handler has been left by then.
template <class Body>
FORKJOIN_INLINE Ref<Failure> attempt(Body&& body) noexcept {
  try {
    std::forward<Body>(body)();
    return nullptr;
  } catch (...) {
    return Failure::caught();
  }
}

// For as long as this lives, the calling thread is in no body of a lambda form.
class OutsideBodies {
 public:
  OutsideBodies() = default;
  OutsideBodies(const OutsideBodies&) = delete;
  OutsideBodies& operator=(const OutsideBodies&) = delete;
  FORKJOIN_INLINE ~OutsideBodies() { locals().body = outer_; }

 private:
  RunningBody* const outer_ = std::exchange(locals().body, nullptr);
};

// The same as `attempt`, for a task's body. A joiner may run any task on top of its own frames, so
// the task starts outside the body of any lambda form.
template <class Body>
FORKJOIN_INLINE Ref<Failure> attemptTask(Body&& body) noexcept {
  const OutsideBodies outside;
  Ref<Failure> failure = attempt(std::forward<Body>(body));
  if constexpr (kMakesSteps) {
    if (failure) watchFailure(*failure);
  }
  return failure;
}

// `exec` says whether it has completed its task.
FORKJOIN_INLINE Ref<Failure> attemptExec(auto& exec, bool& completed) noexcept {
  return attemptTask([&]() FORKJOIN_INLINE_LAMBDA { completed = exec(); });
}

// Marks an `exec` that belongs to the joiner's own lambda form, which keeps its own failures.
template <class Exec>
struct OfOwnForm {
  Exec exec;
};
template <class Exec>
FORKJOIN_INLINE Ref<Failure> attemptExec(OfOwnForm<Exec>& own, bool& completed) noexcept {
  completed = own.exec();
  return nullptr;
}

bool isOutOfMemory(const std::exception_ptr& exception) noexcept;

// `what()`, or a phrase for an exception that has none.
std::string describe(const std::exception_ptr& exception);

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
