// What both variants need to fill in a snapshot. Nothing here is a step.
#pragma once

#include <forkjoin/port/backend.hpp>
#include <forkjoin/port/integers.hpp>
#include <forkjoin/port/runtime.hpp>
#include <forkjoin/port/task_array.hpp>
#include <forkjoin/snapshot.hpp>

#include <algorithm>
#include <functional>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Task, class IsDone>
QueueSnapshot snapshotOfRing(Int base, Int top, const ArrayField<Task>& array, IsDone isDone) {
  QueueSnapshot ring;
  ring.base = base.value();
  ring.top = top.value();
  const auto slots = array.peek();
  if (!slots) return ring;

  ring.capacity = slots->length().value();
  for (Int offset = 0; offset < std::min(top - base, slots->length()); ++offset) {
    const Ref<Task> task = slots->at(base + offset).peek();
    if (!task) ++ring.emptySlots;
    if (task && !isDone(*task)) ++ring.pendingTasks;
  }
  return ring;
}

inline void describeOwner(QueueSnapshot& queue, const ThreadRecord& owner) {
  queue.hasOwner = true;
  queue.ownerName = owner.name();
  queue.ownerState = peekThreadState(owner);
}

// Lets a simulation find the pools that its program has made. Natively it does nothing.
class PoolWatch {
 public:
  explicit PoolWatch(const std::function<PoolSnapshot()>& snapshot);
  PoolWatch(const PoolWatch&) = delete;
  PoolWatch& operator=(const PoolWatch&) = delete;
  ~PoolWatch();
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
