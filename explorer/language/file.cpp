#include "file.hpp"

#include <bit>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "node.hpp"
#include "spelling.hpp"
#include "step_reader.hpp"

namespace forkjoin::scenario {
namespace {

using Context = StepReader::Context;
using Members = std::vector<std::pair<std::string, Node>>;

constexpr int kMaxPoolSize = 0x7fff;
// JDK 7 tests for a nearly empty deque before a full one, so a ring of 2 would never grow.
constexpr int kLeastCapacity = 4;
constexpr int kDefaultInitialCapacity = 1 << 13;
// JDK 7's submission queue starts with this many slots, whatever the scenario says.
constexpr int kLeastMaximumCapacity = 8;
constexpr int kLargestMaximumCapacity = 1 << 24;

Members declarations(const Node& file, std::string_view key) {
  const std::optional<Node> section = file.find(key);
  if (!section) return {};
  Members members = section->members();
  if (members.size() > kMaxNames)
    section->fail("more than " + std::to_string(kMaxNames) + " names");
  for (const auto& [name, node] : members) checkName(name, node);
  return members;
}

int capacity(const std::optional<Node>& node, int least, int most) {
  if (!node || node->number() == 0) return 0;
  const int value = node->numberBetween(least, most);
  if (!std::has_single_bit(static_cast<unsigned>(value))) node->fail("expected a power of two");
  return value;
}

void readSettings(const Node& file, Scenario& scenario) {
  if (const auto about = file.find("about")) scenario.about = about->text();
  if (const auto clock = file.find("clock")) {
    scenario.eagerClock = clock->choice({"patient", "eager"}) == 1;
  }
  if (const auto common = file.find("commonParallelism")) {
    scenario.commonParallelism = common->numberBetween(0, kMaxParallelism);
  }
  const int initial =
      capacity(file.find("initialCapacity"), kLeastCapacity, kDefaultInitialCapacity);
  const int least =
      initial == 0 ? kDefaultInitialCapacity : std::max(initial, kLeastMaximumCapacity);
  scenario.initialCapacity = initial;
  scenario.maximumCapacity = capacity(file.find("maximumCapacity"), least, kLargestMaximumCapacity);
}

// Also puts the size in place of each "{size}" in the scenario's text.
std::optional<int> readSize(const Node& file, std::optional<int> wanted, std::string& about) {
  constexpr int kLargestSize = 1'000'000;
  const std::optional<Node> node = file.find("size");
  if (!node && wanted) file.fail(R"(the scenario has no "size" to set; the workloads have one)");
  if (!node) return std::nullopt;

  node->allowOnly({"default", "maximum"});
  const int maximum = node->require("maximum").numberBetween(1, kLargestSize);
  const int size = wanted.value_or(node->require("default").numberBetween(1, maximum));
  if (size < 1 || size > maximum) {
    node->fail("the size is from 1 to " + std::to_string(maximum) + ", not " +
               std::to_string(size));
  }
  constexpr std::string_view kMark = "{size}";
  for (auto at = about.find(kMark); at != std::string::npos; at = about.find(kMark, at)) {
    about.replace(at, kMark.size(), std::to_string(size));
  }
  return size;
}

void setParallelism(const Node& file, int parallelism, Scenario& scenario) {
  const int most = std::min(kMaxParallelism, scenario.pool.maximumPoolSize.value_or(kMaxPoolSize));
  if (parallelism < 1 || parallelism > most) {
    file.fail("the parallelism is from 1 to " + std::to_string(most) + ", not " +
              std::to_string(parallelism));
  }
  scenario.pool.parallelism = scenario.commonParallelism = parallelism;
}

// A task is a list of steps, or an object when it needs more than a body.
TaskDefinition declareTask(const Node& node) {
  TaskDefinition task;
  if (node.isList()) return task;
  node.allowOnly({"parameters", "body", "completer", "onCompletion", "propagatesExceptions"});
  if (const auto parameters = node.find("parameters")) {
    for (const Node& parameter : parameters->elements())
      task.parameters.push_back(parameter.text());
  }
  if (const auto completer = node.find("completer")) task.completer = completer->flag();
  for (const char* key : {"onCompletion", "propagatesExceptions"}) {
    if (!task.completer && node.find(key)) node.require(key).fail("only a completer has this key");
  }
  if (const auto flag = node.find("propagatesExceptions")) task.propagatesExceptions = flag->flag();
  return task;
}

void readBodies(const Node& node, const Declarations& declared, TaskDefinition& task) {
  StepReader reader(declared, task.completer ? Context::completer : Context::task);
  if (node.isList()) {
    task.body = reader.steps(node);
    return;
  }
  if (const auto parameters = node.find("parameters")) {
    std::map<std::string, int> uses;
    for (const Node& parameter : parameters->elements()) {
      const std::string name = reader.bind(parameter.text(), Type::number, parameter);
      if (++uses[name] > 1) parameter.fail("the parameter " + quote(name) + " appears twice");
    }
  }
  task.body = reader.steps(node.require("body"));
  if (const auto steps = node.find("onCompletion")) task.onCompletion = reader.steps(*steps);
}

std::optional<Steps> readHook(const std::optional<Node>& node, const Declarations& declared) {
  if (!node) return std::nullopt;
  StepReader reader(declared, Context::hook);
  reader.bind("worker", Type::number, *node);
  return reader.steps(*node);
}

PoolDefinition readPool(const Node& node, const Declarations& declared) {
  node.allowOnly({"parallelism", "asyncMode", "factory", "onStart", "onTermination", "keepAlive",
                  "maximumPoolSize"});
  PoolDefinition pool;
  if (const auto parallelism = node.find("parallelism")) {
    pool.parallelism = parallelism->numberBetween(1, kMaxParallelism);
  }
  if (const auto asyncMode = node.find("asyncMode")) pool.asyncMode = asyncMode->flag();
  if (const auto factory = node.find("factory")) {
    pool.factory.clear();
    for (const Node& outcome : factory->elements()) {
      const std::size_t index =
          outcome.choice({std::begin(kFactoryOutcomes), std::end(kFactoryOutcomes)});
      pool.factory.push_back(static_cast<FactoryOutcome>(index));
    }
    if (pool.factory.empty()) factory->fail("expected at least one outcome");
  }
  pool.onStart = readHook(node.find("onStart"), declared);
  pool.onTermination = readHook(node.find("onTermination"), declared);
  if (const auto keepAlive = node.find("keepAlive")) {
    pool.keepAliveNanos = duration(*keepAlive).number;
    if (pool.keepAliveNanos == 0) keepAlive->fail("expected a duration of more than 0");
  }
  if (const auto size = node.find("maximumPoolSize")) {
    pool.maximumPoolSize = size->numberBetween(pool.parallelism, kMaxPoolSize);
  }
  return pool;
}

}  // namespace

Scenario parse(std::string_view text, const std::string& origin) { return parse(text, origin, {}); }

Scenario parse(std::string_view text, const std::string& origin, const Overrides& overrides) {
  const Node file = Node::parse(text, origin);
  const Node version = file.require("version");
  if (version.number() < 1 || version.number() > kFormatVersion) {
    version.fail("this program reads versions 1 to " + std::to_string(kFormatVersion) + " only");
  }
  file.allowOnly({"version", "about", "size", "pool", "commonParallelism", "initialCapacity",
                  "maximumCapacity", "clock", "latches", "tasks", "threads", "main"});
  Scenario scenario;
  readSettings(file, scenario);
  const Declarations declared{scenario, readSize(file, overrides.size, scenario.about)};

  // All names come before any body, since a body may use one that the file declares after it.
  constexpr int kMaxLatchCount = 1'000'000;
  const Members tasks = declarations(file, "tasks");
  const Members threads = declarations(file, "threads");
  for (const auto& [name, node] : declarations(file, "latches")) {
    scenario.latches[name] = node.numberBetween(0, kMaxLatchCount);
  }
  for (const auto& [name, node] : tasks) {
    if (declared.size && sameIgnoringCase(name, "size")) node.fail("this is the scenario's size");
    scenario.tasks[name] = declareTask(node);
  }
  for (const auto& [name, node] : threads) scenario.threads[name] = {};

  for (const auto& [name, node] : tasks) readBodies(node, declared, scenario.tasks[name]);
  StepReader threadReader(declared, Context::thread);
  for (const auto& [name, node] : threads) scenario.threads[name] = threadReader.steps(node);
  scenario.main = threadReader.steps(file.require("main"));
  if (const auto pool = file.find("pool")) scenario.pool = readPool(*pool, declared);
  if (overrides.parallelism) setParallelism(file, *overrides.parallelism, scenario);
  if (scenario.mentionsLaterJdks() && version.number() < kLaterJdksVersion) {
    version.fail("keepAlive, maximumPoolSize and outcomes for JDKs after 8 need version " +
                 std::to_string(kLaterJdksVersion));
  }
  return scenario;
}

Scenario load(const std::string& path) { return load(path, {}); }

Scenario load(const std::string& path, const Overrides& overrides) {
  // libc++'s streams take a failed read for the end of the file.
  const auto close = [](std::FILE* opened) { static_cast<void>(std::fclose(opened)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  // One byte past the limit is enough for parse() to refuse a file of any size.
  std::string text(kMaxFileBytes + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    throw FormatError(path + ": " + std::generic_category().message(errno));
  }
  return parse(text, path, overrides);
}

}  // namespace forkjoin::scenario
