// What the lambda forms need of this design. Java has none of it.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// No pool has the number 0.
template <>
int FormSupport<jdk7::ForkJoinTaskBase>::poolOfForks() {  // helper
  const jdk7::Worker* const self = jdk7::currentWorker();
  return self != nullptr ? self->pool.poolNumber : 0;
}

template <>
bool FormSupport<jdk7::ForkJoinTaskBase>::mayRunTasksOf(int pool) {  // helper
  return pool != 0 && pool == poolOfForks();
}

template <>
void FormSupport<jdk7::ForkJoinTaskBase>::dropFinishedForks() {  // helper
  jdk7::Worker* const self = jdk7::currentWorker();
  while (self != nullptr && self->peekSize() > 0) {
    const Int newest = self->queueTop.getPlain() - 1;
    const jdk7::TaskRef task = self->queue.getPlain()->at(newest).holdPlain();
    if (!task || !task->isDone() || !self->unpushTask(*task)) return;
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
