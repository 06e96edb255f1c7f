// The part of `Worker` that a fork and a join need if nobody steals the task. It is here so that
// they can be inlined, and is not for users. The rest, and the invariants, are in queue.hpp.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/task_array.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

class ForkJoinTaskBase;
class PoolCore;

// added/description.cpp
extern const about::Description kDescription;

// The two indices and their protocol, which the pool's submission queue and each deque share.
class TaskRing {
 public:
  using Int = port::Int;
  using TaskArray = port::TaskArray<ForkJoinTaskBase>;
  using ArrayField = port::ArrayField<ForkJoinTaskBase>;
  using TaskRef = port::Ref<ForkJoinTaskBase>;
  using TaskSighting = port::Sighting<ForkJoinTaskBase>;

  explicit TaskRing(const port::Object& owner)
      : queueBase(owner, "queueBase"), queueTop(owner, "queueTop") {}

  // The oldest entry of a queue that did not look empty.
  struct Front {
    TaskArray* slots = nullptr;
    Int position;

    explicit operator bool() const { return slots != nullptr; }
    [[nodiscard]] port::Slot<ForkJoinTaskBase> slot() const { return slots->at(position); }
  };

  // `queueBase` is read first (J7-SIZE-1).
  [[nodiscard]] bool hasTasks(port::Site site = port::Site::here()) const;
  [[nodiscard]] Int negativeSize(port::Site site = port::Site::here()) const;
  [[nodiscard]] Front findFront(const ArrayField& array,
                                port::Site site = port::Site::here()) const;

  // The caller has read `task` from the front's slot.
  TaskRef takeAtBase(Front front, TaskSighting task, port::Site site = port::Site::here());

  // No steps.
  [[nodiscard]] Int inspectSize() const { return queueTop.inspect() - queueBase.inspect(); }
  [[nodiscard]] bool isFull(const TaskArray& slots, Int top) const {
    return top - queueBase.inspect() > slots.mask();
  }

  // Written by whoever has just won the slot that it points at (J7-DEQUE-2).
  port::Field<Int> queueBase;
  // Written by a deque's owner, or by the holder of `submissionLock`.
  port::Field<Int, port::PlainMode::publishing> queueTop;

 protected:
  // For the one thread that may push.
  TaskArray& grow(ArrayField& array, Int initialCapacity, Int maximumCapacity);
};

class WorkerBase : public port::Object, public TaskRing {
 public:
  static constexpr Int INITIAL_QUEUE_CAPACITY = 1 << 13;
  static constexpr Int MAXIMUM_QUEUE_CAPACITY = 1 << 24;

  // Null unless the calling thread is a worker of this design.
  static WorkerBase* current() { return port::currentWorkerState<WorkerBase>(kDescription); }

  // For the owner. They are defined in fork_and_join.hpp.
  FORKJOIN_INLINE void pushTask(ForkJoinTaskBase& task);
  FORKJOIN_INLINE TaskRef unpushTask(ForkJoinTaskBase& task);

  ArrayField queue{*this, "queue"};  // written by the owner
  PoolCore& pool;

 protected:
  WorkerBase(PoolCore& containingPool, const port::Object& owningThread);
  ~WorkerBase();

  FORKJOIN_INLINE TaskRef takeAtTop(TaskArray& slots, Int position, TaskSighting task,
                                    port::Site site = port::Site::here());

 private:
  TaskArray& growQueue();
  void signalPush();
  void pushOnFullQueue(ForkJoinTaskBase& task);
  void pushOnNewDeque(ForkJoinTaskBase& task);  // Repair K21
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

#include <forkjoin/port/base/epilogue.hpp>
