// The steps of the program's own variables.
#include <forkjoin/port/jvm/waiting.hpp>
#include "machine.hpp"

#include <forkjoin/atomic.hpp>
#include <forkjoin/port/jvm/monitor.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace forkjoin::inline simulated {
namespace port {
namespace {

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

Operand operandOfAddress(std::uintptr_t address) {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr || address == 0) return Identity();
  return machine->pointees.try_emplace(address, Kind::other).first->second;
}

void Variable::requireOrder(Touch how, std::memory_order order, const Visit& visit) const {
  const bool isAllowed = order == std::memory_order_relaxed || order == std::memory_order_seq_cst ||
                         (order != std::memory_order_acq_rel &&
                          (order == std::memory_order_release) == (how == Touch::write));
  if (isAllowed) return;
  plate_.reportMisuse(std::string("calls ") + visit.call + " on",
                      " at " + toString(visit.site) + " with the order " + nameOfOrder(order) +
                          ", which the standard forbids for a " +
                          (how == Touch::write ? "store" : "load"));
}

int Variable::chooseStore(std::memory_order order, std::span<std::byte> seen) const {
  sim::Machine* const machine = sim::Machine::stepping();
  return machine == nullptr ? 0 : machine->chooseStore(shadow_, plate_, order, seen);
}

bool Variable::failsSpuriously() {
  sim::Machine* const machine = sim::Machine::stepping();
  return machine != nullptr && machine->decide(sim::Liberty::weakFailure, 1) != 0;
}

void Variable::writeWithoutStep(Write write, Site site) const {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->writePlainWithoutStep(shadow_, plate_, write, site);
  }
}

void Variable::endStep(const Access& access) const {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return;
  const sim::Race::Access place{.writes = access.touch != Touch::read,
                                .source = machine->self().source,
                                .step = machine->steps};
  if (access.order) {
    machine->accessAtomic(shadow_, access, place);
  } else {
    machine->accessPlain(shadow_, plate_, place);
  }
  const char* const outcome = access.touch == Touch::update ? "ok" : "fail";
  const char* const staleness = access.age > 0 ? "stale" : nullptr;
  machine->report({.op = access.op,
                   .object = machine->nameOf(identity_),
                   .kind = nameOfOrder(access.order),
                   .values = {machine->valueOf(access.first), machine->valueOf(access.second)},
                   .result = access.op == Op::cas ? outcome : staleness,
                   .changesVariable = access.changes});
  // Raw data that is near a `Plain` has a race anyway.
  if (!access.order) machine->self().mayPause = false;
}

// The monitor stands for the kernel's queue of waiters, and orders nothing.
void Variable::awaitNotification(const std::function<bool()>& isUnchanged, Site site) const {
  awaitUninterruptibly(Object(identity_), site, [&] {
    shadow_.touch(Touch::read, std::memory_order_relaxed);
    return !isUnchanged();
  });
}

void Variable::notifyAll(Site site) const {
  const Visit visit = begin("notify_all", site);
  notifyAllOn(Object(identity_), site);
}

// The others are put back to sleep before any of them can run.
void Variable::notifyOne(Site site) const {
  const Visit visit = begin("notify_one", site);
  Synchronized monitor(Object(identity_), site);
  sim::Machine* const machine = sim::Machine::stepping();
  std::vector<sim::SimThread*> asleep;
  if (machine != nullptr && isOn(Switch::notifyOneWakesOne)) {
    for (sim::SimThread* const waiter : machine->monitorOf(identity_).waiters) {
      if (waiter->awaits == sim::Awaits::notification && !waiter->notified)
        asleep.push_back(waiter);
    }
  }
  monitor.notifyAll(site);
  if (asleep.empty()) return;
  const sim::SimThread* const chosen = asleep[Visit::chooseWaiter(asleep.size())];
  for (sim::SimThread* const waiter : asleep) waiter->notified = waiter == chosen;
}

}  // namespace port

void atomic_thread_fence(std::memory_order order) {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->causality.onFence(machine->self().number, order);
  }
}

}  // namespace forkjoin::inline simulated
