// How a task gets in from outside: through one queue, whose producers take turns under a lock.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

void PoolCore::forkOrSubmit(TaskRef task) {
  if (shutdown.getVolatile()) port::throwShutDown();
  Worker* const self = currentWorker();
  if (isOwnWorker(self)) {
    self->pushTask(*task);
  } else {
    addSubmission(std::move(task));
  }
}

void PoolCore::invoke(ForkJoinTaskBase& task) {
  if (shutdown.getVolatile()) port::throwShutDown();
  if (isOwnWorker(currentWorker())) {
    task.invoke();
  } else {
    addSubmission(TaskRef(&task));
    task.join();
  }
}

void PoolCore::addSubmission(TaskRef task) {
  {
    const port::Synchronized lock(submissionLock);
    TaskArray* slots = submissionQueue.getPlain();
    const Int oldTop = queueTop.getPlain();
    if (isFull(*slots, oldTop)) slots = &growSubmissionQueue();  // not in Java: growth had failed
    Repairs::noteSubmission(oldTop);                             // Repair K20

    slots->at(oldTop).putOrdered(std::move(task));
    // J7-WAKE-1: a submitter publishes `queueTop` and then reads `ctl`; a worker going idle
    // publishes `ctl` and then reads `queueTop`. With a full barrier on each side, one of them sees
    // the other.
    queueTop.setPlainFenced(oldTop + 1);
    if (oldTop - queueBase.getVolatile() == slots->mask()) growSubmissionQueue();
  }
  repairs.cancelIfStopped();  // Repair K1
  signalWork();
}

TaskArray& PoolCore::growSubmissionQueue() {
  return grow(submissionQueue, INITIAL_QUEUE_CAPACITY, MAXIMUM_QUEUE_CAPACITY);
}

TaskRef PoolCore::pollSubmission() {
  while (const Front front = findFront(submissionQueue)) {
    if (TaskRef task = takeAtBase(front, front.slot().getPlain())) return task;
  }
  return {};
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
