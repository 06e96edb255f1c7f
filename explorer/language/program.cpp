#include "program.hpp"

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <algorithm>
#include <system_error>

#include "frame.hpp"
#include "spelling.hpp"

namespace forkjoin::scenario {
namespace {

// What a call on a null task gives.
Value nothingOf(Type type) {
  if (type == Type::number) return 0;
  return type == Type::word ? Value("null") : Value(Handle{});
}

bool isNullTask(const Value& value) {
  const auto* handle = std::get_if<Handle>(&value);
  return handle != nullptr && !handle->task && handle->job == nullptr;
}

}  // namespace

std::string kindOf(const std::exception_ptr& exception) {
  if (!exception) return "null";
  try {
    std::rethrow_exception(exception);
  } catch (const ExecutionException& wrapper) {
    return "Execution(" + kindOf(wrapper.getCause()) + ")";
  } catch (const CancellationException&) {
    return "Cancellation";
  } catch (const InterruptedException&) {
    return "Interrupted";
  } catch (const NotInPoolException&) {
    return "NotInPool";
  } catch (const RejectedExecutionException&) {
    return "RejectedExecution";
  } catch (const TimeoutException&) {
    return "Timeout";
  } catch (const std::system_error&) {
    return "StartFailure";
  } catch (const std::exception& other) {
    return other.what();
  }
}

std::string textOf(const Value& value) {
  if (const auto* number = std::get_if<std::int64_t>(&value)) return std::to_string(*number);
  if (const auto* word = std::get_if<std::string>(&value)) return *word;
  const auto& handle = std::get<Handle>(value);
  if (handle.job != nullptr) return handle.job->label;
  return handle.task ? "other" : "null";
}

std::vector<Handle> Call::handles() const {
  std::vector<Handle> found;
  for (const Value& value : values) {
    if (const auto* each = std::get_if<Handle>(&value)) found.push_back(*each);
  }
  return found;
}

sim::Settings settingsFor(const Scenario& scenario) {
  sim::Settings settings{.isScenario = true};
  if (scenario.initialCapacity != 0) settings.initialCapacity = scenario.initialCapacity;
  if (scenario.maximumCapacity != 0) settings.maximumCapacity = scenario.maximumCapacity;
  return settings;
}

Program::Program(const Scenario& scenario, const InterpreterOptions& options)
    : scenario_(scenario), options_(options) {}

void Program::runMain() {
  for (const auto& [name, count] : scenario_.latches) latches_.try_emplace(name, count, name);
  openPool();
  runThread("main", scenario_.main);
  observations_.mainFinished = true;
}

void Program::close() {
  for (auto& [name, thread] : threads_) {
    if (thread) thread->join();
  }
  closePool();
}

void Program::runThread(const std::string& name, const Steps& steps) {
  std::string uncaught;
  try {
    Frame(*this, name).sequence(steps);
    return;
  } catch (const Thrown& thrown) {
    uncaught = thrown.what();
  }
  observations_.unexpected.push_back(name + " ended by throwing " + uncaught);
  sim::note("uncaught", uncaught);
}

std::vector<std::string> Program::pendingCalls() const {
  std::vector<std::string> descriptions;
  for (const auto& [caller, call] : pendingCalls_) {
    std::string text = caller + ": " + operationName(call.expr);
    if (!call.values.empty()) {
      const bool onTask = std::holds_alternative<Handle>(call.values[0]);
      if (onTask || !call.name().empty())
        text += " " + (onTask ? textOf(call.values[0]) : call.name());
    }
    descriptions.push_back(std::move(text));
  }
  return descriptions;
}

Job& Program::newJob(const std::string& definition, std::vector<std::int64_t> arguments) {
  std::string label = definition;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    label += index == 0 ? '(' : ',';
    label += std::to_string(arguments[index]);
  }
  if (!arguments.empty()) label += ')';
  return observations_.jobs.emplace_back(
      Job{&scenario_.tasks.at(definition), std::move(arguments), std::move(label)});
}

Handle Program::attach(Job& job, port::Ref<port::Counted> task) const {
  sim::label(port::identityOf(dynamic_cast<const port::Object*>(task.get())), job.label);
  if (options_.keepTasks) job.task = task;
  return {std::move(task), &job};
}

void Program::noteTakenBack(const port::Counted* task) {
  if (task == nullptr) return;
  for (Job& job : observations_.jobs) job.takenBack |= job.task.get() == task;
}

