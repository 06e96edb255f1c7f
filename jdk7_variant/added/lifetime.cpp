// What Java leaves to the collector: the end of a pool, of a worker, and of the tasks that they
// hold.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

void PoolCore::close() noexcept {
  shutdown.setVolatile(true);
  port::attempt([this] { tryTerminate(false); });
  threads->windDown({
      .queuedCount = [this] { return inspectQueuedCount(); },
      .wakeOne = [this] { tryReleaseWaiter(); },
      .stop =
          [this] {
            tryTerminate(true);
            terminateWaiters();
          },
      .cancelLeftovers = [this] { cancelLeftovers(); },
  });
}

// For the heir that takes a pool's place in a child of fork(2).
void PoolCore::takeOverFrom(const PoolCore& inherited) {
  if (inherited.shutdown.inspect()) standIn.shutdown();
}

// A submission may have raced with `close`, or the pool was destroyed on its own worker.
PoolCore::~PoolCore() {
  port::attempt([this] { cancelLeftovers(); });
}

void PoolCore::cancelLeftovers() {
  if (inspectSize() != 0) cancelSubmissions();
  for (const Ref<Worker>& orphan : orphans.takeAll()) {
    orphan->cancelTasks();
    orphan->currentJoin.setPlain(nullptr);
    orphan->currentSteal.setPlain(nullptr);
  }
  // These keep their fields: a racing submission may have started one, whose `currentSteal` is then
  // the only owner of the task that it is running.
  const Registry* const registry = workers.inspect();
  for (Int index = 0; index < registry->length(); ++index) {
    const WorkerPtr worker = registry->inspect(index);
    if (worker && worker->holdsAnyTask()) worker->cancelTasks();
  }
}

Long PoolCore::inspectQueuedCount() const {
  Long count = inspectSize().toLong();
  const Registry* const registry = workers.inspect();
  for (Int index = 0; index < registry->length(); ++index) {
    if (const WorkerPtr worker = registry->inspect(index)) count += worker->inspectSize().toLong();
  }
  return count;
}

// In Java, a worker that its factory throws away stays registered.
ForkJoinWorkerThread::~ForkJoinWorkerThread() {
  while (!acceptedByPool_ && !pool_->tryRemoveFromRegistry(*worker_)) port::yield();
}

// The handler and the rest of an `onTermination` run after deregistration, and may have forked.
void ForkJoinWorkerThread::onExit() noexcept {
  pool_->repairs.cancelLateForks(*worker_);  // Repair K22
  if (worker_->holdsAnyTask() && !pool_->orphans.tryAdd(worker_)) worker_->cancelTasks();
}

bool Worker::holdsAnyTask() const {
  return inspectSize() != 0 || currentSteal.inspect() || currentJoin.inspect();
}

// Only after a failed growth. Java would overwrite the oldest task, whose count would then be lost.
void WorkerBase::pushOnFullQueue(ForkJoinTaskBase& task) {
  growQueue();
  pushTask(task);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
