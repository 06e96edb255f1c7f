// What befalls a generated task or thread on its way: blocking, failures and queries.
#include "generating.hpp"

namespace forkjoin::scenario::generating {

void Generator::addIncidentals(Steps& body, std::size_t firstPlace, const Steps& children) {
  const auto insert = [&](Expr step) {
    const int place = dice_.between(static_cast<int>(firstPlace), static_cast<int>(body.size()));
    body.insert(body.begin() + place, std::move(step));
  };
  if (dice_.percent(blocking_)) insert(blockingCall());
  if (dice_.percent(querying_)) insert(attempt(query(children)));
  if (dice_.percent(failing_)) insert(failure(children));
  if (!children.empty() && sometimes(varying_ / 2)) insert(failure(children));
  if (dice_.percent(stopping_ / 3)) insert(disturbance());
  if (wild_ && !shared_.empty() && dice_.percent(3)) insert(waitFor(dice_.among(shared_)));
}

Expr Generator::blockingCall() {
  if (dice_.percent(15)) return call(Op::sleep, {shortTime()});
  const std::string latch = "gate" + std::to_string(dice_.between(1, 2));
  scenario_.latches[latch] = 1;
  if (sometimes(lambdas_)) {
    return dice_.percent(50) ? call(Op::blocking, {name(latch)})
                             : call(Op::blocking, {name(latch), number(dice_.between(0, 2))});
  }
  const Op wait =
      dice_.percent(75) ? Op::managedBlock : dice_.among({Op::await, Op::awaitUninterruptibly});
  return call(wait, {name(latch)});
}

Expr Generator::failure(const Steps& children) {
  const Expr code = number(dice_.between(1, 3));
  if (children.empty() || dice_.percent(30)) {
    return dice_.percent(80) ? call(Op::raise, {code}) : call(Op::interruptSelf);
  }
  const Expr victim = dice_.among(children);
  return dice_.among<Expr>({call(Op::cancel, {victim}), call(Op::cancel, {victim}),
                            call(Op::complete, {victim, code}),
                            call(Op::completeExceptionally, {victim, code}),
                            call(jdk8_ ? Op::quietlyComplete : Op::cancel, {victim})});
}

Expr Generator::disturbance() {
  const int kind = dice_.between(1, wild_ ? 9 : 5);
  if (kind == 1) return call(Op::poolShutdown);
  if (kind == 2 && mayCancel()) return call(Op::poolShutdownNow);
  if (kind == 3 && !threads_.empty()) return call(Op::interrupt, {name(dice_.among(threads_))});
  if (kind <= 4) return call(Op::interruptSelf);
  if (kind == 5) return reuse();
  if (kind == 6) return onPool(Op::poolDrainTasksTo);
  if (kind == 7) return call(Op::cancel, {onPool(Op::poolPollSubmission)});
  if (kind == 8 && jdk8_)
    return dice_.percent(70) ? onPool(Op::poolAwaitQuiescence, {shortTime()})
                             : call(Op::helpQuiesce);
  return onPool(Op::poolAwaitTermination, {shortTime()});
}

// The task is never queued, so no thief can still hold it when it is reinitialized.
Expr Generator::reuse() {
  const Expr task{.op = Op::variable, .name = "reused"};
  const Expr finish = dice_.percent(50) ? call(Op::cancel, {task})
                                        : call(Op::completeExceptionally, {task, number(4)});
  return call(Op::sequence, {call(Op::let, {name(task.name), call(Op::create, {define({})})}),
                             finish, call(Op::getException, {task}), call(Op::reinitialize, {task}),
                             call(Op::invoke, {task})});
}

Expr Generator::query(const Steps& tasks) {
  const int kind = dice_.between(tasks.empty() ? 3 : 1, 5);
  if (kind >= 4) return poolQuery();
  if (kind == 3) {
    return call(
        dice_.among({Op::getQueuedTaskCount, Op::getSurplusQueuedTaskCount, Op::peekNextLocalTask,
                     Op::inForkJoinPool, Op::getPoolIndex, Op::interrupted}));
  }
  const Expr task = dice_.among(tasks);
  if (kind == 2 && jdk8_) {
    const Expr tag = number(dice_.between(-2, 2));
    return dice_.among<Expr>({call(Op::getTag, {task}), call(Op::setTag, {task, tag}),
                              call(Op::compareAndSetTag, {task, number(0), tag})});
  }
  return call(dice_.among({Op::isDone, Op::isCancelled, Op::isCompletedNormally,
                           Op::isCompletedAbnormally, Op::getException}),
              {task});
}

Expr Generator::poolQuery() {
  return onPool(dice_.among({Op::poolIsShutdown, Op::poolIsTerminating, Op::poolIsTerminated,
                             Op::poolIsQuiescent, Op::poolGetPoolSize, Op::poolGetActiveThreadCount,
                             Op::poolGetRunningThreadCount, Op::poolGetStealCount,
                             Op::poolGetQueuedTaskCount, Op::poolGetQueuedSubmissionCount,
                             Op::poolHasQueuedSubmissions, Op::poolToString}));
}

Expr Generator::onPool(Op op, Steps arguments) {
  return {.op = op, .arguments = std::move(arguments), .onCommonPool = dice_.percent(sharing_)};
}

// Some timed waits spin for what is left of a millisecond, at a step a microsecond.
Expr Generator::shortTime() {
  return duration(dice_.among<std::int64_t>({0, 50'000, 1'020'000, 2'050'000}));
}

Expr Generator::anyTime() {
  return duration(dice_.among({kMillisecond, 3 * kSecond, 5 * kSecond, 30 * kSecond}));
}

}  // namespace forkjoin::scenario::generating
