// The repairs for a worker that cannot be made or started, or that dies in `onStart`.
#include "../pool_core.hpp"

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// A spare differs from other new workers in what its creator does next: it blocks.
void Repairs::noteRequestForSpare() { currentWorker()->notes.wantsSpare = true; }

bool Repairs::takeRequestForSpare() {
  Worker* const self = currentWorker();
  return self != nullptr && std::exchange(self->notes.wantsSpare, false);
}

// K7: a thread that fails to start stays registered and counted. This takes it back, and goes on as
// after a failure of the factory. Returns true if the caller need not hear of it.
bool Repairs::takesBack(const Worker& worker, port::Failure& refusal, bool asSpare) {
  if (!ledger_.has(Switch::failedStart) || !ledger_.act(7, "uncounts a thread that did not start"))
    return false;
  while (!pool_.tryRemoveFromRegistry(worker)) port::yield();
  while (!pool_.tryUncountWorker()) {
  }
  const bool stopping = pool_.tryTerminate(false);
  if (doesWithoutThread(refusal, /*failedToStart=*/true, asSpare)) return true;
  if (asSpare) throwInsteadOfBlocking(refusal);
  return stopping || (isLeftWithoutMemory(refusal.exception()) && startAgainOrCancel(18)) ||
         currentWorker() != nullptr;
}

// K18: the worker that was to run what is queued could not be allocated, and others may have sent
// no signal on its account. Returns true if the caller need not hear of it.
bool Repairs::makesUpFor(port::Failure& failure, bool asSpare, bool stopping) {
  if (doesWithoutThread(failure, /*failedToStart=*/false, asSpare)) return true;
  if ((stopping && !asSpare) || !isLeftWithoutMemory(failure.exception())) return false;
  if (!asSpare) return startAgainOrCancel(18);
  if (ledger_.act(18, "throws instead of blocking")) throwInsteadOfBlocking(failure);
  return false;
}

// The would-be blocker is counted as active again.
void Repairs::throwInsteadOfBlocking(port::Failure& failure) {
  pool_.postBlock();
  failure.rethrow();
}

// K17: a worker that dies is replaced at once, so if `onStart` always throws, threads are born for
// ever. Returns true to stop that. What is queued is then left to the workers that there are, and
// cancelled if none can get to it.
bool Repairs::endsRebirths(const std::exception_ptr& cause) {
  if (!ledger_.has(Switch::deathInOnStart) || failedStarts_.mayStartAgain()) return false;
  // Short of memory, each line of replacements ends here, and the last to do so cancels the work.
  if (isLeftWithoutMemory(cause)) cancelWhatIsQueued(18);
  if (!port::isOutOfMemory(cause) && isAnyTaskQueued()) {
    if (!ledger_.has(Switch::hopelessOnStart)) return false;
    if (!ledger_.waits.mayWorkerComeBack() && !isAnyWorkerComing()) cancelWhatIsQueued(17);
    wakeWaiterIfAnyTaskIsQueued();
  }
  return ledger_.act(17, "stops replacing workers");
}

void Repairs::noteStart(Worker& self) {
  self.notes.isPastOnStart = true;
  failedStarts_.workerHasStarted();
}

// K17: if `onStart` queues a task and then throws, each worker would start the next before it dies.
// One that survives runs the task itself. Returns true to start none.
bool Repairs::forbidsBirth() const {
  const Worker* const self = currentWorker();
  return ledger_.has(Switch::hopelessOnStart) && pool_.isOwnWorker(self) &&
         !self->notes.isPastOnStart && !self->notes.hasDeregistered && failedStarts_.any() &&
         ledger_.takePrecaution(17, "starts no worker from onStart");
}

// K20: the system has refused a thread, which has been uncounted. Returns true if the caller need
// not hear of it. A joiner then waits without a spare. If that leaves queued tasks with nobody to
// run them, it throws or, if that would not end its wait, cancels them.
bool Repairs::doesWithoutThread(const port::Failure& failure, bool failedToStart, bool asSpare) {
  const TaskRef joined = asSpare ? currentWorker()->notes.blockedOn.inspect() : nullptr;
  if (!ledger_.has(Switch::refusedThread) || (asSpare && joined == nullptr)) return false;
  if (!failedToStart && !port::isOutOfMemory(failure.exception())) return false;

  if (!isAnyTaskQueued() || isAnyWorkerComing()) {
    if (!ledger_.takePrecaution(20, "does without a worker")) return false;
    wakeWaiterIfAnyTaskIsQueued();
    return true;
  }
  if (joined != nullptr) {
    if (!joined->isAwaitedToItsEnd()) return false;
    if (!ledger_.waits.mayWorkerComeBack()) cancelWhatIsQueued(20);
    return true;
  }
  return failedToStart && !ledger_.waits.mayWorkerComeBack() && !holdsOnlyCallersSubmission() &&
         startAgainOrCancel(20);
}

// K20: the exception tells a submitter about its own task, but nobody about another's.
bool Repairs::holdsOnlyCallersSubmission() const {
  return currentWorker() == nullptr && pool_.inspectQueuedCount() == 1 &&
         pool_.queueBase.inspect() == port::locals().submittedAt;
}

bool Repairs::isLeftWithoutMemory(const std::exception_ptr& cause) const {
  return ledger_.has(Switch::noMemoryForWorker) && port::isOutOfMemory(cause) &&
         hasUnattendedWork();
}

// Whether one is active, idle or resting, or will be without this pool's help. A joiner is active
// again before it forgets its task, so the counts are read last.
bool Repairs::isAnyWorkerComing() const {
  const Registry* const registry = pool_.workers.getPlain();
  for (Int index = 0; index < registry->length(); ++index) {
    const WorkerPtr worker = registry->protectPlain(index);
    const TaskRef joined = worker ? worker->notes.blockedOn.inspect() : nullptr;
    if (joined && (joined->isDone() || joined->isBodyOutside(pool_.poolNumber))) return true;
  }
  const Int blocked = pool_.blockedCount.getVolatile();
  const Ctl seen = pool_.ctl.getVolatile();
  return pool_.activeCount(seen) > 0 || pool_.totalCount(seen) > blocked;
}

// For a pool with no active worker, which has just failed to get one. True if it has signalled.
bool Repairs::startAgainOrCancel(int fault) {
  if (!failedStarts_.mayStartAgain()) {
    cancelWhatIsQueued(fault);
    return false;
  }
  if (!ledger_.takePrecaution(fault, "signals")) return false;
  pool_.signalWork();
  return true;
}

// While a worker that came to nothing was counted, a submitter may have left an idle one asleep.
void Repairs::wakeWaiterIfAnyTaskIsQueued() {
  while (hasUnattendedWork() && !pool_.tryReleaseWaiter()) {
  }
}

void Repairs::cancelWhatIsQueued(int fault) {
  if (!ledger_.act(fault, "cancels what is queued")) return;
  pool_.cancelSubmissions();
  const Registry* const registry = pool_.workers.getPlain();
  for (Int index = 0; index < registry->length(); ++index) {
    if (const WorkerPtr worker = registry->protectPlain(index)) worker->cancelQueuedTasks();
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
