// A generated scenario's frame: its features, its pool, and the threads that see it to an end.
#include <stdexcept>

#include "generating.hpp"

namespace forkjoin::scenario {
namespace generating {

Scenario Generator::run() {
  chooseSettings();
  for (int count = dice_.among({0, 0, 1, 1, 2, 3}); count > 0; --count) {
    threads_.push_back("user" + std::to_string(count));
  }
  for (const std::string& thread : threads_) {
    scenario_.main.push_back(call(Op::start, {name(thread)}));
    scenario_.threads[thread] = outsideSteps();
  }
  append(scenario_.main, outsideSteps());
  addLatchOpener();
  if (!wild_ && needsRescuer_) addRescuer();
  finishMain();
  return std::move(scenario_);
}

// Each scenario turns on a few features and uses them heavily, which reaches rare paths sooner
// than a little of everything does.
void Generator::chooseSettings() {
  scenario_.pool.parallelism = dice_.among({1, 1, 2, 2, 2, 3, 3, 4, 6});
  scenario_.pool.asyncMode = dice_.percent(25);
  scenario_.initialCapacity = dice_.among({0, 4, 4, 8});
  scenario_.eagerClock = dice_.percent(70);
  tasksLeft_ = dice_.among({4, 10, 20, 40});
  blocking_ = dice_.among({0, 0, 10, 50});
  failing_ = dice_.among({0, 0, 5, 20});
  querying_ = dice_.among({0, 10, 40});
  stopping_ = dice_.among({0, 0, 0, 15});
  if (jdk8_) {
    completing_ = dice_.among({0, 0, 30, 90});
    sharing_ = dice_.among({0, 0, 50, 100});
    scenario_.commonParallelism = dice_.between(wild_ ? 0 : 1, 3);
  }
  if (wild_ && dice_.percent(12)) spoilFactory();
  if (wild_ && dice_.percent(10)) scenario_.pool.onStart = hook();
  if (wild_ && dice_.percent(10)) scenario_.pool.onTermination = hook();
  if (version_ >= 2) chooseLaterSettings();
}

void Generator::chooseLaterSettings() {
  varying_ = dice_.among({0, 15, 40});
  batching_ = dice_.among({0, 0, 10, 50});
  if (!forLockstep_) lambdas_ = dice_.among({0, 0, 25, 80});
  if (wild_) return;
  // Invoking a completer that is not a root would wait for ever.
  if (completing_ == 0) taking_ = dice_.among({0, 0, 15, 50});
  mayQuiesce_ = (lambdas_ == 0 || version_ >= 3) && (jdk8_ || taking_ == 0) && dice_.percent(50);
  if (mayCancel() && dice_.percent(15)) spoilFactory();
  if (dice_.percent(15)) scenario_.pool.onStart = soundHook(/*starting=*/true);
  if (dice_.percent(15)) scenario_.pool.onTermination = soundHook(/*starting=*/false);
  if (version_ < 3 || !mayCancel()) return;
  if (!needsRescuer_ && dice_.percent(20)) refuseThreads();
  if (dice_.percent(15)) scenario_.pool.onStart = carelessHook(/*starting=*/true);
  if (dice_.percent(10)) scenario_.pool.onTermination = carelessHook(/*starting=*/false);
}

// It rolls no dice for a feature that is off, so what a version adds leaves the earlier ones be.
bool Generator::sometimes(int percent) { return percent > 0 && dice_.percent(percent); }

// Whether the pool may be led to cancel queued tasks, as it does on shutdownNow and when a
// Runnable kills a worker. A cancelled completer never completes its parent.
bool Generator::mayCancel() const { return wild_ || completing_ == 0; }

void Generator::spoilFactory() {
  using Outcome = FactoryOutcome;
  auto& outcomes = scenario_.pool.factory;
  outcomes.clear();
  for (int count = dice_.between(1, 4); count > 0; --count) {
    outcomes.push_back(dice_.among(
        {Outcome::ok, Outcome::ok, Outcome::null, Outcome::throws, Outcome::startFails}));
  }
  outcomes.push_back(Outcome::ok);
  needsRescuer_ = true;
}

// The system may go on refusing for good.
void Generator::refuseThreads() {
  auto& outcomes = scenario_.pool.factory;
  outcomes.clear();
  for (int count = dice_.between(2, 5); count > 0; --count) {
    outcomes.push_back(dice_.among({FactoryOutcome::ok, FactoryOutcome::startFails}));
  }
}

Steps Generator::hook() {
  const Expr worker{.op = Op::variable, .name = "worker"};
  const Expr isChosen = call(Op::equal, {worker, number(dice_.between(1, 3))});
  const Expr mischief =
      dice_.among<Expr>({call(Op::raise, {number(9)}), poolQuery(), call(Op::sleep, {shortTime()}),
                         call(Op::fork, {call(Op::create, {defineTask(0)})})});
  Steps steps{call(Op::branch, {isChosen, mischief})};
  if (dice_.percent(90)) steps.insert(steps.begin() + dice_.between(0, 1), call(Op::callBase));
  return steps;
}

// One that the JDKs themselves cope with: it calls the base version, and forks nothing.
Steps Generator::soundHook(bool starting) {
  const Expr worker{.op = Op::variable, .name = "worker"};
  const Expr isChosen =
      call(dice_.among({Op::equal, Op::less}), {worker, number(dice_.between(1, 3))});
  const Expr raise = call(Op::raise, {number(9)});
  if (starting && dice_.percent(20))
    return {call(Op::branch, {isChosen, raise}), call(Op::callBase)};
  const Expr mischief =
      starting && dice_.percent(25)
          ? call(Op::poolExecute, {call(Op::create, {defineTask(0)})})
          : dice_.among<Expr>({raise, raise, poolQuery(), call(Op::sleep, {shortTime()})});
  return {call(Op::callBase), call(Op::branch, {isChosen, mischief})};
}

// It may fork, leave out the base version or call it late, and throw, in `onStart` even for every
// worker from some number on. Only the first few workers fork, since each fork may start another.
Steps Generator::carelessHook(bool starting) {
  const Expr worker{.op = Op::variable, .name = "worker"};
  Steps steps;
  if (dice_.percent(60)) {
    const Expr isEarly = call(Op::less, {worker, number(dice_.between(2, 5))});
    steps.push_back(
        call(Op::branch, {isEarly, attempt(call(Op::fork, {call(Op::create, {define({})})}))}));
  }
  const Expr raise = call(Op::raise, {number(9)});
  if (starting && dice_.percent(30)) {
    // What is queued would wait for a blocked worker whose spares all die.
    const int lastSound = blocking_ > 0 ? 0 : dice_.between(0, 2);
    steps.push_back(call(Op::branch, {call(Op::less, {number(lastSound), worker}), raise}));
  } else if (dice_.percent(15)) {
    steps.push_back(
        call(Op::branch, {call(Op::equal, {worker, number(dice_.between(1, 3))}), raise}));
  }
  const int place = dice_.between(0, static_cast<int>(steps.size()));
  steps.insert(steps.begin() + place, dice_.percent(60) ? call(Op::callBase) : number(0));
  return steps;
}

// The opener waits for nothing but time, and nobody interrupts it.
void Generator::addLatchOpener() {
  if (scenario_.latches.empty()) return;
  Steps& steps = scenario_.threads["opener"];
  for (const auto& [latch, count] : scenario_.latches) {
    steps.push_back(call(Op::sleep, {dice_.percent(75) ? duration(kMillisecond) : anyTime()}));
    steps.push_back(call(Op::countDown, {name(latch)}));
  }
  threads_.emplace_back("opener");
  scenario_.main.insert(scenario_.main.begin(), call(Op::start, {name("opener")}));
}

// A pool that was refused a worker asks again only at the next signal, which may never come. So
// this thread sends some, and stops the pool long after any other scenario would have ended.
void Generator::addRescuer() {
  const Expr nudge = attempt(call(Op::poolExecute, {call(Op::create, {define({})})}));
  scenario_.threads["rescuer"] = {
      call(Op::loop, {name("round"), number(0), number(dice_.between(0, 4)),
                      call(Op::sleep, {anyTime()}), nudge}),
      call(Op::sleep, {duration(1000 * kSecond)}), attempt(call(Op::poolShutdownNow))};
  scenario_.main.insert(scenario_.main.begin(), call(Op::start, {name("rescuer")}));
}

void Generator::finishMain() {
  Steps steps;
  const bool racesShutdown = dice_.percent(15);
  const Expr shutdown =
      call(dice_.percent(33) && mayCancel() ? Op::poolShutdownNow : Op::poolShutdown);
  if (racesShutdown) steps.push_back(shutdown);
  for (const std::string& thread : threads_) steps.push_back(call(Op::joinThread, {name(thread)}));
  if (dice_.percent(25)) steps.push_back(call(Op::sleep, {anyTime()}));
  if (dice_.percent(75)) {
    steps.push_back(shutdown);
    steps.push_back(call(Op::poolAwaitTermination, {duration(100 * kSecond)}));
    steps.push_back(call(Op::poolToString));
  }
  append(scenario_.main, surviveFailures(std::move(steps)));
}

}  // namespace generating

Scenario generate(std::uint64_t seed, const GeneratorOptions& options) {
  if (options.version < 1 || options.version > kGeneratorVersion) {
    throw std::invalid_argument("the generator has no version " + std::to_string(options.version));
  }
  Scenario scenario = generating::Generator(seed, options).run();
  scenario.about = "Generated from seed " + std::to_string(seed) + ".";
  return scenario;
}

}  // namespace forkjoin::scenario
