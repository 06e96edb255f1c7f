// `ForkJoinPool`: construction, the entry points, and monitoring.
#include "pool_core.hpp"

#include <forkjoin/port/pool/pool_handle_members.hpp>

#include <algorithm>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {
namespace {

Ref<PoolCore> makeCore(PoolOptions options) {  // helper
  if (!options.factory) port::throwEmptyFactory();
  port::requireParallelism(options.parallelism, MAX_ID);
  return make<PoolCore>(std::move(options), port::nextPoolNumber<PoolCore>());
}

std::string nameOfPool(int number) { return "ForkJoinPool-" + std::to_string(number); }  // helper

// A power of two, with room for twice the parallelism if the index allows.
Int initialRegistryLength(Int parallelism) {  // helper
  return port::smearRight(std::min(parallelism << 1, MAX_ID)) + 1;
}

// Each outcome stays in its own task, for the caller of the pool's `invokeAll`.
class InvokeAll final : public RecursiveAction {
 public:
  explicit InvokeAll(std::vector<TaskRef> tasks) : tasks_(std::move(tasks)) {}

  void compute() override {
    const Ref<port::Failure> failure = port::attempt([this] { invokeAll(tasks_); });
    if (!failure || std::ranges::all_of(tasks_, Internals::isDone, &TaskRef::operator*)) return;

    // In Java this is an Error, which is not swallowed.
    if (!port::isOutOfMemory(failure->exception())) return;
    for (const TaskRef& task : tasks_) task->cancel(false);
    failure->rethrow();
  }

 private:
  const std::vector<TaskRef> tasks_;
};

template <class Measure>
Long sumOverWorkers(const PoolCore& pool, Measure measure,
                    port::Site site = port::Site::here()) {  // helper
  if (pool.totalCount(pool.ctl.getVolatile(site)) <= 0) return 0;
  const Registry* const registry = pool.workers.getPlain(site);
  Long sum = 0;
  for (Int index = 0; index < registry->length(); ++index) {
    const WorkerPtr worker = registry->protectPlain(index, site);
    if (worker) sum += measure(*worker).toLong();
  }
  return sum;
}

}  // namespace

PoolCore::PoolCore(PoolOptions given, int number)
    : Object(port::Kind::pool),
      TaskRing(static_cast<const Object&>(*this)),
      submissionQueue(*this, "submissionQueue", TaskArray::withLength(INITIAL_QUEUE_CAPACITY)),
      ctl(*this, "ctl", Ctl::withNoWorkers(given.parallelism)),
      workers(*this, "workers", &firstRegistry_),
      parallelism(given.parallelism),
      locallyFifo(given.asyncMode),
      options(std::move(given)),
      workerNamePrefix(nameOfPool(number) + "-worker-"),
      poolNumber(number),
      firstRegistry_(initialRegistryLength(parallelism)) {}

std::string PoolCore::name() const { return nameOfPool(poolNumber); }  // helper

ForkJoinPool::ForkJoinPool() : ForkJoinPool(PoolOptions()) {}
ForkJoinPool::ForkJoinPool(int parallelism)
    : ForkJoinPool(PoolOptions{.parallelism = parallelism}) {}
ForkJoinPool::ForkJoinPool(PoolOptions options) : PoolHandle(makeCore(std::move(options))) {}

void ForkJoinPool::execute(Ref<ForkJoinTaskBase> task) {
  core()->forkOrSubmit(port::checkedTask(std::move(task)));
}

void ForkJoinPool::submitAndJoin(ForkJoinTaskBase* task) {  // helper
  core()->invoke(*port::checkedTask(TaskRef(task)));
}

void ForkJoinPool::invokeAllInOneTask(std::vector<Ref<ForkJoinTaskBase>> tasks) {  // helper
  invoke(make<InvokeAll>(std::move(tasks)));
}

void ForkJoinPool::managedBlock(ManagedBlocker& blocker) { PoolCore::managedBlock(blocker); }

