// What the outside threads of a generated scenario do: submit tasks, and wait for them.
#include <algorithm>

#include "generating.hpp"

namespace forkjoin::scenario::generating {

Steps Generator::outsideSteps() {
  Steps steps;
  for (int round = dice_.between(1, 3); round > 0; --round) {
    Steps children;
    for (int count = dice_.among({1, 1, 2, 3, 10}); count > 0; --count) {
      const int depth = children.size() < 3 ? dice_.between(0, kDeepest) : 0;
      submit(steps, children, depth);
      if (dice_.percent(querying_)) steps.push_back(query(children));
      if (dice_.percent(stopping_)) steps.push_back(disturbance());
      if (sometimes(taking_ / 2)) steps.push_back(takeFromOutside());
    }
    if (!children.empty() && dice_.percent(failing_))
      steps.push_back(pester(dice_.among(children)));
    collect(steps, children);
    if (dice_.percent(20)) steps.push_back(call(Op::sleep, {anyTime()}));
  }
  return surviveFailures(std::move(steps));
}

Expr Generator::pester(const Expr& task) {
  return call(Op::loop, {name("round"), number(0), number(3), call(Op::sleep, {duration(300'000)}),
                         call(Op::interruptRunner, {task})});
}

Steps Generator::surviveFailures(Steps steps) {
  for (Expr& step : steps) {
    if (step.op != Op::let) step = attempt(std::move(step));
  }
  return steps;
}

// A child is waited for only if the pool accepted it, which a variable named after it records.
void Generator::submit(Steps& steps, Steps& children, int depth) {
  if (choosesQuiesce()) return steps.push_back(invokeQuiescing(depth));
  if (sometimes(batching_)) return steps.push_back(batch(depth));
  if (sometimes(lambdas_ / 2)) {
    return steps.push_back(jdk8_ && dice_.percent(sharing_ / 2)
                               ? lambdaForm(bodies(2, depth))
                               : onPool(Op::poolInvokeCallable, {defineTask(depth)}));
  }
  const int way = dice_.between(1, 20);
  if (way == 1 && mayCancel()) {
    steps.push_back(onPool(Op::poolExecuteRunnable, {defineTask(depth)}));
  } else if (way <= 2) {
    steps.push_back(call(Op::get, {onPool(Op::poolSubmitCallable, {defineTask(depth)})}));
  } else if (way == 3) {
    steps.push_back(onPool(Op::poolInvokeAll, {defineTask(depth), defineTask(0), defineTask(0)}));
  } else if (way <= 6) {
    steps.push_back(onPool(Op::poolInvoke, {newTask(steps, depth)}));
  } else {
    const Expr task = newTask(steps, depth);
    const bool forks = dice_.percent(sharing_ / 2);
    const Expr submission = forks ? call(Op::fork, {task})
                                  : onPool(dice_.among({Op::poolExecute, Op::poolSubmit}), {task});
    steps.push_back(call(Op::let, {name(task.name + "_refused"), attempt(submission)}));
    children.push_back(task);
  }
}

Expr Generator::batch(int depth) {
  const Op op = dice_.among(
      {Op::poolInvokeAny, Op::poolInvokeAny, Op::poolTimedInvokeAny, Op::poolTimedInvokeAll});
  Steps arguments = bodies(dice_.between(1, 3), depth);
  if (op != Op::poolInvokeAny) {
    arguments.insert(arguments.begin(), dice_.percent(50) ? shortTime() : duration(kSecond));
  }
  return onPool(op, std::move(arguments));
}

// Two threads that each wait for quiescence under the other's join can deadlock, so a
// well-behaved scenario has one `helpQuiesce` at most.
bool Generator::choosesQuiesce() {
  return mayQuiesce_ && dice_.percent(25) && std::exchange(mayQuiesce_, false);
}

// A JDK 7 pool is not quiescent while a worker is blocked in a join, so no worker may join this.
Expr Generator::invokeQuiescing(int depth) {
  const Expr definition = defineTask(depth);
  Steps& body = scenario_.tasks.at(definition.name).body;
  const int place = dice_.between(0, static_cast<int>(body.size()) - 1);
  body.insert(body.begin() + place, call(Op::helpQuiesce));
  return onPool(Op::poolInvoke, {call(Op::create, {definition})});
}

Expr Generator::takeFromOutside() {
  if (jdk8_ && dice_.percent(35)) return onPool(Op::poolAwaitQuiescence, {shortTime()});
  if (dice_.percent(40)) return onPool(Op::poolDrainTasksTo, {number(1)});
  return call(Op::cancel, {onPool(Op::poolPollSubmission)});
}

void Generator::collect(Steps& steps, Steps children) {
  if (dice_.percent(50)) std::reverse(children.begin(), children.end());
  for (const Expr& child : children) {
    if (dice_.percent(15)) continue;
    const Expr refused{.op = Op::variable, .name = child.name + "_refused"};
    steps.push_back(call(Op::branch, {refused, number(0), waitFor(child)}));
  }
}

Expr Generator::waitFor(const Expr& task) {
  const int way = dice_.between(1, 20);
  if (way <= 2) return call(Op::timedGet, {task, shortTime()});
  if (way == 3) return call(Op::timedGet, {task, duration(kSecond)});
  if (way <= 5) return call(Op::get, {task});
  if (way == 6) return call(Op::quietlyJoin, {task});
  if (way > 8) return call(Op::join, {task});
  return call(Op::branch,
              {call(Op::tryUnfork, {task}), call(Op::invoke, {task}), call(Op::join, {task})});
}

}  // namespace forkjoin::scenario::generating
