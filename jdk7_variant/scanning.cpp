// Looking for work: a worker's main loop, and the scans of those who help a pool to quiesce.
#include "pool_core.hpp"

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// A worker in excess of the parallelism goes idle without a scan.
void PoolCore::work(Worker& self) {
  for (bool swept = false; !self.terminate.getVolatile();) {
    const Ctl seen = ctl.getVolatile();
    if (seen.isStopping()) return;
    if (!swept && seen.activeSurplus() <= 0) {
      swept = scan(self, seen.activeSurplus());
    } else {
      if (repairs.runsTasksLeftByHook(self)) return work(self);  // Repair K19
      if (tryAwaitWork(self, seen)) swept = false;
    }
  }
}

// Runs at most one task. Returns true only if every queue was seen empty.
bool PoolCore::scan(Worker& self, Int activeSurplus) {
  const ScanGuard guard = scanGuard.getVolatile();
  // If no other worker is inside a task, no other deque can hold one.
  const bool alone = parallelism + activeSurplus == 1 && blockedCount.getVolatile() == 0;
  const Int mask = alone ? Int(0) : guard.mask();
  const Registry* const registry = workers.getPlain();
  if (registry->length() <= mask) return false;

  // Twice the mask in random probes, and then as many in order, so that none is missed.
  Int seed = self.seed;
  Int index = seed;
  for (Int probe = -(mask + mask); probe <= mask + mask; ++probe) {
    const WorkerPtr victim = registry->protectPlain(index & mask);
    if (const Front front = victim ? victim->findFront(victim->queue) : Front()) {
      stealFrom(self, *victim, front);
      self.seed = port::xorshift(seed);
      return false;
    }
    if (probe < 0) {
      index = seed = port::xorshift(seed);
    } else {
      ++index;
    }
  }
  if (scanGuard.getVolatile() != guard) return false;  // J7-GUARD-1
  return !tryRunSubmission(self);
}

void PoolCore::stealFrom(Worker& self, Worker& victim, Front front) {  // helper
  TaskRef task = victim.takeAtBase(front, front.slot().getPlain());
  if (!task) return;

  const bool hasMore = front.position + 1 != victim.queueTop.getPlain();
  victim.stealHint.setPlain(self.poolIndex);
  if (hasMore) signalWork();
  self.execTask(std::move(task));
}

// False if there was none to try.
bool PoolCore::tryRunSubmission(Worker& self) {  // helper
  const Front front = findFront(submissionQueue);
  if (!front) return false;
  if (TaskRef task = takeAtBase(front, front.slot().getPlain())) self.execTask(std::move(task));
  return true;
}

Int Worker::nextSeed() {
  seed = port::xorshift(seed);
  return seed;
}

// It never looks at the submission queue.
TaskRef Worker::pollTask() {
  if (TaskRef task = pollLocalTask()) return task;
  const Registry* const registry = pool.workers.getPlain();
  const Int origin = nextSeed();

  for (Int probe = 0; probe < (registry->length() << 1);) {
    const WorkerPtr victim = registry->protectPlain((probe + origin) & registry->mask());
    ++probe;
    if (!victim || !victim->hasTasks() || victim->queue.getPlain() == nullptr) continue;
    if (TaskRef task = victim->deqTask()) return task;
    probe = 0;
  }
  return {};
}

WorkerPtr Worker::findVictim(const Registry& workers) {  // helper
  const Int origin = nextSeed();
  for (Int probe = 0; probe < (workers.length() << 1); ++probe) {
    WorkerPtr victim = workers.protectPlain((probe + origin) & workers.mask());
    if (victim && victim->hasTasks()) return victim;
  }
  return {};
}

// With nothing to run, the helper leaves the active count without joining the idle stack, and
// spins. That way several helpers can all see the count reach zero.
void Worker::helpQuiescePool() {
  const TaskRef outerSteal = currentSteal.holdPlain();
  pool.addQuiescerCount(1);

  for (bool active = true;;) {
    const Registry* const registry = pool.workers.getPlain();
    const bool hasOwnTasks = getQueueSize() != 0;
    const WorkerPtr victim = hasOwnTasks ? WorkerPtr() : findVictim(*registry);

    if (hasOwnTasks || victim) {
      if (!std::exchange(active, true)) pool.addActiveCount(1);
      const bool local = hasOwnTasks || victim.get() == this;
      if (const TaskRef task = local ? pollLocalTask() : victim->deqTask()) {
        currentSteal.setPlain(task);
        task->doExec();
        currentSteal.setPlain(outerSteal);
      }
      continue;
    }

    if (std::exchange(active, false)) pool.addActiveCount(-1);
    if (pool.isQuiescent()) break;
    if (pool.areAllActiveWorkersWaiting()) break;  // not in Java: for the lambda forms
  }
  pool.addActiveCount(1);
  pool.addQuiescerCount(-1);
}

void PoolCore::addQuiescerCount(Int delta) { addWithCas(quiescerCount, delta); }

void PoolCore::addActiveCount(Int delta, port::Site site) {
  for (;;) {
    const Ctl seen = ctl.getVolatile(site);
    if (ctl.cas(seen, seen.plusActive(delta), site)) return;
  }
}

// False while tasks are blocked.
bool PoolCore::isQuiescent() const {
  const Int active = activeCount(ctl.getVolatile());
  return active + blockedCount.getVolatile() == 0;
}

// Idle workers for each active one, roughly: 0 while over half are active, then 1, 2, 4 and 8.
Int PoolCore::idlePerActive() const {
  const Int active = activeCount(ctl.getVolatile());
  Int threshold = parallelism;
  for (const Int ratio : {0, 1, 2, 4}) {
    threshold = threshold.ushr(1);
    if (active > threshold) return ratio;
  }
  return 8;
}

Int Worker::getEstimatedSurplusTaskCount() const {
  const Int queued = getQueueSize();
  return queued - pool.idlePerActive();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
