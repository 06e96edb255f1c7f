// The task behind a lambda. Whoever made it can wait until the lambda has stopped for good.
//
// A task's status cannot tell that: a cancel makes it done at once, while its body may be running
// or about to start. So the body's runner and the waiter also race for `phase`.
//
//   pending --runner--> running --runner--> stopped
//      |                   +--waiter--> awaited --runner, with a notification--> stopped
//      +--waiter--> stopped, and the body never runs
//
// Whoever wins that race runs the body, wherever its task lies. So a joiner never has to block for
// one that has not started. It completes the task first, which then lies harmless in its queue
// until someone drops it.
#pragma once

#include <forkjoin/port/api/typed_task.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/jvm/pool_flags.hpp>
#include <forkjoin/port/jvm/runnable.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/worker_thread.hpp>
#include <forkjoin/port/lambdas/form_support.hpp>
#include <forkjoin/port/lambdas/scope.hpp>

#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Base>
using PoolOf = std::remove_reference_t<decltype(*Base::getPool())>;

template <class Base>
class BodyTask : public TypedTask<Base, void> {
 public:
  // Returns whether it can be joined. If not, the scope has the reason.
  FORKJOIN_INLINE bool tryFork(Scope& scope) noexcept {
    return scope.attempt([this]() FORKJOIN_INLINE_LAMBDA { this->fork(); });
  }

  // After any of these, the body is not running and never will. True if this call gave it up.
  bool joinAndStop() noexcept {
    if (Ref<Failure> failure = attempt([this] { this->join(); }))
      keepJoinFailure(std::move(failure));
    return stop();
  }
  FORKJOIN_INLINE bool stop() noexcept { return phase_.getVolatile() != kStopped && awaitStop(); }
  // For the waiter. If the task is still on top of its deque, it calls `runBodyHere` itself.
  FORKJOIN_INLINE void joinAndStop(auto&& runBodyHere) noexcept {
    const auto run = [&]() FORKJOIN_INLINE_LAMBDA { return execAsWaiter(runBodyHere); };
    OfOwnForm<decltype(run)> exec{run};
    if (auto failure = attempt([&]() FORKJOIN_INLINE_LAMBDA { this->joinWithExec(exec); })) {
      keepJoinFailure(std::move(failure));
    }
    stop();
  }

  // No steps.
  [[nodiscard]] bool isPending() const { return phase_.inspect() == kPending; }
  [[nodiscard]] bool mayRunHere() const {
    return (waiter_ == 0 || isWaiterHere()) &&
           (pool_ == 0 || FormSupport<Base>::mayRunTasksOf(pool_ - 1));
  }

 protected:
  // `waiter` is the thread that will call `stop`, if that is known. `pool` is the number of the
  // pool that the task goes to, unless it goes wherever the waiter's own forks do.
  BodyTask(Scope& scope, const Locals* waiter, std::optional<int> pool)
      : scope_(scope),
        pool_(pool ? *pool + 1 : 0),
        waiter_(reinterpret_cast<std::uintptr_t>(waiter)) {}

  virtual void runBody(Scope& scope) = 0;

  // These two are for `exec`. The waiter cannot race with itself, so it needs no CAS.
  [[gnu::noinline]] void runOnce() {
    if (phase_.cas(kPending, kRunning)) runClaimed();
  }
  FORKJOIN_INLINE bool execAsWaiter(auto&& runBodyHere) {
    if (phase_.getPlain() == kPending) [[likely]] {
      runBodyHere();
      phase_.setPlain(kStopped);
    }
    return true;
  }

  [[nodiscard]] Scope& scope() const { return scope_; }
  [[nodiscard]] bool isWaiterHere() const {
    return waiter_ == reinterpret_cast<std::uintptr_t>(&locals());
  }

 private:
  static constexpr Int kPending = 0;
  static constexpr Int kRunning = 1;
  static constexpr Int kAwaited = 2;
  static constexpr Int kStopped = 3;

  [[nodiscard]] bool isAwaitedToItsEnd() const final { return true; }
  [[nodiscard]] bool isBodyOutside(int pool) const final { return pool_ != 0 && pool_ != pool + 1; }

  bool tryRunBodyInPlace() final {
    if (!isOn(Switch::joinerClaimsBodies) || !isPending() || !mayRunHere()) return false;
    if (!phase_.cas(kPending, kRunning)) return false;
    this->complete();
    FormSupport<Base>::dropFinishedForks();
    attemptTask([this] { runClaimed(); });
    return true;
  }

