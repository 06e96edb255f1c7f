// The bodies of one `parallelInvoke`, loop or group, which stand or fall together.
//
// A scope is nested in the body that makes it, for as long as that body runs. It is cancelled while
// it, or any scope round it, has failed. One that is made during unwinding is a clean-up, which
// nothing outside it cancels.
//
// Nobody has to ask while the `Alarm` is down. Otherwise, to find out means walking outwards, so
// each scope remembers its last verdict, with the epoch in which it was reached. Whatever can
// change a verdict begins a new epoch for that tree of scopes.
#pragma once

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/pool_flags.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class Scope;

// How a scope that may outlive the body that made it finds that body's scope, while there is one.
struct ScopeLink final : Counted {
  explicit ScopeLink(const Scope& target) : scope(&target) {}

  using Counted::hasOneOwner;

  InternalMutex mutex;
  const Scope* scope;
};

// `std::uncaught_exceptions()`. It also notes in `Locals` where the runtime keeps that number,
// which costs a tenth as much to read.
int countUncaught() noexcept;

// One thread's stay among the bodies of a scope. It lives on that thread's stack.
class RunningBody {
 public:
  explicit RunningBody(Scope& ownScope) : scope(ownScope) {}
  RunningBody(const RunningBody&) = delete;
  RunningBody& operator=(const RunningBody&) = delete;

  // Tells the body that is running from the thread's earlier and later ones. Never 0.
  std::uint64_t serial();
  Ref<ScopeLink> link();
  // Ends a body, or a stride of a loop: the groups that it has made are no longer nested in it.
  FORKJOIN_INLINE void setGroupsFree() {
    if (knownAs != 0) forgetBody();
  }

  Scope& scope;
  RunningBody* outer = locals().body;
  std::uint64_t knownAs = 0;  // the serial, once a group has asked for it
  ScopeLink* ownLink;         // set along with that, to null; it owns a count
  int uncaughtAtStart = 0;

 private:
  [[gnu::cold]] void forgetBody() noexcept;
};

// The calling thread is inside `running` for as long as this lives.
class InsideBody {
 public:
  FORKJOIN_INLINE explicit InsideBody(RunningBody& running) : running_(running) {
    locals().body = &running;
  }
  InsideBody(const InsideBody&) = delete;
  InsideBody& operator=(const InsideBody&) = delete;
  FORKJOIN_INLINE ~InsideBody() {
    locals().body = running_.outer;
    running_.setGroupsFree();
  }

 private:
  RunningBody& running_;
};

// Who is calling: a body, or a thread outside every body.
struct Caller {
  static Caller current() {
    RunningBody* const running = locals().body;
    return {&locals(), running != nullptr ? running->serial() : 0};
  }
  static bool isUnwinding() {
    const RunningBody* const running = locals().body;
    return countUncaught() > (running != nullptr ? running->uncaughtAtStart : 0);
  }

  bool operator==(const Caller&) const = default;

  const Locals* thread = nullptr;
  std::uint64_t body = 0;
};

// What a form throws if it has not failed itself, but has skipped a body for a failure further out.
class BodySkipped final : public CancellationException {
 public:
  using CancellationException::CancellationException;
};

// Only `fail` is a step.
class Scope {
 public:
  // How the bodies have fared.
  struct Outcome {
    // Throws unless all ran to their end.
    void report() const {
      if (isIncomplete) rethrow();
    }
    [[noreturn]] void rethrow() const;

    bool isIncomplete = false;
    bool hasFailed = false;
    Ref<Failure> failure;
  };

