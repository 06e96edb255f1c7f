// The steps of threads, monitors, the clock and chance.
#include "machine.hpp"

#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/memory/counted_word.hpp>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <system_error>

namespace forkjoin::inline simulated::port {
namespace {

using sim::Awaits;
using sim::numberValue;
using sim::SimThread;

// A step that cannot block: `act` does it and says what it was. Outside a run, only `act` is left.
template <class Act>
void stepOn(Identity object, Op op, Site site, Act act) {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine != nullptr) machine->awaitTurn(site);
  const sim::Value value = act();
  if (machine != nullptr) {
    machine->report({.op = op, .object = machine->nameOf(object), .values = {value}});
  }
}

std::optional<std::int64_t> deadlineAfter(sim::Machine& machine, Long nanos) {
  // A wait of a century or more never ends, and the clock stays clear of overflow.
  constexpr std::int64_t kLongest = std::numeric_limits<std::int64_t>::max() / 4;
  if (nanos == kForever || nanos > kLongest - machine.now) return std::nullopt;
  machine.use({sim::Use::kClock, false});
  return machine.now + std::max<std::int64_t>(nanos.value(), 0);
}

const char* timeOut(sim::Machine& machine, std::optional<std::int64_t> deadline) {
  machine.use({sim::Use::kClock, true});
  machine.now = std::max(machine.now, deadline.value_or(0));
  return "timeout";
}

// Gives `target` its permit, as an unpark and an interrupt both do.
sim::Value rouse(SimThread& target, bool interrupts) {
  target.shadow.touch(Touch::update, std::memory_order_release);
  if (!target.isAlive()) return {};
  target.permit = true;
  if (interrupts) target.interrupted = true;
  if (sim::Machine* const machine = sim::Machine::current()) machine->reconsider(target);
  return {};
}

bool takeInterrupt(SimThread& self) {
  self.shadow.touch(self.interrupted ? Touch::update : Touch::read,
                    self.interrupted ? std::memory_order_acquire : std::memory_order_relaxed);
  return std::exchange(self.interrupted, false);
}

}  // namespace

Ref<ThreadRecord> newThread() { return make<SimThread>(); }

ThreadRecord& currentThread() {
  if (locals().thread == nullptr) locals().thread = newThread().detach();
  return *locals().thread;
}

// The operating system does not know these threads.
std::shared_ptr<const ThreadSettings> captureThreadSettings() { return nullptr; }
void setOsName(ThreadRecord& /*thread*/, std::string_view /*name*/) noexcept {}

void startThread(ThreadRecord& thread, Runnable body, std::size_t stackSize, Site site) {
  sim::Machine& machine = sim::Machine::require("starting a thread");
  machine.awaitTurn(site);
  const Ref<Failure> failure = attempt([&] {
    if (std::exchange(machine.self().nextStartFails, false) ||
        machine.live.size() >= machine.settings.maxLiveThreads) {
      throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again),
                              "cannot start a thread");
    }
    machine.launch(SimThread::of(thread), std::move(body), stackSize);
  });
  machine.report({.op = Op::start,
                  .object = machine.nameOf(thread.identity()),
                  .result = failure ? "fail" : nullptr});
  if (failure) failure->rethrow();
  machine.offerPause();
}

void joinThread(ThreadRecord& thread, Site site) {
  if (sim::Machine::stepping() == nullptr && !SimThread::of(thread).isAlive()) return;
  sim::Machine& machine = sim::Machine::require("joining a thread");
  machine.self().joinee = &SimThread::of(thread);
  machine.awaitTurn(site, Awaits::thread);
  SimThread::of(thread).shadow.touch(Touch::read, std::memory_order_acquire);
  machine.report({.op = Op::join, .object = machine.nameOf(thread.identity())});
}

// The machine frees each stack itself.
void reapThread(ThreadRecord& /*thread*/) noexcept {}
void detachThread(ThreadRecord& /*thread*/) noexcept {}

