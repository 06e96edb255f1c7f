// Reads a pool's state without making a step. Java has nothing like it.
#include "../pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {
namespace {

QueueSnapshot snapshotOf(const WorkQueue& queue, Int index) {
  const Int base = queue.base.inspect();
  QueueSnapshot snapshot =
      port::snapshotOfRing(base, queue.top.inspect(), queue.array, Internals::isDone);
  snapshot.index = index.value();
  if (queue.owner) port::describeOwner(snapshot, *queue.owner);
  snapshot.isParking = queue.parker.inspect() != nullptr;
  snapshot.isRunningStolenTask = static_cast<bool>(queue.currentSteal.inspect());
  snapshot.isJoining = static_cast<bool>(queue.currentJoin.inspect());
  return snapshot;
}

// Bounded, in case it has a cycle.
std::vector<int> walkIdleStack(const Registry& queues, ScanState name) {
  std::vector<int> stack;
  while (!name.isNone() && stack.size() <= queues.length().bits()) {
    const QueuePtr waiter = queues.inspect(name.index() & queues.mask());
    const bool waiting = waiter && waiter->scanState.inspect() == name;
    stack.push_back(waiting ? name.index().value() : -1);
    name = waiting ? waiter->stackPred.inspect() : ScanState();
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
  pool.parallelism = parallelism().value();
  pool.ctl = seen.bits().value();
  pool.activeCount = activeCount(seen).value();
  pool.totalCount = totalCount(seen).value();
  pool.isShutdown = runState.inspect().isShutDown();
  pool.isStopping = runState.inspect().isStopping();

  const Registry* const queues = workQueues.inspect();
  if (queues == nullptr) return pool;
  pool.idleStack = walkIdleStack(*queues, seen.topWaiter());
  for (Int index = 0; index < queues->length(); ++index) {
    if (const QueuePtr queue = queues->inspect(index)) {
      pool.queues.push_back(snapshotOf(*queue, index));
    }
  }
  return pool;
}

PoolSnapshot ForkJoinPool::snapshot() const { return core()->snapshot(); }

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
