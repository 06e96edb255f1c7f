// Follows what each thread is doing.
#include "analysis.hpp"

#include "wording.hpp"

#include <algorithm>

namespace forkjoin::tracing {

namespace {

// Of a park or a wait.
std::string limitOf(const sim::Step& step) {
  const std::int64_t nanos = step.values[0].number;
  return nanos == 0 ? "" : ", for at most " + durationOf(nanos);
}

}  // namespace

void Analysis::followMode() {
  if (author_.method.activity == Activity::absent) return;
  ThreadState& thread = self();
  // A task or an outside thread that ends a pool, or a worker's failed start, goes on as before.
  if (author_.method.activity == Activity::terminating && thread.mode != Activity::scanning) return;
  // A task may also help a completer outside any join.
  if (author_.does(about::kHelpsCompleter) && thread.phase.does(about::kBeginsJoin) &&
      !thread.joins.empty()) {
    thread.joins.back().isOfCompleter = true;
  }
  thread.mode = author_.method.activity;
  thread.phase = author_;
}

void Analysis::onStop(const Pool& pool) {
  stopping_.insert(&pool);
  for (const auto& [number, thread] : threads_) {
    History<Activity>& history = run_.lanes[number].activity;
    if (number != thread_ && history.last() == Activity::scanning && isInStoppingPool(thread)) {
      history.set(step_, Activity::terminating);
    }
  }
}

bool Analysis::isInStoppingPool(const ThreadState& thread) const {
  return thread.deque != nullptr && stopping_.contains(&run_.pools.at(thread.deque->pool));
}

void Analysis::updateActivity(const sim::Step& step) {
  ThreadState& thread = self();
  History<Activity>& history = run_.lanes[thread_].activity;
  // These are reported only when the wait is over.
  if ((step.op == sim::Op::join || step.op == sim::Op::await) && thread.lastStep + 1 < step_) {
    history.set(thread.lastStep + 1, Activity::blocked);
  }
  thread.lastStep = step_;

  const auto hasStolen = [](const Join& join) { return join.hasStolen; };
  Activity activity = thread.mode;
  if (std::any_of(thread.joins.begin(), thread.joins.end(), hasStolen)) {
    activity = Activity::helping;
  }
  if (activity == Activity::scanning && isInStoppingPool(thread)) activity = Activity::terminating;
  if (step.op == sim::Op::park) activity = Activity::parked;
  if (step.op == sim::Op::wait) activity = Activity::blocked;
  if (step.op == sim::Op::end) activity = Activity::absent;
  history.set(step_, activity);
}

// The program may name its own threads, once it has started them.
void Analysis::takeName(int thread) {
  Lane& lane = run_.lanes[thread];
  if (lane.isWorker || lane.startEvent == kNone) return;
  const std::string name = printable(simulation_->threadName(thread));
  if (name != lane.javaName && !name.empty()) lane.name = lane.javaName = name;
}

void Analysis::onThreadStep(const sim::Step& step) {
  if (step.op == sim::Op::begin && !run_.lanes.contains(thread_)) {
    // Nobody starts these two: the explorer runs the program, and then whatever closes it.
    run_.lanes[thread_].name = step_ == 1 ? "main" : "clean-up";
  } else if (step.op == sim::Op::start) {
    onStart(step);
  } else if (step.op == sim::Op::end) {
    takeName(thread_);
    tell(EventKind::end, "ends");
  } else if (step.op == sim::Op::park) {
    tell(EventKind::park, "parks" + limitOf(step));
  } else if (step.op == sim::Op::wait) {
    onWait(step);
  } else if (step.op == sim::Op::notify && *run_.at(step_).method == '\0') {
    tell(EventKind::notify, "notifies any that wait on " + mention(step.object));
  } else if (step.op == sim::Op::wake) {
    const std::string_view cause = step.result;
    tell(EventKind::wake, cause == "timeout" ? "times out"
                          : cause == "intr"  ? "is interrupted"
                                             : "wakes up");
  }
}

void Analysis::onWait(const sim::Step& step) {
  if (step.object.kind == sim::Kind::task) {
    tell(EventKind::block,
         "blocks until " + mention(step.object.number) + " is done" + limitOf(step));
  } else if (step.object.kind == sim::Kind::thread) {
    tell(EventKind::block, "sleeps for " + durationOf(step.values[0].number));
  } else {
    const bool isNamed = run_.otherLabels.contains(sim::toString(step.object));
    const std::string where = isNamed ? "" : ", in " + printable(step.source.function) + "()";
    tell(EventKind::block, "blocks on " + mention(step.object) + where + limitOf(step));
  }
}

void Analysis::onStart(const sim::Step& step) {
  if (hasFailed(step)) {
    tell(EventKind::note, "fails to start the thread");
    return;
  }
  const int number = step.object.number;
  Lane& lane = run_.lanes[number];
  lane.javaName = printable(simulation_->threadName(number));
  // A factory may start threads of its own before it makes the worker.
  lane.isWorker = self().creationEvent != kNone && self().registered != nullptr;
  lane.name = (lane.isWorker ? "worker " : "thread ") + std::to_string(number);

  if (!lane.isWorker) {
    lane.startEvent = static_cast<int>(run_.events.size());
    tell(EventKind::start, "starts " + nameOf(number), number);
    lane.activity.set(step_, Activity::running);
    justStarted_ = number;
    return;
  }

  lane.startEvent = std::exchange(self().creationEvent, kNone);
  Event& decision = run_.events[static_cast<std::size_t>(lane.startEvent)];
  decision.other = number;
  decision.text.append(": ").append(lane.name);

  Queue& deque = *std::exchange(self().registered, nullptr);
  deque.owner = number;
  deque.name = lane.name + "'s deque";
  deque.from = step_;
  threads_[number] = {
      .mode = Activity::scanning, .deque = &deque, .pool = self().pool, .isNew = true};
  lane.activity.set(step_, Activity::scanning);
}

}  // namespace forkjoin::tracing
