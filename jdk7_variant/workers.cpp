// How the pool gains and loses a worker: the factory, the registry and the counts.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// The worker has been counted already. If the factory gives none, the counts are taken back, and
// what it threw goes on to the caller, unless that is a worker.
void PoolCore::addWorker() {
  const bool asSpare = Repairs::takeRequestForSpare();  // Repair K7, K18
  Ref<ForkJoinWorkerThread> worker;
  const Ref<port::Failure> failure = port::attempt([&] { worker = askFactory(); });
  if (worker) {
    WorkerBase& state = *worker->worker_;
    const Ref<port::Failure> refusal =
        port::attempt([&] { worker->start(*threads, options.stackSize, kDescription, &state); });
    if (refusal && repairs.takesBack(*worker->worker_, *refusal, asSpare)) return;  // Repair K7
    if (refusal) refusal->rethrow();
    return;
  }

  while (!tryUncountWorker()) {
  }
  const bool stopping = tryTerminate(false);
  if (failure && repairs.makesUpFor(*failure, asSpare, stopping)) return;  // Repair K18, K20
  if (failure && !stopping && currentWorker() == nullptr) failure->rethrow();
}

Ref<ForkJoinWorkerThread> PoolCore::askFactory() {  // helper
  Ref<ForkJoinWorkerThread> made = factory(standIn);
  if (!made) return {};
  if (made->pool_ != this || !made->isMade() || made->acceptedByPool_) port::throwUnusableWorker();
  made->acceptedByPool_ = true;
  return made;
}

bool PoolCore::tryUncountWorker() {  // helper
  const Ctl seen = ctl.getVolatile();
  return ctl.cas(seen, seen.plusActive(-1).plusTotal(-1));
}

// The number that ends the worker's name.
Int PoolCore::nextWorkerName() { return addWithCas(nextWorkerNumber, 1); }

Ref<Worker> PoolCore::registerWorker(port::ThreadRecord& thread) {
  auto worker = make<Worker>(*this, thread);
  for (;;) {
    ScanGuard guard = scanGuard.getVolatile();
    if (!guard.isLocked() && scanGuard.cas(guard, guard.locked())) {
      const port::Finally unlock([&] { scanGuard.setVolatile(guard); });
      guard = placeInRegistry(worker, guard);
      return worker;
    }
    helpWhileRegistryIsLocked();
  }
}

// Takes the index that was freed or passed last, or else the lowest free one. Returns the word to
// unlock with.
ScanGuard PoolCore::placeInRegistry(const Ref<Worker>& worker, ScanGuard guard) {  // helper
  Registry* registry = workers.getPlain();
  Int index = nextWorkerIndex;
  if (index >= registry->length() || registry->getPlain(index) != nullptr) {
    index = 0;
    while (index < registry->length() && registry->getPlain(index) != nullptr) ++index;
    if (index == registry->length()) {
      registry = &registry->doubled();
      workers.setPlain(registry);
    }
  }
  worker->poolIndex = index;
  repairs.chooseVersion(*worker);  // Repair K15
  registry->setPlain(index, worker);
  nextWorkerIndex = index + 1;
  return index > guard.mask() ? guard.widened() : guard.nextVersion();
}

// The creator of a worker would only spin, so it passes on signals instead.
void PoolCore::helpWhileRegistryIsLocked() {  // helper
  const Registry* const registry = workers.getPlain();
  for (Int index = 0; index < registry->length(); ++index) {
    const WorkerPtr other = registry->protectPlain(index);
    if (other && other->hasTasks() && tryReleaseWaiter()) return;
  }
}

bool PoolCore::tryRemoveFromRegistry(const Worker& worker) {  // helper
  const ScanGuard guard = scanGuard.getVolatile();
  if (guard.isLocked() || !scanGuard.cas(guard, guard.locked())) return false;

  Registry* const registry = workers.getPlain();
  if (registry->getPlain(worker.poolIndex) == &worker)
    registry->setPlain(worker.poolIndex, nullptr);
  nextWorkerIndex = worker.poolIndex;
  repairs.noteDeparture();  // Repair K15
  scanGuard.setVolatile(guard.nextVersion());
  return true;
}

// Three updates, each retried until it succeeds. The steals may go at any time, but the worker is
// out of the registry before it is out of the counts.
void PoolCore::deregisterWorker(Worker& worker, const std::exception_ptr& exception) {
  worker.notes.hasDeregistered = true;  // Repair K22
  bool removed = false;
  bool uncounted = false;
  bool stealsAdded = worker.stealCount == 0;
  while (!uncounted || !stealsAdded) {
    if (!removed) removed = tryRemoveFromRegistry(worker);
    if (removed && !uncounted) uncounted = tryUncountWorker();
    if (!stealsAdded) stealsAdded = tryAddSteals(worker.stealCount);
  }

  if (tryTerminate(false)) return;
  if (exception) {
    if (repairs.endsRebirths(exception)) return;  // Repair K17
    signalWork();
  } else {
    tryReleaseWaiter();
    repairs.signalIfWorkIsLeft();  // Repair K14
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
