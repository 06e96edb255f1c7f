// The steps that read and write memory, and the settings that the variants ask for.
#include "machine.hpp"

#include <forkjoin/port/base/observer.hpp>

#include <cstring>

namespace forkjoin::inline simulated::port {
namespace {

using sim::Machine;

constinit std::uint64_t lastSerial = 0;

// g++ names a function template with its arguments, and clang without.
const char* withoutTemplateArguments(const char* function) {
  const char* const arguments = std::strchr(function, '<');
  if (arguments == nullptr || std::string_view(function).starts_with("operator")) return function;
  static auto& names = *new std::map<const char*, std::string>();  // reports outlive any run
  return names.try_emplace(function, function, arguments).first->second.c_str();
}

}  // namespace

Identity::Identity(Kind ofKind) : serial(++lastSerial), kind(ofKind) {}

void beginStep(Site site) {
  site.function = withoutTemplateArguments(site.function);
  if (Machine* const machine = Machine::stepping()) {
    machine->awaitTurn(site);
  } else {
    Machine::noteOutsider(site);
  }
}

void beginStep(Op op, const Location& location, Site site) {
  if (Machine* const machine = Machine::stepping()) machine->self().next = {op, location};
  beginStep(site);
}

// Objects are named from left to right, and a braced list is evaluated in that order.
void endStep(Op op, const Location& location, Operand first, Operand second,
             std::optional<bool> won) {
  Machine* const machine = Machine::stepping();
  if (machine == nullptr) return;
  const char* const outcome = won == true ? "ok" : "fail";
  machine->report({.op = op,
                   .object = machine->nameOf(location.owner),
                   .field = location.field,
                   .index = location.index,
                   .values = {machine->valueOf(first), machine->valueOf(second)},
                   .result = won.has_value() ? outcome : nullptr});
}

void* findOrCreateSingleton(const void* key, std::shared_ptr<void> (*create)()) {
  static auto* const outsideAnySimulation = new decltype(Machine::singletons)();
  Machine* const machine = Machine::current();
  auto& singletons = machine == nullptr ? *outsideAnySimulation : machine->singletons;
  for (const auto& [existingKey, instance] : singletons) {
    if (existingKey == key) return instance.get();
  }
  std::shared_ptr<void> instance = create();
  return singletons.emplace_back(key, std::move(instance)).second.get();
}

PoolWatch::PoolWatch(const std::function<PoolSnapshot()>& snapshot) {
  if (Machine* const machine = Machine::current()) machine->pools.emplace_back(this, snapshot);
}

PoolWatch::~PoolWatch() {
  if (Machine* const machine = Machine::current()) {
    std::erase_if(machine->pools, [this](const auto& entry) { return entry.first == this; });
  }
}

std::int32_t initialCapacity(std::int32_t javaValue) {
  const Machine* const machine = Machine::current();
  return machine == nullptr ? javaValue : machine->settings.initialCapacity.value_or(javaValue);
}

std::int32_t maximumCapacity(std::int32_t javaValue) {
  const Machine* const machine = Machine::current();
  return machine == nullptr ? javaValue : machine->settings.maximumCapacity.value_or(javaValue);
}

bool isOn(Switch name) {
  const Machine* const machine = Machine::current();
  return machine == nullptr || !machine->settings.switchedOff.has(name);
}

void noteCorrected(Switch fault) {
  if (!isOn(fault)) Machine::current()->correctedFaults.add(fault);
}

bool allowsRepair(const vocabulary::Deed& deed) {
  Machine* const machine = Machine::stepping();
  return machine == nullptr ||
         machine->consult([&](sim::Scheduler& asked) { return asked.allowsRepair(deed); });
}

int availableProcessors() {
  const Machine* const machine = Machine::current();
  return machine == nullptr ? sim::Settings().processors : machine->settings.processors;
}

}  // namespace forkjoin::inline simulated::port
