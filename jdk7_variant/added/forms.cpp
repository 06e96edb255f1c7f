// What the lambda forms need of this design. Java has none of it.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// A form whose task was cancelled may be waiting for the very body that helps to quiesce. No step.
bool PoolCore::areAllActiveWorkersWaiting() const {
  return threads->flags.areAllWaiting(activeCount(ctl.inspect()) + blockedCount.inspect());
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// No pool has the number 0.
template <>
int FormSupport<jdk7::ForkJoinTaskBase>::poolOfForks() {
  const jdk7::Worker* const self = jdk7::currentWorker();
  return self != nullptr ? self->pool.poolNumber : 0;
}

template <>
bool FormSupport<jdk7::ForkJoinTaskBase>::mayRunTasksOf(int pool) {
  return pool != 0 && pool == poolOfForks();
}

template <>
void FormSupport<jdk7::ForkJoinTaskBase>::dropFinishedForks() {
  jdk7::Worker* const self = jdk7::currentWorker();
  if (self == nullptr) return;
  const auto popIf = [self](bool onlyIfDone) -> jdk7::TaskRef {
    if (self->inspectSize() <= 0) return nullptr;
    const Int newest = self->queueTop.getPlain() - 1;
    const jdk7::TaskRef task = self->queue.getPlain()->at(newest).holdPlain();
    return task && (!onlyIfDone || task->isDone()) ? self->unpushTask(*task) : nullptr;
  };
  while (popIf(/*onlyIfDone=*/true)) {
  }
  sweepNowAndThen(
      self->inspectSize(), [&] { return popIf(/*onlyIfDone=*/false); },
      [self](jdk7::ForkJoinTaskBase& task) { self->pushTask(task); });
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
