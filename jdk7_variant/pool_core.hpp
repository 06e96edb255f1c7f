// The state and the algorithm of a JDK 7 pool.
//
// Each worker has a deque, and is listed in `workers`. Tasks from outside wait in one submission
// queue, behind a lock. A worker scans the deques, first at random and then in order, and only then
// tries the submission queue. If it finds nothing, it pushes itself on the idle stack in `ctl`,
// scans once more, and parks. Whoever adds work to a nearly empty queue pops a waiter or creates a
// worker. A joiner runs the task itself if it is on top of its deque, helps the worker that stole
// it if its deque is empty, and otherwise blocks, with a spare to take its place.
//
// It is counted, and apart from `ForkJoinPool`, because threads are still inside it after the pool
// has visibly terminated.
//
// In the sources, a function is the original's unless it is marked `helper`, and a line marked
// `lifetime only` stands in for the collector. Delete the lines marked `Repair` or `not in Java`,
// and Java's method is left. What they call is in added/.
#pragma once

#include "ctl.hpp"
#include "queue.hpp"

#include <forkjoin/exceptions.hpp>
#include <forkjoin/jdk7/pool.hpp>
#include <forkjoin/port/api/pool_text.hpp>
#include <forkjoin/port/api/refusals.hpp>
#include <forkjoin/port/api/repair_ledger.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/thread_group.hpp>
#include <forkjoin/port/pool/inspection.hpp>
#include <forkjoin/port/pool/lineage.hpp>
#include <forkjoin/port/pool/orphans.hpp>

#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// Null unless the calling thread is a worker of this design.
inline Worker* currentWorker() { return static_cast<Worker*>(WorkerBase::current()); }

// Adds to a counter the way JDK 7 does, with a read and a CAS until that succeeds.
inline Int addWithCas(port::Field<Int>& counter, Int delta, port::Site site = port::Site::here()) {
  for (;;) {
    const Int before = counter.getVolatile(site);
    if (counter.cas(before, before + delta, site)) return before + delta;
  }
}

// Its `TaskRing` is the submission queue's.
class PoolCore final : public port::Counted, public port::Object, public TaskRing {
 public:
  // Of the submission queue.
  static constexpr Int INITIAL_QUEUE_CAPACITY = 8;
  static constexpr Int MAXIMUM_QUEUE_CAPACITY = 1 << 24;
  // How long the pool must be idle before it gives up a worker, in nanoseconds.
  static constexpr Long SHRINK_RATE = 4'000'000'000;

