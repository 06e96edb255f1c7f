// Everything that needs the JSON library, which is slow to compile: Node and the writer.

#include <algorithm>
#include <cctype>
#include <limits>
#include <set>

#include <nlohmann/json.hpp>

#include "file.hpp"
#include "node.hpp"
#include "spelling.hpp"

namespace forkjoin::scenario {
namespace {

using Json = nlohmann::json;

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string listOf(const std::vector<std::string_view>& words) {
  std::string list;
  for (const std::string_view word : words) list.append(list.empty() ? "" : ", ").append(word);
  return list;
}

Json toJson(const Expr& expr) {
  if (expr.op == Op::number) return expr.number;
  if (expr.op == Op::duration) {
    const auto* unit =
        std::find_if(std::begin(kNanosPerUnit), std::end(kNanosPerUnit),
                     [&](const auto& each) { return expr.number % each.second == 0; });
    return std::to_string(expr.number / unit->second).append(unit->first);
  }
  if (expr.op > Op::number) return expr.name;
  if (expr.op == Op::self) return "self";
  if (!expr.laterOutcomes.empty()) {
    Json outcomes{{"7", toJson(expr.arguments[1])}, {"8", toJson(expr.arguments.back())}};
    for (const auto& [jdk, outcome] : expr.laterOutcomes) outcomes[std::to_string(jdk)] = outcome;
    return Json::array({operationName(expr), toJson(expr.arguments[0]), outcomes});
  }
  Json call = Json::array({operationName(expr)});
  for (const Expr& argument : expr.arguments) call.push_back(toJson(argument));
  return call;
}

Json toJson(const Steps& steps) {
  Json list = Json::array();
  for (const Expr& step : steps) list.push_back(toJson(step));
  return list;
}

Json toJson(const TaskDefinition& task) {
  Json object;
  object["parameters"] = task.parameters;
  object["body"] = toJson(task.body);
  object["completer"] = task.completer;
  if (task.completer) {
    object["onCompletion"] = toJson(task.onCompletion);
    object["propagatesExceptions"] = task.propagatesExceptions;
  }
  return object;
}

Json toJson(const PoolDefinition& pool) {
  Json object;
  object["parallelism"] = pool.parallelism;
  object["asyncMode"] = pool.asyncMode;
  for (const FactoryOutcome outcome : pool.factory) {
    object["factory"].push_back(kFactoryOutcomes[static_cast<std::size_t>(outcome)]);
  }
  if (pool.onStart) object["onStart"] = toJson(*pool.onStart);
  if (pool.onTermination) object["onTermination"] = toJson(*pool.onTermination);
  if (pool.keepAliveNanos) {
    object["keepAlive"] = toJson(Expr{.op = Op::duration, .number = *pool.keepAliveNanos});
  }
  if (pool.maximumPoolSize) object["maximumPoolSize"] = *pool.maximumPoolSize;
  return object;
}

}  // namespace

std::string write(const Scenario& scenario) {
  Json file;
  file["version"] = scenario.mentionsLaterJdks() ? kLaterJdksVersion : 1;
  file["about"] = scenario.about;
  file["pool"] = toJson(scenario.pool);
  file["commonParallelism"] = scenario.commonParallelism;
  file["initialCapacity"] = scenario.initialCapacity;
  file["maximumCapacity"] = scenario.maximumCapacity;
  file["clock"] = scenario.eagerClock ? "eager" : "patient";
  file["latches"] = scenario.latches;
  file["tasks"] = Json::object();
  for (const auto& [name, task] : scenario.tasks) file["tasks"][name] = toJson(task);
  file["threads"] = Json::object();
  for (const auto& [name, steps] : scenario.threads) file["threads"][name] = toJson(steps);
  file["main"] = toJson(scenario.main);
  return file.dump(-1, ' ', /*ensure_ascii=*/true);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 48;
  const Json start = std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "..." : "");
  return start.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Node Node::parse(std::string_view text, const std::string& origin) {
  const auto refuse = [&](const std::string& cause) { throw FormatError(origin + ": " + cause); };
  if (text.size() > kMaxFileBytes)
    refuse("larger than " + std::to_string(kMaxFileBytes) + " bytes");

  std::vector<std::set<std::string>> keysOfOpenObjects;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kMaxNesting) refuse("nested more than " + std::to_string(kMaxNesting) + " deep");
    if (event == Json::parse_event_t::object_start) keysOfOpenObjects.emplace_back();
    if (event == Json::parse_event_t::object_end) keysOfOpenObjects.pop_back();
    if (event == Json::parse_event_t::key) {
      const auto& key = value.get_ref<const std::string&>();
      const bool isNew = keysOfOpenObjects.back().insert(lowerCase(key)).second;
      if (!isNew) refuse("the key " + quote(key) + " appears twice in one object");
    }
    return true;
  };
  try {
    return {std::make_shared<const Json>(Json::parse(text, check)), origin + ": at "};
  } catch (const Json::exception& error) {
    const std::string message = error.what();
    constexpr std::size_t kLongest = 240;
    throw FormatError(origin + ": " + message.substr(message.find("] ") + 2, kLongest));
  }
}

