// A worker's birth and death.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// The worker has been counted already. If the factory gives none, the counts are taken back, and
// what it threw goes on to the caller, unless that is a worker.
void PoolCore::addWorker(bool asSpare) {
  Ref<ForkJoinWorkerThread> worker;
  Ref<port::Failure> failure = port::attempt([&] {
    Ref<ForkJoinWorkerThread> made = factory(standIn);
    if (!made) return;
    if (made->pool_ != this || !made->isMade() || made->acceptedByPool_)
      port::throwUnusableWorker();
    made->acceptedByPool_ = true;
    worker = std::move(made);
  });
  if (worker) {
    Worker* const state = worker->worker_.get();
    failure =
        port::attempt([&] { worker->start(*threads, options.stackSize, kDescription, state); });
    if (!failure) return;
    if (!repairFailedStart(*state)) failure->rethrow();  // Repair K7
  }

  while (!tryUncountWorker()) {
  }
  const bool stopping = tryTerminate(false);
  if (!failure) return;
  if (repairRefusedThread(*failure, static_cast<bool>(worker), asSpare)) return;  // Repair K20
  if (asSpare) {
    repairBlockingWithoutSpare(*failure, static_cast<bool>(worker));  // Repair K7
  } else if (!stopping && !repairWorkLeftWithoutMemory(*failure)) {   // Repair K18
    if (currentWorker() == nullptr) failure->rethrow();
  }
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
  worker->firstEventCount = repairReusedName(EventCount::ofNewWorker(index));  // Repair K15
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
  ++departures_;
  scanGuard.setVolatile(guard.nextVersion());
  return true;
}

// Three updates, each retried until it succeeds. The steals may go at any time, but the worker is
// out of the registry before it is out of the counts.
void PoolCore::deregisterWorker(Worker& worker, const std::exception_ptr& exception) {
  worker.hasDeregistered = true;  // Repair K22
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
    if (!repairEndlessRebirth(exception)) signalWork();  // Repair K17
  } else {
    tryReleaseWaiter();
    repairSignalLostToRetirement();  // Repair K14
  }
}

ForkJoinWorkerThread::ForkJoinWorkerThread(PoolCore& pool)
    : HandledWorkerThread(pool, pool.ueh),
      pool_(&pool),
      number_(pool.nextWorkerName().value()),
      worker_(pool.registerWorker(record())) {
  worker_->eventCount.setVolatile(worker_->firstEventCount);
}

// Delegates, so that the destructor undoes the registration if anything after it throws.
ForkJoinWorkerThread::ForkJoinWorkerThread(ForkJoinPool& pool) : ForkJoinWorkerThread(pool.live()) {
  setNames(kDescription, pool_->workerNamePrefix, pool_->poolNumber, number_);
}

// In Java, a worker that its factory throws away stays registered.
ForkJoinWorkerThread::~ForkJoinWorkerThread() {  // helper
  while (!acceptedByPool_ && !pool_->tryRemoveFromRegistry(*worker_)) port::yield();
}

void ForkJoinWorkerThread::run() {
  const Ref<port::Failure> failure = port::attempt([this] {
    onStart();
    pool_->repairNoteStart(*worker_);  // Repair K17
    pool_->work(*worker_);
  });
  const port::Finally leave(
      [&] { pool_->repairMissedDeregistration(*this, failure); });  // Repair K22
  onTermination(failure ? failure->share() : nullptr);
}

void ForkJoinWorkerThread::onStart() {
  worker_->allocateQueue();
  const Int seed = port::nextRandom(port::RandomUse::seed);
  worker_->seed = seed == 0 ? Int(1) : seed;
}

void ForkJoinWorkerThread::onTermination(std::exception_ptr exception) {
  const Ref<port::Failure> failure = port::attempt([&] {
    worker_->terminate.setVolatile(true);
    worker_->cancelTasks();
    pool_->deregisterWorker(*worker_, exception);
  });
  if (exception) std::rethrow_exception(exception);
  if (failure) failure->rethrow();
}

// The handler and the rest of an `onTermination` run after deregistration, and may have forked.
void ForkJoinWorkerThread::onExit() noexcept {  // helper
  pool_->repairForksAfterDeparture(*worker_);   // Repair K22
  if (worker_->holdsAnyTask() && !pool_->orphans.tryAdd(worker_)) worker_->cancelTasks();
}

void ForkJoinWorkerThread::managedBlock(port::ManagedBlocker& blocker) {
  PoolCore::managedBlock(blocker);
}

ForkJoinWorkerThread* ForkJoinWorkerThread::current() {  // helper
  if (currentWorker() == nullptr) return nullptr;
  return static_cast<ForkJoinWorkerThread*>(port::locals().worker);
}

PoolView ForkJoinWorkerThread::getPool() const { return PoolView(pool_->standIn); }
int ForkJoinWorkerThread::getPoolIndex() const { return worker_->poolIndex.value(); }

Ref<ForkJoinWorkerThread> DefaultForkJoinWorkerThreadFactory::newThread(ForkJoinPool& pool) {
  return make<ForkJoinWorkerThread>(pool);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
