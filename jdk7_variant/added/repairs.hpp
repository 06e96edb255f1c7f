// Repairs of the faults that 7u161 has. docs/learn/defects.md describes each, under its number.
//
// The ported methods call them on lines marked `Repair`. In exact mode none makes a step of its
// own.
#pragma once

#include <forkjoin/jdk7/worker_thread.hpp>
#include <forkjoin/port/api/repair_ledger.hpp>
#include <forkjoin/port/api/worker_waits.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/pool/failed_starts.hpp>

#include "../ctl.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

using port::Switch;

// What the repairs remember of one worker. It writes them itself, once it has started.
struct WorkerNotes {
  port::BlockedOn<ForkJoinTaskBase> blockedOn;  // K20
  Int version;                                  // K15: of its first name on the idle stack
  bool wantsSpare = false;                      // K7
  bool isPastOnStart = false;                   // K17
  bool hasDeregistered = false;                 // K22
};

class Repairs {
 public:
  explicit Repairs(PoolCore& pool);

  // repairs.cpp
  void cancelIfStopped();                                        // K1
  void startSpareIfAllBlocked(Ctl seen);                         // K5
  [[nodiscard]] bool seesSubmission() const;                     // K8
  bool blocksWithoutSpare(port::ManagedBlocker& blocker) const;  // K10
  void signalIfWorkIsLeft();                                     // K14
  void noteDeparture() { ++departures_; }                        // K15
  void chooseVersion(Worker& worker) const;                      // K15
  bool runsTasksLeftByHook(Worker& self) const;                  // K19
  [[nodiscard]] bool keepsDeque(const Worker& self) const;       // K21
  void cancelLateForks(Worker& self) const;                      // K22
  [[nodiscard]] auto deregisterAtEnd(ForkJoinWorkerThread& thread,
                                     const Ref<port::Failure>& failure) const {  // K22
    return port::Finally([this, &thread, &failure] { deregisterIfMissed(thread, failure); });
  }

  // repairs_of_births.cpp
  static void noteRequestForSpare();                                           // K7
  static bool takeRequestForSpare();                                           // K7
  bool takesBack(const Worker& worker, port::Failure& refusal, bool asSpare);  // K7
  void noteStart(Worker& self);                                                // K17
  bool endsRebirths(const std::exception_ptr& cause);                          // K17
  [[nodiscard]] bool forbidsBirth() const;                                     // K17
  bool makesUpFor(port::Failure& failure, bool asSpare, bool stopping);        // K18, K20
  static void noteSubmission(Int position) { port::locals().submittedAt = position.value(); }

 private:
  void deregisterIfMissed(ForkJoinWorkerThread& thread, const Ref<port::Failure>& failure) const;
  [[nodiscard]] bool isAnyTaskQueued() const;
  [[nodiscard]] bool hasUnattendedWork() const;

  [[noreturn]] void throwInsteadOfBlocking(port::Failure& failure);
  bool doesWithoutThread(const port::Failure& failure, bool failedToStart, bool asSpare);
  [[nodiscard]] bool holdsOnlyCallersSubmission() const;
  [[nodiscard]] bool isLeftWithoutMemory(const std::exception_ptr& cause) const;
  [[nodiscard]] bool isAnyWorkerComing() const;
  bool startAgainOrCancel(int fault);
  void wakeWaiterIfAnyTaskIsQueued();
  void cancelWhatIsQueued(int fault);

  PoolCore& pool_;
  port::RepairLedger& ledger_;
  port::FailedStarts failedStarts_;
  Int departures_;  // from the registry; guarded by `scanGuard`
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
