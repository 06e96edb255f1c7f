// A fork and its join, as far as they go if nobody steals the task. Whatever is rare is a call into
// the library. This is the end of task.hpp.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk8/task.hpp>
#include <forkjoin/port/jvm/monitor.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

void ForkJoinTaskBase::fork() {
  if (WorkQueueBase* const self = WorkQueueBase::current()) [[likely]] {
    host_.store(self->host, std::memory_order_relaxed);  // Repair K10
    self->push(*this);
  } else {
    forkFromOutside();
  }
}

void WorkQueueBase::push(ForkJoinTaskBase& task) {
  const Int oldBase = base.getVolatile();
  const Int oldTop = top.getPlain();
  TaskArray* const slots = array.getPlain();
  if (slots == nullptr) [[unlikely]] {
    pushOnNewDeque(task);  // Repair K21
    return;                // forked in `onStart`
  }

  const Int oldSize = oldTop - oldBase;
  if (oldSize > slots->mask()) return pushOnFullQueue(task);  // not in Java

  // Both stores release: a thief that sees either one sees the task's fields.
  TaskRef lent = TaskRef::lend(task);
  slots->at(oldTop).putOrdered(std::move(lent));
  top.putOrdered(oldTop + 1);

  // With more tasks than that, someone has been signalled already, and passes the signal on.
  if (oldSize <= 1) [[unlikely]] {
    signalPush();
  } else if (oldSize >= slots->mask()) [[unlikely]] {
    growArray();
  }
}

// Takes `task` back if it is still the newest entry.
Ref<ForkJoinTaskBase> WorkQueueBase::tryUnpush(ForkJoinTaskBase& task) {
  TaskArray* const slots = array.getPlain();
  if (slots == nullptr) [[unlikely]] {
    return {};
  }

  const Int oldTop = top.getPlain();
  if (oldTop == base.getVolatile()) [[unlikely]] {
    return {};
  }
  return takeAtTop(*slots, oldTop - 1, &task);
}

// The slot, not the index, settles a race with a thief for the last task (J8-DEQUE-1).
Ref<ForkJoinTaskBase> WorkQueueBase::takeAtTop(TaskArray& slots, Int position,
                                               port::Sighting<ForkJoinTaskBase> task,
                                               port::Site site) {  // helper
  TaskRef taken = slots.at(position).compareAndClear(task, site);
  if (taken) top.putOrdered(position, site);
  return taken;
}

void ForkJoinTaskBase::joinWithExec(auto&& sameAsExec) {
  const Status status = doJoin(sameAsExec);
  if (status.isAbnormal()) [[unlikely]] {
    reportException(status);
  }
}

Status ForkJoinTaskBase::doJoin(auto&& sameAsExec) {
  const Status before = status_.getVolatile();
  if (before.isDone()) [[unlikely]] {
    return before;
  }

  WorkQueueBase* const self = WorkQueueBase::current();
  if (const port::TakenBack unpushed = self != nullptr ? self->tryUnpush(*this) : nullptr)
      [[likely]] {
    const Status after = doExec(sameAsExec);
    if (after.isDone()) [[likely]] {
      return after;
    }
  }
  return joinOffDeque();
}

// The caller holds a count: once the status is set, the joiner may drop its own.
Status ForkJoinTaskBase::doExec(auto&& sameAsExec) {
  const Status before = status_.getVolatile();
  if (before.isDone()) [[unlikely]] {
    return before;
  }

  bool completed = false;
  if (const auto failure = port::attemptExec(sameAsExec, completed)) [[unlikely]] {
    return setExceptionalCompletion(*failure);
  }
  return completed ? setCompletion(Status::NORMAL) : before;
}

// Returns `completion`, or the status of a task that was done already (J8-STATUS-1).
Status ForkJoinTaskBase::setCompletion(port::Int completion) {
  for (;;) {
    const Status seen = status_.getVolatile();
    if (seen.isDone()) [[unlikely]] {
      return seen;
    }
    if (!status_.cas(seen, seen.with(completion))) [[unlikely]] {
      continue;
    }
    if (seen.hasWaiter()) [[unlikely]] {
      port::notifyAllOn(*this);
    }
    return Status(completion);
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

#include <forkjoin/port/base/epilogue.hpp>
