// Sleeping and waking: the idle stack that `ctl` and each worker's `stackPred` make up.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

// Wakes or creates one worker, if too few are active. Gives up once `source` has been emptied.
void PoolCore::signalWork(const Registry* queues, const WorkQueue& source) {
  for (;;) {
    const Ctl seen = ctl.getVolatile();
    if (!seen.hasTooFewActive()) return;
    if (!seen.hasWaiter()) {
      if (seen.hasTooFewWorkers()) tryAddWorker(seen);
      if (!seen.hasTooFewWorkers()) repairs.startSpareIfAllBlocked(seen);  // Repair K5
      return;
    }

    queues = repairs.currentRegistry(queues);  // Repair K4
    const Int index = seen.topWaiter().index();
    const QueuePtr waiter =
        queues != nullptr && index < queues->length() ? queues->protectPlain(index) : QueuePtr();
    if (!waiter) return;

    const bool stillOnTop = waiter->scanState.getVolatile() == seen.topWaiter();
    const Ctl next = seen.plusActive(1).withTopWaiter(waiter->stackPred.getPlain());
    if (stillOnTop && tryPopWaiter(seen, next, *waiter)) return;
    if (source.hasEqualIndices()) return;
  }
}

// One attempt to wake `waiter`. `activeDelta` is 0 when it takes the place of the caller.
bool PoolCore::tryRelease(Ctl seen, WorkQueue* waiter, Int activeDelta) {
  if (waiter == nullptr || waiter->scanState.getVolatile() != seen.topWaiter()) return false;
  const Ctl next = seen.plusActive(activeDelta).withTopWaiter(waiter->stackPred.getPlain());
  return tryPopWaiter(seen, next, *waiter);
}

bool PoolCore::releaseTopWaiter(const Registry* queues, Ctl seen, Int activeDelta) {  // helper
  queues = repairs.currentRegistry(queues);                                           // Repair K4
  const QueuePtr waiter = queues->protectPlain(seen.topWaiter().bits() & queues->mask());
  return tryRelease(seen, waiter.get(), activeDelta);
}

// J8-WAKE-2: the waker writes `scanState` and then reads `parker`; the waiter writes `parker` and
// then reads `scanState`. So the waiter is unparked, or does not park.
bool PoolCore::tryPopWaiter(Ctl seen, Ctl next, WorkQueue& waiter) {  // helper
  if (!ctl.cas(seen, next)) return false;
  waiter.scanState.setVolatile(seen.topWaiter().reactivated());
  if (port::ThreadRecord* const parked = waiter.parker.getVolatile()) port::unpark(*parked);
  return true;
}

// For a worker on the idle stack. Returns true when it has been released, and false if it is to
// end.
bool PoolCore::awaitWork(WorkQueue& self, Int seed) {
  if (self.qlock.getVolatile() < 0) return false;
  const ScanState predecessor = self.stackPred.getPlain();

  for (Int spins = SPINS;;) {
    const ScanState own = self.scanState.getVolatile();
    if (own.isActive()) return true;

    if (spins > 0) {
      seed = port::xorshift(seed, 6, 21, 7);
      if (seed >= 0) --spins;
      if (spins == 0 && isStillAwake(predecessor)) spins = SPINS;
      continue;
    }
    if (self.qlock.getVolatile() < 0) return false;
    if (port::clearInterrupt()) continue;  // or the park would return at once, for ever

    const Rest outcome = parkOnce(self, own, predecessor);
    if (outcome != Rest::again) return outcome == Rest::signalled;
  }
}

bool PoolCore::isStillAwake(ScanState predecessor) const {  // helper
  if (predecessor.isNone()) return false;
  const Registry* const queues = workQueues.getVolatile();
  if (queues == nullptr || predecessor.index() >= queues->length()) return false;

  const QueuePtr waiter = queues->protectPlain(predecessor.index());
  return waiter &&
         (waiter->parker.getVolatile() == nullptr || waiter->scanState.getVolatile().isActive());
}

// The last worker to go idle parks with a timeout, and retires if nothing happens meanwhile. On its
// way out it wakes the next one, so an unused pool shrinks to nothing.
PoolCore::Rest PoolCore::parkOnce(WorkQueue& self, ScanState own,
                                  ScanState predecessor) {  // helper
  const Ctl seen = ctl.getVolatile();
  const bool poolIsIdle = activeCount(seen) <= 0;
  if (poolIsIdle && tryTerminate(false, false)) return Rest::retire;
  if (runState.getVolatile().isStopping()) return Rest::retire;

  const Ctl withoutSelf = seen.plusActive(1).withTopWaiter(predecessor);
  Long parkTime = port::kForever;
  Long deadline;
  if (poolIsIdle && own == seen.topWaiter()) {
    const Int spares = seen.totalSurplus();
    if (spares > 2 && ctl.cas(seen, withoutSelf)) return Rest::retire;
    // The further below its parallelism the pool is, the longer it keeps a worker.
    parkTime = IDLE_TIMEOUT * (spares >= 0 ? Int(1) : 1 - spares).toLong();
    deadline = port::nanoTime() + parkTime - TIMEOUT_SLOP;
  }

  self.parker.setVolatile(self.owner.get());
  if (!self.scanState.getVolatile().isActive() && ctl.getVolatile() == seen) {  // J8-WAKE-2
    port::park(parkTime);
  }
  self.parker.putOrdered(nullptr);
  if (self.scanState.getVolatile().isActive()) return Rest::signalled;

  const bool timedOut =
      parkTime != port::kForever && ctl.getVolatile() == seen && deadline - port::nanoTime() <= 0;
  return timedOut && ctl.cas(seen, withoutSelf) ? Rest::retire : Rest::again;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
