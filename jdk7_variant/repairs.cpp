// Repairs of faults that 7u161 has; docs/defects.md has a schedule for each. The ported methods
// call them at marked places. In exact mode none of them makes a step of its own.
#include "pool_core.hpp"

#include <forkjoin/port/runtime.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// K1: the pool may have stopped since the submitter read `shutdown`. The submitter publishes
// `queueTop` and then reads STOP_BIT, and whoever sets STOP_BIT then reads `queueTop`, so one of
// them cancels the task.
void PoolCore::repairLateSubmission() {
  if (!exact && isAtLeastTerminating()) cancelSubmissions();
}

// K5, for JDK 7: after K14, every worker may be blocked while the total is at the parallelism.
void PoolCore::repairAllWorkersBlocked(Ctl seen) {
  if (exact) return;
  while (activeCount(seen) <= 0 && !seen.hasWaiter() && !seen.isStopping() &&
         totalCount(seen) < MAX_ID) {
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
  if (exact) return false;
  while (!tryRemoveFromRegistry(worker)) port::yield();
  return true;
}

// K7: the would-be blocker gets the exception, as in Java, but is counted as active again. To block
// with no spare could leave nobody to run what it waits for.
void PoolCore::repairSpareThatFailedToStart(const Ref<port::Failure>& failure) {
  if (!failure) return;
  postBlock();
  failure->rethrow();
}

// K8: a submitter sends no signal while the active count is at the parallelism, and the timed park
// comes before the rescan that would find its task. Returns true to skip that park.
bool PoolCore::repairUnseenSubmission() const { return !exact && hasTasks(); }

// K10: `tryPreBlock` refuses for good once the pool is stopping. Blocks without a replacement, and
// returns whether it did.
bool PoolCore::repairSpinningBlock(port::ManagedBlocker& blocker) const {
  if (exact || !isAtLeastTerminating()) return false;
  port::blockUntilReleased(blocker);
  return true;
}

// K14: a retiring worker counts as active, so another may have blocked without a spare on its
// account.
void PoolCore::repairSignalLostToRetirement() {
  if (exact || activeCount(ctl.getVolatile()) > 0) return;
  const Registry* const registry = workers.getPlain();
  bool anyQueued = hasTasks();
  for (Int index = 0; index < registry->length() && !anyQueued; ++index) {
    const WorkerGuard worker = registry->guardPlain(index);
    anyQueued = worker && worker->hasTasks();
  }
  if (anyQueued) signalWork();
}

// K15: a new worker would have the same name on the idle stack as the last one at its index once
// had, so a signaller that has stalled since then could pop the one and wake the other (J7-IDLE-1).
// The caller holds `scanGuard`.
EventCount PoolCore::repairReusedName(EventCount name) const {
  if (exact) return name;
  return EventCount(name.bits() | port::scatteredVersion(departures_));
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
