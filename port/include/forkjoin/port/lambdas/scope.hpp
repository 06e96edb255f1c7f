// The bodies of one `parallelInvoke`, loop or group, which stand or fall together.
//
// A scope is nested in the body that makes it, for as long as that body runs. It is cancelled while
// it, or any scope round it, has failed. One that is made during unwinding is a clean-up, which
// nothing outside it cancels.
//
// To find out means walking outwards, so each scope remembers its last verdict, with the epoch in
// which it was reached. Whatever can change a verdict begins a new epoch for that tree of scopes.
#pragma once

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/pool_flags.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class Scope;

// A simulation has to see who reads and who writes it.
using Epoch = std::conditional_t<kMakesSteps, Atomic<std::size_t>, std::atomic<std::size_t>>;

// How a scope that may outlive the body that made it finds that body's scope, while there is one.
struct ScopeLink final : Counted {
  explicit ScopeLink(const Scope& target) : scope(&target) {}

  using Counted::hasOneOwner;

  InternalMutex mutex;
  const Scope* scope;
};

// Lives on the stack for one call of a body.
class RunningBody {
 public:
  RunningBody(Scope& ownScope, int exceptionsInFlight)
      : scope(ownScope),
        uncaughtAtStart(exceptionsInFlight),
        outer_(std::exchange(locals().body, this)) {}
  RunningBody(const RunningBody&) = delete;
  RunningBody& operator=(const RunningBody&) = delete;
  ~RunningBody() {
    locals().body = outer_;
    setGroupsFree();
  }

  Ref<ScopeLink> link();
  // Those that it has made so far are no longer nested in it.
  void setGroupsFree() {
    if (link_ != nullptr) [[unlikely]] {
      cutLink();
    }
  }

  Scope& scope;
  const int uncaughtAtStart;

 private:
  void cutLink() noexcept;

  RunningBody* const outer_;
  ScopeLink* link_ = nullptr;  // owns a count
};

// Who is calling: a body, or a thread outside every body.
struct Caller {
  static Caller current() { return {&locals(), locals().body}; }
  static bool isUnwinding() {
    const RunningBody* const running = locals().body;
    return std::uncaught_exceptions() > (running != nullptr ? running->uncaughtAtStart : 0);
  }

  bool operator==(const Caller&) const = default;

  const Locals* thread = nullptr;
  const RunningBody* body = nullptr;
};

// What a form throws if it has not failed itself, but has skipped a body for a failure further out.
class BodySkipped final : public CancellationException {
 public:
  using CancellationException::CancellationException;
};

// Only `fail` is a step.
class Scope {
 public:
  struct MayEscape {};

  // How the bodies have fared.
  struct Outcome {
    // Throws unless all ran to their end.
    void report() const;

    bool isIncomplete = false;
    bool hasFailed = false;
    Ref<Failure> failure;
  };

  Scope() {
    const RunningBody* const maker = locals().body;
    if (maker != nullptr && uncaughtAtStart_ <= maker->uncaughtAtStart) [[likely]] {
      nestIn(maker->scope);
    } else {
      beginTree(maker);
    }
  }
  explicit Scope(MayEscape /*tag*/);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() = default;

  // Calls `body` unless the scope is cancelled, and keeps what it throws. The first is for the
  // frame that made the scope.
  template <class Body>
  void run(Body&& body) noexcept {
    runFrom(uncaughtAtStart_, body);
  }
  template <class Body>
  void runAnywhere(Body&& body) noexcept {
    runFrom(std::uncaught_exceptions(), body);
  }

  // Keeps what `action` throws, and returns whether it threw nothing.
  template <class Action>
  bool attempt(Action&& action) noexcept {
    try {
      action();
      return true;
    } catch (const BodySkipped&) {
      skip();
    } catch (...) {
      fail(Failure::caught());
    }
    return false;
  }

