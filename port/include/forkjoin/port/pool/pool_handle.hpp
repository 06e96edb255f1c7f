// The part of `ForkJoinPool` that is C++ and not the algorithm: owning the pool's `Core`, and
// turning callables into tasks.
#pragma once

#include <forkjoin/port/api/adapted_callable.hpp>
#include <forkjoin/port/api/executor_service.hpp>
#include <forkjoin/port/api/pool_view.hpp>
#include <forkjoin/port/api/refusals.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/lambdas/body_task.hpp>
#include <forkjoin/port/memory/striped_ref.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Base>
class TaskGroup;

template <class Pool, class Core, class TaskBase, template <class> class Task>
class PoolHandle : public AbstractExecutorService<Pool, TaskBase, Task> {
 public:
  PoolHandle(const PoolHandle&) = delete;
  PoolHandle& operator=(const PoolHandle&) = delete;

  // Submits the task and joins it. The result is copied from an lvalue and moved from an rvalue.
  template <std::derived_from<TaskBase> T>
  auto invoke(const Ref<T>& task) {
    pool().submitAndJoin(task.get());
    if constexpr (requires { typename T::Result; }) return task->getRawResult();
  }
  template <std::derived_from<TaskBase> T>
  auto invoke(Ref<T>&& task) {
    const Ref<T> owned = std::move(task);
    pool().submitAndJoin(owned.get());
    if constexpr (requires { typename T::Result; }) return owned->takeRawResult();
  }

  // The same for a lambda, which one of the pool's own workers simply calls. It is not running when
  // this returns or throws, whatever became of the pool.
  template <class F>
  requires(!std::convertible_to<F, Ref<TaskBase>>) auto invoke(F&& callable) {
    constexpr bool kIsTask = std::derived_from<std::remove_pointer_t<std::decay_t<F>>, TaskBase>;
    static_assert(!kIsTask, "invoke takes a task as the Ref that make<T>(arguments...) gives");
    if constexpr (kIsTask) {
      return NoResult();
    } else if constexpr (checkCall<F>()) {
      Call<std::remove_reference_t<F>> call(callable);
      Scope scope;
      if (isOn(Switch::invokeRunsInPlace) && isCallersPool()) {
        if (!scope.isCleanUp() && pool().isShutdown()) throwShutDown();
        scope.run(call);
      } else {
        const auto task = make<FrameTask<TaskBase, decltype(call)>>(scope, call, number());
        scope.attempt([&] { pool().submitAndJoin(task.get()); });
        task->stop();
      }
      scope.report();
      return call.result();
    } else {
      return NoResult();
    }
  }

  template <std::derived_from<TaskBase> T>
  Ref<T> submit(Ref<T> task) {
    pool().execute(task);
    return task;
  }
  template <Callable F>
  Ref<Task<ResultOf<F>>> submit(F&& callable) {
    return submit(TaskBase::adapt(std::forward<F>(callable)));
  }
  template <Callable F, class V>
  Ref<Task<V>> submit(F&& runnable, V result) {
    return submit(TaskBase::adapt(std::forward<F>(runnable), std::move(result)));
  }

  template <Callable F>
  static Ref<RunnableFuture<Task, ResultOf<F>>> newTaskFor(F&& callable) {
    return asRunnable(TaskBase::adapt(std::forward<F>(callable)));
  }
  template <Callable F, class V>
  static Ref<RunnableFuture<Task, V>> newTaskFor(F&& runnable, V result) {
    return asRunnable(TaskBase::adapt(std::forward<F>(runnable), std::move(result)));
  }

 protected:
  // The stand-in that the core keeps for its workers. It owns nothing.
  explicit PoolHandle(Core& core) : core_(core) {}

  // Those without a body need the whole of `Core`, and are in pool_handle_members.hpp.
  explicit PoolHandle(const Ref<Core>& core);
  ~PoolHandle();

  // `core_`, or in a child of fork(2) its heir.
  [[nodiscard]] Core& live() const;
  // A count for the length of a call, since a task may destroy the pool before the call is over.
  [[nodiscard]] Held<Core> core() const;

  StripedRef owned_;
  Core& core_;

 private:
  friend AbstractExecutorService<Pool, TaskBase, Task>;
  friend PoolView<Pool>;
  friend TaskGroup<TaskBase>;

  [[nodiscard]] Pool& standIn() const;
  // It can be used after this object has gone, and then rejects every task.
  [[nodiscard]] Held<Pool> holdStandIn() const;
  [[nodiscard]] int number() const;
  [[nodiscard]] bool isCallersPool() { return TaskBase::getPool() == &pool(); }
  [[nodiscard]] const Ref<RepairLedger>& ledger() const;
  Pool& pool() { return static_cast<Pool&>(*this); }

  template <class V>
  static auto asRunnable(Ref<Task<V>> adapted) {
    using Future = RunnableFuture<Task, V>;
    return Ref<Future>::adopt(static_cast<Future*>(adapted.detach()));
  }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
