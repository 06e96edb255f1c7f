#include "step_reader.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "arithmetic.hpp"
#include "spelling.hpp"

namespace forkjoin::scenario {
namespace {

constexpr std::size_t kLongestName = 32;
constexpr std::int64_t kLongestDuration = std::int64_t{3600} * 1'000'000'000;

template <class Pairs>
auto findName(const Pairs& pairs, const std::string& name) {
  return std::find_if(pairs.begin(), pairs.end(),
                      [&](const auto& pair) { return sameIgnoringCase(pair.first, name); });
}

template <class Map>
Expr declaredName(const Map& declared, const std::string& kind, const Node& node) {
  const auto found = findName(declared, node.text());
  if (found == declared.end()) node.fail("there is no " + kind + " named " + quote(node.text()));
  return {.op = Op::name, .name = found->first};
}

std::int64_t constantOf(const Expr& expr, const Node& place) {
  if (expr.op == Op::number) return expr.number;
  if (expr.op > Op::number || operation(expr.op).group != Group::arithmetic) {
    place.fail("an outcome can be worked out only from numbers and the size");
  }
  const std::int64_t left = constantOf(expr.arguments[0], place);
  const auto result = arithmetic(expr.op, left, constantOf(expr.arguments[1], place));
  if (!result) place.fail("the outcome divides by zero");
  return *result;
}

Expr wordOutcome(const Node& node) {
  const std::string& word = node.text();
  const auto visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (word.empty() || !std::all_of(word.begin(), word.end(), visible)) {
    node.fail("an outcome is a number or one word");
  }
  return {.op = Op::name, .name = word};
}

int jdkNumber(const std::string& key, const Node& place) {
  constexpr int kLatest = 999;
  int jdk = 0;
  std::from_chars(key.data(), key.data() + key.size(), jdk);
  if (jdk < 7 || jdk > kLatest || key != std::to_string(jdk)) {
    place.fail(R"(expected the number of a JDK from 7 on, such as "17", as the key)");
  }
  return jdk;
}

Expr namedOperation(const Node& node) {
  constexpr std::string_view kCommon = "common.";
  std::string name = node.text();
  const bool common = sameIgnoringCase(name.substr(0, kCommon.size()), kCommon);
  if (common) name.replace(0, kCommon.size(), "pool.");
  for (const Operation& candidate : operations()) {
    if (sameIgnoringCase(candidate.name, name)) return {.op = candidate.op, .onCommonPool = common};
  }
  node.fail("unknown operation " + quote(node.text()));
}

// One letter for each of the `count` arguments that a call gives.
std::string lettersFor(const Operation& called, std::size_t count, const Node& place) {
  std::string letters(called.arguments);
  const bool repeats = letters.ends_with('*');
  const bool flexible = repeats || letters.ends_with('?');
  if (flexible) letters.pop_back();
  const std::size_t least = letters.size() - (flexible ? 1 : 0);
  if (count < least || (count > letters.size() && !repeats)) {
    const std::string more = repeats ? "more" : std::to_string(letters.size());
    place.fail(quote(called.name) + " takes " + std::to_string(least) +
               (flexible ? " or " + more : "") + " argument(s), not " + std::to_string(count));
  }
  letters.resize(count, letters.empty() ? ' ' : letters.back());
  return letters;
}

std::string describe(Type type) {
  constexpr const char* kDescriptions[] = {"a number", "a task", "a task taken from a queue",
                                           "a word"};
  return kDescriptions[static_cast<std::size_t>(type)];
}

}  // namespace

Expr duration(const Node& node) {
  const std::string text = node.isText() ? node.text() : "";
  std::int64_t count = 0;
  const auto [unitStart, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  for (const auto& [unit, nanos] : kNanosPerUnit) {
    const bool inRange = error == std::errc() && count >= 0 && count <= kLongestDuration / nanos;
    if (inRange && sameIgnoringCase(unit, unitStart)) {
      return {.op = Op::duration, .number = count * nanos};
    }
  }
  node.fail(R"(expected a duration of at most an hour, such as "5s", "300ms" or "900us")");
}

void checkName(const std::string& name, const Node& place) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || name.size() > kLongestName ||
      !std::all_of(name.begin(), name.end(), allowed)) {
    place.fail("a name is 1 to " + std::to_string(kLongestName) +
               " letters, digits or underscores");
  }
  if (std::isdigit(name[0]) != 0) place.fail("a name cannot start with a digit");
  for (const char* reserved : {"self", "null", "other"}) {
    if (sameIgnoringCase(name, reserved)) place.fail("the name " + quote(name) + " is reserved");
  }
}

