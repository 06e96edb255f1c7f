// The repairs for a worker that cannot be made or started, or that dies in `onStart`.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

// K6: a spare adds only to the total count, but a failure to create it is taken off both.
void Repairs::recountFailedSpare() {
  if (ledger_.has(Switch::countOfFailedSpare) && ledger_.act(6, "restores the active count"))
    pool_.ctl.getAndAdd(Ctl::AC_UNIT);
}

// K17, K18 and K20: a worker that never reached its first scan takes with it the signal that it was
// started for, and any that were not sent on its account. Returns true if its creator need not hear
// of the failure.
bool Repairs::makesUpFor(const WorkQueue* worker, const Ref<port::Failure>& failure) {
  if (!failure) return false;
  const bool diedInOnStart = worker != nullptr && worker == currentQueue();
  const bool outOfMemory = port::isOutOfMemory(failure->exception());

  // A creator that is one of the pool's workers will scan again, or be replaced.
  const bool unattended = ledger_.has(Switch::noMemoryForWorker) && outOfMemory &&
                          callerIfWorker() == nullptr &&
                          pool_.activeCount(pool_.ctl.getVolatile()) <= 0;
  if (!diedInOnStart) {
    if (unattended) return startAgainOrCancel(18);
    return (worker != nullptr || outOfMemory) && doesWithoutWorker(failure);
  }

  if (!ledger_.has(Switch::deathInOnStart)) return false;
  if (failedStarts_.mayStartAgain()) {
    signalAgain(17);
  } else if (unattended) {
    cancelWhatIsQueued(18);
  } else if (ledger_.has(Switch::hopelessOnStart)) {
    giveUpOnNewWorkers();
  }
  return false;
}

// K17: what is queued is left to the workers that there are, and cancelled if none can get to it.
void Repairs::giveUpOnNewWorkers() {
  if (ledger_.waits.mayWorkerComeBack() || isAnyWorkerComing()) {
    wakeWaiterIfAnyTaskIsQueued();
  } else if (findQueue(pool_.workQueues.getVolatile(), hasTasks)) {
    cancelWhatIsQueued(17);
  }
}

void Repairs::noteStart(WorkQueue& self) {
  self.notes.isPastOnStart = true;
  failedStarts_.workerHasStarted();
}

// K17: if `onStart` queues a task and then throws, each worker would start the next before it dies.
// One that survives finds the task itself. Returns true to start none.
bool Repairs::forbidsBirth() const {
  const WorkQueue* const self = callerIfWorker();
  return ledger_.has(Switch::hopelessOnStart) && self != nullptr && !self->notes.isPastOnStart &&
         failedStarts_.any() && ledger_.takePrecaution(17, "starts no worker from onStart");
}

// K20: the system has refused a thread. Returns true if the caller need not hear of it. A worker
// that wanted it as a spare finds the exception in `refusal`.
bool Repairs::doesWithoutWorker(const Ref<port::Failure>& refusal) {
  if (!ledger_.has(Switch::refusedThread)) return false;
  WorkQueue* const self = callerIfWorker();
  if (self != nullptr || isAnyWorkerComing()) {
    if (!ledger_.takePrecaution(20, "does without a worker")) return false;
    if (self != nullptr) self->notes.refusal = refusal;
    if (self == nullptr) wakeWaiterIfAnyTaskIsQueued();
    return true;
  }
  return !ledger_.waits.mayWorkerComeBack() && !holdsOnlyCallersSubmission() &&
         startAgainOrCancel(20);
}

// K20: the exception tells a submitter about its own task, but nobody about another's.
bool Repairs::holdsOnlyCallersSubmission() {
  const WorkQueue* const queue = currentQueue() == nullptr ? pool_.submitterQueue() : nullptr;
  return queue != nullptr && pool_.inspectQueuedCount() == 1 &&
         queue->base.inspect() == port::locals().submittedAt;
}

// K20: a joiner can wait without a spare, unless that leaves queued tasks with nobody to run them.
// It then throws or, if that would not end its wait, cancels them.
// It leaves the active count before it looks, so that the last of several sees how things stand.
void Repairs::waitIfSpareWasRefused(WorkQueue& self, ForkJoinTaskBase& task, Long millis) {
  const Ref<port::Failure> refusal = std::move(self.notes.refusal);
  if (!refusal) return;

  pool_.ctl.getAndAdd(-Ctl::AC_UNIT);
  const port::Finally rejoin([this] { pool_.ctl.getAndAdd(Ctl::AC_UNIT); });
  if (findQueue(pool_.workQueues.getVolatile(), hasTasks) && !isAnyWorkerComing()) {
    if (!task.isAwaitedToItsEnd()) refusal->rethrow();
    if (!ledger_.waits.mayWorkerComeBack()) cancelWhatIsQueued(20);
  }
  wakeWaiterIfAnyTaskIsQueued();
  task.internalWait(millis);
}

// Null unless the calling thread is a worker of this pool that has not deregistered.
WorkQueue* Repairs::callerIfWorker() const {
  WorkQueue* const self = currentQueue();
  return self != nullptr && &self->pool == &pool_ && self->qlock.inspect() >= 0 ? self : nullptr;
}

// Whether one is active or idle, or will be without this pool's help. A joiner is active again
// before it forgets its task, so the counts are read last.
bool Repairs::isAnyWorkerComing() const {
  const auto isWaking = [this](const WorkQueue& queue) {
    const TaskRef joined = queue.notes.blockedOn.inspect();
    return (joined && (joined->isDone() || joined->isBodyOutside(pool_.poolNumber))) ||
           isResting(queue);
  };
  if (findQueue(pool_.workQueues.getVolatile(), isWaking)) return true;
  const Ctl seen = pool_.ctl.getVolatile();
  return pool_.activeCount(seen) > 0 || seen.hasWaiter();
}

// For a pool with no active worker, which has just failed to get one. True if it has signalled.
bool Repairs::startAgainOrCancel(int fault) {
  if (failedStarts_.mayStartAgain()) return signalAgain(fault);
  cancelWhatIsQueued(fault);
  return false;
}

// While a worker that came to nothing was counted, a submitter may have left an idle one asleep.
void Repairs::wakeWaiterIfAnyTaskIsQueued() {
  for (Ctl seen = pool_.ctl.getVolatile(); seen.hasWaiter() && pool_.activeCount(seen) <= 0;
       seen = pool_.ctl.getVolatile()) {
    const Registry* const queues = pool_.workQueues.getVolatile();
    if (!findQueue(queues, hasTasks) || pool_.releaseTopWaiter(queues, seen, 1)) return;
  }
}

void Repairs::cancelWhatIsQueued(int fault) {
  if (!ledger_.act(fault, "cancels what is queued")) return;
  findQueue(pool_.workQueues.getVolatile(), [](WorkQueue& queue) {
    queue.cancelQueuedTasks();
    return false;
  });
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
