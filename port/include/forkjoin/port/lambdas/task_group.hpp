// `TaskGroup`: any number of forks, and one join for them all.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/lambdas/body_task.hpp>
#include <forkjoin/port/lambdas/form_support.hpp>
#include <forkjoin/port/lambdas/group_outcome.hpp>
#include <forkjoin/port/lambdas/member_list.hpp>
#include <forkjoin/port/memory/brief_lock.hpp>
#include <forkjoin/port/memory/striped_ref.hpp>

#include <atomic>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Any thread may fork into it, join it or cancel it, and after a join it can be used again.
template <class Base>
class TaskGroup {
  using Pool = PoolOf<Base>;

 public:
  // Each body goes where `fork` would put it.
  TaskGroup() = default;
  // Each body goes to `pool`.
  explicit TaskGroup(Pool& pool) : pool_(pool.holdStandIn()) {}
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;

  // Joins what has been forked since the last join. If an exception is unwinding the stack, it
  // starts no more bodies, waits for those that run, and throws nothing.
  ~TaskGroup() noexcept(false) {
    if (!isJoinOwed_.load(std::memory_order_acquire) && !outcome_.isOwedToCaller()) return;
    // Anywhere else, the exception may be that of a joiner that is only helping with this task.
    const bool isWhereMade = outcome_.isCallerTheMaker() || !isOn(Switch::cleanUpRunsWhole);
    const bool isUnwinding = isWhereMade ? scope_.isBeingUnwound() : Caller::isUnwinding();
    if (isUnwinding && isWhereMade) scope_.fail(nullptr);
    if (!isWhereMade) releaseMemberThatOwnedGroup();
    const Scope::Outcome outcome = stopAll();
    if (isUnwinding || !outcome.isIncomplete) return;
    noteCorrected(Switch::destructorHidFailure);
    outcome.report();
  }

  // Copies or moves `body` into a task, and forks that. If the pool throws, the group has failed.
  template <class F>
  void fork(F&& body) {
    static_assert(Callable<F>, "a group's body takes no arguments: write [&] { f(x); }");
    constexpr bool kHolds = std::is_constructible_v<std::decay_t<F>, F>;
    static_assert(!Callable<F> || kHolds,
                  "a group keeps its own copy of a body: pass this one with std::move or std::ref");
    if constexpr (Callable<F> && kHolds) {
      requireCallable(body);
      const bool isAway = pool_ && !(*pool_)->isCallersPool();
      if (!admitsFork(isAway)) return;
      launch(*make<Owning<std::decay_t<F>>>(*this, std::forward<F>(body)), isAway);
    }
  }

  // Waits for every body, and rethrows the first exception.
  void join() { stopAll().report(); }

  // No more bodies start, in nested forms too, until a join has thrown CancellationException.
  void cancel() {
    if constexpr (kMakesSteps) yield();
    std::unique_lock lock(lock_);
    scope_.failWithoutStep(nullptr);
    wakeJoiner(std::move(lock));
  }

 private:
  using Support = FormSupport<Base>;

  class Member : public BodyTask<Base>, public MemberList<Member>::Links {
   public:
    explicit Member(TaskGroup& group)
        : BodyTask<Base>(group.scope_, nullptr, group.poolNumber()), group_(&group) {}

    [[nodiscard]] bool isRunningHere() const {
      return runner_.load(std::memory_order_relaxed) == &locals();
    }
    [[nodiscard]] bool isDroppingBodyHere() const { return isRunningHere() && hasReturned_; }
    void leaveGroup() { group_ = nullptr; }
    // What it captured may refer to the group's frame, and the task may outlive that.
    virtual void dropBody() noexcept = 0;

   private:
    virtual void callBody() = 0;

    bool exec() final {
      this->runOnce();
      return true;
    }
    void runBody(Scope& scope) final {
      runner_.store(&locals(), std::memory_order_relaxed);
      scope.run([this] { callBody(); });
      hasReturned_ = true;
      dropBody();
      runner_.store(nullptr, std::memory_order_relaxed);
      if (listsOnlyLiveBodies() && group_ != nullptr) group_->remove(*this);
    }

    TaskGroup* group_;
    bool hasReturned_ = false;
    Atomic<const Locals*> runner_{nullptr};
  };

  template <class F>
  class Owning final : public Member {
   public:
    template <class Given>
    Owning(TaskGroup& group, Given&& body)
        : Member(group), body_(std::in_place, std::forward<Given>(body)) {}

   private:
    void callBody() override { static_cast<void>((*body_)()); }
    void dropBody() noexcept override { body_.reset(); }

    std::optional<F> body_;
  };

  static bool claims() { return isOn(Switch::joinerClaimsBodies); }
  // If not, a member is listed after its fork and stays until it is joined.
  static bool listsOnlyLiveBodies() { return isOn(Switch::groupListsOnlyLiveBodies); }

