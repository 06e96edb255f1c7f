// The part of the interpreter that is the same for both variants. It mirrors the Java package
// conformance/lockstep/recorder/program, note for note.
#pragma once

#include <forkjoin/latch.hpp>
#include <forkjoin/thread.hpp>

#include <exception>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <stdexcept>
#include <variant>

#include "interpreter.hpp"

namespace forkjoin::scenario {

// The only exception that a scenario's own code lets out. `what()` is its word in a trace.
class Thrown : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string kindOf(const std::exception_ptr& exception);

// A task as a scenario's value. The job is null if the task is null or the pool's own.
struct Handle {
  port::Ref<port::Counted> task{};
  Job* job = nullptr;
};

using Value = std::variant<std::int64_t, Handle, std::string>;

std::string textOf(const Value& value);

// One call of the API, with its arguments evaluated.
struct Call {
  const Expr& expr;
  std::vector<Value> values;
  // What the calling body has forked or submitted.
  std::vector<Handle>& scheduled;

  const Handle& handle(std::size_t index = 0) const { return std::get<Handle>(values[index]); }
  std::int64_t number(std::size_t index) const { return std::get<std::int64_t>(values[index]); }
  const std::string& name() const { return expr.arguments[0].name; }
  std::chrono::nanoseconds duration() const {
    const Expr& first = expr.arguments.front();
    return std::chrono::nanoseconds(
        (first.op == Op::duration ? first : expr.arguments.back()).number);
  }
  std::vector<Handle> handles() const;
};

class Program : public Interpreter {
 public:
  Program(const Scenario& scenario, const InterpreterOptions& options);

  void runMain() final;
  void close() final;
  const Observations& observations() const final { return observations_; }
  std::vector<std::string> pendingCalls() const final;

  // `self` is null when the pool has wrapped the body in a task of its own.
  std::int64_t runJob(Job& job, port::Counted* self);
  std::int64_t runSteps(const Steps& steps, Job& job, port::Counted* self);
  void runHook(const std::optional<Steps>& steps, std::int64_t worker,
               const std::function<void()>& base);

 protected:
  const Scenario& scenario() const { return scenario_; }
  const InterpreterOptions& options() const { return options_; }
  Latch& latch(const Call& call) { return latches_.at(call.name()); }

  // Plays the factory's part up to making the thread. Gives the call's number, or 0 for null.
  std::int64_t callFactory();
  Handle attach(Job& job, port::Ref<port::Counted> task) const;
  void noteTakenBack(const port::Counted* task);
  // Makes a call that promises that none of its bodies runs afterwards, and holds it to that.
  std::int64_t confine(const Call& call, const std::function<std::int64_t()>& make);

 private:
  friend class Frame;

  struct PendingCall {
    const std::string& caller;
    const Call& call;
  };

  virtual void openPool() = 0;
  virtual void closePool() = 0;
  virtual Handle newTask(Job& job, port::Counted* completer) = 0;
  virtual Value callVariant(const Call& call) = 0;

  Job& newJob(const std::string& definition, std::vector<std::int64_t> arguments);
  const Handle& sharedTask(const std::string& name);
  Value dispatch(const Call& call);
  void runThread(const std::string& name, const Steps& steps);
  void startThread(const std::string& name);
  const Thread* runnerOf(const Call& call) const;
  Thread& startedThread(const std::string& name);

  const Scenario& scenario_;
  const InterpreterOptions options_;
  Observations observations_;
  std::map<std::string, Latch> latches_;
  std::map<std::string, Handle> sharedTasks_;
  std::map<std::string, std::optional<Thread>> threads_;
  std::map<const Job*, Thread> lastThreadOf_;
  std::map<int, int> nestingOfThread_;
  std::map<const Job*, std::string> confinedBy_;  // a call that is over
  std::list<PendingCall> pendingCalls_;
  std::int64_t factoryCalls_ = 0;
  std::int64_t evaluations_ = 0;
};

// binding.cpp defines one for each design, under its name, in namespace `bindings`.
struct Binding {
  std::unique_ptr<Program> (*makeProgram)(const Scenario&, const InterpreterOptions&);
  bool (*isDone)(const Job&);
};

}  // namespace forkjoin::scenario
