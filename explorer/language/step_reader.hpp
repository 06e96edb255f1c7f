// Reads lists of steps, checking every name and type against a scenario's declarations.
#pragma once

#include "model.hpp"
#include "node.hpp"

namespace forkjoin::scenario {

inline constexpr std::size_t kMaxNames = 1000;

// Fails at `place` unless `name` can name a task, thread, latch or variable.
void checkName(const std::string& name, const Node& place);

// Reads a string such as "5s".
Expr duration(const Node& node);

// What a file's steps can refer to.
struct Declarations {
  // It has all its names and parameters, though perhaps not its bodies.
  const Scenario& scenario;
  std::optional<int> size;
};

class StepReader {
 public:
  enum class Context : std::uint8_t { thread, hook, task, completer };

  StepReader(const Declarations& declared, Context context)
      : declared_(declared.scenario), size_(declared.size), context_(context) {}

  // Gives the variable's name as first spelt.
  std::string bind(const std::string& name, Type type, const Node& place);

  Steps steps(const Node& list);

 private:
  struct Typed {
    Expr expr;
    Type type;
  };

  Typed value(const Node& node);
  Typed valueOfName(const Node& node);
  Typed call(const Node& node);
  Typed let(const std::vector<Node>& parts);
  Typed expectByJdk(const Node& step, const Node& outcomes);
  Expr outcome(const Node& node);
  Expr argument(char letter, const Node& node);
  Expr valueOfType(Type wanted, const Node& node);
  [[nodiscard]] bool isSize(const std::string& name) const;
  void checkContext(const Expr& call, const Node& place) const;

  const Scenario& declared_;
  std::optional<int> size_;
  Context context_;
  std::vector<std::pair<std::string, Type>> variables_;
};

}  // namespace forkjoin::scenario