  [[nodiscard]] int poolNumber() const {
    return pool_ ? (*pool_)->number() : Support::poolOfForks();
  }

  // If not, the next join reports the skip.
  bool admitsFork(bool isAway) {
    if (!isJoinOwed_.load(std::memory_order_relaxed) && Caller::isUnwinding()) {
      scope_.beginCleanUp();
    }
    // A pool that has stopped has no say in what goes to another.
    if (isAway ? !scope_.hasFailed() : scope_.mayGoOn()) return true;

    const std::lock_guard lock(lock_);
    if (!scope_.outcome().isIncomplete) return true;  // a join has come in between
    oweJoin();
    return false;
  }

  void oweJoin() {
    if (!isJoinOwed_.load(std::memory_order_relaxed)) outcome_.beginRound();
    isJoinOwed_.store(true, std::memory_order_relaxed);
  }

  // A body may have captured the last reference to what owns the group.
  void releaseMemberThatOwnedGroup() {
    const std::lock_guard lock(lock_);
    if (Member* const task = members_.findNewest(&Member::isDroppingBodyHere)) {
      task->leaveGroup();
      members_.remove(*task);
    }
  }

  // Once the body may have started, a joiner may destroy the group.
  void launch(Member& task, bool isAway) {
    if (listsOnlyLiveBodies()) add(task);
    try {
      if (isAway) {
        (*pool_)->execute(Ref<Base>(&task));
      } else {
        task.fork();
      }
    } catch (...) {
      scope_.fail(Failure::caught());
      if (task.stop()) discard(task);
      throw;
    }
    if (!listsOnlyLiveBodies()) add(task);
  }

  void add(Member& task) {
    const std::lock_guard lock(lock_);
    oweJoin();
    members_.add(task);
  }

  void remove(Member& task) {
    std::unique_lock lock(lock_);
    members_.remove(task);
    if (scope_.hasFailed() && listsOnlyLiveBodies()) wakeJoiner(std::move(lock));
  }

  void discard(Member& task) {
    task.dropBody();
    remove(task);
  }

  // The joiner may be waiting for a task that is queued behind other work, and is now of no use.
  // After the unlock the group may be gone.
  void wakeJoiner(std::unique_lock<BriefLock> lock) {
    const Ref<Member> task = std::move(awaited_);
    lock.unlock();
    if (task && task->isPending()) task->cancel(false);
  }

  Scope::Outcome stopAll() {
    // The members may have lain on top of tasks that were run in place.
    bool hasJoinedAtHome = false;
    const Finally tidy([&] {
      if (hasJoinedAtHome) Support::dropFinishedForks();
    });
    const bool isInside = scope_.enclosesCaller();
    std::unique_lock lock(lock_);
    if (isInside || members_.findNewest(&Member::isRunningHere)) {
      lock.unlock();
      throw std::logic_error("a group's body cannot join that group: give it a group of its own");
    }
    if (++joiners_ > 1) noteCorrected(Switch::joinerTookFailure);

    while (const Ref<Member> task = nextToJoin()) {
      const bool mustWait = claims() && !task->mayRunHere();
      hasJoinedAtHome |= claims() && !mustWait;
      awaited_ = mustWait ? task : nullptr;
      lock.unlock();
      const bool isUseless = mustWait && task->isPending() && !scope_.mayGoOn();
      if (isUseless ? task->stop() : task->joinAndStop()) {
        discard(*task);
      } else if (!listsOnlyLiveBodies()) {
        remove(*task);
      }
      lock.lock();
    }
    awaited_ = nullptr;

    // Every joiner gets the outcome, so the last clears it.
    Scope::Outcome outcome = scope_.outcome();
    if (--joiners_ == 0) {
      if (outcome.isIncomplete) scope_.forgetOutcome();
      scope_.endCleanUp();
      isJoinOwed_.store(false, std::memory_order_relaxed);
    }
    return outcome_.forJoiner(std::move(outcome));
  }

  // The newest is the likeliest to be on top of the joiner's deque. One that is running comes last,
  // since the joiner can only wait for it.
  [[nodiscard]] Ref<Member> nextToJoin() const {
    Member* const pending = claims() ? members_.findNewest(&Member::isPending) : nullptr;
    return Ref<Member>(pending != nullptr ? pending : members_.newest());
  }

  GroupScope scope_;
  const std::optional<Held<Pool>> pool_;

  BriefLock lock_;  // for writing any of the rest
  MemberList<Member> members_;
  Ref<Member> awaited_;  // by a joiner that cannot run it
  GroupOutcome outcome_;
  int joiners_ = 0;
  Atomic<bool> isJoinOwed_{false};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
