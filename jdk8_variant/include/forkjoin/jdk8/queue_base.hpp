// The part of `WorkQueue` that a fork and a join need if nobody steals the task. It is here so that
// they can be inlined, and is not for users. The rest, and the invariants, are in queue.hpp.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/task_array.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

class ForkJoinTaskBase;
class PoolCore;

// added/description.cpp
extern const about::Description kDescription;

class WorkQueueBase : public port::Object {
 public:
  using Int = port::Int;
  using TaskArray = port::TaskArray<ForkJoinTaskBase>;
  using TaskRef = port::Ref<ForkJoinTaskBase>;

  static constexpr Int INITIAL_QUEUE_CAPACITY = 1 << 13;
  static constexpr Int MAXIMUM_QUEUE_CAPACITY = 1 << 26;

  // Null unless the calling thread is a worker of this design.
  static WorkQueueBase* current() { return port::currentWorkerState<WorkQueueBase>(kDescription); }

  // For the owner. The first two are defined in fork_and_join.hpp.
  FORKJOIN_INLINE void push(ForkJoinTaskBase& task);
  FORKJOIN_INLINE TaskRef tryUnpush(ForkJoinTaskBase& task);
  TaskArray& growArray();

  // Written by whoever has just won the slot that it points at (J8-DEQUE-2).
  port::Field<Int> base{*this, "base", INITIAL_QUEUE_CAPACITY.ushr(1)};
  // These two are written by the owner or, in a shared queue, by the holder of `qlock`.
  port::Field<Int, port::PlainMode::publishing> top{*this, "top", INITIAL_QUEUE_CAPACITY.ushr(1)};
  port::ArrayField<ForkJoinTaskBase> array{*this, "array"};
  PoolCore& pool;
  int host = 0;  // Repair K10: see `Repairs::noteHost`

 protected:
  explicit WorkQueueBase(PoolCore& containingPool);
  ~WorkQueueBase();

  FORKJOIN_INLINE TaskRef takeAtTop(TaskArray& slots, Int position,
                                    port::Sighting<ForkJoinTaskBase> task,
                                    port::Site site = port::Site::here());

 private:
  void signalPush();
  void pushOnFullQueue(ForkJoinTaskBase& task);
  void pushOnNewDeque(ForkJoinTaskBase& task);  // Repair K21
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

#include <forkjoin/port/base/epilogue.hpp>