void park(Long nanos, Site site) {
  sim::Machine& machine = sim::Machine::require("parking");
  SimThread& self = machine.self();
  stepOn({}, Op::park, site, [&] { return numberValue(nanos.value()); });
  self.deadline = deadlineAfter(machine, nanos);
  self.shadow.touch(Touch::read, std::memory_order_relaxed);
  machine.awaitTurn(site, Awaits::permit);

  self.shadow.touch(Touch::update, std::memory_order_acquire);
  const auto deadline = std::exchange(self.deadline, std::nullopt);
  const auto spurious = [](sim::Scheduler& scheduler) { return scheduler.wakesSpuriously(); };
  const bool hadPermit = std::exchange(self.permit, false);
  const char* cause = "intr";
  if (!self.interrupted) {
    const bool signalled = hadPermit || nanos == kForever || machine.consult(spurious);
    cause = signalled ? "signal" : timeOut(machine, deadline);
  }
  machine.report({.op = Op::wake, .result = cause});
}

bool askWorkerToTidy() noexcept { return false; }

// Nothing else runs while the group looks, so any number will do.
std::optional<std::uint64_t> parkTicket(const ThreadRecord& thread) {
  const SimThread& target = SimThread::of(thread);
  target.waitShadow.touch(Touch::read, std::memory_order_relaxed);
  if (target.awaits != Awaits::permit || target.permit || target.interrupted) return std::nullopt;
  return 1;
}

void unpark(ThreadRecord& thread, Site site) {
  stepOn(thread.identity(), Op::unpark, site, [&] { return rouse(SimThread::of(thread), false); });
  if (sim::Machine* const machine = sim::Machine::stepping()) machine->offerPause();
}

void interrupt(ThreadRecord& thread, Site site) {
  stepOn(thread.identity(), Op::intr, site, [&] { return rouse(SimThread::of(thread), true); });
}

bool isInterrupted(const ThreadRecord& thread, Site site) {
  bool flag = false;
  stepOn(thread.identity(), Op::isintr, site, [&, &target = SimThread::of(thread)] {
    flag = target.isAlive() && target.interrupted;
    target.shadow.touch(Touch::read, flag ? std::memory_order_acquire : std::memory_order_relaxed);
    return numberValue(flag ? 1 : 0);
  });
  return flag;
}

bool clearInterrupt(Site site) {
  if (sim::Machine::stepping() == nullptr) return false;
  bool flag = false;
  stepOn({}, Op::clrintr, site, [&] {
    flag = takeInterrupt(sim::Machine::stepping()->self());
    return numberValue(flag ? 1 : 0);
  });
  return flag;
}

ThreadState inspectThreadState(const ThreadRecord& thread) {
  const SimThread& target = SimThread::of(thread);
  target.waitShadow.touch(Touch::read, std::memory_order_relaxed);
  if (target.ended) target.shadow.touch(Touch::read, std::memory_order_acquire);
  if (!target.isAlive()) return target.ended ? ThreadState::terminated : ThreadState::unstarted;
  const sim::Machine* const machine = sim::Machine::current();
  return machine != nullptr && machine->isWaiting(target) ? ThreadState::waiting
                                                          : ThreadState::runnable;
}

ThreadState threadState(const ThreadRecord& thread, Site site) {
  ThreadState state{};
  stepOn(thread.identity(), Op::blocked, site, [&] {
    state = inspectThreadState(thread);
    return numberValue(state == ThreadState::waiting ? 1 : 0);
  });
  return state;
}

void yield(Site site) {
  stepOn({}, Op::yield, site, [] { return sim::Value(); });
}

void awaitCondition(const std::function<bool()>& holds, Site site) {
  if (sim::Machine::stepping() == nullptr && holds()) return;
  sim::Machine& machine = sim::Machine::require("destroying a pool that still has workers");
  machine.self().condition = &holds;
  machine.awaitTurn(site, Awaits::condition);
  holds();  // this time as the caller, whom its reads order
  machine.report({.op = Op::await});
}

// No pin spans a step, so no simulated thread ever meets one.
void waitForUnpin(unsigned /*attempt*/) noexcept { std::abort(); }

