// A pool's threads, and the two hooks that a pool takes: the factory and the handler.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk7/task.hpp>
#include <forkjoin/port/jvm/worker_thread.hpp>

#include <exception>
#include <functional>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

class ForkJoinWorkerThread;
class PoolCore;

// Returns `make<MyWorker>(pool)`, or null to refuse. Several threads may call it at once.
using ForkJoinWorkerThreadFactory = std::function<Ref<ForkJoinWorkerThread>(ForkJoinPool& pool)>;

// Runs on a worker that an exception has ended. Without one, the exception is printed.
using UncaughtExceptionHandler =
    std::function<void(ForkJoinWorkerThread& worker, std::exception_ptr exception)>;

class ForkJoinWorkerThread : public port::HandledWorkerThread<ForkJoinWorkerThread> {
 public:
  // For a factory: registers with the pool, which then starts the thread.
  explicit ForkJoinWorkerThread(ForkJoinPool& pool);

  // Null unless the calling thread is a worker of this design.
  static ForkJoinWorkerThread* current();

  [[nodiscard]] PoolView getPool() const;
  // No two live workers of a pool have the same one.
  [[nodiscard]] int getPoolIndex() const;

 protected:
  ~ForkJoinWorkerThread() override;

  // On the worker, before its first task. This one makes the deque, and in exact mode an override
  // must call it.
  virtual void onStart();
  // On the worker, after its last task. `exception` is what ended it, or null. This one leaves
  // the pool and then rethrows `exception`, and in exact mode an override must call it.
  virtual void onTermination(std::exception_ptr exception);

  void run() override;

 private:
  friend class PoolCore;
  friend class Repairs;  // Repair
  friend struct Internals;

  explicit ForkJoinWorkerThread(PoolCore& pool);

  void onExit() noexcept final;
  void managedBlock(port::ManagedBlocker& blocker) final;

  PoolCore* const pool_;  // the base holds its count
  const int number_;
  const Ref<Worker> worker_;
  bool acceptedByPool_ = false;
};

struct DefaultForkJoinWorkerThreadFactory {
  static Ref<ForkJoinWorkerThread> newThread(ForkJoinPool& pool);
  Ref<ForkJoinWorkerThread> operator()(ForkJoinPool& pool) const { return newThread(pool); }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

#include <forkjoin/port/base/epilogue.hpp>
