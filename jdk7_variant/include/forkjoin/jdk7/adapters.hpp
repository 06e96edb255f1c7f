// The tasks that wrap a callable.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk7/task.hpp>
#include <forkjoin/port/api/adapted_callable.hpp>

#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

template <class V>
using RunnableFuture = port::RunnableFuture<ForkJoinTask, V>;
template <class F>
using AdaptedCallable = port::AdaptedCallable<ForkJoinTask, F>;

// The result appears when the runnable has returned.
template <class F, class V>
class AdaptedRunnable final : public RunnableFuture<V> {
 public:
  AdaptedRunnable(F runnable, V result) : runnable_(std::move(runnable)) {
    port::requireCallable(runnable_);
    this->resultSlot().prepare(std::move(result));
  }

 private:
  bool exec() override {
    static_cast<void>(runnable_());
    this->resultSlot().publishPrepared();
    return true;
  }

  F runnable_;
};

template <port::Callable F>
Ref<ForkJoinTask<port::ResultOf<F>>> ForkJoinTaskBase::adapt(F&& callable) {
  return make<AdaptedCallable<std::decay_t<F>>>(std::forward<F>(callable));
}

template <port::Callable F, class V>
Ref<ForkJoinTask<V>> ForkJoinTaskBase::adapt(F&& runnable, V result) {
  return make<AdaptedRunnable<std::decay_t<F>, V>>(std::forward<F>(runnable), std::move(result));
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

#include <forkjoin/port/base/epilogue.hpp>
