// Joining a task that is not on top of the deque: dig it out, help its thief, or block.
#include "pool_core.hpp"

#include <algorithm>
#include <limits>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

// Fills the slot of a task that was taken from the middle of a deque (J8-DEQUE-3).
class EmptyTask final : public ForkJoinTaskBase {
 public:
  EmptyTask() : ForkJoinTaskBase(Status(Status::NORMAL)) {}

 private:
  bool exec() override { return true; }
};

// Returns a status that is not done only if the deadline has passed.
Status PoolCore::awaitJoin(WorkQueue& self, ForkJoinTaskBase& task, Long deadline) {
  TaskRef outerJoin = self.currentJoin.holdVolatile();
  self.currentJoin.putOrdered(TaskRef(&task));
  CountedCompleterBase* const completer = task.asCompleter();

  Status status;
  for (;;) {
    status = task.status_.getVolatile();
    if (status.isDone()) break;
    if (completer != nullptr) {
      helpComplete(&self, *completer, 0);
    } else if (self.hasEqualIndices() || self.tryRemoveAndExec(task)) {
      helpStealer(self, task);
    }
    status = task.status_.getVolatile();
    if (status.isDone()) break;

    Long millis = port::kForever;
    if (deadline != kNoDeadline) {
      const Long nanos = deadline - port::nanoTime();
      if (nanos <= 0) break;
      millis = std::max(port::nanosToMillis(nanos), Long(1));
    }
    const auto noted = self.notes.blockedOn.during(task);  // Repair K20
    const bool mayBlock = tryCompensate(self);
    if (!mayBlock) repairs.waitIfSpareWasRefused(self, task, millis);     // Repair K20
    if (!mayBlock) repairs.waitIfBeyondCompensation(self, task, millis);  // Repair K10
    if (mayBlock) {
      task.internalWait(millis);
      ctl.getAndAdd(Ctl::AC_UNIT);
    }
  }
  self.currentJoin.putOrdered(std::move(outerJoin));
  return status;
}

// Runs `task` if it is anywhere in this deque. Returns true if the deque looks empty instead, so
// that helping a thief is worth a try.
bool WorkQueue::tryRemoveAndExec(ForkJoinTaskBase& task) {
  TaskArray* const slots = array.getPlain();
  if (slots == nullptr) return true;

  for (;;) {
    const Int oldTop = top.getPlain();
    const Int oldBase = base.getVolatile();
    if (oldTop - oldBase <= 0) return true;

    const Removal outcome = searchAndExec(*slots, task, oldBase, oldTop);
    if (outcome != Removal::lookAgain) return outcome == Removal::foundNothingElse;
    if (task.status_.getVolatile().isDone()) return false;
  }
}

// From the newest entry to the oldest. A finished task on top is dropped on the way.
WorkQueue::Removal WorkQueue::searchAndExec(TaskArray& slots, ForkJoinTaskBase& task, Int oldBase,
                                            Int oldTop) {  // helper
  for (Int position = oldTop - 1; position - oldBase >= 0; --position) {
    Status status;
    const TaskSighting entry = slots.at(position).getPlainAndRead(
        task, [&](const ForkJoinTaskBase& other) { status = other.status_.getVolatile(); });
    if (!entry) {
      return position + 1 == top.getPlain() ? Removal::foundNothingElse : Removal::foundOtherWork;
    }
    if (entry == &task) {
      removeAndExec(slots, task, position, oldBase);
      return Removal::lookAgain;
    }
    if (status.isDone() && position + 1 == top.getPlain()) {
      takeAtTop(slots, position, entry);
      return Removal::lookAgain;
    }
  }
  return Removal::foundOtherWork;
}

void WorkQueue::removeAndExec(TaskArray& slots, ForkJoinTaskBase& task, Int position,
                              Int oldBase) {  // helper
  TaskRef removed;
  if (position + 1 == top.getPlain()) {
    removed = takeAtTop(slots, position, &task);
  } else if (base.getVolatile() == oldBase) {
    removed = slots.at(position).compareAndSet(&task, make<EmptyTask>());
  }
  if (!removed) return;
  removed->doExec();
  removed.giveBack();  // lifetime only
}

