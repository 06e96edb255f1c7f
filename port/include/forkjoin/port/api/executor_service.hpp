// What both pools inherit from Java's `AbstractExecutorService`: `invokeAny`, and `invokeAll` with
// a timeout. It stands on the pool's public methods alone.
#pragma once

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/api/completion_queue.hpp>
#include <forkjoin/port/api/ranges.hpp>
#include <forkjoin/port/api/repair_ledger.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/time.hpp>

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Cancels every task in a list when the scope ends, unless dismissed.
template <class List>
class CancelOnExit {
 public:
  explicit CancelOnExit(const List& tasks) : tasks_(&tasks) {}
  CancelOnExit(const CancelOnExit&) = delete;
  CancelOnExit& operator=(const CancelOnExit&) = delete;
  ~CancelOnExit() { cancelNow(); }

  void cancelNow() {
    if (tasks_ == nullptr) return;
    for (const auto& task : *std::exchange(tasks_, nullptr)) task->cancel(false);
  }
  void dismiss() { tasks_ = nullptr; }

 private:
  const List* tasks_;
};

template <class Pool, class TaskBase, template <class> class Task>
class AbstractExecutorService {
 public:
  // The result of one callable that returned normally. If none did, throws an ExecutionException
  // for the last to fail. Those that have not started by then never will.
  template <CallableRange R>
  ResultOfElement<R> invokeAny(R&& callables) {
    return doInvokeAny(std::forward<R>(callables), std::nullopt);
  }
  template <CallableRange R>
  ResultOfElement<R> invokeAny(R&& callables, Timeout timeout) {
    return doInvokeAny(std::forward<R>(callables), timeout.nanosToDeadline());
  }

  // Runs the callables, and cancels those that have not ended when the time is up.
  template <CallableRange R>
  std::vector<Ref<Task<ResultOfElement<R>>>> invokeAll(R&& callables, Timeout timeout) {
    std::vector<Ref<Task<ResultOfElement<R>>>> futures;
    CancelOnExit unfinished(futures);
    for (auto&& callable : callables) {
      futures.push_back(Pool::newTaskFor(forwardElement<R>(callable)));
    }
    if (runAllWithin(futures, timeout.nanosToDeadline())) unfinished.dismiss();
    unfinished.cancelNow();
    return futures;
  }

 private:
  // Runs one of `invokeAny`'s tasks, and then reports it.
  class QueueingFuture final : public Task<void> {
   public:
    QueueingFuture(Ref<TaskBase> future, Ref<CompletionQueue> queue, std::size_t index,
                   Ref<RepairLedger> ledger)
        : future_(std::move(future)),
          queue_(std::move(queue)),
          index_(index),
          ledger_(std::move(ledger)) {}

    bool cancel(bool mayInterruptIfRunning) override {
      const bool cancelled = TaskBase::cancel(mayInterruptIfRunning);
      if (cancelled) repairUnreportedCancel();  // Repair K9
      return cancelled;
    }

    // Wherever it is queued. Returns false if another has begun it.
    bool tryRunHere() {
      if (!claimed_.cas(false, true)) return false;
      attemptTask([this] { runClaimed(); });
      return true;
    }

   private:
    bool exec() override {
      if (isClaimedByAnother()) return true;  // Repair K9
      runClaimed();
      return true;
    }

    void runClaimed() {
      if (isOn(Switch::invokeAnyInLockstep)) {
        attempt([this] { future_->invoke(); });  // the outcome stays in the task
      } else {
        future_->quietlyInvoke();
      }
      queue_->add(index_);
    }

    bool isClaimedByAnother() {
      return ledger_->has(Switch::unreportedCancel) && !claimed_.cas(false, true);
    }

    // Cancelled in a queue, the original never reports, and `invokeAny` waits for ever.
    void repairUnreportedCancel() {
      if (!ledger_->has(Switch::unreportedCancel)) return;
      if (!claimed_.inspect() && !ledger_->takePrecaution(9, "reports a cancelled callable"))
        return;
      if (!claimed_.cas(false, true)) return;
      future_->cancel(false);
      queue_->add(index_);
    }

    const Ref<TaskBase> future_;
    const Ref<CompletionQueue> queue_;
    const std::size_t index_;
    const Ref<RepairLedger> ledger_;
    Field<bool> claimed_{*this, "claimed"};
  };

  Pool& pool() { return static_cast<Pool&>(*this); }

  // Submits one callable at a time, and looks for a result in between.
  template <class R>
  ResultOfElement<R> doInvokeAny(R&& callables, std::optional<Long> nanos) {
    auto next = std::ranges::begin(callables);
    const auto end = std::ranges::end(callables);
    if (next == end) throw std::invalid_argument("invokeAny needs at least one callable");

    std::vector<Ref<Task<ResultOfElement<R>>>> futures;
    const CancelOnExit losers(futures);
    const auto queue = make<CompletionQueue>();
    std::vector<Ref<QueueingFuture>> submitted;
    const Long deadline = nanos ? nanoTime() + *nanos : Long(0);
    Ref<Failure> lastFailure;

    for (std::size_t failed = 0; next != end || failed < futures.size();) {
      std::optional<std::size_t> finished = queue->poll();
      if (!finished && next != end) {
        futures.push_back(Pool::newTaskFor(forwardElement<R>(*next)));
        submitted.push_back(submitLast(futures, queue));
        ++next;
        continue;
      }
      if (!finished) repairUnmanagedWait(*queue, submitted, nanos, deadline);  // Repair K23
      if (!finished) finished = awaitNext(*queue, nanos, deadline);
      lastFailure = executionFailureOf(*futures[*finished]);
      if (!lastFailure) return futures[*finished]->takeRawResult();
      ++failed;
    }
    lastFailure->rethrow();
  }

  template <class Futures>
  Ref<QueueingFuture> submitLast(Futures& futures, const Ref<CompletionQueue>& queue) {
    queue->expectOneMore();
    try {
      auto task = make<QueueingFuture>(futures.back(), queue, futures.size() - 1, pool().ledger());
      pool().execute(task);
      return task;
    } catch (...) {
      // Java forgets this task, though it may be queued. Outside exact mode it is cancelled too.
      if (pool().ledger()->has(Switch::unreportedCancel)) throw;  // Repair K9
      if (isOn(Switch::invokeAnyInLockstep)) futures.pop_back();
      throw;
    }
  }

  // The original waits unknown to the pool, which may then have no worker left for the callables.
  // A spare may steal more work of the same kind, so only a poolful of callers get one.
  void repairUnmanagedWait(CompletionQueue& queue,
                           const std::vector<Ref<QueueingFuture>>& submitted,
                           std::optional<Long>& nanos, Long deadline) {
    RepairLedger& ledger = *pool().ledger();
    if (!ledger.has(Switch::unmanagedInvokeAny) || !TaskBase::inForkJoinPool() ||
        !ledger.takePrecaution(23, "waits through managedBlock")) {
      return;
    }
    CompletionQueue::Blocker blocker(queue, nanos ? std::optional(deadline) : std::nullopt);
    if (pool().isCallersPool()) {
      const bool mayHaveSpare =
          nanos || ledger.waits.workersInInvokeAny() < pool().getParallelism();
      if (!mayHaveSpare && tryRunOneHere(submitted)) return;
      const auto counted = ledger.waits.whileInInvokeAny();
      const auto awaitsTasks = ledger.waits.whileBlockedOnOtherThanTasks(-1);
      Pool::managedBlock(blocker);
    } else {
      blockForAnotherPool(blocker);
    }
    if (nanos) nanos = deadline - nanoTime();
  }

  static bool tryRunOneHere(const std::vector<Ref<QueueingFuture>>& submitted) {
    auto task = submitted.begin();
    while (task != submitted.end() && !(*task)->tryRunHere()) ++task;
    return task != submitted.end();
  }

  // That pool's workers may be waiting for this one's in turn.
  static void blockForAnotherPool(CompletionQueue::Blocker& blocker) {
    try {
      Pool::managedBlock(blocker);
    } catch (const std::system_error&) {
      // The callables need no thread of the caller's pool, so it does without a spare.
    }
  }

  static std::size_t awaitNext(CompletionQueue& queue, std::optional<Long>& nanos, Long deadline) {
    if (!nanos) return queue.take();
    const std::optional<std::size_t> finished = queue.poll(*nanos);
    if (!finished) throw TimeoutException();
    nanos = deadline - nanoTime();
    return *finished;
  }

  // What `get` throws, as an ExecutionException. An interrupt goes on up.
  static Ref<Failure> executionFailureOf(TaskBase& future) {
    try {
      future.get();
      return nullptr;
    } catch (const ExecutionException&) {
      return Failure::caught();
    } catch (const CancellationException&) {
      return attempt([] { throw ExecutionException("the task was cancelled"); });
    }
  }

  // Returns false if the time ran out. The clock is read after every submission, too.
  template <class Futures>
  bool runAllWithin(const Futures& futures, Long nanos) {
    const Long deadline = nanoTime() + nanos;
    for (const auto& future : futures) {
      pool().execute(future);
      nanos = deadline - nanoTime();
      if (nanos <= 0) return false;
    }
    for (const auto& future : futures) {
      if (future->isDone()) continue;
      if (nanos <= 0 || !awaitQuietly(*future, nanos)) return false;
      nanos = deadline - nanoTime();
    }
    return true;
  }

  static bool awaitQuietly(TaskBase& future, Long nanos) {
    try {
      future.get(std::chrono::nanoseconds(nanos.value()));
    } catch (const TimeoutException&) {
      return false;
    } catch (const CancellationException&) {
      // The outcome stays in the task, for the caller.
    } catch (const ExecutionException&) {
      // Likewise.
    }
    return true;
  }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
