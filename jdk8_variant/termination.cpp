// Shutting down: SHUTDOWN refuses submissions, STOP ends the workers, TERMINATED says they are
// gone.
#include "pool_core.hpp"

#include <algorithm>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

// Moves the pool on as far as it can go, and returns whether it has reached STOP. `enable` starts a
// shutdown, and `now` does not wait for the work to run out.
bool PoolCore::tryTerminate(bool now, bool enable) {
  if (isCommon()) return false;

  RunState state = runState.getVolatile();
  if (!state.isShutDown()) {
    if (!enable) return false;
    state = lockRunState();
    unlockRunState(state, RunState::SHUTDOWN);
  }
  if (!state.isStopping()) {
    if (!now && !confirmQuiescence()) return false;
    if (!runState.getVolatile().isStopping()) advanceRunState(RunState::STOP);
  }
  helpTerminate();
  return true;
}

void PoolCore::advanceRunState(Int phase) { unlockRunState(lockRunState(), phase); }  // helper

// J8-STOP-1: an orderly shutdown stops the pool only after two passes in a row have found every
// queue empty and unmoved, and every worker idle. The active count alone would miss blocked ones.
bool PoolCore::confirmQuiescence() {  // helper
  Stability<Long> stability;
  do {
    const Ctl seen = ctl.getVolatile();
    if (activeCount(seen) > 0) return false;
    stability.add(seen.bits());
    const Registry* const queues = workQueues.getVolatile();
    if (queues == nullptr) return true;

    for (Int index = 0; index < queues->length(); ++index) {
      const QueuePtr queue = queues->protectPlain(index);
      if (!queue) continue;
      const Int position = queue->base.getVolatile();
      if (position != queue->top.getPlain() || queue->scanState.getVolatile().isActive() ||
          queue->currentSteal.getVolatile()) {
        if (repairs.leavesWaiterAsleep(*queue)) return false;  // Repair K10
        releaseTopWaiter(queues, ctl.getVolatile(), 1);  // it will come back here when it is idle
        return false;
      }
      stability.add(position.toLong());
      if (!index.hasAny(1)) queue->qlock.setVolatile(WorkQueue::kDisabled);
    }
  } while (!stability.endPass());
  return true;
}

// Each pass is more forceful than the last, and any change starts the sequence again. It ends when
// no worker is left or there is nothing more to do for them; each calls it again as it leaves.
void PoolCore::helpTerminate() {  // helper
  Stability<Long> stability;
  for (Int pass = 0;;) {
    const Ctl seen = ctl.getVolatile();
    const Registry* const queues = totalCount(seen) > 0 ? workQueues.getVolatile() : nullptr;
    if (queues == nullptr) {
      if (runState.getVolatile().isTerminated()) return;
      repairs.cancelTasksLeft();  // Repair K11
      advanceRunState(RunState::TERMINATED);
      port::Synchronized(*this).notifyAll();
      return;
    }

    stability.add(seen.bits());
    for (Int index = 0; index < queues->length(); ++index) {
      const QueuePtr queue = queues->protectPlain(index);
      if (!queue) continue;
      stability.add(queue->base.getVolatile().toLong());
      stopQueue(*queue, pass);
    }

    if (!stability.endPass()) {
      pass = 0;
    } else if (pass > 3 && pass > queues->mask()) {
      return;
    } else if (++pass > 1) {
      for (Int attempt = 0; attempt < queues->length(); ++attempt) {
        const Ctl current = ctl.getVolatile();
        if (!current.hasWaiter()) break;
        releaseTopWaiter(queues, current, 1);
      }
    }
  }
}

void PoolCore::stopQueue(WorkQueue& queue, Int pass) {  // helper
  queue.qlock.setVolatile(WorkQueue::kDisabled);
  if (pass > 0) queue.cancelAll();
  if (pass > 1 && queue.owner) {
    if (!port::isInterrupted(*queue.owner)) port::interrupt(*queue.owner);
    if (!queue.scanState.getVolatile().isActive()) port::unpark(*queue.owner);
  }
}

bool PoolCore::awaitTermination(Long nanos) {
  if (port::clearInterrupt()) throw InterruptedException();
  if (isCommon()) {
    awaitQuiescence(nanos);
    return false;
  }
  if (runState.getVolatile().isTerminated()) return true;
  if (nanos <= 0) return false;

  const Long deadline = port::nanoTime() + nanos;
  port::Synchronized monitor(*this);
  while (!runState.getVolatile().isTerminated()) {
    if (nanos <= 0) return false;
    monitor.wait(port::millisToNanos(std::max(port::nanosToMillis(nanos), Long(1))));
    nanos = deadline - port::nanoTime();
  }
  return true;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
