// Evaluates one body: variables, arithmetic and control flow.
#pragma once

#include <span>

#include "program.hpp"

namespace forkjoin::scenario {

class Frame {
 public:
  // `baseHook` is what "super" runs, in a worker's hook.
  Frame(Program& program, std::string name, Handle self = {}, std::function<void()> baseHook = {});

  void bind(const std::string& variable, Value value) { variables_[variable] = std::move(value); }
  std::int64_t sequence(std::span<const Expr> steps);

 private:
  Value evaluate(const Expr& expr);
  Value control(const Expr& expr);
  std::int64_t number(const Expr& expr);
  std::int64_t loop(const Expr& expr);
  std::int64_t expect(const Expr& expr);
  Job& newJob(const Expr& expr);
  std::vector<Value> arguments(const Expr& expr);
  Value callAndNote(const Expr& expr);
  void spendEvaluation();

  Program& program_;
  const std::string name_;
  const Handle self_;
  const std::function<void()> baseHook_;
  int& nesting_;  // of calls on this thread
  std::map<std::string, Value> variables_;
  std::vector<Handle> scheduled_;
};

}  // namespace forkjoin::scenario
