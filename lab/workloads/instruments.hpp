// A worker and a task that count what happens to them.
//
// FORKJOIN_VARIANT names the variant. The code sits inside that variant's namespace, so that one
// program can hold a copy for each variant and back end. Clang leaves the back end out of the
// symbols unless its inline namespace is spelled out.
#pragma once

#include FORKJOIN_VARIANT_HEADER

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "workloads/measure.hpp"
#include "workloads/tasks.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab {

using fjlab::Counters;
using fjlab::Number;

// What a worker was last asked to do by a task. A pool calls its thread factory on the thread that
// needs the new worker, so this tells why each was made.
enum class Activity { working, joining, blocking };

// The totals of one run.
class Census {
 public:
  explicit Census(int threadLimit) : threadLimit_(threadLimit) {}

  // The thread is granted even past the limit: refusing it would leave its creator blocked on a
  // task that nobody can run. Instead the tasks stop forking, and the run drains.
  void workerCreated(Activity creator) {
    const std::lock_guard lock(mutex_);
    ++totals_.createdThreads;
    if (creator == Activity::joining) ++totals_.createdForJoins;
    if (creator == Activity::blocking) ++totals_.createdForBlocking;
    ++liveThreads_;
    totals_.peakThreads = std::max(totals_.peakThreads, liveThreads_);
    if (liveThreads_ > threadLimit_) stopped_.store(true, std::memory_order_relaxed);
  }

  void workerEnded(const Counters& own) {
    const std::lock_guard lock(mutex_);
    --liveThreads_;
    totals_.tasks += own.tasks;
    totals_.steals += own.steals;
    totals_.stealsInJoins += own.stealsInJoins;
  }

  [[nodiscard]] bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  // Complete once the pool has been destroyed.
  [[nodiscard]] Counters totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
  }

 private:
  const Number threadLimit_;
  std::atomic<bool> stopped_ = false;
  mutable std::mutex mutex_;
  Number liveThreads_ = 0;
  Counters totals_;
};

// Keeps its own counts until it ends, so that counting adds no traffic between processors.
class CountingWorker final : public ForkJoinWorkerThread {
 public:
  CountingWorker(ForkJoinPool& owner, Census& census)
      : ForkJoinWorkerThread(owner), census_(census) {
    const CountingWorker* const creator = running();
    census_.workerCreated(creator == nullptr ? Activity::working : creator->activity_);
  }

  // Null on an outside thread.
  static CountingWorker* running() { return static_cast<CountingWorker*>(current()); }

  [[nodiscard]] bool stopped() const { return census_.stopped(); }

  void countTask(const CountingWorker* forker) {
    ++counters_.tasks;
    if (forker == nullptr || forker == this) return;
    ++counters_.steals;
    if (activity_ == Activity::joining) ++counters_.stealsInJoins;
  }

  // An exception leaves the activity stale, but it also ends the measurement.
  template <class Body>
  Number during(Activity activity, Body body) {
    const Activity outer = std::exchange(activity_, activity);
    const Number value = body();
    activity_ = outer;
    return value;
  }

  void onTermination(std::exception_ptr exception) override {
    census_.workerEnded(counters_);
    ForkJoinWorkerThread::onTermination(std::move(exception));
  }

 private:
  Census& census_;
  // Written for every task, so kept off the cache lines of neighbouring objects.
  alignas(64) Activity activity_ = Activity::working;
  Counters counters_;
};

// Adds the counting to one of the tasks of tasks.hpp.
template <class Task>
class Counting final : public Task {
 public:
  using Task::Task;

  Number compute() override {
    CountingWorker& worker = *CountingWorker::running();
    if (worker.stopped()) return 0;
    worker.countTask(forker_);
    spend(1);
    return worker.during(Activity::working, [this] { return Task::compute(); });
  }

  void fork() {
    forker_ = CountingWorker::running();
    Task::fork();
  }

  Number join() {
    CountingWorker* const worker = CountingWorker::running();
    const auto plainJoin = [this] { return Task::join(); };
    return worker == nullptr ? plainJoin() : worker->during(Activity::joining, plainJoin);
  }

  static void managedBlock(ForkJoinPool::ManagedBlocker& blocker) {
    CountingWorker::running()->during(Activity::blocking, [&blocker] {
      ForkJoinPool::managedBlock(blocker);
      return 0;
    });
  }

 private:
  const CountingWorker* forker_ = nullptr;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab
