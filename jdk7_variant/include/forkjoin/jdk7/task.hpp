// Tasks: `ForkJoinTaskBase` (Java's `ForkJoinTask<?>`), and the classes to derive from.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk7/queue_base.hpp>
#include <forkjoin/jdk7/status.hpp>
#include <forkjoin/port/api/invoke_all.hpp>
#include <forkjoin/port/api/pool_view.hpp>
#include <forkjoin/port/api/typed_task.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/runnable.hpp>
#include <forkjoin/port/jvm/time.hpp>
#include <forkjoin/port/lambdas/form_support.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <exception>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

using port::make;
using port::Ref;

class ForkJoinPool;
template <class V>
class ForkJoinTask;
class Worker;

using PoolView = port::PoolView<ForkJoinPool>;

// `fork`, `tryUnfork` and the static methods that work on the caller's deque throw
// NotInPoolException off a worker.
class ForkJoinTaskBase : public port::Counted,
                         public port::Object,
                         public port::InvokeAllOverloads<ForkJoinTaskBase> {
 public:
  // Queues the task on this worker's deque.
  FORKJOIN_INLINE void fork();

  // These wait and throw like those of `ForkJoinTask<V>`, and leave the result where it is.
  void join();
  void invoke();
  void get();
  void get(port::Timeout timeout);

  // These only wait.
  void quietlyJoin();
  void quietlyInvoke();

  // Returns whether the task is now cancelled. A body that is running is never interrupted.
  virtual bool cancel(bool mayInterruptIfRunning = false);
  virtual void completeExceptionally(std::exception_ptr exception);

  // Makes the task runnable again. It must not be running, queued or waited for.
  virtual void reinitialize();

  // Takes the task back if it is the newest that this thread queued and nobody has started it.
  virtual bool tryUnfork();

  [[nodiscard]] bool isDone() const;
  [[nodiscard]] bool isCancelled() const;
  [[nodiscard]] bool isCompletedAbnormally() const;
  [[nodiscard]] bool isCompletedNormally() const;
  // Null unless the task threw or was cancelled.
  [[nodiscard]] std::exception_ptr getException() const;

  // Runs queued tasks until the pool has no active or blocked worker.
  static void helpQuiesce();

  static PoolView getPool();
  static bool inForkJoinPool();

  static int getQueuedTaskCount();
  // How many more tasks this worker has queued than idle workers are likely to steal.
  static int getSurplusQueuedTaskCount();

  // The task that this thread would run next, or null.
  static Ref<ForkJoinTaskBase> peekNextLocalTask();
  static Ref<ForkJoinTaskBase> pollNextLocalTask();
  // A local task or, failing that, one from another worker.
  static Ref<ForkJoinTaskBase> pollTask();

  // A task that calls `callable`, and has its result or else the one given.
  template <port::Callable F>
  static Ref<ForkJoinTask<port::ResultOf<F>>> adapt(F&& callable);
  template <port::Callable F, class V>
  static Ref<ForkJoinTask<V>> adapt(F&& runnable, V result);

 protected:
  ForkJoinTaskBase() : Object(port::Kind::task) {}

  // The body. Returns false if something else is going to complete the task.
  virtual bool exec() = 0;

  // `join`, for a caller that knows what `exec` does, and so can spare the virtual call.
  FORKJOIN_INLINE void joinWithExec(auto&& sameAsExec);

  // The end of `complete`, after it has tried to store the result.
  void completeUnless(const Ref<port::Failure>& failure);

  [[nodiscard]] bool isLeftWithoutFailure() const { return failure_.isLeftEmpty(); }

 private:
  friend class PoolCore;
  friend class Repairs;  // Repair
  friend class Worker;
  friend struct Internals;
  friend InvokeAllOverloads;

  static void invokeListAndWait(const std::vector<Ref<ForkJoinTaskBase>>& tasks);
  // Not in Java. The task of a lambda form can be run without taking it from its queue, and its
  // joiner has to go on waiting even if the join throws. It may have gone to another pool.
  virtual bool tryRunBodyInPlace() { return false; }
  [[nodiscard]] virtual bool isAwaitedToItsEnd() const { return false; }
  [[nodiscard]] virtual bool isBodyOutside(int /*pool*/) const { return false; }

  void cancelIgnoringExceptions();
  [[noreturn]] void forkFromOutside() const;
  FORKJOIN_INLINE Status setCompletion(Status completion);
  Status execAndComplete();
  FORKJOIN_INLINE Status execAndComplete(auto&& sameAsExec);
  void doExec();
  Status doJoin();
  FORKJOIN_INLINE Status doJoin(auto&& sameAsExec);
  Status joinOffDeque();
  Status doInvoke();

  void tryAwaitDone(port::Long millis);
  [[gnu::noinline]] Status externalAwaitDone();
  Status externalInterruptibleAwaitDone(port::Long millis);
  void execOrAwaitFor(Worker& self, port::Long nanos);

  [[gnu::cold]] Status setExceptionalCompletion(port::Failure& failure);
  void clearExceptionalCompletion();
  [[nodiscard]] Ref<port::Failure> getThrowableException() const;
  [[nodiscard]] Ref<port::Failure> getFailure() const;
  [[gnu::cold]] void reportResult() const;
  void reportToFuture(Status status) const;

  // Any thread changes it, by CAS. Only `reinitialize` stores (J7-STATUS-1).
  port::Field<Status> status_{*this, "status"};
  port::FailureSlot failure_;
};

// Derive from this to write `exec` yourself. `port::TypedTask` has join, invoke, get and complete.
template <class V>
class ForkJoinTask : public port::TypedTask<ForkJoinTaskBase, V> {};

template <class V>
class RecursiveTask : public ForkJoinTask<V> {
 public:
  virtual V compute() = 0;

  FORKJOIN_INLINE V join() {
    this->joinWithExec([this] { return RecursiveTask::exec(); });
    return this->getRawResult();
  }

 protected:
  FORKJOIN_INLINE bool exec() final {
    this->storeResultOf([this] { return compute(); });
    return true;
  }

  V* rawResult() final { return ForkJoinTask<V>::rawResult(); }
};

using RecursiveAction = RecursiveTask<void>;

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

template <>
int forkjoin::port::FormSupport<forkjoin::jdk7::ForkJoinTaskBase>::poolOfForks();
template <>
bool forkjoin::port::FormSupport<forkjoin::jdk7::ForkJoinTaskBase>::mayRunTasksOf(int pool);
template <>
void forkjoin::port::FormSupport<forkjoin::jdk7::ForkJoinTaskBase>::dropFinishedForks();

#include <forkjoin/jdk7/fork_and_join.hpp>

#include <forkjoin/port/base/epilogue.hpp>