std::string StepReader::bind(const std::string& name, Type type, const Node& place) {
  checkName(name, place);
  if (isSize(name)) place.fail(quote(name) + " is already the scenario's size");
  if (findName(declared_.tasks, name) != declared_.tasks.end()) {
    place.fail(quote(name) + " is already the name of a task");
  }
  const auto known = findName(variables_, name);
  if (known != variables_.end()) {
    if (known->second != type)
      place.fail(quote(name) + " already holds " + describe(known->second));
    return known->first;
  }
  if (variables_.size() == kMaxNames)
    place.fail("more than " + std::to_string(kMaxNames) + " variables");
  variables_.emplace_back(name, type);
  return name;
}

Steps StepReader::steps(const Node& list) {
  const std::size_t outerVariables = variables_.size();
  Steps read;
  for (const Node& step : list.elements()) read.push_back(value(step).expr);
  variables_.resize(outerVariables);
  return read;
}

StepReader::Typed StepReader::value(const Node& node) {
  if (node.isNumber()) return {{.number = node.number()}, Type::number};
  if (node.isText()) return valueOfName(node);
  if (!node.isList()) node.fail(R"(expected a number, a name or a call such as ["fork", "a"])");
  return call(node);
}

StepReader::Typed StepReader::valueOfName(const Node& node) {
  const std::string& name = node.text();
  if (sameIgnoringCase(name, "self")) {
    checkContext({.op = Op::self}, node);
    return {{.op = Op::self}, Type::task};
  }
  if (isSize(name)) return {{.number = size_.value_or(0)}, Type::number};
  const auto variable = findName(variables_, name);
  if (variable != variables_.end()) {
    return {{.op = Op::variable, .name = variable->first}, variable->second};
  }
  const Expr task = declaredName(declared_.tasks, "variable or task", node);
  if (!declared_.tasks.at(task.name).parameters.empty()) {
    node.fail(quote(name) + R"( has parameters, so make one with ["new", ...])");
  }
  return {{.op = Op::sharedTask, .name = task.name}, Type::task};
}

StepReader::Typed StepReader::call(const Node& node) {
  const std::vector<Node> parts = node.elements();
  if (parts.empty() || !parts[0].isText()) node.fail("a call starts with the name of an operation");
  Expr expr = namedOperation(parts[0]);
  const Operation& called = operation(expr.op);
  const std::string letters = lettersFor(called, parts.size() - 1, node);
  if (expr.op == Op::let) return let(parts);
  if (expr.op == Op::expect && parts.size() == 3 && parts[2].isObject()) {
    return expectByJdk(parts[1], parts[2]);
  }

  const std::size_t outerVariables = variables_.size();
  expr.arguments.resize(letters.size());
  for (std::size_t index = 0; index < letters.size(); ++index) {
    // A loop's bounds cannot see its variable, and each branch has variables of its own.
    if (expr.op == Op::branch) variables_.resize(outerVariables);
    if (letters[index] != 'v') expr.arguments[index] = argument(letters[index], parts[index + 1]);
    if (expr.op == Op::loop && index == 2) {
      expr.arguments[0] = {.op = Op::name, .name = bind(parts[1].text(), Type::number, parts[1])};
    }
  }
  variables_.resize(outerVariables);
  checkContext(expr, node);
  return {std::move(expr), called.result};
}

StepReader::Typed StepReader::let(const std::vector<Node>& parts) {
  Typed bound = value(parts[2]);
  Expr expr{.op = Op::let};
  expr.arguments.push_back({.op = Op::name, .name = bind(parts[1].text(), bound.type, parts[1])});
  expr.arguments.push_back(std::move(bound.expr));
  return {std::move(expr), Type::number};
}

