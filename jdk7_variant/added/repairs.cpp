// The repairs of races, of joins and of shutting down. repairs.hpp lists them all.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

Repairs::Repairs(PoolCore& pool) : pool_(pool), ledger_(*pool.ledger) {}

// K1: the pool may have stopped since the submitter read `shutdown`. The submitter publishes
// `queueTop` and then reads STOP_BIT, and whoever sets STOP_BIT then reads `queueTop`, so one of
// them cancels the task.
void Repairs::cancelIfStopped() {
  if (!ledger_.has(Switch::lateSubmission) || !pool_.isAtLeastTerminating()) return;
  if (pool_.inspectSize() == 0 || ledger_.takePrecaution(1, "cancels a late submission"))
    pool_.cancelSubmissions();
}

// K5, for JDK 7: after K14, every worker may be blocked while the total is at the parallelism. If
// none is blocked, they are resting in `helpQuiescePool`, and are about to come back.
void Repairs::startSpareIfAllBlocked(Ctl seen) {
  if (!ledger_.has(Switch::allWorkersBlocked)) return;
  while (pool_.activeCount(seen) <= 0 && !seen.hasWaiter() && !seen.isStopping() &&
         pool_.totalCount(seen) < MAX_ID) {
    if (ledger_.has(Switch::restingIsNotBlocked) && pool_.blockedCount.getVolatile() == 0) return;
    if (!ledger_.act(5, "starts a spare")) return;
    if (pool_.ctl.cas(seen, seen.plusNewWorker())) {
      pool_.addWorker();
      return;
    }
    seen = pool_.ctl.getVolatile();
  }
}

// K8: a submitter sends no signal while the active count is at the parallelism, and the timed park
// comes before the rescan that would find its task. Returns true to skip that park.
bool Repairs::seesSubmission() const {
  return ledger_.has(Switch::unseenSubmission) && pool_.hasTasks() &&
         ledger_.takePrecaution(8, "skips the timed park");
}

// K10: `tryPreBlock` refuses for good once the pool is stopping. Blocks without a replacement, and
// returns whether it did.
bool Repairs::blocksWithoutSpare(port::ManagedBlocker& blocker) const {
  if (!ledger_.has(Switch::spinningAtStop) || !pool_.isAtLeastTerminating() ||
      !ledger_.takePrecaution(10, "waits instead of polling")) {
    return false;
  }
  const port::HiddenWait wait;
  port::blockUntilReleased(blocker);
  return true;
}

bool Repairs::isAnyTaskQueued() const {
  const Registry* const registry = pool_.workers.getPlain();
  bool anyQueued = pool_.hasTasks();
  for (Int index = 0; index < registry->length() && !anyQueued; ++index) {
    const WorkerPtr worker = registry->protectPlain(index);
    anyQueued = worker && worker->hasTasks();
  }
  return anyQueued;
}

bool Repairs::hasUnattendedWork() const {
  return pool_.activeCount(pool_.ctl.getVolatile()) <= 0 && isAnyTaskQueued();
}

// K14: a retiring worker counts as active, so another may have blocked without a spare on its
// account.
void Repairs::signalIfWorkIsLeft() {
  if (ledger_.has(Switch::blockedOnRetiringWorker) && hasUnattendedWork() &&
      ledger_.takePrecaution(14, "signals"))
    pool_.signalWork();
}

// K15: a new worker would have the same name on the idle stack as the last one at its index once
// had, so a signaller that has stalled since then could pop the one and wake the other (J7-IDLE-1).
// The caller holds `scanGuard`.
void Repairs::chooseVersion(Worker& worker) const {
  if (ledger_.has(Switch::reusedName) && departures_ != 0 &&
      ledger_.takePrecaution(15, "renames a new worker")) {
    worker.notes.version = port::scatteredVersion(departures_);
  }
}

// K19: a worker that is alone scans only the first deque, since one that rests has always emptied
// its own. That is not so if `onStart` queued a task. Returns true if it has run such tasks.
bool Repairs::runsTasksLeftByHook(Worker& self) const {
  if (!ledger_.has(Switch::tasksLeftByHook) || self.inspectSize() <= 0 ||
      !ledger_.takePrecaution(19, "runs what onStart queued")) {
    return false;
  }
  self.execLocalTasks();
  return true;
}

// K21: only the base version of `onStart` makes the deque. Without one, a worker drops its forks.
void WorkerBase::pushOnNewDeque(ForkJoinTaskBase& task) {
  if (!pool.ledger->has(Switch::forkWithoutDeque) || !pool.ledger->act(21, "makes the deque"))
    return;
  static_cast<Worker&>(*this).allocateQueue();
  pushTask(task);
}

// K21: a later call of that version would drop the deque, with its tasks. Returns true to keep it.
bool Repairs::keepsDeque(const Worker& self) const {
  return ledger_.has(Switch::forkWithoutDeque) && self.queue.inspect();
}

// K22: only the base version of `onTermination` takes a worker out of the pool. Without it, the
// pool goes on counting on a thread that has ended.
void Repairs::deregisterIfMissed(ForkJoinWorkerThread& thread,
                                 const Ref<port::Failure>& failure) const {
  if (ledger_.has(Switch::untidyDeparture) && !thread.worker_->notes.hasDeregistered &&
      ledger_.act(22, "deregisters a worker")) {
    port::attempt(
        [&] { thread.ForkJoinWorkerThread::onTermination(failure ? failure->share() : nullptr); });
  }
}

// K22: nobody looks in the deque of a worker that has deregistered.
void Repairs::cancelLateForks(Worker& self) const {
  if (ledger_.has(Switch::untidyDeparture) && self.inspectSize() > 0 &&
      ledger_.takePrecaution(22, "cancels what was forked too late")) {
    self.cancelQueuedTasks();
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
