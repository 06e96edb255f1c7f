// The pool, as its users see it. The algorithm is in `PoolCore`.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk7/adapters.hpp>
#include <forkjoin/jdk7/task.hpp>
#include <forkjoin/jdk7/worker_thread.hpp>
#include <forkjoin/port/api/ranges.hpp>
#include <forkjoin/port/jvm/time.hpp>
#include <forkjoin/port/pool/pool_handle.hpp>
#include <forkjoin/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

struct PoolOptions {
  // How many workers the pool tries to keep active: 1 to 32,767. Blocked ones are extra.
  int parallelism = availableProcessors();
  // Workers run their own forks oldest first.
  bool asyncMode = false;
  ForkJoinWorkerThreadFactory factory = DefaultForkJoinWorkerThreadFactory();
  UncaughtExceptionHandler handler = nullptr;
  // Of each worker, in bytes. 0 is the system's default.
  std::size_t stackSize = 0;
  // Follow the JDK step for step, its known faults included.
  bool exact = false;
};

// `port::PoolHandle` has invoke, submit and newTaskFor, and its base invokeAny and a timed
// invokeAll. The destructor shuts down in order, waits for the workers, and cancels what none of
// them will ever run. On one of the pool's own workers it does not wait.
class ForkJoinPool final
    : public port::PoolHandle<ForkJoinPool, PoolCore, ForkJoinTaskBase, ForkJoinTask> {
 public:
  using ManagedBlocker = port::ManagedBlocker;
  using ForkJoinWorkerThreadFactory = jdk7::ForkJoinWorkerThreadFactory;
  static constexpr DefaultForkJoinWorkerThreadFactory defaultForkJoinWorkerThreadFactory{};

  ForkJoinPool();
  explicit ForkJoinPool(int parallelism);
  explicit ForkJoinPool(PoolOptions options);

  // On one of this pool's workers, these fork. What a runnable throws is lost.
  void execute(Ref<ForkJoinTaskBase> task);
  template <port::Callable F>
  void execute(F&& runnable) {
    execute(ForkJoinTaskBase::adapt(std::forward<F>(runnable)));
  }

  // Runs the callables as by `ForkJoinTaskBase::invokeAll`: if one throws, later ones are
  // cancelled.
  template <port::CallableRange R>
  std::vector<Ref<ForkJoinTask<port::ResultOfElement<R>>>> invokeAll(R&& callables) {
    std::vector<Ref<ForkJoinTask<port::ResultOfElement<R>>>> futures;
    for (auto&& callable : callables) {
      futures.push_back(newTaskFor(port::forwardElement<R>(callable)));
    }
    invokeAllInOneTask({futures.begin(), futures.end()});
    return futures;
  }
  using AbstractExecutorService::invokeAll;

  // Waits through `blocker`. On a worker, the pool may start or wake another meanwhile.
  static void managedBlock(ManagedBlocker& blocker);

  [[nodiscard]] const ForkJoinWorkerThreadFactory& getFactory() const;
  [[nodiscard]] const UncaughtExceptionHandler& getUncaughtExceptionHandler() const;
  [[nodiscard]] int getParallelism() const;
  [[nodiscard]] bool getAsyncMode() const;
  [[nodiscard]] bool isExact() const;

  // While the pool is busy, these are estimates.
  [[nodiscard]] int getPoolSize() const;
  // Workers that are neither idle nor blocked in a join or `managedBlock`.
  [[nodiscard]] int getRunningThreadCount() const;
  // Workers that are not idle.
  [[nodiscard]] int getActiveThreadCount() const;
  [[nodiscard]] bool isQuiescent() const;
  [[nodiscard]] std::int64_t getStealCount() const;
  [[nodiscard]] std::int64_t getQueuedTaskCount() const;
  [[nodiscard]] int getQueuedSubmissionCount() const;
  [[nodiscard]] bool hasQueuedSubmissions() const;
  [[nodiscard]] std::string toString() const;
  // Every queue and worker in detail. Java has no such method.
  [[nodiscard]] PoolSnapshot snapshot() const;

  // These remove tasks without running or cancelling them.
  Ref<ForkJoinTaskBase> pollSubmission();
  int drainTasksTo(std::vector<Ref<ForkJoinTaskBase>>& tasks);

  // Refuses new submissions, and terminates once the work that is there has been done.
  void shutdown();
  // Also cancels queued and running tasks, and interrupts the workers. The list is always empty.
  std::vector<Ref<ForkJoinTaskBase>> shutdownNow();
  [[nodiscard]] bool isShutdown() const;
  [[nodiscard]] bool isTerminating() const;
  [[nodiscard]] bool isTerminated() const;
  bool awaitTermination(port::Timeout timeout);

 private:
  friend class ForkJoinWorkerThread;
  friend class PoolCore;
  friend PoolHandle;
  friend struct Internals;

  explicit ForkJoinPool(PoolCore& core) : PoolHandle(core) {}

  // On one of this pool's workers, it invokes the task instead.
  void submitAndJoin(ForkJoinTaskBase* task);
  void invokeAllInOneTask(std::vector<Ref<ForkJoinTaskBase>> tasks);
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

extern template class forkjoin::port::PoolHandle<
    forkjoin::jdk7::ForkJoinPool, forkjoin::jdk7::PoolCore, forkjoin::jdk7::ForkJoinTaskBase,
    forkjoin::jdk7::ForkJoinTask>;

#include <forkjoin/port/base/epilogue.hpp>
