// What makes a scenario from a seed. Two rolls of the dice never share an argument list, whose
// order C++ leaves to the compiler. A braced list is evaluated from the left.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "dice.hpp"
#include "generator.hpp"

namespace forkjoin::scenario::generating {

inline constexpr std::int64_t kMillisecond = 1'000'000;
inline constexpr std::int64_t kSecond = 1000 * kMillisecond;
inline constexpr int kDeepest = 4;  // levels of tasks below one that an outside thread submits

inline Expr call(Op op, Steps arguments = {}) {
  return {.op = op, .arguments = std::move(arguments)};
}
inline Expr number(std::int64_t value) { return {.number = value}; }
inline Expr duration(std::int64_t nanos) { return {.op = Op::duration, .number = nanos}; }
inline Expr name(const std::string& text) { return {.op = Op::name, .name = text}; }
inline Expr attempt(Expr step) { return call(Op::attempt, {std::move(step)}); }
inline Expr self() { return call(Op::self); }

inline void append(Steps& steps, const Steps& more) {
  steps.insert(steps.end(), more.begin(), more.end());
}

class Generator {
 public:
  Generator(std::uint64_t seed, const GeneratorOptions& options)
      : dice_(seed),
        jdk8_(options.variant == Variant::jdk8),
        wild_(!options.wellBehaved),
        version_(options.version),
        forLockstep_(options.forLockstep) {}

  Scenario run();

 private:
  // generator.cpp
  void chooseSettings();
  void chooseLaterSettings();
  bool sometimes(int percent);
  bool mayCancel() const;
  void spoilFactory();
  void refuseThreads();
  Steps hook();
  Steps soundHook(bool starting);
  Steps carelessHook(bool starting);
  void addLatchOpener();
  void addRescuer();
  void finishMain();

  // generated_callers.cpp
  Steps outsideSteps();
  static Expr pester(const Expr& task);
  static Steps surviveFailures(Steps steps);
  void submit(Steps& steps, Steps& children, int depth);
  Expr batch(int depth);
  bool choosesQuiesce();
  Expr invokeQuiescing(int depth);
  Expr takeFromOutside();
  void collect(Steps& steps, Steps children);
  Expr waitFor(const Expr& task);

  // generated_tasks.cpp
  Expr newTask(Steps& steps, int depth);
  Expr define(TaskDefinition task);
  int childCount(int depth);
  Steps bodies(int count, int depth);
  Expr defineTask(int depth);
  Expr lambdaForm(Steps definitions);
  Steps forkAndJoin(Steps children);
  Expr takeFromInside();
  Expr helpWithoutJoining();
  Expr defineCompleter(int depth);
  Expr completion();

  // generated_incidents.cpp
  void addIncidentals(Steps& body, std::size_t firstPlace, const Steps& children);
  Expr blockingCall();
  Expr failure(const Steps& children);
  Expr disturbance();
  Expr reuse();
  Expr query(const Steps& tasks);
  Expr poolQuery();
  Expr onPool(Op op, Steps arguments = {});
  Expr shortTime();
  Expr anyTime();

  Dice dice_;
  bool jdk8_;
  bool wild_;
  int version_;
  bool forLockstep_;
  bool mayQuiesce_ = false;
  bool needsRescuer_ = false;
  Scenario scenario_;
  Steps shared_;
  std::vector<std::string> threads_;
  int tasksLeft_ = 0;
  // How often each feature is used, in percent.
  int blocking_ = 0;
  int failing_ = 0;
  int querying_ = 0;
  int stopping_ = 0;
  int completing_ = 0;
  int sharing_ = 0;
  // These stay 0 in version 1.
  int varying_ = 0;  // rarer ways to join and to complete a task
  int batching_ = 0;
  int lambdas_ = 0;
  int taking_ = 0;
};

}  // namespace forkjoin::scenario::generating
