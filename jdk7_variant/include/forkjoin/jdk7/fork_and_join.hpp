// A fork and its join, as far as they go if nobody steals the task. Whatever is rare is a call into
// the library. This is the end of task.hpp.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk7/task.hpp>
#include <forkjoin/port/jvm/monitor.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

void ForkJoinTaskBase::fork() {
  WorkerBase* const self = WorkerBase::current();
  if (self == nullptr) forkFromOutside();
  self->pushTask(*this);
}

void WorkerBase::pushTask(ForkJoinTaskBase& task) {
  TaskArray* const slots = queue.getPlain();
  if (slots == nullptr) [[unlikely]] {
    pushOnNewDeque(task);  // Repair K21
    return;                // an override of `onStart` did not call the base version
  }
  const Int oldTop = queueTop.getPlain();
  if (isFull(*slots, oldTop)) return pushOnFullQueue(task);  // not in Java

  // The ordered store publishes the task's fields to whoever finds it in the slot.
  TaskRef lent = TaskRef::lend(task);
  slots->at(oldTop).putOrdered(std::move(lent));
  queueTop.setPlain(oldTop + 1);

  // With more tasks than that, someone has been signalled already, and passes the signal on.
  const Int oldSize = oldTop - queueBase.getVolatile();
  if (oldSize <= 2) [[unlikely]] {
    signalPush();
  } else if (oldSize == slots->mask()) [[unlikely]] {
    growQueue();
  }
}

// Takes `task` back if it is still the newest entry.
Ref<ForkJoinTaskBase> WorkerBase::unpushTask(ForkJoinTaskBase& task) {
  TaskArray* const slots = queue.getPlain();
  if (slots == nullptr) [[unlikely]] {
    return {};
  }

  const Int oldTop = queueTop.getPlain();
  if (oldTop == queueBase.getVolatile()) [[unlikely]] {
    return {};
  }
  return takeAtTop(*slots, oldTop - 1, &task);
}

Ref<ForkJoinTaskBase> WorkerBase::takeAtTop(TaskArray& slots, Int position, TaskSighting task,
                                            port::Site site) {  // helper
  TaskRef taken = slots.at(position).compareAndClear(task, site);
  if (taken) queueTop.setPlain(position, site);
  return taken;
}

void ForkJoinTaskBase::joinWithExec(auto&& sameAsExec) {
  if (doJoin(sameAsExec) != Status::NORMAL) reportResult();
}

Status ForkJoinTaskBase::doJoin(auto&& sameAsExec) {
  if (WorkerBase* const self = WorkerBase::current()) [[likely]] {
    const Status before = status_.getVolatile();
    if (before.isDone()) [[unlikely]] {
      return before;
    }
    if (const port::TakenBack unpushed = self->unpushTask(*this)) [[likely]] {
      const Status after = execAndComplete(sameAsExec);
      if (after.isDone()) [[likely]] {
        return after;
      }
    }
  }
  return joinOffDeque();
}

// Pending if the body left the task for someone else to complete. The caller holds a count: once
// the status is set, the joiner may drop its own.
Status ForkJoinTaskBase::execAndComplete(auto&& sameAsExec) {  // helper
  bool completed = false;
  if (const auto failure = port::attemptExec(sameAsExec, completed)) [[unlikely]] {
    return setExceptionalCompletion(*failure);
  }
  return completed ? setCompletion(Status::NORMAL) : Status();
}

// Returns `completion`, or the status of a task that was done already (J7-STATUS-1).
Status ForkJoinTaskBase::setCompletion(Status completion) {
  for (;;) {
    const Status seen = status_.getVolatile();
    if (seen.isDone()) [[unlikely]] {
      return seen;
    }
    if (!status_.cas(seen, completion)) [[unlikely]] {
      continue;
    }
    if (seen.hasWaiter()) [[unlikely]] {
      port::notifyAllOn(*this);
    }
    return completion;
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

#include <forkjoin/port/base/epilogue.hpp>
