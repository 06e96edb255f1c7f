// Repairs of faults that 7u161 has; docs/learn/defects.md has a schedule for each. The ported
// methods call them at marked places. In exact mode none of them makes a step of its own.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// K1: the pool may have stopped since the submitter read `shutdown`. The submitter publishes
// `queueTop` and then reads STOP_BIT, and whoever sets STOP_BIT then reads `queueTop`, so one of
// them cancels the task.
void PoolCore::repairLateSubmission() {
  if (exact || !isAtLeastTerminating()) return;
  if (peekSize() == 0 || repairs->takePrecaution(1, "cancels a late submission"))
    cancelSubmissions();
}

// K5, for JDK 7: after K14, every worker may be blocked while the total is at the parallelism. If
// none is blocked, they are resting in `helpQuiescePool`, and are about to come back.
void PoolCore::repairAllWorkersBlocked(Ctl seen) {
  if (exact) return;
  while (activeCount(seen) <= 0 && !seen.hasWaiter() && !seen.isStopping() &&
         totalCount(seen) < MAX_ID) {
    if (repairs->since(2) && blockedCount.getVolatile() == 0) return;
    if (!repairs->act(5, "starts a spare")) return;
    if (ctl.cas(seen, seen.plusNewWorker())) {
      addWorker();
      return;
    }
    seen = ctl.getVolatile();
  }
}

// K7: a thread that fails to start stays registered and counted. Takes it out of the registry, and
// returns true for the caller to go on as after a failure of the factory.
bool PoolCore::repairFailedStart(const Worker& worker) {
  if (exact || !repairs->act(7, "uncounts a thread that did not start")) return false;
  while (!tryRemoveFromRegistry(worker)) port::yield();
  return true;
}

// K7: the would-be blocker gets the exception, as in Java, but is counted as active again.
// K18: the same where memory ran out in the factory, if blocking would leave nobody to run a task.
void PoolCore::repairBlockingWithoutSpare(port::Failure& failure, bool failedToStart) {
  if (!failedToStart && !(isLeftWithoutMemory(failure.exception()) &&
                          repairs->act(18, "throws instead of blocking"))) {
    return;
  }
  postBlock();
  failure.rethrow();
}

// K8: a submitter sends no signal while the active count is at the parallelism, and the timed park
// comes before the rescan that would find its task. Returns true to skip that park.
bool PoolCore::repairUnseenSubmission() const {
  return !exact && hasTasks() && repairs->takePrecaution(8, "skips the timed park");
}

// K10: `tryPreBlock` refuses for good once the pool is stopping. Blocks without a replacement, and
// returns whether it did.
bool PoolCore::repairSpinningBlock(port::ManagedBlocker& blocker) const {
  if (exact || !isAtLeastTerminating() ||
      !repairs->takePrecaution(10, "waits instead of polling")) {
    return false;
  }
  port::blockUntilReleased(blocker);
  return true;
}

bool PoolCore::isAnyTaskQueued() const {
  const Registry* const registry = workers.getPlain();
  bool anyQueued = hasTasks();
  for (Int index = 0; index < registry->length() && !anyQueued; ++index) {
    const WorkerGuard worker = registry->guardPlain(index);
    anyQueued = worker && worker->hasTasks();
  }
  return anyQueued;
}

bool PoolCore::hasUnattendedWork() const {
  return activeCount(ctl.getVolatile()) <= 0 && isAnyTaskQueued();
}

// K14: a retiring worker counts as active, so another may have blocked without a spare on its
// account.
void PoolCore::repairSignalLostToRetirement() {
  if (!exact && hasUnattendedWork() && repairs->takePrecaution(14, "signals")) signalWork();
}

// K15: a new worker would have the same name on the idle stack as the last one at its index once
// had, so a signaller that has stalled since then could pop the one and wake the other (J7-IDLE-1).
// The caller holds `scanGuard`.
EventCount PoolCore::repairReusedName(EventCount name) const {
  if (exact || departures_ == 0 || !repairs->takePrecaution(15, "renames a new worker"))
    return name;
  return EventCount(name.bits() | port::scatteredVersion(departures_));
}

// K17: a worker that dies is replaced at once, so if `onStart` always throws, threads are born for
// ever. Returns true to stop that, if no task is queued or they cannot be given their deques.
bool PoolCore::repairEndlessRebirth(const std::exception_ptr& cause) {
  if (!repairs->since(2) || repairs->mayStartAgain()) return false;
  if (isLeftWithoutMemory(cause)) cancelWorkLeftWithoutMemory();
  // Short of memory, each line of replacements ends here, and the last to do so cancels the work.
  return (port::isOutOfMemory(cause) || !isAnyTaskQueued()) &&
         repairs->act(17, "stops replacing workers");
}

bool PoolCore::isLeftWithoutMemory(const std::exception_ptr& cause) const {
  return repairs->since(2) && port::isOutOfMemory(cause) && hasUnattendedWork();
}

// K18: the worker that was to run what is queued could not be allocated, and others may have sent
// no signal on its account. Returns true if it has signalled again.
bool PoolCore::repairWorkLeftWithoutMemory(const port::Failure& failure) {
  if (!isLeftWithoutMemory(failure.exception())) return false;
  if (!repairs->mayStartAgain()) {
    cancelWorkLeftWithoutMemory();
    return false;
  }
  if (!repairs->takePrecaution(18, "signals")) return false;
  signalWork();
  return true;
}

void PoolCore::cancelWorkLeftWithoutMemory() {
  if (!repairs->act(18, "cancels what is queued")) return;
  cancelSubmissions();
  const Registry* const registry = workers.getPlain();
  for (Int index = 0; index < registry->length(); ++index) {
    if (const WorkerGuard worker = registry->guardPlain(index)) worker->cancelQueuedTasks();
  }
}

// K19: a worker that is alone scans only the first deque, since one that rests has always emptied
// its own. That is not so if `onStart` queued a task. Returns true if it has run such tasks.
bool PoolCore::repairTasksLeftByHook(Worker& self) const {
  if (!repairs->since(2) || self.peekSize() <= 0 ||
      !repairs->takePrecaution(19, "runs what onStart queued")) {
    return false;
  }
  self.execLocalTasks();
  return true;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
