// Reads a pool's state without making a step. Java has nothing like it.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {
namespace {

QueueSnapshot snapshotOf(const TaskRing& ring, const ArrayField& array) {
  const Int base = ring.queueBase.inspect();
  return port::snapshotOfRing(base, ring.queueTop.inspect(), array, Internals::isDone);
}

QueueSnapshot snapshotOf(const Worker& worker, Int index) {
  QueueSnapshot snapshot = snapshotOf(worker, worker.queue);
  snapshot.index = index.value();
  port::describeOwner(snapshot, *worker.thread);
  snapshot.isParking = worker.parked.inspect();
  snapshot.isRunningStolenTask = static_cast<bool>(worker.currentSteal.inspect());
  snapshot.isJoining = static_cast<bool>(worker.currentJoin.inspect());
  return snapshot;
}

// Bounded, in case it has a cycle.
std::vector<int> walkIdleStack(const Registry& workers, EventCount name) {
  std::vector<int> stack;
  while (!name.isNone() && stack.size() <= workers.length().bits()) {
    const WorkerPtr waiter = workers.inspect(name.poolIndex() & workers.mask());
    const bool waiting = waiter && waiter->eventCount.inspect() == name;
    stack.push_back(waiting ? name.poolIndex().value() : -1);
    name = waiting ? waiter->nextWait.inspect().masked() : EventCount();
  }
  return stack;
}

}  // namespace

PoolSnapshot PoolCore::snapshot() const {
  const Ctl seen = ctl.inspect();
  PoolSnapshot pool;
  pool.description = &kDescription;
  pool.name = name();
  pool.repairCounts = ledger->counts();
  pool.parallelism = parallelism.value();
  pool.ctl = seen.bits().value();
  pool.activeCount = activeCount(seen).value();
  pool.totalCount = totalCount(seen).value();
  pool.isShutdown = shutdown.inspect();
  pool.isStopping = seen.isStopping();

  const Registry& registry = *workers.inspect();
  pool.idleStack = walkIdleStack(registry, seen.topWaiter().masked());
  pool.queues.push_back(snapshotOf(*this, submissionQueue));
  for (Int index = 0; index < registry.length(); ++index) {
    if (const WorkerPtr worker = registry.inspect(index)) {
      pool.queues.push_back(snapshotOf(*worker, index));
    }
  }
  return pool;
}

PoolSnapshot ForkJoinPool::snapshot() const { return core()->snapshot(); }

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
