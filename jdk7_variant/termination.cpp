// Shutting down: `shutdown` refuses submissions, STOP_BIT ends the workers, and the pool has
// terminated when the last has gone.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// Returns whether the pool has reached STOP. `now` does not wait for the work to run out.
//
// J7-STOP-1: an orderly shutdown stops the pool only if no worker is active, blocked or quiescing
// and no submission is queued, all under one value of `ctl`.
bool PoolCore::tryTerminate(bool now) {
  Ctl seen = ctl.getVolatile();
  for (; !seen.isStopping(); seen = ctl.getVolatile()) {
    if (!now) {
      if (activeCount(seen) != 0) return false;
      if (!shutdown.getVolatile() || blockedCount.getVolatile() != 0 ||
          quiescerCount.getVolatile() != 0 || hasTasks()) {
        if (ctl.getVolatile() == seen) return false;
        continue;
      }
    }
    if (ctl.cas(seen, seen.stopping())) startTerminating();
  }
  if (totalCount(seen) == 0) port::Synchronized(submissionLock).notifyAll();
  return true;
}

// Three passes, each more forceful than the last. Only the thread that set STOP_BIT makes them.
void PoolCore::startTerminating() {
  cancelSubmissions();
  for (int pass = 0; pass < 3; ++pass) {
    const Registry* const registry = workers.getPlain();
    for (Int index = 0; index < registry->length(); ++index) {
      const WorkerPtr worker = registry->protectPlain(index);
      if (!worker) continue;
      worker->terminate.setVolatile(true);
      if (pass > 0) worker->cancelTasks();
      if (pass > 1 && !port::isInterrupted(*worker->thread)) port::interrupt(*worker->thread);
    }
    terminateWaiters();
  }
}

void PoolCore::cancelSubmissions() {
  while (hasTasks()) {
    if (const TaskRef task = pollSubmission()) task->cancelIgnoringExceptions();
  }
}

// Empties the idle stack. An empty one names index 0xffff, which no registry has.
void PoolCore::terminateWaiters() {
  const Registry* const registry = workers.getPlain();
  for (;;) {
    const Ctl seen = ctl.getVolatile();
    const Int index = seen.topWaiter().poolIndex();
    const WorkerPtr waiter =
        index < registry->length() ? registry->protectPlain(index) : WorkerPtr();
    if (!waiter || waiter->eventCount.getVolatile() != seen.topWaiter().masked()) return;

    const Ctl next = seen.plusActive(1).withTopWaiter(waiter->nextWait.getPlain());
    if (!ctl.cas(seen, next)) continue;
    waiter->terminate.setVolatile(true);
    waiter->eventCount.setVolatile(seen.topWaiter().next());
    if (waiter->parked.getVolatile()) port::unpark(*waiter->thread);
  }
}

bool PoolCore::isAtLeastTerminating(port::Site site) const {
  return ctl.getVolatile(site).isStopping();
}

bool PoolCore::isTerminated() const {
  const Ctl seen = ctl.getVolatile();
  return seen.isStopping() && totalCount(seen) == 0;
}

bool PoolCore::awaitTermination(Long nanos) {
  port::Synchronized termination(submissionLock);
  while (!isTerminated()) {
    if (nanos <= 0) return false;
    nanos = termination.awaitNanos(nanos);
  }
  return true;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