  FORKJOIN_INLINE Scope() {
    if (*locals().uncaught != 0) noteUnwinding();
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  FORKJOIN_INLINE ~Scope() {
    if (loadUnshared(isIncomplete_)) forgetOutcome();
    hints::assume(failure_.isLeftEmpty());
  }

  // For the frame that made the scope.
  [[nodiscard]] RunningBody& home() { return home_; }

  // Calls `body` unless the scope is cancelled, and keeps what it throws. True if it has returned.
  FORKJOIN_INLINE bool runIn(RunningBody& running, auto&& body) noexcept {
    if (!mayGoOn()) return false;
    try {
      body();
      return true;
    } catch (const BodySkipped&) {
      running.setGroupsFree();
      skip();
    } catch (...) {
      running.setGroupsFree();  // first, or the failure would cancel them
      fail(Failure::caught());
    }
    return false;
  }
  void run(auto&& body) noexcept {
    RunningBody running(*this);
    running.uncaughtAtStart = countUncaught();
    const InsideBody inside(running);
    runIn(running, body);
  }

  // Keeps what `action` throws, and returns whether it threw nothing.
  FORKJOIN_INLINE bool attempt(auto&& action) noexcept {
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
  FORKJOIN_INLINE bool mayGoOn() noexcept { return !Alarm::isRaised() || look(); }

  // The first failure stays. Null is a cancellation, which gives way to any other.
  [[gnu::cold]] void fail(Ref<Failure> failure) noexcept;
  void failWithoutStep(Ref<Failure> failure) noexcept;
  [[nodiscard]] bool hasFailed() const { return hasFailed_.load(std::memory_order_acquire); }

  // These four are for when no body is running.
  FORKJOIN_INLINE void report() const {
    if (loadUnshared(isIncomplete_)) throwOutcome();
  }
  [[noreturn, gnu::cold]] void throwOutcome() const;
  [[nodiscard]] Outcome outcome() const;
  [[gnu::cold]] void forgetOutcome() noexcept;

  // Whether the calling thread is inside one of the bodies, or a form nested in one.
  [[nodiscard]] bool enclosesCaller() const;
  [[nodiscard]] bool isCleanUp() const { return (place() & kInCleanUp) != 0; }
  // Whether an exception that was thrown since the scope was made is unwinding the stack.
  [[nodiscard]] bool isBeingUnwound() const { return countUncaught() > home_.uncaughtAtStart; }

 private:
  friend class GroupScope;
  friend RunningBody;

  // An epoch is even. A verdict is its epoch, plus this if the scope was cancelled.
  static constexpr std::size_t kCancelled = 1;

  // A scope's place is its depth, whether it is in a clean-up, and the number of its tree's epoch.
  // Few scopes are ever asked, so it is 0 until then.
  static constexpr std::uint64_t kEpochs = 256;
  static constexpr std::uint64_t kInCleanUp = kEpochs;
  static constexpr std::uint64_t kLevel = 2 * kInCleanUp;
  [[nodiscard]] std::uint64_t place() const;
  [[nodiscard]] std::uint64_t depth() const { return place() / kLevel; }
  [[nodiscard]] const Scope* parent() const {
    return home_.outer != nullptr ? &home_.outer->scope : nullptr;
  }

  [[nodiscard]] ScopeLink* farParent() const;

  [[gnu::cold]] void noteUnwinding() noexcept;
  void becomeCleanUp() noexcept;
  void beginEpoch() const noexcept;
  [[gnu::cold]] bool look() noexcept;
  [[nodiscard]] bool isKnownToBeClear() const noexcept;
  [[nodiscard]] bool isCancelled() const noexcept;
  template <class Visit>
  void walkOutwards(Visit visit) const;
  void skip() noexcept { isIncomplete_.store(true, std::memory_order_release); }

  [[no_unique_address]] RunningBody home_{*this};
  std::atomic<bool> isRootOfCleanUp_{false};
  bool isOfGroup_ = false;
  Atomic<bool> hasFailed_{false};
  Atomic<bool> isIncomplete_{false};  // it has failed, or has skipped a body
  mutable std::atomic<std::uint64_t> place_{0};
  mutable std::atomic<std::size_t> verdict_{0};
  FailureSlot failure_;
};

// A group's scope may outlive the body that made it, and is used again after a join.
class GroupScope : public Scope {
 public:
  GroupScope();

  // For when it has no bodies.
  void beginCleanUp() noexcept;
  void endCleanUp() noexcept;

 private:
  friend Scope;

  Ref<ScopeLink> farParent_;  // in place of `home_.outer`
  bool wasMadeInCleanUp_ = false;
};

// For a long body: whether the work that it is part of has failed, or has been cancelled or
// stopped. If so, its form is going to throw, so the body may simply return.
inline bool isCancelled() {
  if constexpr (kMakesSteps) yield();  // or a body that polls would never let the answer change
  RunningBody* const body = locals().body;
  return body != nullptr ? !body->scope.mayGoOn() : isOwnPoolStopped();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