  PoolCore(PoolOptions given, int number);
  ~PoolCore() override;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] Int activeCount(Ctl word) const { return parallelism + word.activeSurplus(); }
  [[nodiscard]] Int totalCount(Ctl word) const { return parallelism + word.totalSurplus(); }

  // submission.cpp
  void forkOrSubmit(TaskRef task);
  void invoke(ForkJoinTaskBase& task);
  TaskRef pollSubmission();

  // signalling.cpp
  [[gnu::noinline]] void signalWork();
  bool tryReleaseWaiter();

  // scanning.cpp
  void work(Worker& self);
  [[nodiscard]] bool isQuiescent() const;
  [[nodiscard]] Int idlePerActive() const;
  void addQuiescerCount(Int delta);
  void addActiveCount(Int delta, port::Site site = port::Site::here());

  // blocking.cpp
  void tryAwaitJoin(ForkJoinTaskBase& joinMe);
  void timedAwaitJoin(ForkJoinTaskBase& joinMe, Long nanos);
  static void managedBlock(port::ManagedBlocker& blocker);

  // workers.cpp
  Int nextWorkerName();
  Ref<Worker> registerWorker(port::ThreadRecord& thread);
  void deregisterWorker(Worker& worker, const std::exception_ptr& exception);
  bool tryRemoveFromRegistry(const Worker& worker);

  // termination.cpp
  bool tryTerminate(bool now);
  [[nodiscard]] bool isAtLeastTerminating(port::Site site = port::Site::here()) const;
  [[nodiscard]] bool isTerminated() const;
  bool awaitTermination(Long nanos);

  // added/
  void close() noexcept;
  void takeOverFrom(const PoolCore& inherited);
  [[nodiscard]] PoolSnapshot snapshot() const;
  [[nodiscard]] bool areAllActiveWorkersWaiting() const;

  ArrayField submissionQueue;  // replaced under `submissionLock`
  // Held to push a submission. Its condition is Java's `termination`.
  port::Lock submissionLock;

  // Any thread changes it, by CAS (J7-CTL-1).
  alignas(port::kContended) port::Field<Ctl> ctl;
  // Any thread locks it by CAS, and that thread unlocks it with a store (J7-GUARD-1).
  port::Field<ScanGuard> scanGuard{*this, "scanGuard"};
  // Replaced under `scanGuard`.
  port::Field<Registry*, port::PlainMode::publishing> workers;
  port::Field<bool> shutdown{*this, "shutdown"};  // any thread sets it, for good
  // Workers that AC leaves out although they are inside a task. Each counts itself, by CAS.
  port::Field<Int> blockedCount{*this, "blockedCount"};
  port::Field<Int> quiescerCount{*this, "quiescerCount"};
  // Each worker adds its own as it goes idle, by CAS.
  port::Field<Long> stealCount{*this, "stealCount"};
  port::Field<Int> nextWorkerNumber{*this, "nextWorkerNumber"};  // by CAS, in a factory
  Int nextWorkerIndex;                                           // guarded by `scanGuard`
  const Int parallelism;
  const bool locallyFifo;
  const PoolOptions options;
  const ForkJoinWorkerThreadFactory& factory = options.factory;
  const UncaughtExceptionHandler& ueh = options.handler;
  const std::string workerNamePrefix;

  // What the JVM would see to, and what the port adds.
  const int poolNumber;
  const Ref<port::ThreadGroup> threads = make<port::ThreadGroup>();
  port::Orphans<Worker> orphans;
  port::Lineage<PoolCore> lineage;
  const Ref<port::RepairLedger> ledger = make<port::RepairLedger>(options.exact);
  Repairs repairs{*this};  // Repair
  ForkJoinPool standIn{*this};

 private:
  friend class Repairs;  // Repair

  enum class Rescan { released, contended, clean };

  [[nodiscard]] bool isOwnWorker(const Worker* worker) const {
    return worker != nullptr && &worker->pool == this;
  }
  void addSubmission(TaskRef task);
  TaskArray& growSubmissionQueue();

  [[nodiscard]] WorkerPtr findTopWaiter(Ctl seen, port::Site site = port::Site::here()) const;
  bool tryPopWaiter(Ctl seen, Worker& waiter, Int activeDelta);
  bool tryAwaitWork(Worker& self, Ctl seen);
  bool publishStealCount(Worker& self, EventCount own);
  bool tryAddSteals(Int steals);
  Rescan rescan(const Worker& self, EventCount own);
  void idleAwaitWork(Worker& self, Ctl withSelf, Ctl withoutSelf, EventCount own);

  bool scan(Worker& self, Int activeSurplus);
  void stealFrom(Worker& self, Worker& victim, Front front);
  bool tryRunSubmission(Worker& self);

  bool tryPreBlock();
  bool tryPreBlockOnce();
  void postBlock();
  void awaitBlocker(port::ManagedBlocker& blocker);

  void addWorker();
  Ref<ForkJoinWorkerThread> askFactory();
  bool tryUncountWorker();
  ScanGuard placeInRegistry(const Ref<Worker>& worker, ScanGuard guard);
  void helpWhileRegistryIsLocked();

  void startTerminating();
  void cancelSubmissions();
  void terminateWaiters();

  // added/lifetime.cpp
  void cancelLeftovers();
  [[nodiscard]] Long inspectQueuedCount() const;

  Registry firstRegistry_;
  port::PoolWatch watch_{[this] { return snapshot(); }};
};

// For white-box tests and diagnostic tools.
struct Internals {
  static PoolCore& core(const ForkJoinPool& pool) { return pool.core_; }
  static Worker& queue(const ForkJoinWorkerThread& worker) { return *worker.worker_; }
  static Status status(const ForkJoinTaskBase& task) { return task.status_.inspect(); }
  static bool isDone(const ForkJoinTaskBase& task) { return status(task).isDone(); }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