  void runClaimed() {
    runBody(scope_);
    if (phase_.cas(kRunning, kStopped)) return;
    Synchronized monitor(*this);
    phase_.setVolatile(kStopped);
    monitor.notifyAll();
  }

  // A pool that stops cancels the tasks of a clean-up too, and their waiters then run the bodies.
  [[gnu::cold, gnu::noinline]] void keepJoinFailure(Ref<Failure> failure) {
    if (!scope_.isCleanUp() || !this->isCancelled()) scope_.fail(std::move(failure));
  }

  [[gnu::cold, gnu::noinline]] bool awaitStop() {
    if (scope_.isCleanUp() && tryRunBodyInPlace()) return false;
    if (phase_.cas(kPending, kStopped)) {
      scope_.fail(nullptr);
      this->cancel(false);  // it may be in a queue, where a joiner would not pass over it
      return true;
    }
    if (!phase_.cas(kRunning, kAwaited) && phase_.inspect() != kAwaited) return false;

    // A pool that has stopped gives no spare, and if another cannot, the wait still has to happen.
    Stopping stopping(*this);
    if (!isOn(Switch::joinerClaimsBodies) || isOwnPoolStopped() ||
        attempt([&] { PoolOf<Base>::managedBlock(stopping); })) {
      const HiddenWait wait;
      stopping.block();
    }
    return false;
  }

  struct Stopping final : ManagedBlocker {
    explicit Stopping(BodyTask& awaited) : task(awaited) {}

    bool isReleasable() override { return task.phase_.getVolatile() == kStopped; }
    bool block() override {
      bool interrupted = false;
      {
        Synchronized monitor(task);
        while (!isReleasable()) interrupted |= !monitor.waitQuietly(kForever);
      }
      if (interrupted) interrupt(currentThread());
      return true;
    }

    BodyTask& task;
  };

  Scope& scope_;  // which may be gone once the phase is `stopped`
  Field<Int> phase_{*this, "phase"};
  const int pool_;               // 0 or its number plus 1, since zeros are the quickest to store
  const std::uintptr_t waiter_;  // as a pointer, g++ would gather it in a vector, at a loss
};

// For a body that stays in the waiter's frame.
template <class Base, class Body>
class FrameTask final : public BodyTask<Base> {
 public:
  FrameTask(Scope& scope, Body& body, std::optional<int> pool = std::nullopt)
      : BodyTask<Base>(scope, &locals(), pool), body_(body) {}

 private:
  bool exec() override {
    if (this->isWaiterHere()) return this->execAsWaiter([this] { this->scope().run(body_); });
    this->runOnce();
    return true;
  }
  void runBody(Scope& scope) override { scope.run(body_); }

  Body& body_;
};

// Whether a `Call` can be made of it. If not, there is one error, which says why.
template <class F>
constexpr bool checkCall() {
  if constexpr (!std::is_invocable_v<F&>) {
    static_assert(
        Callable<F>,
        "expected a callable with no arguments: write [&] { return f(x); }, and not f(x)");
    static_assert(!Callable<F>, "a const callable cannot be mutable: drop one of the two words");
    return false;
  } else {
    using Given = std::invoke_result_t<F&>;
    using Kept = std::decay_t<Given>;
    constexpr bool kKeeps = std::is_void_v<Kept> || (std::is_constructible_v<Kept, Given> &&
                                                     std::is_move_constructible_v<Kept>);
    static_assert(kKeeps, "the callable's result cannot be copied or moved out: return a pointer");
    return kKeeps;
  }
}

// Stands for a result after such an error, so that its uses cause no more of them.
struct NoResult {
  template <class T>
  operator T() const;
};

// A callable of the user's, and a place for its result.
template <class F>
class Call {
 public:
  using Result = std::decay_t<std::invoke_result_t<F&>>;
  static constexpr bool kIsVoid = std::is_void_v<Result>;
  using Value = std::conditional_t<kIsVoid, std::monostate, Result>;

  explicit Call(F& callable) : callable_(callable) { requireCallable(callable); }

  FORKJOIN_INLINE void operator()() {
    if constexpr (kIsVoid) {
      callable_();
      value_.emplace();
    } else {
      value_.emplace(callable_());
    }
  }

  [[nodiscard]] bool hasReturned() const { return value_.has_value(); }
  Value&& value() { return *std::move(value_); }
  Result result() {
    if constexpr (!kIsVoid) return value();
  }

 private:
  F& callable_;
  std::optional<Value> value_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
