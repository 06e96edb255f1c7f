// `invokeAllAndWait`, which the port adds to both variants.
//
// When one task fails, Java's `invokeAll` cancels the others and throws at once, while their bodies
// may still be running. In C++ whatever they captured from the caller's frame then dangles.
#pragma once

#include <forkjoin/latch.hpp>
#include <forkjoin/port/api/refusals.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/pool_flags.hpp>
#include <forkjoin/port/lambdas/form_support.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Runs one task, and knows when its body has stopped. A task's status cannot tell: a cancel makes
// it done at once.
template <class TaskBase>
class Escort final : public TaskBase {
 public:
  explicit Escort(Ref<TaskBase> task) : task_(std::move(task)) {}

  void abandon() { task_->cancel(false); }

  // After this the body is not running, and never will.
  void awaitStop(bool wasForked) {
    // Joining helps, and has the pool compensate. If it throws, the wait below is still enough.
    if (wasForked) attempt([this] { this->quietlyJoin(); });
    if (claimed_.cas(false, true)) {
      attempt([this] { abandon(); });
    } else {
      const HiddenWait wait;
      stopped_.awaitUninterruptibly();
    }
  }

 private:
  [[nodiscard]] bool isAwaitedToItsEnd() const override { return true; }

  bool exec() override {
    if (claimed_.cas(false, true)) runClaimed();
    return true;
  }

  bool tryRunBodyInPlace() override {
    if (!isOn(Switch::joinerClaimsBodies) || !claimed_.cas(false, true)) return false;
    this->completeUnless(nullptr);
    FormSupport<TaskBase>::dropFinishedForks();
    runClaimed();
    return true;
  }

  void runClaimed() {
    if (const Ref<Failure> failure = attempt([this] { task_->quietlyInvoke(); })) {
      attempt([&] { task_->completeExceptionally(failure->share()); });
    }
    stopped_.countDown();
  }

  const Ref<TaskBase> task_;
  Field<bool> claimed_{*this, "claimed"};
  Latch stopped_;
};

template <class TaskBase>
void invokeAllAndWait(const std::vector<Ref<TaskBase>>& tasks) {
  std::vector<Ref<Escort<TaskBase>>> escorts;
  for (const Ref<TaskBase>& task : tasks) {
    if (!task) throwNullTask();
    escorts.push_back(make<Escort<TaskBase>>(task));
  }
  if (escorts.empty()) return;

  Ref<Failure> failure = attempt([&] {
    for (std::size_t i = escorts.size() - 1; i > 0; --i) escorts[i]->fork();
    escorts.front()->quietlyInvoke();
  });
  const bool allForked = !failure;

  for (std::size_t i = 0; i < escorts.size(); ++i) {
    if (failure) attempt([&] { escorts[i]->abandon(); });
    escorts[i]->awaitStop(allForked);
    if (!failure && tasks[i]->isCompletedAbnormally()) failure = attempt([&] { tasks[i]->join(); });
  }
  if (failure) failure->rethrow();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