  // If it says no, the caller leaves something undone, and the scope will report that.
  bool mayGoOn() noexcept {
    if (verdict_.load(std::memory_order_relaxed) == epoch_->load(std::memory_order_relaxed) &&
        !isOwnPoolStopped()) [[likely]] {
      return true;
    }
    return lookAgain();
  }

  // The first failure stays. Null is a cancellation, which gives way to any other.
  [[gnu::cold]] void fail(Ref<Failure> failure) noexcept;
  void failWithoutStep(Ref<Failure> failure) noexcept;
  [[nodiscard]] bool hasFailed() const { return hasFailed_.load(std::memory_order_acquire); }

  // These three are for when no body is running.
  void report() const {
    if (isIncomplete_.load(std::memory_order_acquire)) [[unlikely]] {
      throwOutcome();
    }
  }
  [[nodiscard]] Outcome outcome() const;
  void forgetOutcome() noexcept;

  // Whether the calling thread is inside one of the bodies, or a form nested in one.
  [[nodiscard]] bool enclosesCaller() const;
  [[nodiscard]] bool isCleanUp() const { return cleanUpDepth() != kNoCleanUp; }
  // For a scope that is used again, and has no bodies just now.
  void beginCleanUp() noexcept;
  void endCleanUp() noexcept;
  // Whether an exception that was thrown since the scope was made is unwinding the stack.
  [[nodiscard]] bool isBeingUnwound() const {
    return std::uncaught_exceptions() > uncaughtAtStart_;
  }

 private:
  friend RunningBody;

  // An epoch is even. A verdict is its epoch, plus this if the scope was cancelled.
  static constexpr std::size_t kCancelled = 1;
  static constexpr int kNoCleanUp = -1;

  template <class Body>
  void runFrom(int exceptionsInFlight, Body& body) noexcept {
    if (!mayGoOn()) [[unlikely]] {
      return;
    }
    attempt([&] {
      const RunningBody running(*this, exceptionsInFlight);
      body();
    });
  }

  void nestIn(const Scope& parent) {
    parent_ = &parent;
    depth_ = parent.depth_ + 1;
    inheritedCleanUpDepth_ = parent.cleanUpDepth();
    epoch_ = parent.epoch_;
    verdict_.store(parent.verdict_.load(std::memory_order_relaxed), std::memory_order_relaxed);
  }

  // Of the nearest clean-up, which may be this scope.
  [[nodiscard]] int cleanUpDepth() const {
    return isRootOfCleanUp_.load(std::memory_order_relaxed) ? depth_ : inheritedCleanUpDepth_;
  }

  void beginTree(const RunningBody* maker) noexcept;
  void beginEpoch() const noexcept;
  [[gnu::cold]] bool lookAgain() noexcept;
  [[nodiscard]] bool isCancelled() const noexcept;
  template <class Visit>
  void walkOutwards(Visit visit) const;
  void skip() noexcept { isIncomplete_.store(true, std::memory_order_release); }
  [[gnu::cold]] void throwOutcome() const;

  const int uncaughtAtStart_ = std::uncaught_exceptions();
  int depth_ = 0;
  int inheritedCleanUpDepth_ = kNoCleanUp;
  std::atomic<bool> isRootOfCleanUp_{false};
  const Scope* parent_ = nullptr;
  Ref<ScopeLink> farParent_;  // in place of `parent_`, if it may escape
  Epoch* epoch_ = nullptr;
  mutable std::atomic<std::size_t> verdict_{0};

  FailureSlot failure_;
  Atomic<bool> hasFailed_{false};
  Atomic<bool> isIncomplete_{false};  // it has failed, or has skipped a body
};

// For a long body: whether the work that it is part of has failed, or has been cancelled or
// stopped. If so, its form is going to throw, so the body may simply return.
inline bool isCancelled() {
  if constexpr (kMakesSteps) yield();  // or a body that polls would never let the answer change
  RunningBody* const body = locals().body;
  return body != nullptr ? !body->scope.mayGoOn() : isOwnPoolStopped();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
