// What Java leaves to the collector: the end of a pool, of a worker, and of the tasks that they
// hold.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

void PoolCore::close() noexcept {
  port::attempt([this] { tryTerminate(false, true); });
  threads->windDown({
      .queuedCount = [this] { return inspectQueuedCount(); },
      .wakeOne = [this] { releaseTopWaiter(workQueues.getVolatile(), ctl.getVolatile(), 1); },
      .stop = [this] { tryTerminate(true, true); },
      .cancelLeftovers = [this] { cancelLeftovers(); },
  });
}

// For the heir that takes a pool's place in a child of fork(2).
void PoolCore::takeOverFrom(const PoolCore& inherited) {
  if (isCommon()) threads->abandon();
  if (inherited.runState.inspect().isShutDown()) standIn.shutdown();
}

// A submission may have raced with `close`, or the pool was destroyed on its own worker.
PoolCore::~PoolCore() {
  port::attempt([this] { cancelLeftovers(); });
}

void PoolCore::cancelLeftovers() {
  for (const Ref<WorkQueue>& orphan : orphans.takeAll()) orphan->cancelAll();
  const Registry* const queues = workQueues.inspect();
  for (Int index = 0; queues != nullptr && index < queues->length(); ++index) {
    const QueuePtr queue = queues->inspect(index);
    if (queue && queue->holdsAnyTask()) queue->cancelAll();
  }
}

Long PoolCore::inspectQueuedCount() const {
  Long count = 0;
  const Registry* const queues = workQueues.inspect();
  for (Int index = 0; queues != nullptr && index < queues->length(); ++index) {
    if (const QueuePtr queue = queues->inspect(index)) {
      count += (queue->top.inspect() - queue->base.inspect()).toLong();
    }
  }
  return count;
}

// In Java, a worker that its factory throws away stays registered, and looks active for ever.
ForkJoinWorkerThread::~ForkJoinWorkerThread() {
  if (!acceptedByPool_) pool_->removeFromRegistry(*workQueue_);
}

// The handler runs after deregistration, and may have forked.
void ForkJoinWorkerThread::onExit() noexcept {
  pool_->repairs.cancelLateForks(*workQueue_);  // Repair K22
  if (workQueue_->holdsAnyTask() && !pool_->orphans.tryAdd(workQueue_)) workQueue_->cancelAll();
}

bool WorkQueue::holdsAnyTask() const {
  return base.inspect() != top.inspect() || currentSteal.inspect() || currentJoin.inspect();
}

// Only after a failed growth. Java would overwrite the oldest task, whose count would then be lost.
void WorkQueueBase::pushOnFullQueue(ForkJoinTaskBase& task) {
  growArray();
  push(task);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
