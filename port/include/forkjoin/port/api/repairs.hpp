// What a pool's repairs have in common: whether they are in force, and how often each has acted.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/base/observer.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The task that a worker is blocking for. Unlike `currentJoin`, it is null while the worker helps,
// and after a join has thrown. Nothing here is a step.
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

// Nothing here is a step.
class Repairs final : public Counted {
 public:
  explicit Repairs(bool exact) : exact_(exact) {}

  [[nodiscard]] bool has(Switch repair) const { return !exact_ && isOn(repair); }

  // For a repair that is about to depart from the original: `deed` says how, and K`fault` why.
  // Counts the act, and returns whether to go ahead.
  [[nodiscard]] bool act(int fault, const char* deed) { return count({fault, deed, false}); }

  // The same for one that cannot know whether it is needed, and so does only what the original
  // might do too: signal, look again, wait, or cancel its own task in a pool that has stopped.
  [[nodiscard]] bool takePrecaution(int fault, const char* deed) {
    return count({fault, deed, true});
  }

  // By fault, such as "K5", for those that have acted.
  [[nodiscard]] std::map<std::string, std::uint64_t> counts() const;

  // Bounds the attempts to replace workers that never get as far as a scan. It gives false after
  // kMostFailedStarts in a row, and then starts again.
  static constexpr int kMostFailedStarts = 32;
  [[nodiscard]] bool mayStartAgain();
  void workerHasStarted() { failedStarts_.store(0, std::memory_order_relaxed); }
  // Whether one has failed since the last that started.
  [[nodiscard]] bool areStartsFailing() const {
    return failedStarts_.load(std::memory_order_relaxed) != 0;
  }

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
  bool count(const vocabulary::Deed& deed);

  const bool exact_;
  Atomic<int> blockedOnOtherThanTasks_{0};
  Atomic<int> workersInInvokeAny_{0};
  std::atomic<unsigned> failedStarts_{0};
  std::array<std::atomic<std::uint64_t>, 24> acts_{};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
