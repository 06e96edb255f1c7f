// Repairs of faults that 7u161 has; docs/learn/defects.md has a schedule for each. The ported
// methods call them at marked places. In exact mode none of them makes a step of its own.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// K1: the pool may have stopped since the submitter read `shutdown`. The submitter publishes
// `queueTop` and then reads STOP_BIT, and whoever sets STOP_BIT then reads `queueTop`, so one of
// them cancels the task.
void PoolCore::repairLateSubmission() {
  if (!repairs->has(Switch::lateSubmission) || !isAtLeastTerminating()) return;
  if (inspectSize() == 0 || repairs->takePrecaution(1, "cancels a late submission"))
    cancelSubmissions();
}

// K5, for JDK 7: after K14, every worker may be blocked while the total is at the parallelism. If
// none is blocked, they are resting in `helpQuiescePool`, and are about to come back.
void PoolCore::repairAllWorkersBlocked(Ctl seen) {
  if (!repairs->has(Switch::allWorkersBlocked)) return;
  while (activeCount(seen) <= 0 && !seen.hasWaiter() && !seen.isStopping() &&
         totalCount(seen) < MAX_ID) {
    if (repairs->has(Switch::restingIsNotBlocked) && blockedCount.getVolatile() == 0) return;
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
  if (!repairs->has(Switch::failedStart) ||
      !repairs->act(7, "uncounts a thread that did not start"))
    return false;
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
  return repairs->has(Switch::unseenSubmission) && hasTasks() &&
         repairs->takePrecaution(8, "skips the timed park");
}

// K10: `tryPreBlock` refuses for good once the pool is stopping. Blocks without a replacement, and
// returns whether it did.
bool PoolCore::repairSpinningBlock(port::ManagedBlocker& blocker) const {
  if (!repairs->has(Switch::spinningAtStop) || !isAtLeastTerminating() ||
      !repairs->takePrecaution(10, "waits instead of polling")) {
    return false;
  }
  const port::HiddenWait wait;
  port::blockUntilReleased(blocker);
  return true;
}

bool PoolCore::isAnyTaskQueued() const {
  const Registry* const registry = workers.getPlain();
  bool anyQueued = hasTasks();
  for (Int index = 0; index < registry->length() && !anyQueued; ++index) {
    const WorkerPtr worker = registry->protectPlain(index);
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
  if (repairs->has(Switch::blockedOnRetiringWorker) && hasUnattendedWork() &&
      repairs->takePrecaution(14, "signals"))
    signalWork();
}

// K15: a new worker would have the same name on the idle stack as the last one at its index once
// had, so a signaller that has stalled since then could pop the one and wake the other (J7-IDLE-1).
// The caller holds `scanGuard`.
EventCount PoolCore::repairReusedName(EventCount name) const {
  if (!repairs->has(Switch::reusedName) || departures_ == 0 ||
      !repairs->takePrecaution(15, "renames a new worker"))
    return name;
  return EventCount(name.bits() | port::scatteredVersion(departures_));
}

// Whether one is active, idle or resting, or will be without this pool's help. A joiner is active
// again before it forgets its task, so the counts are read last.
bool PoolCore::isAnyWorkerComing() const {
  const Registry* const registry = workers.getPlain();
  for (Int index = 0; index < registry->length(); ++index) {
    const WorkerPtr worker = registry->protectPlain(index);
    const TaskRef joined = worker ? worker->blockedOn.inspect() : nullptr;
    if (joined && (joined->isDone() || joined->isBodyOutside(poolNumber))) return true;
  }
  const Int blocked = blockedCount.getVolatile();
  const Ctl seen = ctl.getVolatile();
  return activeCount(seen) > 0 || totalCount(seen) > blocked;
}

// While a worker that came to nothing was counted, a submitter may have left an idle one asleep.
void PoolCore::wakeWaiterIfAnyTaskIsQueued() {
  while (hasUnattendedWork() && !tryReleaseWaiter()) {
  }
}

void PoolCore::cancelWhatIsQueued(int fault) {
  if (!repairs->act(fault, "cancels what is queued")) return;
  cancelSubmissions();
  const Registry* const registry = workers.getPlain();
  for (Int index = 0; index < registry->length(); ++index) {
    if (const WorkerPtr worker = registry->protectPlain(index)) worker->cancelQueuedTasks();
  }
}

// For a pool with no active worker, which has just failed to get one. True if it has signalled.
bool PoolCore::startAgainOrCancel(int fault) {
  if (!repairs->mayStartAgain()) {
    cancelWhatIsQueued(fault);
    return false;
  }
  if (!repairs->takePrecaution(fault, "signals")) return false;
  signalWork();
  return true;
}

// K17: a worker that dies is replaced at once, so if `onStart` always throws, threads are born for
// ever. Returns true to stop that. What is queued is then left to the workers that there are, and
// cancelled if none can get to it.
bool PoolCore::repairEndlessRebirth(const std::exception_ptr& cause) {
  if (!repairs->has(Switch::deathInOnStart) || repairs->mayStartAgain()) return false;
  // Short of memory, each line of replacements ends here, and the last to do so cancels the work.
  if (isLeftWithoutMemory(cause)) cancelWhatIsQueued(18);
  if (!port::isOutOfMemory(cause) && isAnyTaskQueued()) {
    if (!repairs->has(Switch::hopelessOnStart)) return false;
    if (!repairs->mayWorkerComeBack() && !isAnyWorkerComing()) cancelWhatIsQueued(17);
    wakeWaiterIfAnyTaskIsQueued();
  }
  return repairs->act(17, "stops replacing workers");
}

void PoolCore::repairNoteStart(Worker& self) const {
  self.isPastOnStart = true;
  repairs->workerHasStarted();
}

// K17: if `onStart` queues a task and then throws, each worker would start the next before it dies.
// One that survives runs the task itself. Returns true to start none.
bool PoolCore::repairBirthsFromOnStart() const {
  const Worker* const self = currentWorker();
  return repairs->has(Switch::hopelessOnStart) && isOwnWorker(self) && !self->isPastOnStart &&
         !self->hasDeregistered && repairs->areStartsFailing() &&
         repairs->takePrecaution(17, "starts no worker from onStart");
}

bool PoolCore::isLeftWithoutMemory(const std::exception_ptr& cause) const {
  return repairs->has(Switch::noMemoryForWorker) && port::isOutOfMemory(cause) &&
         hasUnattendedWork();
}

// K18: the worker that was to run what is queued could not be allocated, and others may have sent
// no signal on its account. Returns true if it has signalled again.
bool PoolCore::repairWorkLeftWithoutMemory(const port::Failure& failure) {
  return isLeftWithoutMemory(failure.exception()) && startAgainOrCancel(18);
}

// K19: a worker that is alone scans only the first deque, since one that rests has always emptied
// its own. That is not so if `onStart` queued a task. Returns true if it has run such tasks.
bool PoolCore::repairTasksLeftByHook(Worker& self) const {
  if (!repairs->has(Switch::tasksLeftByHook) || self.inspectSize() <= 0 ||
      !repairs->takePrecaution(19, "runs what onStart queued")) {
    return false;
  }
  self.execLocalTasks();
  return true;
}

// K20: the system has refused a thread, which has been uncounted. Returns true if the caller need
// not hear of it. A joiner then waits without a spare. If that leaves queued tasks with nobody to
// run them, it throws or, if that would not end its wait, cancels them.
bool PoolCore::repairRefusedThread(const port::Failure& failure, bool failedToStart, bool asSpare) {
  const TaskRef joined = asSpare ? currentWorker()->blockedOn.inspect() : nullptr;
  if (!repairs->has(Switch::refusedThread) || (asSpare && joined == nullptr)) return false;
  if (!failedToStart && !port::isOutOfMemory(failure.exception())) return false;

  if (!isAnyTaskQueued() || isAnyWorkerComing()) {
    if (!repairs->takePrecaution(20, "does without a worker")) return false;
    wakeWaiterIfAnyTaskIsQueued();
    return true;
  }
  if (joined != nullptr) {
    if (!joined->isAwaitedToItsEnd()) return false;
    if (!repairs->mayWorkerComeBack()) cancelWhatIsQueued(20);
    return true;
  }
  return failedToStart && !repairs->mayWorkerComeBack() && !holdsOnlyCallersSubmission() &&
         startAgainOrCancel(20);
}

// K20: the exception tells a submitter about its own task, but nobody about another's.
bool PoolCore::holdsOnlyCallersSubmission() const {
  return currentWorker() == nullptr && inspectQueuedCount() == 1 &&
         queueBase.inspect() == port::locals().submittedAt;
}

// K21: only the base version of `onStart` makes the deque. Without one, a worker drops its forks.
void PoolCore::repairForkWithoutDeque(Worker& self, ForkJoinTaskBase& task) const {
  if (!repairs->has(Switch::forkWithoutDeque) || !repairs->act(21, "makes the deque")) return;
  self.allocateQueue();
  self.pushTask(task);
}

// K21: a later call of that version would drop the deque, with its tasks. Returns true to keep it.
bool PoolCore::repairReplacedDeque(const Worker& self) const {
  return repairs->has(Switch::forkWithoutDeque) && self.queue.inspect();
}

// K22: only the base version of `onTermination` takes a worker out of the pool. Without it, the
// pool goes on counting on a thread that has ended.
void PoolCore::repairMissedDeregistration(ForkJoinWorkerThread& thread,
                                          const Ref<port::Failure>& failure) const {
  if (repairs->has(Switch::untidyDeparture) && !thread.worker_->hasDeregistered &&
      repairs->act(22, "deregisters a worker")) {
    port::attempt(
        [&] { thread.ForkJoinWorkerThread::onTermination(failure ? failure->share() : nullptr); });
  }
}

// K22: nobody looks in the deque of a worker that has deregistered.
void PoolCore::repairForksAfterDeparture(Worker& self) const {
  if (repairs->has(Switch::untidyDeparture) && self.inspectSize() > 0 &&
      repairs->takePrecaution(22, "cancels what was forked too late")) {
    self.cancelQueuedTasks();
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
