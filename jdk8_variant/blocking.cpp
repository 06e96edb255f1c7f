// Compensation: keeping the parallelism up while a worker blocks.
#include "pool_core.hpp"

#include <forkjoin/port/lambdas/blocking.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

// Returns true if the caller may block. It is then no longer counted as active, and must add itself
// back afterwards. False only means "try again".
//
// J8-BLOCK-1: a worker blocks only if an idle or a new worker takes its place, or if its own deque
// is empty and another worker is still active.
bool PoolCore::tryCompensate(WorkQueue& self) {
  self.notes.refusal.reset();  // Repair K20
  if (self.qlock.getVolatile() < 0) return false;
  const Registry* const queues = workQueues.getVolatile();
  if (queues == nullptr || parallelism() == 0) return false;

  const Ctl seen = ctl.getVolatile();
  if (seen.hasWaiter()) return releaseTopWaiter(queues, seen, 0);

  // A worker that is scanning, or not yet registered, will find the work or go idle soon. Waiting
  // for that is what keeps JDK 8's thread count down.
  const Int total = totalCount(seen);
  if (countBusyWorkersTwice(*queues) != (total << 1) || ctl.getVolatile() != seen) return false;

  if (total >= parallelism() && activeCount(seen) > 1 && self.isEmpty()) {
    return ctl.cas(seen, seen.plusActive(-1));
  }
  if (port::declinesSpare(seen.totalSurplus())) return false;  // not in Java: `blocking`'s limit
  if (isAtThreadLimit(seen)) {
    throw RejectedExecutionException("no spare thread can replace a blocked worker: the pool has " +
                                     std::to_string(total.value()) + " threads, its limit");
  }
  // The spare inherits the caller's place in the active count.
  if (tryCountNewWorker(seen, seen.plusTotal(1)) != Counting::counted) return false;
  auto recount = repairs.recountAtEnd();  // Repair K6
  const bool created = createWorker();
  if (created) recount.dismiss();  // Repair K6
  return created;
}

bool PoolCore::isAtThreadLimit(Ctl seen) const {  // helper
  const Int total = totalCount(seen);
  return total >= MAX_CAP || (isCommon() && total >= parallelism() + DEFAULT_COMMON_MAX_SPARES);
}

// Goes round the odd indices twice, and stops at the first worker that is scanning.
Int PoolCore::countBusyWorkersTwice(const Registry& queues) const {  // helper
  Int busy = 0;
  for (Int i = 0; i <= queues.mask(); ++i) {
    const QueuePtr worker = queues.protectPlain(((i << 1) | 1) & queues.mask());
    if (!worker) continue;
    bool isScanning = worker->scanState.getVolatile().isScanning();
    if (isScanning && repairs.isCallerInOnStart(*worker)) isScanning = false;  // Repair K21
    if (isScanning) break;
    ++busy;
  }
  return busy;
}

void PoolCore::managedBlock(port::ManagedBlocker& blocker) {
  WorkQueue* const self = currentQueue();
  if (self == nullptr) {
    port::blockUntilReleased(blocker);
    return;
  }

  PoolCore& pool = self->pool;
  const auto counted = pool.ledger->waits.whileBlockedOnOtherThanTasks();  // Repair K17
  while (!blocker.isReleasable()) {
    if (pool.tryCompensate(*self)) {
      const port::Finally rejoin([&] { pool.ctl.getAndAdd(Ctl::AC_UNIT); });
      port::blockUntilReleased(blocker);
      return;
    }
    if (self->notes.refusal) self->notes.refusal->rethrow();         // Repair K20
    if (self->scanState.inspect().isScanning()) port::forgoSpare();  // not in Java: for `blocking`
    if (pool.repairs.blocksWithoutSpare(*self, blocker)) return;     // Repair K10
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