Long nanoTime(Site site) {
  std::int64_t time = sim::Machine::current() == nullptr ? 0 : sim::Machine::current()->now;
  stepOn({}, Op::time, site, [&] {
    if (sim::Machine* const machine = sim::Machine::stepping()) {
      machine->use({sim::Use::kClock, false});
      time = machine->consult([&](sim::Scheduler& inputs) { return inputs.time(machine->now); });
    }
    return numberValue(time);
  });
  return time;
}

Int nextRandom(RandomUse use, Site site) {
  static constexpr std::array kKinds = {"probe", "secondary", "seed"};
  const char* const kind = kKinds[static_cast<std::size_t>(use)];
  sim::Machine& machine = sim::Machine::require("submitting a task");
  machine.awaitTurn(site);
  const std::int32_t value = machine.consult(
      [&](sim::Scheduler& inputs) { return inputs.random(machine.self().number, kind); });
  machine.report({.op = Op::rand, .kind = kind, .values = {numberValue(value)}});
  return value;
}

void reportUncaught(const std::string& threadName, const std::exception_ptr& exception) noexcept {
  sim::Machine::current()->uncaught.push_back({threadName, exception, locals().worker != nullptr});
}

void watchFailure(const Failure& failure) noexcept {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine != nullptr) {
    machine->unseenFailures[failure.identity().serial] = describe(failure.exception());
  }
}

void markSeen(const Failure& failure) noexcept {
  sim::Machine* const machine = sim::Machine::current();
  if (machine != nullptr) machine->unseenFailures.erase(failure.identity().serial);
}

Synchronized::Synchronized(const Object& object, Site site)
    : identity_(object.identity()), site_(site) {
  sim::Machine* const machine = sim::Machine::stepping();
  if (machine == nullptr) return;
  sim::Monitor& monitor = machine->monitorOf(identity_);
  machine->self().monitor = &monitor;
  machine->self().next = {Op::lock, Location(identity_, nullptr)};
  const int holder = monitor.holder == nullptr ? -1 : monitor.holder->number;
  machine->awaitTurn(site, Awaits::monitor);
  machine->acquire(monitor);
  machine->report({.op = Op::lock, .object = machine->nameOf(identity_), .waitedFor = holder});
}

Synchronized::Synchronized(Lock& lock, Site site)
    : Synchronized(static_cast<const Object&>(lock), site) {}

Synchronized::~Synchronized() {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->self().next = {Op::unlock, Location(identity_, nullptr)};
  }
  stepOn(identity_, Op::unlock, site_, [this] {
    if (sim::Machine* const machine = sim::Machine::stepping()) {
      machine->release(machine->monitorOf(identity_));
    }
    return sim::Value();
  });
}

void Synchronized::notifyAll(Site site) {
  stepOn(identity_, Op::notify, site, [this] {
    sim::Machine* const machine = sim::Machine::current();
    if (machine == nullptr) return sim::Value();
    const sim::Monitor& monitor = machine->monitorOf(identity_);
    monitor.shadow.touch(Touch::update, std::memory_order_relaxed);
    for (SimThread* const waiter : monitor.waiters) {
      if (waiter->awaits == Awaits::notification) waiter->notified = true;
    }
    return sim::Value();
  });
}

bool Synchronized::waitQuietly(Long nanos, Site site) {
  sim::Machine& machine = sim::Machine::require("waiting");
  SimThread& self = machine.self();
  sim::Monitor& monitor = machine.monitorOf(identity_);
  stepOn(identity_, Op::wait, site, [&] {
    machine.release(monitor);
    return numberValue(nanos.value());
  });
  self.monitor = &monitor;
  self.shadow.touch(Touch::read, std::memory_order_relaxed);
  self.notified = false;
  self.deadline = deadlineAfter(machine, nanos);
  machine.awaitTurn(site, Awaits::notification);

  machine.acquire(monitor);
  const auto deadline = std::exchange(self.deadline, std::nullopt);
  const bool interrupted = !self.notified && takeInterrupt(self);
  const char* cause = interrupted ? "intr" : "signal";
  if (!self.notified && !interrupted) cause = timeOut(machine, deadline);
  machine.report({.op = Op::wake, .object = machine.nameOf(identity_), .result = cause});
  return !interrupted;
}

}  // namespace forkjoin::inline simulated::port
