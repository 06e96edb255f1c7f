// The trees of tasks in a generated scenario.
#include <algorithm>

#include "generating.hpp"

namespace forkjoin::scenario::generating {

// A shared task lives to the end and anyone may name it. One in a variable dies as early as it
// can, which is what tests reclamation.
Expr Generator::newTask(Steps& steps, int depth) {
  const Expr definition = dice_.percent(completing_) ? defineCompleter(depth) : defineTask(depth);
  if (dice_.percent(30)) {
    shared_.push_back({.op = Op::sharedTask, .name = definition.name});
    return shared_.back();
  }
  const std::string variable = "my_" + definition.name;
  steps.push_back(call(Op::let, {name(variable), call(Op::create, {definition})}));
  return {.op = Op::variable, .name = variable};
}

Expr Generator::define(TaskDefinition task) {
  std::string label = task.completer ? "c" : "t";
  label += std::to_string(scenario_.tasks.size());
  scenario_.tasks[label] = std::move(task);
  return name(label);
}

int Generator::childCount(int depth) {
  const int count = depth <= 0 ? 0 : std::min(tasksLeft_, dice_.among({1, 2, 2, 2, 3, 5, 9}));
  tasksLeft_ -= count;
  return count;
}

Steps Generator::bodies(int count, int depth) {
  Steps definitions;
  for (; count > 0; --count) definitions.push_back(defineTask(depth - dice_.between(1, 2)));
  return definitions;
}

Expr Generator::defineTask(int depth) {
  Steps body;
  Steps children;
  Steps work;
  if (depth > 0 && sometimes(lambdas_)) {
    work.push_back(lambdaForm(bodies(childCount(depth), depth)));
  } else {
    for (int count = childCount(depth); count > 0; --count) {
      children.push_back(newTask(body, depth - dice_.between(1, 2)));
    }
    if (!children.empty()) work = forkAndJoin(children);
  }
  if ((wild_ || version_ >= 3) && depth > 0 && sometimes(batching_ / 4)) work.push_back(batch(0));
  append(body, work);
  addIncidentals(body, body.size() - work.size(), children);
  body.push_back(number(dice_.between(1, 99)));
  return define({.body = std::move(body)});
}

Expr Generator::lambdaForm(Steps definitions) {
  const bool fitsInvoke = definitions.size() == 2 || definitions.size() == 3;
  const Op op = fitsInvoke && dice_.percent(40)
                    ? Op::parallelInvoke
                    : dice_.among({Op::parallelFor, Op::parallelReduce, Op::taskGroup});
  return call(op, std::move(definitions));
}

Steps Generator::forkAndJoin(Steps children) {
  if (sometimes(lambdas_ / 2)) return {call(Op::invokeAllAndWait, children)};
  if (dice_.percent(15)) return {call(Op::invokeAll, children)};
  Steps steps;
  const bool submits = dice_.percent(8);
  for (const Expr& child : children) {
    const bool invokes = &child == &children.back() && dice_.percent(25);
    if (invokes) {
      steps.push_back(call(dice_.among({Op::invoke, Op::quietlyInvoke}), {child}));
    } else {
      steps.push_back(submits ? onPool(Op::poolExecute, {child}) : call(Op::fork, {child}));
    }
  }
  if (dice_.percent(12)) steps.push_back(helpWithoutJoining());
  if (sometimes(taking_)) steps.push_back(takeFromInside());
  if (jdk8_ && choosesQuiesce()) steps.push_back(call(Op::helpQuiesce));
  if (sometimes(varying_)) {
    steps.push_back(call(dice_.among({Op::joinNewestFirst, Op::joinOldestFirst})));
    return steps;
  }
  if (dice_.percent(50)) std::reverse(children.begin(), children.end());
  if (dice_.percent(scenario_.pool.asyncMode ? 50 : 12)) return steps;
  for (const Expr& child : children) steps.push_back(waitFor(child));
  return steps;
}

// A stranger's task starts later than everything beneath it on the stack, and waits only for
// what starts later still, so no cycle forms.
Expr Generator::takeFromInside() {
  if (dice_.percent(10)) return onPool(Op::poolDrainTasksTo, {number(1)});
  const Expr taken = dice_.percent(20) ? onPool(Op::poolPollSubmission)
                                       : call(dice_.among({Op::pollNextLocalTask, Op::pollTask}));
  return call(dice_.percent(80) ? Op::quietlyInvoke : Op::cancel, {taken});
}

// Without the care that `takeFromInside` and `choosesQuiesce` take, these can deadlock.
Expr Generator::helpWithoutJoining() {
  if (!wild_) return call(Op::peekNextLocalTask);
  if (dice_.percent(40)) return call(Op::helpQuiesce);
  return call(Op::quietlyInvoke,
              {call(dice_.among({Op::pollNextLocalTask, Op::pollTask, Op::pollTask}))});
}

// A completer that is cancelled or completed by force strands its parent, so children stay
// private.
Expr Generator::defineCompleter(int depth) {
  TaskDefinition task{.completer = true};
  const int children = childCount(depth);
  const Op count = dice_.among({Op::setPendingCount, Op::addToPendingCount});
  task.body.push_back(
      dice_.percent(20) ? call(Op::compareAndSetPendingCount, {self(), number(0), number(children)})
                        : call(count, {self(), number(children)}));
  for (int index = 0; index < children; ++index) {
    const Expr child = defineCompleter(depth - dice_.between(1, 2));
    task.body.push_back(call(Op::fork, {call(Op::createChild, {child})}));
  }
  if (dice_.percent(20))
    task.body.push_back(call(Op::helpComplete, {self(), number(dice_.between(0, 3))}));
  if (dice_.percent(querying_))
    task.body.push_back(call(Op::getPendingCount, {call(Op::getRoot, {self()})}));
  if (dice_.percent(querying_)) task.onCompletion.push_back(query({self()}));
  if (sometimes(varying_)) {
    append(task.body, {call(Op::addToPendingCount, {self(), number(1)}),
                       call(Op::isDone, {call(Op::getCompleter, {self()})}),
                       call(Op::decrementPendingCountUnlessZero, {self()})});
  }
  task.propagatesExceptions = !wild_ || dice_.percent(90);
  addIncidentals(task.body, 0, {});
  task.body.push_back(completion());
  return define(std::move(task));
}

Expr Generator::completion() {
  if (sometimes(varying_)) {
    if (dice_.percent(15)) return call(Op::quietlyCompleteRoot, {self()});
    Expr walk = call(Op::firstComplete, {self()});
    for (int level = 0; level <= kDeepest; ++level) walk = call(Op::nextComplete, {walk});
    return walk;
  }
  if (!wild_ || dice_.percent(85)) {
    return call(dice_.among({Op::tryComplete, Op::tryComplete, Op::propagateCompletion}), {self()});
  }
  return dice_.among<Expr>({call(Op::complete, {self(), number(7)}),
                            call(Op::quietlyCompleteRoot, {self()}),
                            call(Op::decrementPendingCountUnlessZero, {self()}),
                            call(Op::nextComplete, {call(Op::firstComplete, {self()})})});
}

}  // namespace forkjoin::scenario::generating