const ForkJoinWorkerThreadFactory& ForkJoinPool::getFactory() const { return core_.factory; }
const UncaughtExceptionHandler& ForkJoinPool::getUncaughtExceptionHandler() const {
  return core_.ueh;
}
int ForkJoinPool::getParallelism() const { return core_.parallelism.value(); }
bool ForkJoinPool::getAsyncMode() const { return core_.locallyFifo; }
bool ForkJoinPool::isExact() const { return core_.options.exact; }  // helper

int ForkJoinPool::getPoolSize() const {
  return live().totalCount(live().ctl.getVolatile()).value();
}

int ForkJoinPool::getRunningThreadCount() const {
  return std::max(live().activeCount(live().ctl.getVolatile()).value(), 0);
}

int ForkJoinPool::getActiveThreadCount() const {
  const Int running = live().activeCount(live().ctl.getVolatile());
  return std::max((running + live().blockedCount.getVolatile()).value(), 0);
}

bool ForkJoinPool::isQuiescent() const { return live().isQuiescent(); }
std::int64_t ForkJoinPool::getStealCount() const { return live().stealCount.getVolatile().value(); }

std::int64_t ForkJoinPool::getQueuedTaskCount() const {
  return sumOverWorkers(live(), [](const Worker& worker) { return -worker.negativeSize(); })
      .value();
}

int ForkJoinPool::getQueuedSubmissionCount() const { return (-live().negativeSize()).value(); }
bool ForkJoinPool::hasQueuedSubmissions() const { return live().hasTasks(); }

Ref<ForkJoinTaskBase> ForkJoinPool::pollSubmission() { return live().pollSubmission(); }

int ForkJoinPool::drainTasksTo(std::vector<Ref<ForkJoinTaskBase>>& tasks) {
  Int drained = 0;
  while (live().hasTasks()) {
    if (port::appendIfAny(tasks, [this] { return pollSubmission(); })) ++drained;
  }
  const auto drain = [&](Worker& worker) { return worker.drainTasksTo(tasks); };
  return (drained + sumOverWorkers(live(), drain).toInt()).value();
}

std::string ForkJoinPool::toString() const {
  port::PoolSummary summary;
  summary.steals = getStealCount();
  summary.tasks = getQueuedTaskCount();
  summary.submissions = getQueuedSubmissionCount();
  const Ctl seen = live().ctl.getVolatile();
  summary.parallelism = live().parallelism;
  summary.size = live().totalCount(seen);
  summary.running = std::max(live().activeCount(seen), Int(0));
  summary.active = summary.running + live().blockedCount.getVolatile();
  if (seen.isStopping()) {
    summary.level = summary.size == 0 ? "Terminated" : "Terminating";
  } else {
    summary.level = isShutdown() ? "Shutting down" : "Running";
  }
  return summary.format(live().name());
}

void ForkJoinPool::shutdown() {
  const auto pool = core();
  pool->shutdown.setVolatile(true);
  pool->tryTerminate(false);
}

std::vector<Ref<ForkJoinTaskBase>> ForkJoinPool::shutdownNow() {
  const auto pool = core();
  pool->threads->flags.stop();  // not in Java: for the lambda forms
  pool->shutdown.setVolatile(true);
  pool->tryTerminate(true);
  return {};
}

bool ForkJoinPool::isShutdown() const { return live().shutdown.getVolatile(); }
bool ForkJoinPool::isTerminated() const { return live().isTerminated(); }

bool ForkJoinPool::isTerminating() const {
  const Ctl seen = live().ctl.getVolatile();
  return seen.isStopping() && live().totalCount(seen) != 0;
}

bool ForkJoinPool::awaitTermination(port::Timeout timeout) {
  return core()->awaitTermination(timeout.nanos());
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

template class forkjoin::port::PoolHandle<forkjoin::jdk7::ForkJoinPool, forkjoin::jdk7::PoolCore,
                                          forkjoin::jdk7::ForkJoinTaskBase,
                                          forkjoin::jdk7::ForkJoinTask>;
