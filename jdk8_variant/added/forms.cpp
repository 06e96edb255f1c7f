// What the lambda forms need of this design. Java has none of it.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {
namespace {

bool dropNewestIfDone(const WorkQueue& queue) {
  TaskArray* const slots = queue.array.getPlain();
  if (slots == nullptr) return false;
  const TaskRef task = slots->at(queue.top.getPlain() - 1).holdVolatile();
  return task && task->isDone() && task->ForkJoinTaskBase::tryUnfork();
}

bool dropOldestIfDone(WorkQueue& queue) {
  const Int position = queue.base.getVolatile();
  const WorkQueue::Front front{queue.array.getPlain(), position};
  const TaskRef task = front ? front.slot().holdVolatile() : nullptr;
  return task && task->isDone() && queue.base.getVolatile() == position &&
         queue.takeAtBase(front, task.get());
}

}  // namespace

// A form whose task was cancelled may be waiting for the very body that helps to quiesce.
bool PoolCore::tryResumeAmongWaiters(Ctl seen, port::Site site) {
  return threads->flags.areAllWaiting(activeCount(seen)) && ctl.cas(seen, seen.plusActive(1), site);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <>
int FormSupport<jdk8::ForkJoinTaskBase>::poolOfForks() {
  const jdk8::WorkQueue* const self = jdk8::currentQueue();
  return self != nullptr ? self->pool.poolNumber : jdk8::PoolCore::kCommonPoolNumber;
}

// A common pool without workers depends on its joiners, even on those that work for another pool.
template <>
bool FormSupport<jdk8::ForkJoinTaskBase>::mayRunTasksOf(int pool) {
  return pool == poolOfForks() ||
         (pool == jdk8::PoolCore::kCommonPoolNumber && jdk8::PoolCore::common().parallelism() == 0);
}

// A shared queue may always have another thread's task on top, and no worker to empty it.
template <>
void FormSupport<jdk8::ForkJoinTaskBase>::dropFinishedForks() {
  jdk8::WorkQueue* queue = jdk8::currentQueue();
  if (queue == nullptr) queue = jdk8::PoolCore::common().submitterQueue();
  while (queue != nullptr && queue->base.inspect() != queue->top.inspect()) {
    if (jdk8::dropNewestIfDone(*queue)) continue;
    if (!queue->isShared()) {
      return sweepNowAndThen(
          queue->top.inspect() - queue->base.inspect(), [&] { return queue->pop(); },
          [&](jdk8::ForkJoinTaskBase& task) { queue->push(task); });
    }
    if (!jdk8::dropOldestIfDone(*queue)) return;
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
