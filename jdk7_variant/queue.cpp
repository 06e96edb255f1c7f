// The deque: pushing, popping, stealing and growing.
#include "queue.hpp"

#include "pool_core.hpp"

#include <algorithm>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

// J7-SIZE-1: a thread that looks for work in a queue that is not its own reads `queueBase` before
// `queueTop`. The volatile read keeps the plain one after it, and a stale `queueBase` can only make
// the queue look longer, so a queue that had a task throughout never looks empty.
Int TaskRing::negativeSize(port::Site site) const {  // helper
  const Int oldBase = queueBase.getVolatile(site);
  return oldBase - queueTop.getPlain(site);
}

bool TaskRing::hasTasks(port::Site site) const { return negativeSize(site) != 0; }  // helper

TaskRing::Front TaskRing::findFront(const ArrayField& array, port::Site site) const {  // helper
  const Int position = queueBase.getVolatile(site);
  if (position == queueTop.getPlain(site)) return {};
  return {array.getPlain(site), position};
}

// The slot was read after `queueBase`, so it may belong to a later lap of the ring (J7-DEQUE-2).
TaskRef TaskRing::takeAtBase(Front front, TaskSighting task, port::Site site) {  // helper
  if (!task || queueBase.getVolatile(site) != front.position) return {};
  TaskRef taken = front.slot().compareAndClearAtBase(task, queueBase, front.position, site);
  if (taken) queueBase.setVolatile(front.position + 1, site);
  return taken;
}

TaskArray& TaskRing::grow(ArrayField& array, Int initialCapacity, Int maximumCapacity) {  // helper
  TaskArray* const outgrown = array.getPlain();
  const Int size = outgrown == nullptr ? initialCapacity : outgrown->length() << 1;
  const Int limit = port::maximumCapacity(maximumCapacity.value());
  if (size > limit) port::throwQueueFull(limit);

  TaskArray& grown = array.setPlain(TaskArray::withLength(std::max(size, initialCapacity)));
  const Int oldTop = queueTop.getPlain();
  if (outgrown == nullptr) return grown;

  // Thieves may still be in the old array, so each task is taken from it as they would
  // (J7-DEQUE-1).
  for (Int position = queueBase.getVolatile(); position != oldTop; ++position) {
    const TaskSighting seen = outgrown->at(position).getVolatile();
    if (!seen) continue;
    TaskRef task = outgrown->at(position).compareAndClear(seen);
    if (task) grown.at(position).setVolatile(std::move(task));
  }
  return grown;
}

// A trace names it as its thread, since in Java the two are one object.
WorkerBase::WorkerBase(PoolCore& containingPool, const port::Object& owningThread)
    : Object(owningThread.identity()), TaskRing(owningThread), pool(containingPool) {}
WorkerBase::~WorkerBase() = default;  // helper

Worker::Worker(PoolCore& containingPool, port::ThreadRecord& owningThread)
    : WorkerBase(containingPool, owningThread),
      thread(&owningThread),
      locallyFifo(containingPool.locallyFifo) {}

void Worker::allocateQueue() {                 // helper
  if (pool.repairs.keepsDeque(*this)) return;  // Repair K21
  const Int capacity = port::initialCapacity(INITIAL_QUEUE_CAPACITY.value());
  queue.setPlain(TaskArray::withLength(capacity));
}

TaskArray& WorkerBase::growQueue() {
  return grow(queue, port::initialCapacity(INITIAL_QUEUE_CAPACITY.value()), MAXIMUM_QUEUE_CAPACITY);
}

Int Worker::getQueueSize(port::Site site) const {
  const Int oldTop = queueTop.getPlain(site);
  return oldTop - queueBase.getVolatile(site);
}

void WorkerBase::signalPush() { pool.signalWork(); }  // helper

TaskRef Worker::popTask() {
  TaskArray* const slots = queue.getPlain();
  if (slots == nullptr) return {};

  for (;;) {
    const Int oldTop = queueTop.getPlain();
    if (oldTop == queueBase.getVolatile()) return {};
    const TaskSighting seen = slots->at(oldTop - 1).getPlain();
    if (!seen) return {};  // a thief has the last task
    if (TaskRef taken = takeAtTop(*slots, oldTop - 1, seen)) return taken;
  }
}

// One attempt at the oldest task.
TaskRef Worker::deqTask() {
  const Int oldTop = queueTop.getPlain();
  const Int position = queueBase.getVolatile();
  if (oldTop == position) return {};

  const Front front{queue.getPlain(), position};
  return front ? takeAtBase(front, front.slot().getPlain()) : nullptr;
}

// The oldest task, for an owner in async mode: it keeps trying while there is any.
TaskRef Worker::locallyDeqTask() {
  TaskArray* const slots = queue.getPlain();
  if (slots == nullptr) return {};

  for (;;) {
    const Int oldTop = queueTop.getPlain();
    const Int position = queueBase.getVolatile();
    if (oldTop == position) return {};
    const TaskSighting seen = slots->at(position).getPlain();
    if (TaskRef taken = takeAtBase({slots, position}, seen)) return taken;
  }
}

TaskRef Worker::pollLocalTask() { return locallyFifo ? locallyDeqTask() : popTask(); }

TaskRef Worker::peekTask() const {
  TaskArray* const slots = queue.getPlain();
  if (slots == nullptr) return {};
  const Int next = locallyFifo ? queueBase.getVolatile() : queueTop.getPlain() - 1;
  return slots->at(next).holdPlain();
}

// Runs a task that `scan` took, and then whatever it left in this deque.
void Worker::execTask(TaskRef task) {
  ForkJoinTaskBase& stolen = *task;
  currentSteal.setPlain(std::move(task));  // whoever replaces it meanwhile holds it
  stolen.doExec();
  execLocalTasks();
  ++stealCount;
  currentSteal.setPlain(nullptr);

  // That may have run the task's destructor. If it forked, no scan would be sure to come here.
  if (inspectSize() > 0) execLocalTasks();  // not in Java
}

void Worker::execLocalTasks() {  // helper
  while (getQueueSize() != 0) {
    currentSteal.letGoIf(Internals::isDone);  // lifetime only
    if (const TaskRef task = pollLocalTask()) task->doExec();
  }
}

void Worker::cancelTasks() {
  for (const auto* const current : {&currentJoin, &currentSteal}) {
    const TaskRef task = current->holdPlain();
    if (task && !task->status_.getVolatile().isDone()) task->cancelIgnoringExceptions();
  }
  cancelQueuedTasks();
}

void Worker::cancelQueuedTasks() {  // helper
  while (hasTasks()) {
    if (const TaskRef task = deqTask()) task->cancelIgnoringExceptions();
  }
}

Int Worker::drainTasksTo(std::vector<TaskRef>& tasks) {
  Int drained = 0;
  while (hasTasks()) {
    if (port::appendIfAny(tasks, [this] { return deqTask(); })) ++drained;
  }
  return drained;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
