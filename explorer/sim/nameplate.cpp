// The names and the lives of the program's locks and variables, and their misuse.
#include "machine.hpp"

#include <forkjoin/port/base/process.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>

#include <mutex>
#include <set>
#include <string>

namespace forkjoin::inline simulated::port {
namespace {

// A report may name an object that has gone, so each different name is kept for good.
std::string_view keepName(std::string_view name) {
  static constinit NeverDestroyed<std::mutex> mutex;
  static auto* const names = new std::set<std::string, std::less<>>();
  const std::lock_guard lock(mutex.value);
  const auto known = names->find(name);
  return known != names->end() ? *known : *names->emplace(name).first;
}

std::string callAt(const char* call, Site site) {
  return std::string(call) + " (" + toString(site) + ")";
}

}  // namespace

void Nameplate::setName(std::string_view name) {
  name_ = keepName(name);
  labelledInRun_ = 0;
}

void Nameplate::noteBirth() const {
  if (sim::Machine* const machine = sim::Machine::onThisThread()) machine->graves.erase(this);
}

void Nameplate::noteDeath() const {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return;
  aliveShadow_.touch(Touch::write, std::memory_order_relaxed);
  if (holder_ >= 0 && usedInRun_ == machine->serial) {
    reportMisuse("destroys", describeHolder() + " while it is held");
  }
  for (const sim::SimThread* const thread : machine->live) {
    for (const Visit* visit = thread->visit; visit != nullptr; visit = visit->outer) {
      if (&visit->plate != this || !visit->needsOwner) continue;
      reportMisuse("destroys", " while " + machine->titleOf(thread->number) + " is in its " +
                                   callAt(visit->call, visit->site));
    }
  }
  machine->graves[this] = {noun_, name_, declared_, machine->self().number};
}

void Nameplate::reportMisuse(const std::string& deed, const std::string& circumstance) const {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->stopForMisuse(deed + " " + describe() + circumstance);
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

void Nameplate::setFree(bool wasHeld, Site site) {
  const sim::Machine* const machine = sim::Machine::stepping();
  if (!wasHeld) {
    reportMisuse("unlocks", ", which nobody holds, at " + toString(site));
  } else if (machine != nullptr && holder_ >= 0 && holder_ != machine->self().number) {
    reportMisuse("unlocks", describeHolder() + " at " + toString(site));
  }
  holder_ = -1;
}

std::string Nameplate::describe(const char* noun, std::string_view name, Site declared) {
  if (!name.empty()) return std::string(noun).append(" \"").append(name).append("\"");
  return std::string("the ") + noun + " made at " + toString(declared);
}

std::string Nameplate::describeHolder() const {
  if (holder_ < 0) return "";
  return ", which T" + std::to_string(holder_) + " locked at " + toString(heldSince_) + ",";
}

Visit::Visit(const Nameplate& ownersPlate, const Object& owner, const char* method, Site where)
    : plate(ownersPlate), call(method), site(where) {
  if (begin()) introduce(owner.identity());
}

Visit::Visit(const Nameplate& ownersPlate, Identity& owner, const char* method, Site where)
    : plate(ownersPlate), call(method), site(where) {
  if (!begin()) return;
  if (owner.serial == 0) owner = Identity(Kind::variable);
  introduce(owner);
}

// Returns whether the caller is a simulated thread.
bool Visit::begin() {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) {
    sim::Machine::noteOutsider(site);
    return false;
  }
  if (const auto found = machine->graves.find(&plate); found != machine->graves.end()) {
    const sim::Grave& grave = found->second;
    machine->self().source = site;
    machine->stopForMisuse("calls " + callAt(call, site) + " on " +
                           Nameplate::describe(grave.noun, grave.name, grave.declared) +
                           ", which " + machine->titleOf(grave.destroyer) + " has destroyed");
  }
  outer = std::exchange(machine->self().visit, this);
  return true;
}

void Visit::introduce(Identity owner) {
  sim::Machine& machine = *sim::Machine::stepping();
  identity = owner;
  if (machine.recordsFootprints) plate.aliveShadow_.touch(Touch::read, std::memory_order_relaxed);
  if (!plate.name_.empty() &&
      std::exchange(plate.labelledInRun_, machine.serial) != machine.serial) {
    machine.label(owner, plate.name_);
  }
}

Visit::~Visit() {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return;
  machine->self().visit = outer;
  if (needsOwner && machine->recordsFootprints && isOn(Switch::misuseIsFound)) {
    plate.aliveShadow_.touch(Touch::read, std::memory_order_relaxed);
  }
  if (outer == nullptr) machine->offerPause();
}

bool Visit::endsSpuriously() {
  sim::Machine* const machine = sim::Machine::stepping();
  return machine != nullptr && machine->decide(sim::Liberty::spuriousWake, 1) != 0;
}

std::size_t Visit::chooseWaiter(std::size_t waiters) {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return 0;
  const int most = static_cast<int>(waiters) - 1;
  return static_cast<std::size_t>(machine->decide(sim::Liberty::otherWaiter, most));
}

}  // namespace forkjoin::inline simulated::port
