// The repairs of races, of joins and of shutting down. repairs.hpp lists them all.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

Repairs::Repairs(PoolCore& pool) : pool_(pool), ledger_(*pool.ledger) {}

bool Repairs::hasTasks(const WorkQueue& queue) { return queue.queueSize() > 0; }
bool Repairs::isResting(const WorkQueue& queue) { return queue.notes.resting.getVolatile(); }

// K1: the pool may have stopped since the submitter last looked. The submitter publishes `top` and
// then reads STOP, and whoever sets STOP then reads `top` (K11), so one of them cancels the task.
void Repairs::cancelIfStopped(WorkQueue& queue) {
  if (!ledger_.has(Switch::lateSubmission) || !pool_.runState.getVolatile().isStopping()) return;
  if (!queue.holdsAnyTask() || ledger_.takePrecaution(1, "cancels a late submission"))
    queue.cancelAll();
}

// Returns whether a task was queued.
bool Repairs::signalAgain(int fault) {
  const Registry* const queues = pool_.workQueues.getVolatile();
  const QueuePtr queue = findQueue(queues, hasTasks);
  if (!queue || !ledger_.takePrecaution(fault, "signals")) return false;
  pool_.signalWork(queues, *queue);
  return true;
}

// K2: a retiring worker counts as active, so a submitter may have sent no signal on its account.
void Repairs::signalIfWorkIsLeft() {
  if (ledger_.has(Switch::signalLostToRetirement)) signalAgain(2);
}

// K3: the size was taken before the push, and the workers may have emptied the queue and gone idle
// in between. If two older tasks are still there now, whoever takes the second sees this one.
void Repairs::signalIfDrained(const Registry* queues, const WorkQueue& queue, Int oldTop) {
  if (ledger_.has(Switch::staleSize) && oldTop - queue.base.getVolatile() <= 1 &&
      ledger_.takePrecaution(3, "signals")) {
    pool_.signalWork(queues, queue);
  }
}

// K4: a registry that has been outgrown does not list the newer workers. Nor does it list the newer
// queues, so a scan that finds it empty has proved nothing.
const Registry* Repairs::currentRegistry(const Registry* queues) const {
  if (!ledger_.has(Switch::staleRegistry)) return queues;
  const Registry* const current = pool_.workQueues.getVolatile();
  return current != queues && ledger_.takePrecaution(4, "uses the current registry") ? current
                                                                                     : queues;
}

// K5: blocked workers count towards the total. Once their spares have retired, the pool looks fully
// staffed with nobody to run anything.
void Repairs::startSpareIfAllBlocked(Ctl seen) {
  if (!ledger_.has(Switch::allWorkersBlocked)) return;
  while (pool_.activeCount(seen) <= 0 && !seen.hasWaiter() && !pool_.isAtThreadLimit(seen)) {
    if (ledger_.has(Switch::restingIsNotBlocked) &&
        findQueue(pool_.workQueues.getVolatile(), isResting))
      return;
    if (!ledger_.act(5, "starts a spare")) return;
    const PoolCore::Counting outcome =
        pool_.tryCountNewWorker(seen, seen.plusActive(1).plusTotal(1));
    if (outcome == PoolCore::Counting::counted) pool_.createWorker();
    if (outcome != PoolCore::Counting::contended) return;
    seen = pool_.ctl.getVolatile();
  }
}

// K5: a worker that rests in `helpQuiescePool` is not counted as active either, but it is still
// looking for work. The mark is set before it leaves the count, and cleared after it is back.
void Repairs::markResting(WorkQueue& self, bool resting) const {
  if (ledger_.has(Switch::restingIsNotBlocked) && self.notes.resting.inspect() != resting)
    self.notes.resting.setVolatile(resting);
}

int Repairs::hostOf(const PoolCore& pool) { return pool.poolNumber + 1; }

void Repairs::noteInvoker(ForkJoinTaskBase& task, const WorkQueue* worker) {
  noteHost(task, worker != nullptr ? worker->host : kOutsideHost);
}

// K10: `tryCompensate` refuses for good once the pool is stopping or the worker has deregistered.
bool Repairs::isBeyondCompensation(const WorkQueue& self) const {
  return ledger_.has(Switch::spinningAtStop) &&
         (self.qlock.getVolatile() < 0 || pool_.runState.getVolatile().isStopping()) &&
         ledger_.takePrecaution(10, "waits instead of polling");
}

// K10: whether a joiner in this stopping pool should cancel `task`, since it might otherwise wait
// for ever. Another pool, or a thread that invoked the task, will finish it. A hook may well be
// waiting for someone to complete a task by hand, whereas a running task has been told to stop.
bool Repairs::givesUpOn(const WorkQueue& self, const ForkJoinTaskBase& task, Long millis) const {
  const int host = task.host_.load(std::memory_order_relaxed);
  if (ledger_.has(Switch::foreignTaskIsLeftAlone)) {
    const bool isStray = host == kNoHost && !self.scanState.inspect().isScanning();
    if (millis != port::kForever || (host != hostOf(pool_) && !isStray)) return false;
  }
  return host == hostOf(pool_) ? ledger_.takePrecaution(10, "cancels the joined task")
                               : ledger_.act(10, "cancels a task that the pool was never given");
}

