// `ForkJoinWorkerThread`: its construction, its main function and its two hooks.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

ForkJoinWorkerThread::ForkJoinWorkerThread(PoolCore& pool)
    : HandledWorkerThread(pool, pool.ueh),
      pool_(&pool),
      number_(pool.nextWorkerName().value()),
      worker_(pool.registerWorker(record())) {
  EventCount name = EventCount::ofNewWorker(worker_->poolIndex);
  name = EventCount(name.bits() | worker_->notes.version);  // Repair K15
  worker_->eventCount.setVolatile(name);
}

// Delegates, so that the destructor undoes the registration if anything after it throws.
ForkJoinWorkerThread::ForkJoinWorkerThread(ForkJoinPool& pool) : ForkJoinWorkerThread(pool.live()) {
  setNames(kDescription, pool_->workerNamePrefix, pool_->poolNumber, number_);
}

void ForkJoinWorkerThread::run() {
  const Ref<port::Failure> failure = port::attempt([this] {
    onStart();
    pool_->repairs.noteStart(*worker_);  // Repair K17
    pool_->work(*worker_);
  });
  const auto leave = pool_->repairs.deregisterAtEnd(*this, failure);  // Repair K22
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
