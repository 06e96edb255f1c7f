// The task that wraps a callable in either variant, whose `ForkJoinTask` is `Task`.
#pragma once

#include <forkjoin/port/api/typed_task.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/runnable.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// What `newTaskFor` returns.
template <template <class> class Task, class V>
class RunnableFuture : public Task<V> {
 public:
  void run() { untypedPartOf(*this).invoke(); }
};

template <template <class> class Task, class F>
class AdaptedCallable final : public RunnableFuture<Task, ResultOf<F>> {
 public:
  explicit AdaptedCallable(F callable) : callable_(std::move(callable)) {
    requireCallable(callable_);
  }

 private:
  bool exec() override {
    this->storeResultOf(callable_);
    return true;
  }

  F callable_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
