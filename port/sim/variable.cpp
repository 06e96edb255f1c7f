// The steps of the program's own variables, and the names of those and of its locks.
#include "../waiting.hpp"
#include "machine.hpp"

#include <forkjoin/atomic.hpp>
#include <forkjoin/port/monitor.hpp>
#include <forkjoin/port/nameplate.hpp>
#include <forkjoin/port/process.hpp>

#include <mutex>
#include <set>
#include <string>

namespace forkjoin::inline simulated {
namespace port {
namespace {

// A plate has no destructor, so each different name is kept for good.
std::string_view keepName(std::string_view name) {
  static constinit NeverDestroyed<std::mutex> mutex;
  static auto* const names = new std::set<std::string, std::less<>>();
  const std::lock_guard lock(mutex.value);
  const auto known = names->find(name);
  return known != names->end() ? *known : *names->emplace(name).first;
}

const char* nameOfOrder(std::optional<std::memory_order> order) {
  if (!order) return "plain";
  switch (*order) {
    case std::memory_order_relaxed:
      return "relaxed";
    case std::memory_order_consume:
    case std::memory_order_acquire:
      return "acquire";
    case std::memory_order_release:
      return "release";
    case std::memory_order_acq_rel:
      return "acq_rel";
    default:
      return "seq_cst";
  }
}

}  // namespace

void Nameplate::setName(std::string_view name) {
  name_ = keepName(name);
  labelledInRun_ = 0;
}

void Nameplate::introduce(const Object& owner) const {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return;
  machine->self().subject = {owner.identity(), this};
  if (!name_.empty() && std::exchange(labelledInRun_, machine->serial) != machine->serial) {
    machine->label(owner.identity(), name_);
  }
}

bool Nameplate::outlivedRun() {
  const sim::Machine* const machine = sim::Machine::stepping();
  const std::uint64_t run = machine == nullptr ? 0 : machine->serial;
  const std::uint64_t before = std::exchange(usedInRun_, run);
  return before != 0 && before != run;
}

void Nameplate::setHeld(Site site) {
  const sim::Machine* const machine = sim::Machine::stepping();
  holder_ = machine == nullptr ? -1 : machine->self().number;
  heldSince_ = site;
}

std::string Nameplate::describe() const {
  if (!name_.empty()) return std::string(noun_).append(" \"").append(name_).append("\"");
  return std::string("the ") + noun_ + " made at " + toString(declared_);
}

std::string Nameplate::describeHolder() const {
  if (holder_ < 0) return "";
  return ", which T" + std::to_string(holder_) + " locked at " + toString(heldSince_) + ",";
}

Operand operandOfAddress(std::uintptr_t address) {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr || address == 0) return Identity();
  return machine->pointees.try_emplace(address, Kind::other).first->second;
}

Object Variable::introduce() const {
  if (identity_.serial == 0) identity_ = Identity(Kind::variable);
  const Object self(identity_);
  plate_.introduce(self);
  return self;
}

void Variable::initialise() const {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->accessPlain(shadow_, plate_, {.writes = true, .source = plate_.declared()});
  }
}

void Variable::endStep(const Access& access) const {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return;
  const Identity identity = introduce().identity();
  if (access.order) {
    shadow_.touch(access.touch, *access.order);
  } else {
    machine->accessPlain(shadow_, plate_,
                         {.writes = access.touch != Touch::read,
                          .source = machine->self().source,
                          .step = machine->steps});
  }
  const char* const outcome = access.touch == Touch::update ? "ok" : "fail";
  machine->report({.op = access.op,
                   .object = machine->nameOf(identity),
                   .kind = nameOfOrder(access.order),
                   .values = {machine->valueOf(access.first), machine->valueOf(access.second)},
                   .result = access.op == Op::cas ? outcome : nullptr,
                   .changesVariable = access.changes});
}

// The monitor stands for the kernel's queue of waiters, and orders nothing.
void Variable::awaitNotification(const std::function<bool()>& isUnchanged, Site site) const {
  awaitUninterruptibly(introduce(), site, [&] {
    shadow_.touch(Touch::read, std::memory_order_relaxed);
    return !isUnchanged();
  });
}

void Variable::notifyWaiters(Site site) const { notifyAllOn(introduce(), site); }

}  // namespace port

void atomic_thread_fence(std::memory_order order) {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->causality.onFence(machine->self().number, order);
  }
}

}  // namespace forkjoin::inline simulated
