// What a pool's blocked workers are waiting for, so that a repair can tell whether any will come
// back without the pool's help. Nothing here is a step.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The task that a worker is blocking for. Unlike `currentJoin`, it is null while the worker helps,
// and after a join has thrown.
template <class Task>
class BlockedOn {
 public:
  // For the worker, from before it leaves the active count until it is back.
  [[nodiscard]] auto during(Task& task) {
    static_cast<void>(task_.exchange(Ref<Task>(&task)));
    return Finally([this] { static_cast<void>(task_.exchange(nullptr)); });
  }
  [[nodiscard]] Ref<Task> inspect() const { return task_.load(); }

 private:
  CountedWord<Task> task_;
};

class WorkerWaits {
 public:
  // Counts the workers in `managedBlock`, less those that are known to wait there for a task.
  [[nodiscard]] auto whileBlockedOnOtherThanTasks(int change = 1) {
    blockedOnOtherThanTasks_.fetch_add(change, std::memory_order_relaxed);
    return Finally(
        [=, this] { blockedOnOtherThanTasks_.fetch_sub(change, std::memory_order_relaxed); });
  }
  // For a pool whose workers are all blocked.
  [[nodiscard]] bool mayWorkerComeBack() const {
    return blockedOnOtherThanTasks_.load(std::memory_order_relaxed) > 0;
  }

  [[nodiscard]] auto whileInInvokeAny() {
    workersInInvokeAny_.fetch_add(1, std::memory_order_relaxed);
    return Finally([this] { workersInInvokeAny_.fetch_sub(1, std::memory_order_relaxed); });
  }
  [[nodiscard]] int workersInInvokeAny() const {
    return workersInInvokeAny_.load(std::memory_order_relaxed);
  }

 private:
  Atomic<int> blockedOnOtherThanTasks_{0};
  Atomic<int> workersInInvokeAny_{0};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