void Node::fail(const std::string& cause) const {
  throw FormatError(place_ + (place_.ends_with(' ') ? "the top level: " : ": ") + cause);
}

bool Node::isNumber() const { return value_->is_number(); }
bool Node::isText() const { return value_->is_string(); }
bool Node::isList() const { return value_->is_array(); }
bool Node::isObject() const { return value_->is_object(); }

std::int64_t Node::number() const {
  constexpr auto kLargest = static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
  const bool tooLarge = value_->is_number_unsigned() && value_->get<std::uint64_t>() > kLargest;
  if (!value_->is_number_integer() || tooLarge) fail("expected a whole number that fits 64 bits");
  return value_->get<std::int64_t>();
}

int Node::numberBetween(int least, int most) const {
  const std::int64_t value = number();
  if (value < least || value > most) {
    fail("expected a number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return static_cast<int>(value);
}

bool Node::flag() const {
  if (!value_->is_boolean()) fail("expected true or false");
  return value_->get<bool>();
}

const std::string& Node::text() const {
  if (!isText()) fail("expected a string");
  return value_->get_ref<const std::string&>();
}

std::size_t Node::choice(const std::vector<std::string_view>& words) const {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (isText() && sameIgnoringCase(words[index], text())) return index;
  }
  fail("expected one of these strings: " + listOf(words));
}

std::vector<Node> Node::elements() const {
  if (!isList()) fail("expected a list");
  std::vector<Node> nodes;
  for (const Json& element : *value_) nodes.push_back(child(element, std::to_string(nodes.size())));
  return nodes;
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  if (!value_->is_object()) fail("expected an object");
  std::vector<std::pair<std::string, Node>> nodes;
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    const std::string quoted = quote(key);
    nodes.emplace_back(key, child(value, quoted.substr(1, quoted.size() - 2)));
  }
  return nodes;
}

void Node::allowOnly(const std::vector<std::string_view>& keys) const {
  for (const auto& member : members()) {
    const auto isThis = [&](std::string_view key) { return sameIgnoringCase(key, member.first); };
    if (std::none_of(keys.begin(), keys.end(), isThis)) {
      member.second.fail("unknown key; the keys here are " + listOf(keys));
    }
  }
}

std::optional<Node> Node::find(std::string_view key) const {
  for (const auto& [name, node] : members()) {
    if (sameIgnoringCase(name, key)) return node;
  }
  return std::nullopt;
}

Node Node::require(std::string_view key) const {
  const std::optional<Node> node = find(key);
  if (!node) fail("the key " + quote(key) + " is missing");
  return *node;
}

Node Node::child(const Json& value, const std::string& key) const {
  return {std::shared_ptr<const Json>(value_, &value), place_ + "/" + key};
}

}  // namespace forkjoin::scenario