std::int64_t Program::confine(const Call& call, const std::function<std::int64_t()>& make) {
  const port::Finally over([&] {
    for (const Handle& body : call.handles()) confinedBy_[body.job] = operationName(call.expr);
  });
  return make();
}

const Handle& Program::sharedTask(const std::string& name) {
  Handle& handle = sharedTasks_[name];
  if (!handle.task) handle = newTask(newJob(name, {}), nullptr);
  return handle;
}

std::int64_t Program::runJob(Job& job, port::Counted* self) {
  sim::note("run", job.label);
  ++job.timesRun;
  lastThreadOf_.insert_or_assign(&job, Thread::currentThread());
  const port::Finally check([&] {
    const auto call = confinedBy_.find(&job);
    if (call == confinedBy_.end()) return;
    observations_.unexpected.push_back(job.label + " ran after its " + call->second + " was over");
  });
  const std::int64_t result = runSteps(job.definition->body, job, self);
  sim::note("return", std::to_string(result));
  return result;
}

std::int64_t Program::runSteps(const Steps& steps, Job& job, port::Counted* self) {
  Frame frame(*this, job.label, {port::Ref<port::Counted>(self), self == nullptr ? nullptr : &job});
  for (std::size_t index = 0; index < job.arguments.size(); ++index) {
    frame.bind(job.definition->parameters[index], job.arguments[index]);
  }
  return frame.sequence(steps);
}

void Program::runHook(const std::optional<Steps>& steps, std::int64_t worker,
                      const std::function<void()>& base) {
  if (!steps) return base();
  Frame frame(*this, "worker " + std::to_string(worker), {}, base);
  frame.bind("worker", worker);
  frame.sequence(*steps);
}

std::int64_t Program::callFactory() {
  const auto& outcomes = scenario_.pool.factory;
  const std::int64_t number = ++factoryCalls_;
  const FactoryOutcome outcome =
      outcomes[std::min(static_cast<std::size_t>(number), outcomes.size()) - 1];
  sim::note("factory", kFactoryOutcomes[static_cast<std::size_t>(outcome)]);
  if (outcome == FactoryOutcome::throws) throw Thrown("FactoryFailure");
  if (outcome == FactoryOutcome::startFails) sim::failNextStart();
  return outcome == FactoryOutcome::null ? 0 : number;
}

void Program::startThread(const std::string& name) {
  const auto [entry, isNew] = threads_.try_emplace(name);
  if (!isNew) throw Thrown("AlreadyStarted");
  entry->second = Thread([this, name] { runThread(name, scenario_.threads.at(name)); });
  entry->second->setName(name);
}

const Thread* Program::runnerOf(const Call& call) const {
  const auto entry = lastThreadOf_.find(call.handle().job);
  return entry == lastThreadOf_.end() ? nullptr : &entry->second;
}

Thread& Program::startedThread(const std::string& name) {
  const auto entry = threads_.find(name);
  if (entry == threads_.end() || !entry->second) throw Thrown("NotStarted");
  return *entry->second;
}

Value Program::dispatch(const Call& call) {
  if (std::any_of(call.values.begin(), call.values.end(), isNullTask)) {
    return nothingOf(operation(call.expr.op).result);
  }
  // clang-format off
  switch (call.expr.op) {
    case Op::factoryCalls: return factoryCalls_;
    case Op::timesRun: return call.handle().job->timesRun;
    case Op::ranHere: return runnerOf(call) && *runnerOf(call) == Thread::currentThread() ? 1 : 0;
    case Op::interrupted: return Thread::interrupted() ? 1 : 0;
    case Op::start: startThread(call.name()); break;
    case Op::joinThread:
      if (startedThread(call.name()) == Thread::currentThread()) throw Thrown("JoinsItself");
      startedThread(call.name()).join();
      break;
    case Op::interrupt: startedThread(call.name()).interrupt(); break;
    case Op::interruptSelf: Thread::currentThread().interrupt(); break;
    case Op::interruptRunner:
      if (runnerOf(call)) runnerOf(call)->interrupt();
      break;
    case Op::sleep: Thread::sleep(call.duration()); break;
    case Op::countDown: latch(call).countDown(); break;
    case Op::await: latch(call).await(); break;
    case Op::awaitUninterruptibly: latch(call).awaitUninterruptibly(); break;
    default: return callVariant(call);
  }
  // clang-format on
  return 0;
}

}  // namespace forkjoin::scenario
