#include <forkjoin/port/jvm/worker_thread.hpp>

#include <forkjoin/port/base/description.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/thread_group.hpp>
#include <forkjoin/port/memory/block_cache.hpp>
#include <forkjoin/port/memory/hazard.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

void WorkerThread::start(ThreadGroup& group, std::size_t stackSize,
                         const about::Description& design, void* state, Site site) {
  auto body = [self = Ref<WorkerThread>(this), &group, &design, state] {
    self->main(group.flags, design, state);
  };
  group.start(record(), Runnable(std::move(body)), stackSize, site);
}

void WorkerThread::main(PoolFlags& poolFlags, const about::Description& design,
                        void* state) noexcept {
  locals().poolFlags = &poolFlags;
  locals().workerDesign = &design;
  locals().workerState = state;
  locals().worker = this;
  becomeLender();
  const KeptHazards kept;

  if (const Ref<Failure> failure = attempt([this] { run(); })) {
    // As in Java, whatever the handler itself throws is dropped.
    attempt([&] {
      const std::exception_ptr exception = failure->share();
      if (!dispatchUncaughtException(exception)) reportUncaught(getName(), exception);
    });
  }

  onExit();
  releaseSpareBlocks();
  locals().worker = nullptr;
  locals().workerDesign = nullptr;
  locals().poolFlags = nullptr;
}

void WorkerThread::setNames(const about::Description& design, const std::string& prefix,
                            int poolNumber, int workerNumber) {
  const std::string worker = std::to_string(workerNumber);
  const std::string pool = poolNumber == 0 ? "c" : std::to_string(poolNumber);
  record().setName(prefix + worker, design.threadPrefix + pool + "-w" + worker);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
