// Compensation: keeping the parallelism up while a worker blocks.
#include "pool_core.hpp"

#include <forkjoin/port/lambdas/blocking.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// Returns true if the caller may block, and must then call `postBlock`. False means "try again".
bool PoolCore::tryPreBlock() {
  const Int blocked = blockedCount.getVolatile();
  if (!blockedCount.cas(blocked, blocked + 1)) return false;

  // If even backing out is contended, it may as well have another try.
  for (;;) {
    if (tryPreBlockOnce()) return true;
    const Int stillBlocked = blockedCount.getVolatile();
    if (blockedCount.cas(stillBlocked, stillBlocked - 1)) return false;
  }
}

// J7-BLOCK-1: a worker blocks only if an idle or a new worker takes its place, or if another worker
// is still active. Unlike JDK 8, it does not wait to see whether the others are really busy.
bool PoolCore::tryPreBlockOnce() {  // helper
  const Ctl seen = ctl.getVolatile();
  if (seen.isStopping()) return false;

  if (seen.activeSurplus() <= 0 && seen.hasWaiter()) {
    if (const WorkerPtr waiter = findTopWaiter(seen)) return tryPopWaiter(seen, *waiter, 0);
  }
  if (seen.totalSurplus() >= 0 && activeCount(seen) > 1) return ctl.cas(seen, seen.plusActive(-1));

  if (port::declinesSpare(seen.totalSurplus())) return false;  // not in Java: `blocking`'s limit

  // The spare inherits the caller's place in the active count.
  if (totalCount(seen) >= MAX_ID || !ctl.cas(seen, seen.plusTotal(1))) return false;
  Repairs::noteRequestForSpare();  // Repair K7, K18
  addWorker();
  return true;
}

void PoolCore::postBlock() {
  addActiveCount(1);
  addWithCas(blockedCount, -1);
}

// Waits once, or not at all. A joiner in a stopping pool cancels what it waits for.
void PoolCore::tryAwaitJoin(ForkJoinTaskBase& joinMe) {
  const auto noted = currentWorker()->notes.blockedOn.during(joinMe);  // Repair K20
  port::clearInterrupt();  // before the look at `ctl`, so that no interrupt for STOP is lost
  if (joinMe.status_.getVolatile().isDone()) return;

  if (tryPreBlock()) {
    joinMe.tryAwaitDone(port::kForever);
    postBlock();
  } else if (isAtLeastTerminating()) {
    joinMe.cancelIgnoringExceptions();
  }
}

// It never helps, and gives up when less than a millisecond is left.
void PoolCore::timedAwaitJoin(ForkJoinTaskBase& joinMe, Long nanos) {
  const auto noted = currentWorker()->notes.blockedOn.during(joinMe);  // Repair K20
  const auto cancelledByStop = [&] {
    const bool stopping = isAtLeastTerminating();
    if (stopping) joinMe.cancelIgnoringExceptions();
    return stopping;
  };

  do {
    if (joinMe.status_.getVolatile().isDone()) return;
    port::clearInterrupt();
    if (cancelledByStop()) return;
  } while (!tryPreBlock());

  Long last = port::nanoTime();
  while (!joinMe.status_.getVolatile().isDone() && port::nanosToMillis(nanos) > 0) {
    joinMe.tryAwaitDone(port::nanosToMillis(nanos));
    if (joinMe.status_.getVolatile().isDone() || cancelledByStop()) break;
    const Long now = port::nanoTime();
    nanos -= now - last;
    last = now;
  }
  postBlock();
}

void PoolCore::awaitBlocker(port::ManagedBlocker& blocker) {
  const auto counted = ledger->waits.whileBlockedOnOtherThanTasks();  // Repair K17
  while (!blocker.isReleasable()) {
    if (tryPreBlock()) {
      const port::Finally rejoin([this] { postBlock(); });
      port::blockUntilReleased(blocker);
      return;
    }
    if (repairs.blocksWithoutSpare(blocker)) return;  // Repair K10
  }
}

void PoolCore::managedBlock(port::ManagedBlocker& blocker) {
  if (Worker* const self = currentWorker()) {
    if (!self->notes.isPastOnStart) port::forgoSpare();  // not in Java: for `blocking`
    self->pool.awaitBlocker(blocker);
  } else {
    port::blockUntilReleased(blocker);
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
