// Repairs of the faults that 8u472 has. docs/learn/defects.md describes each, under its number.
//
// The ported methods call them on lines marked `Repair`. In exact mode none makes a step of its
// own.
#pragma once

#include <forkjoin/jdk8/worker_thread.hpp>
#include <forkjoin/port/api/repair_ledger.hpp>
#include <forkjoin/port/api/worker_waits.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/jvm/registry.hpp>
#include <forkjoin/port/pool/failed_starts.hpp>

#include "../ctl.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

using port::Switch;

// What the repairs remember of one worker. It writes them itself.
struct WorkerNotes {
  explicit WorkerNotes(const port::Object& queue) : resting(queue, "resting") {}

  port::Field<bool> resting;                    // K5
  port::BlockedOn<ForkJoinTaskBase> blockedOn;  // K20
  Ref<port::Failure> refusal;                   // K20: of the last thread that it asked for
  bool isPastOnStart = false;                   // K17, K21
};

class Repairs {
  using Registry = port::Registry<WorkQueue>;

 public:
  explicit Repairs(PoolCore& pool);

  // K10: a task's host stands for the pool that it was last given to or invoked in. No step.
  static constexpr int kNoHost = 0;
  static constexpr int kOutsideHost = -1;
  static int hostOf(const PoolCore& pool);
  static void noteHost(ForkJoinTaskBase& task, int host) {
    task.host_.store(host, std::memory_order_relaxed);
  }
  static void noteInvoker(ForkJoinTaskBase& task, const WorkQueue* worker);

  // repairs.cpp
  void cancelIfStopped(WorkQueue& queue);                                            // K1
  void signalIfWorkIsLeft();                                                         // K2
  void signalIfDrained(const Registry* queues, const WorkQueue& queue, Int oldTop);  // K3
  const Registry* currentRegistry(const Registry* queues) const;                     // K4
  bool isOutgrown(const Registry* queues) const { return currentRegistry(queues) != queues; }
  void startSpareIfAllBlocked(Ctl seen);                                                      // K5
  void markResting(WorkQueue& self, bool resting) const;                                      // K5
  void waitIfBeyondCompensation(const WorkQueue& self, ForkJoinTaskBase& task, Long millis);  // K10
  bool blocksWithoutSpare(const WorkQueue& self, port::ManagedBlocker& blocker);              // K10
  [[nodiscard]] bool leavesWaiterAsleep(const WorkQueue& queue) const;                        // K10
  void cancelTasksLeft();                                                                     // K11
  void runStolenTask(Ref<ForkJoinTaskBase> stolen) const;                                     // K12
  [[nodiscard]] bool isCycle(Int depth, const Registry& queues) const;                        // K13
  void noteDeparture() { ++departures_; }                                                     // K15
  [[nodiscard]] ScanState renamed(ScanState name) const;                                      // K15
  [[nodiscard]] bool hasMovedOn(const WorkQueue& stealer,
                                const ForkJoinTaskBase& subtask) const;  // K16
  [[nodiscard]] bool isCallerInOnStart(const WorkQueue& scanner) const;  // K21
  void cancelLateForks(WorkQueue& self) const;                           // K22

  // repairs_of_births.cpp
  [[nodiscard]] auto recountAtEnd() {  // K6
    return port::Finally([this] { recountFailedSpare(); });
  }
  void noteStart(WorkQueue& self);                                              // K17
  [[nodiscard]] bool forbidsBirth() const;                                      // K17
  bool makesUpFor(const WorkQueue* worker, const Ref<port::Failure>& failure);  // K17, K18, K20
  void waitIfSpareWasRefused(WorkQueue& self, ForkJoinTaskBase& task, Long millis);  // K20
  static void noteSubmission(Int position) { port::locals().submittedAt = position.value(); }

 private:
  // The first queue for which `test` holds.
  template <class Test>
  static auto findQueue(const Registry* queues, Test test, port::Site site = port::Site::here()) {
    for (Int index = 0; queues != nullptr && index < queues->length(); ++index) {
      auto queue = queues->protectPlain(index, site);
      if (queue && test(*queue)) return queue;
    }
    return port::HazardPtr<WorkQueue>();
  }
  static bool hasTasks(const WorkQueue& queue);
  static bool isResting(const WorkQueue& queue);

  bool signalAgain(int fault);
  [[nodiscard]] bool isBeyondCompensation(const WorkQueue& self) const;
  [[nodiscard]] bool givesUpOn(const WorkQueue& self, const ForkJoinTaskBase& task,
                               Long millis) const;

  void recountFailedSpare();
  void giveUpOnNewWorkers();
  bool doesWithoutWorker(const Ref<port::Failure>& refusal);
  bool holdsOnlyCallersSubmission();
  [[nodiscard]] WorkQueue* callerIfWorker() const;
  [[nodiscard]] bool isAnyWorkerComing() const;
  bool startAgainOrCancel(int fault);
  void wakeWaiterIfAnyTaskIsQueued();
  void cancelWhatIsQueued(int fault);

  PoolCore& pool_;
  port::RepairLedger& ledger_;
  port::FailedStarts failedStarts_;
  Int departures_;  // from the registry; guarded by the run-state lock
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
