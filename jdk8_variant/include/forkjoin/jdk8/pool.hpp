// The pool, as its users see it. The algorithm is in `PoolCore`.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk8/adapters.hpp>
#include <forkjoin/jdk8/task.hpp>
#include <forkjoin/jdk8/worker_thread.hpp>
#include <forkjoin/port/api/ranges.hpp>
#include <forkjoin/port/jvm/time.hpp>
#include <forkjoin/port/pool/pool_handle.hpp>
#include <forkjoin/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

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

struct CommonPoolOptions {
  // Else FORKJOIN_COMMON_PARALLELISM, else one less than the processors. With 0 there are no
  // workers, and only the threads that join a task run it.
  std::optional<int> parallelism = std::nullopt;
  ForkJoinWorkerThreadFactory factory = DefaultForkJoinWorkerThreadFactory();
  UncaughtExceptionHandler handler = nullptr;
  std::size_t stackSize = 0;
  // Else FORKJOIN_COMMON_EXACT, else false.
  std::optional<bool> exact = std::nullopt;
};

// `port::PoolHandle` has invoke, submit and newTaskFor, and its base invokeAny and a timed
// invokeAll. The destructor shuts down in order, waits for the workers, and cancels what none of
// them will ever run. On one of the pool's own workers it does not wait.
class ForkJoinPool final
    : public port::PoolHandle<ForkJoinPool, PoolCore, ForkJoinTaskBase, ForkJoinTask> {
 public:
  using ManagedBlocker = port::ManagedBlocker;
  using ForkJoinWorkerThreadFactory = jdk8::ForkJoinWorkerThreadFactory;
  static constexpr DefaultForkJoinWorkerThreadFactory defaultForkJoinWorkerThreadFactory{};

  ForkJoinPool();
  explicit ForkJoinPool(int parallelism);
  explicit ForkJoinPool(PoolOptions options);

  // Where tasks go that are forked off a worker. It is never shut down or destroyed.
  static ForkJoinPool& commonPool();
  static int getCommonPoolParallelism();
  // Throws `std::logic_error` after the common pool's first use, which any wait for a task outside
  // a pool counts as.
  static void configureCommonPool(CommonPoolOptions options);

  void execute(Ref<ForkJoinTaskBase> task);
  template <port::Callable F>
  void execute(F&& runnable) {
    execute(make<RunnableExecuteAction<std::decay_t<F>>>(std::forward<F>(runnable)));
  }

  // Submits each callable, and returns when all have ended, however they did.
  template <port::CallableRange R>
  std::vector<Ref<ForkJoinTask<port::ResultOfElement<R>>>> invokeAll(R&& callables) {
    std::vector<Ref<ForkJoinTask<port::ResultOfElement<R>>>> futures;
    port::CancelOnExit unfinished(futures);
    for (auto&& callable : callables) {
      futures.push_back(newTaskFor(port::forwardElement<R>(callable)));
      execute(futures.back());
    }
    for (const auto& future : futures) future->quietlyJoin();
    unfinished.dismiss();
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
  // Workers that are neither idle nor in any wait that the port can see.
  [[nodiscard]] int getRunningThreadCount() const;
  // Workers that are neither idle nor blocked in a join or `managedBlock`.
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

  // Runs queued tasks on this thread until no worker is active. False if the time ran out.
  bool awaitQuiescence(port::Timeout timeout);

 private:
  friend class ForkJoinWorkerThread;
  friend class PoolCore;
  friend PoolHandle;
  friend struct Internals;

  explicit ForkJoinPool(PoolCore& core) : PoolHandle(core) {}

  void submitAndJoin(ForkJoinTaskBase* task);
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

extern template class forkjoin::port::PoolHandle<
    forkjoin::jdk8::ForkJoinPool, forkjoin::jdk8::PoolCore, forkjoin::jdk8::ForkJoinTaskBase,
    forkjoin::jdk8::ForkJoinTask>;

#include <forkjoin/port/base/epilogue.hpp>
