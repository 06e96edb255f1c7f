
#include "machine.hpp"

#include <algorithm>

namespace forkjoin::sim {

Simulation::Simulation(Settings settings) : machine_(std::make_unique<Machine>(settings)) {}
Simulation::~Simulation() { Machine::dismantle(std::move(machine_)); }

bool Simulation::run(Scheduler& scheduler, std::function<void()> body) {
  return machine_->run(scheduler, std::move(body));
}

std::int64_t Simulation::now() const { return machine_->now; }
void Simulation::advanceClockTo(std::int64_t time) { machine_->now = std::max(now(), time); }
std::uint64_t Simulation::stepCount() const { return machine_->steps; }
const std::vector<Uncaught>& Simulation::uncaughtExceptions() const { return machine_->uncaught; }

const std::vector<Label>& Simulation::labels() const { return machine_->labels; }

std::vector<std::string> Simulation::unseenExceptions() const {
  std::vector<std::string> unseen;
  for (const auto& [serial, text] : machine_->unseenFailures) unseen.push_back(text);
  return unseen;
}

vocabulary::Switches Simulation::correctedFaults() const { return machine_->correctedFaults; }

const Roster& Simulation::roster() const { return machine_->roster; }
const std::optional<Race>& Simulation::race() const { return machine_->race; }

const std::optional<std::string>& Simulation::misuse() const { return machine_->misuse; }

void Simulation::keepOldStores() { machine_->causality.keepOldStores(); }
const std::vector<StaleLoad>& Simulation::staleLoads() const { return machine_->staleLoads; }

void Simulation::recordFootprints() { machine_->recordsFootprints = port::isShadowing = true; }
std::span<const Use> Simulation::footprint() const { return machine_->footprint; }

std::vector<ThreadStatus> Simulation::liveThreads() const {
  std::vector<ThreadStatus> statuses;
  for (const SimThread* const thread : machine_->live) {
    statuses.push_back(machine_->statusOf(*thread));
  }
  return statuses;
}

std::vector<PoolSnapshot> Simulation::pools() const {
  std::vector<PoolSnapshot> snapshots;
  for (const auto& [watch, snapshot] : machine_->pools) snapshots.push_back(snapshot());
  return snapshots;
}

std::string Simulation::threadName(int number) const {
  const SimThread* const thread = machine_->findThread(number);
  return thread == nullptr ? "" : thread->name();
}

std::optional<Step> Simulation::nextStepOf(int number) {
  const auto& next = machine_->findThread(number)->next;
  if (!next) return std::nullopt;
  const auto& [op, location] = *next;
  return Step{.thread = number,
              .op = op,
              .object = machine_->nameOf(location.owner),
              .field = location.field,
              .index = location.index};
}

std::string Simulation::describeWait(int number) const {
  const SimThread* const thread = machine_->findThread(number);
  if (thread == nullptr || !thread->isAlive()) return "is not alive";
  if (machine_->statusOf(*thread).readiness == Readiness::ready) return "is running";

  const std::string limit = thread->deadline ? ", with a timeout" : "";
  const auto monitor = [&] { return toString(machine_->nameOf(thread->monitor->identity)); };
  switch (thread->awaits) {
    case Awaits::monitor:
      return "waits to lock " + monitor() + ", which T" +
             std::to_string(thread->monitor->holder->number) + " holds";
    case Awaits::notification: {
      const port::Identity awaited = thread->monitor->identity;
      if (awaited == thread->identity()) return "sleeps";
      const port::Visit* const visit = thread->visit;
      if (visit != nullptr && visit->identity == awaited &&
          !machine_->graves.contains(&visit->plate)) {
        return "waits for " + visit->plate.describe() + visit->plate.describeHolder() + limit;
      }
      return (awaited.kind == Kind::task ? "waits for task " : "waits on ") + monitor() + limit;
    }
    case Awaits::permit:
      return "is parked" + limit;
    case Awaits::thread:
      return "waits for T" + std::to_string(thread->joinee->number) + " to end";
    default:
      return "waits in a pool's destructor for the workers to finish";
  }
}

namespace {

void makeNote(std::string_view key, std::string_view value, bool threw, SourceLine source) {
  Machine* const machine = Machine::stepping();
  if (machine == nullptr) return;
  const std::string text = std::string(key).append(" ").append(value);
  machine->awaitTurn(source);
  machine->report({.op = Op::note, .text = text, .threw = threw});
}

}  // namespace

void note(std::string_view key, std::string_view value, const char* file, int line) {
  makeNote(key, value, false, {file, line, ""});
}

void noteException(std::string_view call, std::string_view exception, const char* file, int line) {
  makeNote(call, exception, true, {file, line, ""});
}

void label(port::Identity object, std::string_view text) {
  if (Machine* const machine = Machine::current()) machine->label(object, text);
}

void failNextStart() { Machine::require("failNextStart()").self().nextStartFails = true; }

int currentThreadNumber() { return Machine::require("currentThreadNumber()").self().number; }

}  // namespace forkjoin::sim