// Follows a join from worker to worker. At each link, a joiner waits for a subtask that a stealer
// is running. The stealer, if it is joining too, is the joiner of the next link.
class ThiefChain {
 public:
  ThiefChain(WorkQueue& helper, ForkJoinTaskBase& task, Stability<Int>& stability)
      : joiner_(&helper), subtask_(&task), stability_(stability) {}

  bool findStealer(const Registry& queues);
  TaskRef stealOldest();
  bool descend();
  [[nodiscard]] Int depth() const { return depth_; }

 private:
  [[nodiscard]] bool isIntact() const;

  WorkQueue* joiner_;
  QueuePtr heldJoiner_;  // lifetime only
  TaskRef subtask_;
  QueuePtr stealer_;
  TaskRef nextSubtask_;  // what the stealer was joining when its deque was found empty
  Int depth_;
  Stability<Int>& stability_;
};

// Finds the worker that stole `task`, and runs what that worker has forked. If its deque is empty
// because it is joining too, goes on to the thief of that task, and so on down.
//
// J8-HELP-1: a helper takes from a deque only after seeing that its owner is still inside the
// awaited task, so that it runs only descendants of what it waits for. The JDK looks too early.
void PoolCore::helpStealer(WorkQueue& self, ForkJoinTaskBase& task) {
  const Registry* const queues = workQueues.getVolatile();
  if (queues == nullptr) return;

  Stability<Int> stability;
  do {
    for (ThiefChain chain(self, task, stability); chain.findStealer(*queues);) {
      while (TaskRef stolen = chain.stealOldest()) {
        runStolenAndItsForks(self, task, std::move(stolen));
        if (!self.hasEqualIndices()) return;  // a helper must have nothing of its own
      }
      if (!chain.descend()) break;
      if (repairs.isCycle(chain.depth(), *queues)) return;  // Repair K13
    }
  } while (!task.status_.getVolatile().isDone() && !stability.endPass());
}

// False if the subtask is done, or no worker is running it. The last thief is the likeliest.
bool ThiefChain::findStealer(const Registry& queues) {  // helper
  if (subtask_->status_.getVolatile().isDone()) return false;

  const Int start = joiner_->hint.getPlain() | 1;
  for (Int offset = 0; offset <= queues.mask(); offset += 2) {
    const Int index = (start + offset) & queues.mask();
    stealer_ = queues.protectPlain(index);
    if (!stealer_) continue;
    if (stealer_->currentSteal.getVolatile() == subtask_.get()) {
      joiner_->hint.setPlain(index);
      return true;
    }
    stability_.add(stealer_->base.getVolatile());
  }
  return false;
}

// Null if the stealer's deque is empty, or the link has broken.
TaskRef ThiefChain::stealOldest() {  // helper
  for (;;) {
    const Int position = stealer_->base.getVolatile();
    stability_.add(position);
    TaskRef joined = stealer_->currentJoin.holdVolatile();
    if (!isIntact()) return {};  // J8-HELP-1

    const WorkQueue::Front front = stealer_->frontAt(position);
    if (!front) {
      nextSubtask_ = std::move(joined);
      return {};
    }

    TaskRef oldest = front.slot().holdVolatile();
    if (stealer_->base.getVolatile() != position) continue;
    if (oldest && stealer_->pool.repairs.hasMovedOn(*stealer_, *subtask_)) return {};  // Repair K16
    if (!oldest || stealer_->takeAtBase(front, oldest.get())) return oldest;
  }
}

bool ThiefChain::isIntact() const {  // helper
  return !subtask_->status_.getVolatile().isDone() &&
         joiner_->currentJoin.getVolatile() == subtask_.get() &&
         stealer_->currentSteal.getVolatile() == subtask_.get();
}

// False unless the stealer was joining, with an empty deque.
bool ThiefChain::descend() {  // helper
  if (!nextSubtask_) return false;
  subtask_ = std::move(nextSubtask_);
  joiner_ = stealer_.get();
  heldJoiner_ = std::move(stealer_);  // lifetime only
  ++depth_;
  return true;
}

