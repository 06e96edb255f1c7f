// A scenario: one pool, the threads that use it, and what their tasks do (docs/tools/scenarios.md).
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "operations.hpp"

namespace forkjoin::scenario {

enum class Variant : std::uint8_t { jdk7, jdk8 };

struct Expr {
  Op op = Op::number;
  std::vector<Expr> arguments{};
  std::int64_t number = 0;  // of Op::number; nanoseconds for Op::duration
  std::string name{};       // of Op::variable, Op::sharedTask and Op::name
  bool onCommonPool = false;
  // Of Op::expect: the outcome from each JDK after 8 on, as a word or a number in decimal.
  std::map<int, std::string> laterOutcomes{};

  bool operator==(const Expr&) const = default;
};

using Steps = std::vector<Expr>;

struct TaskDefinition {
  std::vector<std::string> parameters{};
  Steps body{};
  bool completer = false;
  Steps onCompletion{};
  bool propagatesExceptions = true;

  bool operator==(const TaskDefinition&) const = default;
};

enum class FactoryOutcome : std::uint8_t { ok, null, throws, startFails };

struct PoolDefinition {
  int parallelism = 2;
  bool asyncMode = false;
  // One for each call of the factory. The last one repeats.
  std::vector<FactoryOutcome> factory{FactoryOutcome::ok};
  // These replace the worker's hooks, and see the number of its factory call as `worker`.
  std::optional<Steps> onStart{};
  std::optional<Steps> onTermination{};
  // JDK 9 added these. The ports, like JDK 7 and 8, run without them.
  std::optional<std::int64_t> keepAliveNanos{};
  std::optional<int> maximumPoolSize{};

  bool operator==(const PoolDefinition&) const = default;
};

struct Scenario {
  std::string about{};
  PoolDefinition pool{};
  int commonParallelism = 1;
  // 0 keeps the JDK's own value.
  int initialCapacity = 0;
  int maximumCapacity = 0;
  // Whether a timeout may expire, or a park end for no reason, while other threads can still run.
  bool eagerClock = false;
  std::map<std::string, int> latches{};
  std::map<std::string, TaskDefinition> tasks{};
  std::map<std::string, Steps> threads{};
  Steps main{};

  bool operator==(const Scenario&) const = default;

  bool uses(Op op) const;
  // False for JDK 7 if there is a completer, the common pool or any other API that it lacks.
  bool runsOn(Variant variant) const;
  // Whether it has a setting or an outcome for a JDK after 8.
  bool mentionsLaterJdks() const;
  // The name of an operation that it uses and Java lacks, if there is one.
  std::optional<std::string> portOnlyOperation() const;
};

// The name that a file gives the operation of `call`, such as "common.execute".
std::string operationName(const Expr& call);

}  // namespace forkjoin::scenario
