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
    const auto noted = self.blockedOn.during(task);  // Repair K20
    if (tryCompensate(self)) {
      task.internalWait(millis);
      ctl.getAndAdd(Ctl::AC_UNIT);
    } else {
      repairRefusedJoiner(self, task, millis);  // Repair K20
      repairSpinningJoin(self, task, millis);   // Repair K10
    }
  }
  self.currentJoin.putOrdered(std::move(outerJoin));
  return status;
}

// Runs `task` if it is anywhere in this deque. Returns true if the deque looks empty instead, so
// that helping a thief is worth a try.
bool WorkQueue::tryRemoveAndExec(ForkJoinTaskBase& task) {
  TaskArray* const current = array.getPlain();
  if (current == nullptr) return true;

  const auto slots = port::HazardPtr<TaskArray>::ofOwn(current);  // lifetime only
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
    WorkQueue* joiner = &self;
    QueuePtr joinerGuard;  // lifetime only
    Int depth = 0;
    for (TaskRef subtask(&task); !subtask->status_.getVolatile().isDone();) {
      QueuePtr stealer = findStealer(*queues, *joiner, *subtask, stability);
      if (!stealer) break;
      const Help outcome = helpOneStealer(self, task, *joiner, *stealer, subtask, stability);
      if (outcome == Help::stop) return;
      if (outcome == Help::stale) break;
      if (repairCyclicStealChain(++depth, *queues)) return;  // Repair K13
      joiner = stealer.get();
      joinerGuard = std::move(stealer);  // lifetime only
    }
  } while (!task.status_.getVolatile().isDone() && !stability.endPass());
}

QueuePtr PoolCore::findStealer(const Registry& queues, WorkQueue& joiner, ForkJoinTaskBase& subtask,
                               Stability<Int>& stability) {  // helper
  const Int start = joiner.hint.getPlain() | 1;
  for (Int offset = 0; offset <= queues.mask(); offset += 2) {
    const Int index = (start + offset) & queues.mask();
    QueuePtr candidate = queues.protectPlain(index);
    if (!candidate) continue;
    if (candidate->currentSteal.getVolatile() == &subtask) {
      joiner.hint.setPlain(index);
      return candidate;
    }
    stability.add(candidate->base.getVolatile());
  }
  return {};
}

// To descend, it leaves the task that `stealer` is joining in `subtask`.
PoolCore::Help PoolCore::helpOneStealer(WorkQueue& self, ForkJoinTaskBase& task,
                                        const WorkQueue& joiner, WorkQueue& stealer,
                                        TaskRef& subtask, Stability<Int>& stability) {  // helper
  for (;;) {
    const Int position = stealer.base.getVolatile();
    stability.add(position);
    TaskRef next = stealer.currentJoin.holdVolatile();
    if (subtask->status_.getVolatile().isDone() ||
        joiner.currentJoin.getVolatile() != subtask.get() ||
        stealer.currentSteal.getVolatile() != subtask.get()) {
      return Help::stale;  // J8-HELP-1
    }

    const bool looksEmpty = position - stealer.top.getPlain() >= 0;
    auto slots = looksEmpty ? port::HazardPtr<TaskArray>() : stealer.array.protectPlain();
    if (!slots) {
      subtask = std::move(next);
      return subtask ? Help::descend : Help::stale;
    }

    TaskRef oldest = slots->at(position).holdVolatile();
    if (stealer.base.getVolatile() != position) continue;
    if (!oldest) return Help::stale;
    if (self.pool.repairStaleStealer(stealer, *subtask)) return Help::stale;  // Repair K16
    if (!stealer.takeAtBase(*slots, position, oldest.get())) continue;

    slots = {};    // lifetime only
    next.reset();  // lifetime only
    runStolenAndItsForks(self, task, std::move(oldest));
    if (!self.hasEqualIndices()) return Help::stop;  // a helper must have nothing of its own
  }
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
  const auto slots = array.protectPlain();
  if (!slots) return {};

  const TaskRef newest = slots->at(oldTop - 1).holdVolatile();
  const CountedCompleterBase* const completer = newest ? newest->asCompleter() : nullptr;
  if (completer == nullptr || !completer->isOrCompletes(root)) return {};
  if (isShared()) return tryLockedPop(*slots, oldTop, *newest, /*rereadSlot=*/false);
  return takeAtTop(*slots, oldTop - 1, newest.get());
}

// Steals and runs the oldest task if it is part of `root`'s computation.
Int WorkQueue::pollAndExecCC(const CountedCompleterBase& root) {
  const Int position = base.getVolatile();
  auto slots = position - top.getPlain() < 0 ? array.protectPlain() : port::HazardPtr<TaskArray>();
  if (!slots) return position | std::numeric_limits<std::int32_t>::min();

  const TaskRef oldest = slots->at(position).holdVolatile();
  if (!oldest) return kContended;
  const CountedCompleterBase* const completer = oldest->asCompleter();
  if (completer == nullptr || !completer->isOrCompletes(root)) return kUnrelated;
  if (base.getVolatile() != position || !takeAtBase(*slots, position, oldest.get())) {
    return kContended;
  }
  slots = {};  // lifetime only
  oldest->doExec();
  return kRan;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
