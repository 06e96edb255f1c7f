// What both variants need to fill in a snapshot. Nothing here is a step.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/observer.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/task_array.hpp>
#include <forkjoin/snapshot.hpp>

#include <algorithm>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Task, class IsDone>
QueueSnapshot snapshotOfRing(Int base, Int top, const ArrayField<Task>& array, IsDone isDone) {
  QueueSnapshot ring;
  ring.base = base.value();
  ring.top = top.value();
  TaskArray<Task>* const slots = array.inspect();
  if (slots == nullptr) return ring;

  ring.capacity = slots->length().value();
  for (Int offset = 0; offset < std::min(top - base, slots->length()); ++offset) {
    const Ref<Task> task = slots->at(base + offset).inspect();
    if (!task) ++ring.emptySlots;
    if (task && !isDone(*task)) ++ring.pendingTasks;
  }
  return ring;
}

inline void describeOwner(QueueSnapshot& queue, const ThreadRecord& owner) {
  queue.hasOwner = true;
  queue.ownerName = owner.name();
  queue.ownerState = inspectThreadState(owner);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
