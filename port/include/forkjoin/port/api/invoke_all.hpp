// Java's overloads of `invokeAll`, for C++ arguments. They stand on a variant's `Base`.
#pragma once

#include <forkjoin/port/api/ranges.hpp>
#include <forkjoin/port/api/refusals.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <array>
#include <span>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Base>
class InvokeAllOverloads {
 public:
  // Runs the first task here, forks the others and joins them. If one fails, this throws without
  // waiting for the rest, which are cancelled unless there are exactly two arguments.
  template <TaskHandle<Base>... Tasks>
  static void invokeAll(const Tasks&... tasks) {
    if constexpr (sizeof...(Tasks) == 2) {
      invokePair(pointerTo(tasks)...);
    } else {
      invokeList(std::array<Ref<Base>, sizeof...(Tasks)>{hold(tasks)...});
    }
  }
  template <TaskRange<Base> R>
  static R invokeAll(R&& tasks) {
    invokeList(collectTasks<Base>(tasks));
    return std::forward<R>(tasks);
  }

  // Like `invokeAll`, but no body is still running when it returns or throws, so the tasks may
  // refer to the caller's locals. Java has no such method.
  template <TaskHandle<Base>... Tasks>
  static void invokeAllAndWait(const Tasks&... tasks) {
    Base::invokeListAndWait({hold(tasks)...});
  }
  template <TaskRange<Base> R>
  static void invokeAllAndWait(R&& tasks) {
    Base::invokeListAndWait(collectTasks<Base>(tasks));
  }

 private:
  static void invokePair(Base* first, Base* second) {
    if (second == nullptr) throwNullTask();
    second->fork();
    if (first == nullptr) throwNullTask();
    first->invoke();
    second->join();
  }

  // Forks from last to first, so that each join finds its task on top.
  static void invokeList(std::span<const Ref<Base>> tasks) {
    if (tasks.empty()) return;
    Ref<Failure> failure;
    for (std::size_t i = tasks.size(); i-- > 0;) {
      if (!tasks[i]) {
        if (!failure) failure = attempt(throwNullTask);
      } else if (i != 0) {
        tasks[i]->fork();
      } else if (tasks[i]->doInvoke().isAbnormal() && !failure) {
        failure = tasks[i]->getFailure();
      }
    }
    for (const Ref<Base>& task : tasks.subspan(1)) {
      if (!task) continue;
      if (failure) {
        task->cancel(false);
      } else if (task->doJoin().isAbnormal()) {
        failure = task->getFailure();
      }
    }
    if (failure) failure->rethrow();
  }

  static Ref<Base> hold(const auto& task) { return Ref<Base>(static_cast<Base*>(pointerTo(task))); }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
