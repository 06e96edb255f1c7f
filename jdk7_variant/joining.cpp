// Joining a task that is not on top of the deque: help its thief, or block.
#include "pool_core.hpp"

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// Nothing here digs a task out of the middle of the deque, and a joiner with other tasks of its own
// may not help. So joining any but the newest fork blocks, and as a rule costs a thread.
Status Worker::joinTask(ForkJoinTaskBase& joinMe) {
  TaskRef outerJoin = currentJoin.holdPlain();
  currentJoin.setPlain(TaskRef(&joinMe));

  for (Int retries = MAX_HELP;;) {
    const Status status = joinMe.status_.getVolatile();
    if (status.isDone()) {
      currentJoin.setPlain(std::move(outerJoin));
      return status;
    }

    if (retries <= 0) {
      retries = MAX_HELP;
      pool.tryAwaitJoin(joinMe);
    } else if (getQueueSize() != 0) {
      if (!localHelpJoinTask(joinMe)) retries = 0;
    } else if (retries == MAX_HELP.ushr(1)) {
      --retries;
      if (!tryDeqAndExec(joinMe).isDone()) port::yield();
    } else {
      retries = helpJoinTask(joinMe) ? MAX_HELP : retries - 1;
    }
  }
}

// Pops the newest task if it is `joinMe` or is done already. False if it is some other work.
bool Worker::localHelpJoinTask(const ForkJoinTaskBase& joinMe) {
  const Int oldTop = queueTop.getPlain();
  if (oldTop == queueBase.getVolatile()) return true;
  TaskArray* const slots = queue.getPlain();
  if (slots == nullptr) return true;

  const TaskRef newest = slots->at(oldTop - 1).holdPlain();
  if (!newest) return true;
  if (newest != &joinMe && !newest->status_.getVolatile().isDone()) return false;
  if (takeAtTop(*slots, oldTop - 1, newest.get())) newest->doExec();
  return true;
}

// Finds the worker that stole `joinMe`, and runs what that worker has forked. When its deque is
// empty and it is joining too, goes on to the thief of that task, and so on down. Returns whether
// it ran anything.
bool Worker::helpJoinTask(ForkJoinTaskBase& joinMe) {
  const Int mask = pool.scanGuard.getVolatile().mask();
  const Registry* const registry = pool.workers.getPlain();
  if (registry->length() <= mask || joinMe.status_.getVolatile().isDone()) return false;

  bool helped = false;
  Worker* joiner = this;
  WorkerPtr heldJoiner;  // lifetime only
  TaskRef task(&joinMe);
  for (Int levels = MAX_HELP;;) {
    WorkerPtr stealer = joiner->findStealer(*registry, mask, *task);
    if (!stealer || helpOneStealer(*stealer, joinMe, *task, helped) == Help::finished) break;

    TaskRef next = stealer->currentJoin.holdPlain();
    if (--levels <= 0 || task->status_.getVolatile().isDone() || !next || next == task) break;
    task = std::move(next);
    joiner = stealer.get();
    heldJoiner = std::move(stealer);  // lifetime only
  }
  return helped;
}

// Who took `task` from this worker? The last thief is the likeliest.
WorkerPtr Worker::findStealer(const Registry& workers, Int mask,
                              const ForkJoinTaskBase& task) {  // helper
  WorkerPtr candidate = workers.protectPlain(stealHint.getPlain() & mask);
  if (candidate && candidate->currentSteal.getPlain() == &task) return candidate;

  for (Int index = 0; index <= mask; ++index) {
    candidate = workers.protectPlain(index);
    if (candidate && candidate->currentSteal.getPlain() == &task) {
      stealHint.setPlain(index);
      return candidate;
    }
  }
  return {};
}

// J7-HELP-1: a helper takes an entry only if `task`, which the deque's owner stole, was unfinished
// after that entry had been read. So it runs only descendants of what it waits for.
Worker::Help Worker::helpOneStealer(Worker& stealer, const ForkJoinTaskBase& joinMe,
                                    const ForkJoinTaskBase& task, bool& helped) {  // helper
  while (!joinMe.status_.getVolatile().isDone()) {
    const Front front = stealer.findFront(stealer.queue);
    if (!front) return Help::emptied;
    const TaskRef oldest = front.slot().holdPlain();
    if (task.status_.getVolatile().isDone()) break;
    helped |= stealAndExec(stealer, front, oldest.get());
  }
  return Help::finished;
}

// For a task that nobody has stolen: runs it if it is the oldest in some other worker's deque.
Status Worker::tryDeqAndExec(ForkJoinTaskBase& task) {
  const Int mask = pool.scanGuard.getVolatile().mask();
  const Registry* const registry = pool.workers.getPlain();
  if (registry->length() > mask && !task.status_.getVolatile().isDone()) {
    for (Int index = 0; index <= mask; ++index) {
      const WorkerPtr holder = registry->protectPlain(index);
      const Front front = holder ? holder->findFront(holder->queue) : Front();
      if (front && front.slot().getPlain() == &task) {
        stealAndExec(*holder, front, &task);
        break;
      }
    }
  }
  return task.status_.getVolatile();
}

bool Worker::stealAndExec(Worker& victim, Front front, TaskSighting task) {  // helper
  const TaskRef stolen = victim.takeAtBase(front, task);
  if (!stolen) return false;

  victim.stealHint.setPlain(poolIndex);
  TaskRef outerSteal = currentSteal.holdPlain();
  currentSteal.setPlain(stolen);
  stolen->doExec();
  currentSteal.setPlain(std::move(outerSteal));
  return true;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
