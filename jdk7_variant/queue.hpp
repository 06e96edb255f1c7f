// A worker's deque and its state: the fields that Java keeps in `ForkJoinWorkerThread`. They are a
// class of their own, because scanners may still read them after the thread object has gone.
//
// The owner pushes and pops at `queueTop`; anyone may take at `queueBase`.
//
// J7-DEQUE-1: a task belongs to whoever removes it from its slot with a CAS. The indices only say
// where to look, and follow afterwards.
// J7-DEQUE-2: only the thread that emptied the slot at `queueBase` advances it, so it never goes
// back.
#pragma once

#include "added/repairs.hpp"  // Repair
#include "ctl.hpp"

#include <forkjoin/jdk7/task.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/ref_field.hpp>
#include <forkjoin/port/jvm/registry.hpp>
#include <forkjoin/port/jvm/task_array.hpp>
#include <forkjoin/port/jvm/thread_record.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

using TaskArray = port::TaskArray<ForkJoinTaskBase>;
using ArrayField = port::ArrayField<ForkJoinTaskBase>;
using TaskRef = Ref<ForkJoinTaskBase>;
using TaskSighting = port::Sighting<ForkJoinTaskBase>;
using Registry = port::Registry<Worker>;
using WorkerPtr = port::HazardPtr<Worker>;

class alignas(port::kContended) Worker final : public port::HazardObject, public WorkerBase {
 public:
  // How many times a joiner tries to help before it blocks, and how far it follows a chain.
  static constexpr Int MAX_HELP = 16;

  Worker(PoolCore& containingPool, port::ThreadRecord& owningThread);

  // queue.cpp, for any thread
  TaskRef deqTask();
  void cancelTasks();
  void cancelQueuedTasks();
  Int drainTasksTo(std::vector<TaskRef>& tasks);

  // queue.cpp, for the owner
  void allocateQueue();
  TaskRef pollLocalTask();
  [[nodiscard]] TaskRef peekTask() const;
  [[nodiscard]] Int getQueueSize(port::Site site = port::Site::here()) const;
  void execTask(TaskRef task);
  void execLocalTasks();

  // scanning.cpp
  TaskRef pollTask();
  void helpQuiescePool();
  [[nodiscard]] Int getEstimatedSurplusTaskCount() const;

  // joining.cpp
  [[gnu::noinline]] Status joinTask(ForkJoinTaskBase& joinMe);

  // added/lifetime.cpp
  [[nodiscard]] bool holdsAnyTask() const;  // no step

  const Ref<port::ThreadRecord> thread;

  // Every scan reads the fields above. Those below change with each task, so they are kept apart.

  // The index of the last worker to steal from this one. Written by thieves and joiners.
  alignas(port::kContended) port::Field<Int> stealHint{*this, "stealHint"};
  // The next waiter down the idle stack. Written by the owner before it pushes itself.
  port::Field<EventCount> nextWait{*this, "nextWait"};
  // Written by whoever pops this worker from the idle stack with a CAS on `ctl`.
  port::Field<EventCount> eventCount{*this, "eventCount"};
  port::Field<bool> terminate{*this, "terminate"};  // any thread sets it, for good
  port::Field<bool> parked{*this, "parked"};        // written by the owner (J7-WAKE-2)
  // Written by the owner. Joiners follow these two from worker to worker.
  port::RefField<ForkJoinTaskBase> currentSteal{*this, "currentSteal"};
  port::RefField<ForkJoinTaskBase> currentJoin{*this, "currentJoin"};

  // The owner's alone.
  Int poolIndex;
  Int seed;
  Int stealCount;
  const bool locallyFifo;
  WorkerNotes notes;  // Repair

 private:
  enum class Help { emptied, finished };

  TaskRef popTask();
  TaskRef locallyDeqTask();

  Int nextSeed();
  WorkerPtr findVictim(const Registry& workers);

  bool localHelpJoinTask(const ForkJoinTaskBase& joinMe);
  bool helpJoinTask(ForkJoinTaskBase& joinMe);
  WorkerPtr findStealer(const Registry& workers, Int mask, const ForkJoinTaskBase& task);
  Help helpOneStealer(Worker& stealer, const ForkJoinTaskBase& joinMe, const ForkJoinTaskBase& task,
                      bool& helped);
  Status tryDeqAndExec(ForkJoinTaskBase& task);
  bool stealAndExec(Worker& victim, Front front, TaskSighting task);
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
