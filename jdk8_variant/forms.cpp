// What the lambda forms need of this design. Java has none of it.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {
namespace {

bool dropNewestIfDone(const WorkQueue& queue) {  // helper
  const auto slots = queue.array.protectPlain();
  const TaskRef task = slots ? slots->at(queue.top.getPlain() - 1).holdVolatile() : nullptr;
  return task && task->isDone() && task->ForkJoinTaskBase::tryUnfork();
}

bool dropOldestIfDone(WorkQueue& queue) {  // helper
  const Int position = queue.base.getVolatile();
  const auto slots = queue.array.protectPlain();
  const TaskRef task = slots ? slots->at(position).holdVolatile() : nullptr;
  return task && task->isDone() && queue.base.getVolatile() == position &&
         queue.takeAtBase(*slots, position, task.get());
}

}  // namespace
}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <>
int FormSupport<jdk8::ForkJoinTaskBase>::poolOfForks() {  // helper
  const jdk8::WorkQueue* const self = jdk8::currentQueue();
  return self != nullptr ? self->pool.poolNumber : jdk8::PoolCore::kCommonPoolNumber;
}

// A common pool without workers depends on its joiners, even on those that work for another pool.
template <>
bool FormSupport<jdk8::ForkJoinTaskBase>::mayRunTasksOf(int pool) {  // helper
  return pool == poolOfForks() ||
         (pool == jdk8::PoolCore::kCommonPoolNumber && jdk8::PoolCore::common().parallelism() == 0);
}

// A shared queue may always have another thread's task on top, and no worker to empty it.
template <>
void FormSupport<jdk8::ForkJoinTaskBase>::dropFinishedForks() {  // helper
  jdk8::WorkQueue* queue = jdk8::currentQueue();
  if (queue == nullptr) queue = jdk8::PoolCore::common().submitterQueue();
  while (queue != nullptr && queue->base.inspect() != queue->top.inspect()) {
    if (jdk8::dropNewestIfDone(*queue)) continue;
    if (queue->isShared() && jdk8::dropOldestIfDone(*queue)) continue;
    if (queue->isShared()) return;
    return sweepNowAndThen(
        queue->top.inspect() - queue->base.inspect(), [&] { return queue->pop(); },
        [&](jdk8::ForkJoinTaskBase& task) { queue->push(task); });
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