// Each outcome holds from its JDK on, and the earliest also before.
StepReader::Typed StepReader::expectByJdk(const Node& step, const Node& outcomes) {
  std::map<int, Expr> byJdk;
  for (const auto& [key, node] : outcomes.members()) byJdk[jdkNumber(key, node)] = outcome(node);
  if (byJdk.empty()) outcomes.fail("expected an outcome for at least one JDK");
  const Expr& earliest = byJdk.begin()->second;

  const std::size_t outerVariables = variables_.size();
  Expr expr{.op = Op::expect,
            .arguments = {value(step).expr, earliest, byJdk.contains(8) ? byJdk[8] : earliest}};
  variables_.resize(outerVariables);
  for (const auto& [jdk, given] : byJdk) {
    if (jdk <= 8) continue;
    expr.laterOutcomes[jdk] = given.op == Op::number ? std::to_string(given.number) : given.name;
  }
  return {std::move(expr), Type::number};
}

Expr StepReader::outcome(const Node& node) {
  if (node.isText() && !isSize(node.text())) return wordOutcome(node);
  const std::vector<Node> parts = node.isList() ? node.elements() : std::vector<Node>();
  if (parts.empty() || !parts[0].isText() || !sameIgnoringCase(parts[0].text(), "bySize")) {
    return {.number = constantOf(value(node).expr, node)};
  }
  if (!size_) node.fail(R"("bySize" needs the key "size")");
  const auto index = static_cast<std::size_t>(*size_);
  if (index >= parts.size()) node.fail("there is no outcome for size " + std::to_string(index));
  return outcome(parts[index]);
}

bool StepReader::isSize(const std::string& name) const {
  return size_ && sameIgnoringCase(name, "size");
}

Expr StepReader::argument(char letter, const Node& node) {
  switch (letter) {
    case 'n':
      return valueOfType(Type::number, node);
    case 't':
      return valueOfType(Type::task, node);
    case 'a':
      return valueOfType(Type::anyTask, node);
    case 'd':
      return duration(node);
    case 'o':
      return outcome(node);
    case 'l':
      return declaredName(declared_.latches, "latch", node);
    case 'h':
      return declaredName(declared_.threads, "thread", node);
    case 'C':
    case 'D':
      return declaredName(declared_.tasks, "task", node);
    default:
      return value(node).expr;
  }
}

Expr StepReader::valueOfType(Type wanted, const Node& node) {
  Typed found = value(node);
  const bool fits = found.type == wanted || (found.type == Type::task && wanted == Type::anyTask);
  if (!fits) {
    node.fail("expected " + describe(wanted == Type::anyTask ? Type::task : wanted) + ", not " +
              describe(found.type));
  }
  return std::move(found.expr);
}

void StepReader::checkContext(const Expr& call, const Node& place) const {
  const bool inTask = context_ == Context::task || context_ == Context::completer;
  if (call.op == Op::self && !inTask) place.fail(R"("self" exists only in a task)");
  if (call.op == Op::callBase && context_ != Context::hook) {
    place.fail(R"("super" exists only in onStart and onTermination)");
  }
  if (call.op == Op::createChild && context_ != Context::completer) {
    place.fail(R"("newChild" exists only in a completer)");
  }

  const std::string_view letters = operation(call.op).arguments;
  const bool takesArguments = letters.starts_with('D');
  if (!takesArguments && letters.find('C') == std::string_view::npos) return;
  const std::size_t given = takesArguments ? call.arguments.size() - 1 : 0;
  for (std::size_t index = 0; index < call.arguments.size() - given; ++index) {
    if (call.arguments[index].op == Op::duration) continue;
    const std::string& name = call.arguments[index].name;
    const TaskDefinition& task = declared_.tasks.at(name);
    if (task.parameters.size() != given) {
      place.fail(quote(name) + " has " + std::to_string(task.parameters.size()) +
                 " parameter(s), not " + std::to_string(given));
    }
    if (call.op != Op::create && task.completer != (call.op == Op::createChild)) {
      place.fail(quote(name) +
                 (task.completer ? " must not be a completer" : " must be a completer"));
    }
  }
}

}  // namespace forkjoin::scenario
