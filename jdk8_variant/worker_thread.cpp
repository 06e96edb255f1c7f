// `ForkJoinWorkerThread`: its construction, its main function and its two hooks.
#include "pool_core.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

ForkJoinWorkerThread::ForkJoinWorkerThread(PoolCore& pool)
    : HandledWorkerThread(pool, pool.ueh),
      pool_(&pool),
      workQueue_(pool.registerWorker(record())) {}

// Delegates, so that the destructor undoes the registration if anything after it throws.
ForkJoinWorkerThread::ForkJoinWorkerThread(ForkJoinPool& pool) : ForkJoinWorkerThread(pool.live()) {
  setNames(kDescription, pool_->workerNamePrefix, pool_->poolNumber, getPoolIndex());
}

void ForkJoinWorkerThread::run() {
  if (workQueue_->array.getPlain() != nullptr) return;  // it has run before

  Ref<port::Failure> failure = port::attempt([this] {
    onStart();
    pool_->runWorker(*workQueue_);
  });
  Ref<port::Failure> hookFailure =
      port::attempt([&] { onTermination(failure ? failure->share() : nullptr); });
  pool_->deregisterWorker(workQueue_.get(), failure ? failure : hookFailure);
}

void ForkJoinWorkerThread::onStart() {}
void ForkJoinWorkerThread::onTermination(std::exception_ptr /*exception*/) {}

void ForkJoinWorkerThread::managedBlock(port::ManagedBlocker& blocker) {
  PoolCore::managedBlock(blocker);
}

ForkJoinWorkerThread* ForkJoinWorkerThread::current() {  // helper
  if (currentQueue() == nullptr) return nullptr;
  return static_cast<ForkJoinWorkerThread*>(port::locals().worker);
}

PoolView ForkJoinWorkerThread::getPool() const { return PoolView(pool_->standIn); }
int ForkJoinWorkerThread::getPoolIndex() const { return workQueue_->getPoolIndex().value(); }

Ref<ForkJoinWorkerThread> DefaultForkJoinWorkerThreadFactory::newThread(ForkJoinPool& pool) {
  return make<ForkJoinWorkerThread>(pool);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
