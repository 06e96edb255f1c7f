#include "model.hpp"

#include <algorithm>
#include <functional>

namespace forkjoin::scenario {
namespace {

using Predicate = std::function<bool(const Expr&)>;

bool anyIn(const Steps& steps, const Predicate& matches) {
  return std::any_of(steps.begin(), steps.end(), [&](const Expr& expr) {
    return matches(expr) || anyIn(expr.arguments, matches);
  });
}

bool anyIn(const Scenario& scenario, const Predicate& matches) {
  for (const auto& [name, task] : scenario.tasks) {
    if (anyIn(task.body, matches) || anyIn(task.onCompletion, matches)) return true;
  }
  for (const auto& [name, steps] : scenario.threads) {
    if (anyIn(steps, matches)) return true;
  }
  for (const auto* hook : {&scenario.pool.onStart, &scenario.pool.onTermination}) {
    if (hook->has_value() && anyIn(**hook, matches)) return true;
  }
  return anyIn(scenario.main, matches);
}

}  // namespace

bool Scenario::uses(Op op) const {
  return anyIn(*this, [op](const Expr& expr) { return expr.op == op; });
}

bool Scenario::runsOn(Variant variant) const {
  if (variant == Variant::jdk8) return true;
  for (const auto& [name, task] : tasks) {
    if (task.completer) return false;
  }
  return !anyIn(*this, [](const Expr& expr) {
    return expr.onCommonPool || (expr.op < Op::number && operation(expr.op).jdk8Only);
  });
}

bool Scenario::mentionsLaterJdks() const {
  return pool.keepAliveNanos || pool.maximumPoolSize ||
         anyIn(*this, [](const Expr& expr) { return !expr.laterOutcomes.empty(); });
}

std::optional<std::string> Scenario::portOnlyOperation() const {
  for (const Operation& each : operations()) {
    if (each.group == Group::portOnly && uses(each.op)) return std::string(each.name);
  }
  return std::nullopt;
}

std::string operationName(const Expr& call) {
  const std::string name(operation(call.op).name);
  return call.onCommonPool ? "common" + name.substr(name.find('.')) : name;
}

}  // namespace forkjoin::scenario
