// Sleeping and waking: the idle stack that `ctl` and each worker's `nextWait` make up.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// Wakes or creates one worker, if too few are active.
void PoolCore::signalWork() {
  for (;;) {
    const Ctl seen = ctl.getVolatile();
    if (!seen.wantsSignal()) {
      repairs.startSpareIfAllBlocked(seen);  // Repair K5
      return;
    }

    if (seen.hasWaiter()) {
      const WorkerPtr waiter = findTopWaiter(seen);
      if (!waiter || tryPopWaiter(seen, *waiter, 1)) return;
    } else {
      if (repairs.forbidsBirth()) return;  // Repair K17
      if (ctl.cas(seen, seen.plusNewWorker())) return addWorker();
    }
  }
}

// One attempt, and it never creates a worker. False only if it lost a race.
bool PoolCore::tryReleaseWaiter() {
  const Ctl seen = ctl.getVolatile();
  if (seen.isStopping() || !seen.hasWaiter() || seen.activeSurplus() >= 0) return true;
  const WorkerPtr waiter = findTopWaiter(seen);
  return !waiter || tryPopWaiter(seen, *waiter, 1);
}

WorkerPtr PoolCore::findTopWaiter(Ctl seen, port::Site site) const {  // helper
  const Registry* const registry = workers.getPlain(site);
  const Int index = seen.topWaiter().poolIndex();
  return index < registry->length() ? registry->protectPlain(index, site) : WorkerPtr();
}

// `activeDelta` is 0 when the waiter takes the place of the caller.
//
// J7-WAKE-2: the waker writes `eventCount` and then reads `parked`; the waiter writes `parked` and
// then reads `eventCount`. So the waiter is unparked, or does not park.
bool PoolCore::tryPopWaiter(Ctl seen, Worker& waiter, Int activeDelta) {  // helper
  const Ctl next = seen.plusActive(activeDelta).withTopWaiter(waiter.nextWait.getPlain());
  if (waiter.eventCount.getVolatile() != seen.topWaiter() || !ctl.cas(seen, next)) return false;
  waiter.eventCount.setVolatile(seen.topWaiter().next().masked());
  if (waiter.parked.getVolatile()) port::unpark(*waiter.thread);
  return true;
}

// Pushes this worker on the idle stack if `ctl` is still as it was before the empty scan, and waits
// to be released. Returns true if the worker should scan again.
bool PoolCore::tryAwaitWork(Worker& self, Ctl seen) {
  const EventCount own = self.eventCount.getVolatile();
  self.nextWait.setPlain(seen.topWaiter());
  const Ctl withSelf = seen.plusActive(-1).withTopWaiter(own);
  if (ctl.getVolatile() != seen || !ctl.cas(seen, withSelf)) {
    // If another worker was released meanwhile, there is work.
    const Ctl now = ctl.getVolatile();
    return now.topWaiter() != seen.topWaiter() && now.isAsActiveAs(seen);
  }
  if (!publishStealCount(self, own)) return true;

  // A worker with nobody under it never times out, so a pool keeps its last one.
  const bool stopping = shutdown.getVolatile() && tryTerminate(false);
  bool mayRetire = !stopping && seen.hasWaiter() && activeCount(withSelf) == 0 &&
                   blockedCount.getVolatile() == 0 && quiescerCount.getVolatile() == 0;
  if (mayRetire && repairs.seesSubmission()) mayRetire = false;  // Repair K8
  if (mayRetire) idleAwaitWork(self, withSelf, seen, own);

  for (bool rescanned = false; self.eventCount.getVolatile() == own;) {
    if (rescanned) {
      self.parked.setVolatile(true);
      const bool released = self.eventCount.getVolatile() != own;  // J7-WAKE-2
      if (!released) port::park(port::kForever);
      self.parked.setVolatile(false);
      if (released) break;
      rescanned = false;
      continue;
    }

    const Rescan outcome = rescan(self, own);
    if (outcome == Rescan::released) break;
    rescanned = outcome == Rescan::clean;
    if (rescanned) {
      port::clearInterrupt();  // or the park would return at once, for ever
    } else {
      port::yield();
    }
  }
  return true;
}

// False if the worker was released first. It then keeps its count for next time.
bool PoolCore::publishStealCount(Worker& self, EventCount own) {  // helper
  while (self.stealCount != 0) {
    if (tryAddSteals(self.stealCount)) {
      self.stealCount = 0;
    } else if (self.eventCount.getVolatile() != own) {
      return false;
    }
  }
  return true;
}

bool PoolCore::tryAddSteals(Int steals) {  // helper
  const Long before = stealCount.getVolatile();
  return stealCount.cas(before, before + steals.toLong());
}

// A signal for a task pushed since the scan had nobody to wake (J7-WAKE-1). A waiter takes nothing:
// if it sees a task, it releases the top waiter, which is usually itself.
PoolCore::Rescan PoolCore::rescan(const Worker& self, EventCount own) {  // helper
  const ScanGuard guard = scanGuard.getVolatile();
  const Registry* const registry = workers.getPlain();
  const bool covered = guard.mask() < registry->length();
  bool clean = covered;

  for (Int index = 0; covered && index <= guard.mask(); ++index) {
    const WorkerPtr other = registry->protectPlain(index);
    if (!other) continue;
    if (other->hasTasks() && !tryReleaseWaiter()) clean = false;
    if (self.eventCount.getVolatile() != own) return Rescan::released;
  }
  if (scanGuard.getVolatile() != guard) return Rescan::contended;  // J7-GUARD-1
  if (hasTasks() && !tryReleaseWaiter()) return Rescan::contended;
  return clean ? Rescan::clean : Rescan::contended;
}

// The last worker to go idle parks with a timeout, and retires if `ctl` has not changed meanwhile.
// On its way out it wakes the next one, so an unused pool shrinks by one worker each time.
void PoolCore::idleAwaitWork(Worker& self, Ctl withSelf, Ctl withoutSelf, EventCount own) {
  if (self.eventCount.getVolatile() != own) return;
  if (shutdown.getVolatile()) tryTerminate(false);

  constexpr Long kSlop = SHRINK_RATE.value() / 10;
  while (ctl.getVolatile() == withSelf) {
    const Long startTime = port::nanoTime();
    self.parked.setVolatile(true);
    if (self.eventCount.getVolatile() == own) port::park(SHRINK_RATE);  // J7-WAKE-2
    self.parked.setVolatile(false);
    if (self.eventCount.getVolatile() != own) return;

    if (port::nanoTime() - startTime < SHRINK_RATE - kSlop) {
      port::clearInterrupt();
    } else if (ctl.cas(withSelf, withoutSelf)) {
      self.terminate.setVolatile(true);
      self.eventCount.setVolatile(withSelf.topWaiter().next().masked());
      return;
    }
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