// K10: a joiner waits instead of spinning.
void Repairs::waitIfBeyondCompensation(const WorkQueue& self, ForkJoinTaskBase& task, Long millis) {
  if (!isBeyondCompensation(self)) return;
  if (pool_.runState.getVolatile().isStopping() && givesUpOn(self, task, millis)) {
    ForkJoinTaskBase::cancelIgnoringExceptions(task);
  }
  const port::HiddenWait wait;
  task.internalWait(millis);
}

// K10: blocks without a replacement. Returns whether it did.
bool Repairs::blocksWithoutSpare(const WorkQueue& self, port::ManagedBlocker& blocker) {
  if (!isBeyondCompensation(self)) return false;
  const port::HiddenWait wait;
  port::blockUntilReleased(blocker);
  return true;
}

// K10: a waiter woken because a worker is blocked finds nothing, checks for termination, and wakes
// itself again. That worker will check when it goes idle, so only queued work is worth a wake-up.
bool Repairs::leavesWaiterAsleep(const WorkQueue& queue) const {
  return ledger_.has(Switch::spinningAtStop) && queue.queueSize() == 0 &&
         ledger_.takePrecaution(10, "leaves a waiter asleep");
}

// K11: with no worker left, the passes that cancel what is queued are skipped.
void Repairs::cancelTasksLeft() {
  if (!ledger_.has(Switch::tasksLeftAtTermination)) return;
  findQueue(pool_.workQueues.getVolatile(), [this](WorkQueue& queue) {
    if (!queue.holdsAnyTask() || ledger_.act(11, "cancels what is queued")) queue.cancelAll();
    return false;
  });
}

// K12: if the factory throws while a thief passes the signal on, the exception ends the thief with
// the stolen task in its hand. It still does, but the task is run first.
void Repairs::runStolenTask(TaskRef stolen) const {
  if (ledger_.has(Switch::taskLostToFactory) && ledger_.act(12, "runs the stolen task"))
    currentQueue()->runTask(std::move(stolen));
}

// K13: while a joiner runs a task that it took to help, its `currentJoin` still names an ancestor
// of that task, so the chain of thieves can lead back to its start. A chain that is longer than the
// registry must have. Returns true to stop helping.
bool Repairs::isCycle(Int depth, const Registry& queues) const {
  return ledger_.has(Switch::cyclicStealChain) && depth > queues.length() &&
         ledger_.takePrecaution(13, "leaves a cycle of thieves");
}

// K15: a new worker would have the same name on the idle stack as an earlier one at its index once
// had, so a signaller that has stalled since then could pop the one and wake the other (J8-IDLE-1).
// The caller holds the run-state lock.
ScanState Repairs::renamed(ScanState name) const {
  if (!ledger_.has(Switch::reusedName) || departures_ == 0 ||
      !ledger_.takePrecaution(15, "renames a new worker"))
    return name;
  return ScanState(name.bits() | port::scatteredVersion(departures_));
}

// K16: the helper checks the thief before it reads the slot, and in between the thief may have gone
// on to other work and forked. JDK 7 checks afterwards, and so does this. Returns true if stale.
bool Repairs::hasMovedOn(const WorkQueue& stealer, const ForkJoinTaskBase& subtask) const {
  return ledger_.has(Switch::staleStealer) && stealer.currentSteal.getVolatile() != &subtask &&
         ledger_.takePrecaution(16, "declines to help");
}

// K21: a worker gets its array only after `onStart`, and until then drops what it forks.
void WorkQueueBase::pushOnNewDeque(ForkJoinTaskBase& task) {
  if (!pool.ledger->has(Switch::forkWithoutDeque) || !pool.ledger->act(21, "makes the deque"))
    return;
  growArray();
  push(task);
}

// K21: in `onStart` a worker is marked as scanning, so it would wait for itself to stop before it
// asked for a spare. That spare does wait for it, so the hooks cannot start a chain of spares.
// Returns true if `scanner` is such a worker, and the caller.
bool Repairs::isCallerInOnStart(const WorkQueue& scanner) const {
  return ledger_.has(Switch::spinningInOnStart) && &scanner == currentQueue() &&
         !scanner.notes.isPastOnStart && ledger_.takePrecaution(21, "counts itself as busy");
}

// K22: nobody looks in the deque of a worker that has deregistered.
void Repairs::cancelLateForks(WorkQueue& self) const {
  if (ledger_.has(Switch::untidyDeparture) && self.base.inspect() != self.top.inspect() &&
      ledger_.takePrecaution(22, "cancels what was forked too late")) {
    self.cancelQueuedTasks();
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