void PoolCore::runStolenAndItsForks(WorkQueue& self, const ForkJoinTaskBase& task,
                                    TaskRef stolen) {  // helper
  TaskRef outerSteal = self.currentSteal.holdVolatile();
  const Int oldTop = self.top.getPlain();
  while (stolen) {
    self.currentSteal.putOrdered(stolen);
    stolen->doExec();
    if (task.status_.getVolatile().isDone() || self.top.getPlain() == oldTop) break;
    stolen = self.pop();
  }
  self.currentSteal.putOrdered(std::move(outerSteal));
}

// A completer's subtasks name it, so no thief has to be traced: any queue will do. A `maxTasks` of
// 0 is no limit. `self` is null for an outsider that has no queue.
Status PoolCore::helpComplete(WorkQueue* self, CountedCompleterBase& root, Int maxTasks) {
  const Registry* const queues = workQueues.getVolatile();
  if (queues == nullptr || self == nullptr) return {};

  const auto ranLastAllowed = [&] { return maxTasks != 0 && --maxTasks == 0; };
  const Int hint = self->hint.getPlain();
  Int seed = hint ^ self->top.getPlain();
  Int outcome = WorkQueue::kRan;
  Stability<Int> stability;

  for (Int origin = seed & queues->mask(), index = origin;;) {
    const Status status = root.asTask().status_.getVolatile();
    if (status.isDone()) return status;

    // Only a task that has just run can have pushed something here.
    if (const TaskRef own = outcome == WorkQueue::kRan ? self->popCC(root) : nullptr) {
      own->doExec();
      if (ranLastAllowed()) return status;
      origin = index;
      stability.restart();
      continue;
    }

    const QueuePtr queue = queues->protectPlain(index);
    outcome = queue ? queue->pollAndExecCC(root) : Int(0);
    if (outcome > 0) {
      if (outcome == WorkQueue::kRan && ranLastAllowed()) return status;
      seed = port::xorshift(seed);
      origin = index = seed & queues->mask();
      stability.restart();
    } else {
      stability.add(outcome);
      index = (index + 1) & queues->mask();
      if (index == origin && stability.endPass()) return status;
    }
  }
}

Status PoolCore::externalHelpComplete(CountedCompleterBase& root, Int maxTasks) {
  const Registry* const queues = workQueues.getVolatile();
  if (queues == nullptr) return {};
  return helpComplete(queues->getPlain(queues->mask() & port::getProbe() & SQMASK), root, maxTasks);
}

// Pops the newest task if it is part of `root`'s computation.
TaskRef WorkQueue::popCC(const CountedCompleterBase& root) {
  const Int oldBase = base.getVolatile();
  const Int oldTop = top.getPlain();
  if (oldBase - oldTop >= 0) return {};
  TaskArray* const slots = array.getPlain();
  if (slots == nullptr) return {};

  const TaskRef newest = slots->at(oldTop - 1).holdVolatile();
  const CountedCompleterBase* const completer = newest ? newest->asCompleter() : nullptr;
  if (completer == nullptr || !completer->isOrCompletes(root)) return {};
  if (isShared()) return tryLockedPop(*slots, oldTop, *newest, /*rereadSlot=*/false);
  return takeAtTop(*slots, oldTop - 1, newest.get());
}

// Steals and runs the oldest task if it is part of `root`'s computation.
Int WorkQueue::pollAndExecCC(const CountedCompleterBase& root) {
  const Front front = findFront();
  if (!front) return front.position | std::numeric_limits<std::int32_t>::min();

  const TaskRef oldest = front.slot().holdVolatile();
  if (!oldest) return kContended;
  const CountedCompleterBase* const completer = oldest->asCompleter();
  if (completer == nullptr || !completer->isOrCompletes(root)) return kUnrelated;
  if (base.getVolatile() != front.position || !takeAtBase(front, oldest.get())) return kContended;
  oldest->doExec();
  return kRan;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
