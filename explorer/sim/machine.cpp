#include "machine.hpp"

#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>

namespace forkjoin {
namespace {

constinit port::Locals hostLocals;

}  // namespace

constinit port::Locals* port::runningLocals = &hostLocals;

namespace sim {
namespace {

void requireCapacity(const std::optional<std::int32_t>& capacity) {
  if (!capacity || (*capacity >= 4 && std::has_single_bit(static_cast<unsigned>(*capacity))))
    return;
  throw std::invalid_argument("a queue capacity must be a power of two and at least 4, not " +
                              std::to_string(*capacity));
}

}  // namespace

Machine::Machine(Settings given) : settings(given) {
  if (current_ != nullptr) throw std::logic_error("only one simulation can exist at a time");
  requireCapacity(settings.initialCapacity);
  requireCapacity(settings.maximumCapacity);
  if (settings.processors < 1) throw std::invalid_argument("a simulation needs a processor");
  port::releaseLocals();  // the host's hazard slots belong to another domain
  port::isShadowing = false;
  ownThread_ = std::this_thread::get_id();
  outsidersFile_ = nullptr;
  current_ = this;
}

// Destroying one singleton may create another.
Machine::~Machine() {
  uncaught.clear();
  port::releaseLocals();
  while (!singletons.empty()) {
    std::shared_ptr<void> last = std::move(singletons.back().second);
    singletons.pop_back();
    last.reset();
    port::releaseLocals();
  }
  current_ = nullptr;
}

Machine& Machine::require(const char* action) {
  if (Machine* const machine = stepping()) return *machine;
  throw std::logic_error(std::string(action) +
                         " needs a simulated thread: this code is linked to forkjoin::sim, so run "
                         "it inside forkjoin::explore");
}

void Machine::noteOutsider(const SourceLine& source) {
  if (isOwnThread()) return;
  outsidersLine_ = source.line;
  outsidersFile_ = source.file;
}

int Machine::decide(Liberty liberty, int most) {
  if (most == 0) return 0;
  return consult([&](Scheduler& scheduler) { return scheduler.takes(liberty, most); });
}

void Machine::offerPause() {
  if (settings.isScenario || !std::exchange(self().mayPause, false)) return;
  if (roster.ready().size() > 1 && decide(Liberty::pause, 1) != 0) awaitTurn(self().source);
}

void Machine::stopForMisuse(const std::string& deed) {
  if (settings.switchedOff.has(port::Switch::misuseIsFound)) return;
  misuse = titleOf(self().number) + " " + deed;
  awaitTurn(self().source);
}

std::string Machine::titleOf(int thread) const {
  return "T" + std::to_string(thread) + " (" + findThread(thread)->name() + ")";
}

void Machine::dismantle(std::unique_ptr<Machine> machine) {
  if (machine->live.empty()) return;

  for (SimThread* const thread : machine->live) {
    machine->rootsOfStuckThreads_.push_back(thread->fiber->copyRoots());
    thread->fiber->abandon();
    thread->fiber.reset();
  }
  machine->numbers_ = {};
  machine->graves = {};
  machine->tenants_ = {};
  machine->causality = {};
  port::releaseLocals();
  current_ = nullptr;
  static auto* const stuckMachines = new std::vector<Machine*>();
  stuckMachines->push_back(machine.release());
}

bool Machine::run(Scheduler& scheduler, std::function<void()> body) {
  if (scheduler_ != nullptr) throw std::logic_error("the simulation is already running");
  if (!body) throw std::invalid_argument("the body of a simulation is null");

  const auto main = port::make<SimThread>();
  main->setName("main");
  auto guardedBody = [body = std::move(body)] {
    if (const auto failure = port::attempt(body))
      port::reportUncaught("main", failure->exception());
  };
  launch(*main, port::Runnable(std::move(guardedBody)), 0);

  for (const SimThread* const thread : live) reconsider(*thread);
  scheduler_ = &scheduler;
  if (SimThread* const first = chooseNext()) {
    host_.switchTo(makeRunning(first));
    afterSwitch();
  }
  makeRunning(nullptr);
  scheduler_ = nullptr;
  if (schedulerFailure_) std::rethrow_exception(std::exchange(schedulerFailure_, nullptr));
  return live.empty();
}

void Machine::launch(SimThread& thread, port::Runnable body, std::size_t stackSize) {
  thread.fiber = std::make_unique<Fiber>(threadMain, stackSize);
  thread.body = std::move(body);
  thread.number = nameOf(thread.identity()).number;
  thread.started = true;
  thread.locals.thread = port::Ref<SimThread>(&thread).detach();
  entryFor(threads_, thread.number) = port::Ref<SimThread>(&thread);
  live.push_back(&thread);
  reconsider(thread);
  if (stepping_ == nullptr) return;
  causality.onStart(self().number, thread.number);
  thread.shadow.touch(port::Touch::update, std::memory_order_relaxed);
}

void Machine::threadMain() {
  Machine& machine = *current_;
  SimThread& self = machine.self();
  self.fiber->arrive();
  machine.afterSwitch();
  machine.report({.op = Op::begin});
  errno = 0;

  std::exchange(self.body, {})();
  port::releaseLocals();

  machine.awaitTurn({});
  self.ended = true;
  self.shadow.touch(port::Touch::update, std::memory_order_release);
  machine.noteChangeOfWait(self);
  std::erase(machine.live, &self);
  machine.roster.remove(self.number);
  for (const SimThread* const joiner : self.joiners) machine.reconsider(*joiner);
  machine.report({.op = Op::end});

  // A fiber cannot free the stack that it stands on.
  Fiber& own = *self.fiber;
  SimThread* const next = machine.live.empty() ? nullptr : machine.chooseNext();
  // The scheduler has run on this thread since, and a snapshot takes hazard slots.
  machine.consult([](Scheduler& /*scheduler*/) {
    port::releaseLocals();
    return true;
  });
  machine.exitedFiber_ = std::move(self.fiber);
  own.exitTo(machine.makeRunning(next));
}

// The thread is left where it stands, since the objects that it holds may be half of each kind.
void Machine::refuseNativeCode() {
  Machine& machine = *current_;
  const SimThread& self = machine.self();
  const std::string place = toString(self.source);
  machine.schedulerFailure_ = std::make_exception_ptr(std::logic_error(
      machine.titleOf(self.number) + " called the native back end" +
      (place.empty() ? "" : " after its step at " + place) +
      ", which the explorer cannot see. If an inline function or a class is compiled for both back "
      "ends, the linker keeps only one copy: build the explored code into a program of its own"));
  self.fiber->switchTo(machine.makeRunning(nullptr));
}

// Where those who can end its wait will look for it.
std::vector<SimThread*>* Machine::queueOf(const SimThread& thread) {
  switch (thread.awaits) {
    case Awaits::monitor:
    case Awaits::notification:
      thread.monitor->shadow.touch(port::Touch::read, std::memory_order_relaxed);
      return &thread.monitor->waiters;
    case Awaits::thread:
      thread.joinee->shadow.touch(port::Touch::read, std::memory_order_relaxed);
      return &thread.joinee->joiners;
    case Awaits::condition:
      return &awaitingConditions_;
    default:
      return nullptr;
  }
}

void Machine::awaitTurn(const SourceLine& source, Awaits awaits) {
  SimThread& caller = self();
  caller.source = source;
  caller.awaits = awaits;
  std::vector<SimThread*>* const queue = queueOf(caller);
  if (queue != nullptr) queue->push_back(&caller);
  if (awaits != Awaits::nothing) noteChangeOfWait(caller);
  if (awaits != Awaits::condition) reconsider(caller);

  SimThread* const next = chooseNext();
  if (next != &caller) {
    const int ownErrno = errno;
    caller.fiber->switchTo(makeRunning(next));
    afterSwitch();
    errno = ownErrno;
  }
  caller.awaits = Awaits::nothing;
  if (awaits != Awaits::nothing) noteChangeOfWait(caller);
  if (queue != nullptr) std::erase(*queue, &caller);
}

void Machine::reconsider(const SimThread& thread) {
  if (!thread.isAlive()) return;
  const ThreadStatus status = statusOf(thread);
  if (recordsFootprints && &thread != running_) {
    const ThreadStatus* const before = roster.find(thread.number);
    if (before == nullptr || before->readiness != status.readiness) noteChangeOfWait(thread);
  }
  roster.update(status);
}

// Null is the host.
Fiber& Machine::makeRunning(SimThread* next) {
  running_ = next;
  setStepping(next != nullptr);
  port::runningLocals = next == nullptr ? &hostLocals : &next->locals;
  return next == nullptr ? host_ : *next->fiber;
}

void Machine::afterSwitch() { exitedFiber_.reset(); }

SimThread* Machine::chooseNext() {
  if (const char* const file = outsidersFile_; file != nullptr && !misuse) {
    misuse =
        "a thread that the explorer did not start, such as a std::thread, uses a simulated object "
        "at " +
        toString(SourceLine{file, outsidersLine_}) + ". Start it as a forkjoin::Thread";
  }
  if (schedulerFailure_ || misuse) return nullptr;
  const auto isNearTimeout = [this](const SimThread* thread) {
    constexpr std::int64_t kNearSteps = 500;
    return thread->deadline && *thread->deadline - now <= kNearSteps * settings.nanosPerStep;
  };
  return consult([&](Scheduler& scheduler) -> SimThread* {
    for (const SimThread* const thread : awaitingConditions_) reconsider(*thread);
    if (recordsFootprints && std::any_of(live.begin(), live.end(), isNearTimeout)) {
      use({Use::kTimeoutNear, false});
    }
    for (const ThreadStatus* due = roster.earliestTimeout(); due != nullptr && due->deadline <= now;
         due = roster.earliestTimeout()) {
      reconsider(*findThread(due->number));
    }

    const int number = scheduler.pick(roster.all());
    if (number == Scheduler::kStop) return nullptr;
    footprint.clear();
    lastFlip_ = {};
    const ThreadStatus* const chosen = roster.find(number);
    if (chosen != nullptr && chosen->readiness != Readiness::blocked) {
      return threads_[static_cast<std::size_t>(number)].get();
    }
    throw std::logic_error("the scheduler chose T" + std::to_string(number) + ", which cannot run");
  });
}

void Machine::report(Step step) {
  step.thread = self().number;
  step.source = self().source;
  step.time = now;
  if (const port::Visit* const visit = self().visit) step.call = visit->call;
  self().mayPause = true;
  self().next.reset();
  ++steps;
  now = (port::Long(now) + settings.nanosPerStep).value();
  consult([&](Scheduler& scheduler) {
    scheduler.onStep(step);
    return true;
  });
}

Readiness Machine::readinessOf(const SimThread& thread) const {
  const auto readyIf = [](bool ready) { return ready ? Readiness::ready : Readiness::blocked; };
  const auto byDeadline = [&](Readiness withoutOne) {
    if (!thread.deadline) return withoutOne;
    return *thread.deadline <= now ? Readiness::ready : Readiness::timed;
  };

  switch (thread.awaits) {
    case Awaits::nothing:
      return Readiness::ready;
    case Awaits::monitor:
      return readyIf(thread.monitor->holder == nullptr);
    case Awaits::notification:
      if (thread.monitor->holder != nullptr) return Readiness::blocked;
      return thread.notified || thread.interrupted ? Readiness::ready
                                                   : byDeadline(Readiness::blocked);
    case Awaits::permit:
      return thread.permit || thread.interrupted ? Readiness::ready : byDeadline(Readiness::parked);
    case Awaits::thread:
      return readyIf(!thread.joinee->isAlive());
    case Awaits::condition:
      return readyIf((*thread.condition)());
  }
  return Readiness::blocked;
}

ThreadStatus Machine::statusOf(const SimThread& thread) const {
  return {.number = thread.number,
          .readiness = readinessOf(thread),
          .deadline = thread.deadline.value_or(0),
          .isWorker = static_cast<bool>(thread.group),
          .source = thread.source,
          .isAsleep = thread.awaits == Awaits::notification &&
                      thread.monitor->identity == thread.identity()};
}

bool Machine::isWaiting(const SimThread& thread) const {
  if (thread.awaits == Awaits::notification || thread.awaits == Awaits::permit) return true;
  return thread.awaits == Awaits::condition || readinessOf(thread) == Readiness::blocked;
}

const SimThread* Machine::findThread(int number) const {
  const auto place = static_cast<std::size_t>(number);
  return place < threads_.size() ? threads_[place].get() : nullptr;
}

Monitor& Machine::monitorOf(port::Identity identity) {
  Monitor& monitor = monitors_[identity.serial];
  monitor.identity = identity;
  return monitor;
}

void Machine::setHolder(Monitor& monitor, const SimThread* holder) {
  monitor.holder = holder;
  const auto order = holder != nullptr ? std::memory_order_acquire : std::memory_order_release;
  const bool orders = monitor.identity.kind != Kind::variable;
  monitor.shadow.touch(port::Touch::update, orders ? order : std::memory_order_relaxed);
  for (const SimThread* const waiter : monitor.waiters) reconsider(*waiter);
}

void Machine::acquire(Monitor& monitor) { setHolder(monitor, running_); }
void Machine::release(Monitor& monitor) { setHolder(monitor, nullptr); }

Value Machine::valueOf(const port::Operand& operand) {
  if (const auto* const number = std::get_if<std::int64_t>(&operand)) return numberValue(*number);
  const auto* const object = std::get_if<port::Identity>(&operand);
  if (object == nullptr) return {};
  return {.type = Value::Type::object, .object = nameOf(*object)};
}

Name Machine::nameOf(port::Identity identity) {
  if (identity.serial == 0) return {};
  const auto [entry, isNew] = numbers_.try_emplace(identity.serial);
  if (!isNew) return {identity.kind, entry->second};

  // A thread's number decides its random values and its turn.
  if (identity.kind == Kind::thread) {
    threadNumbersShadow_.touch(port::Touch::update, std::memory_order_relaxed);
  }
  entry->second = nextNumber_[identity.kind]++;
  const Name name{identity.kind, entry->second};
  if (auto early = labelsOfUnnamed_.extract(identity.serial)) {
    labels.push_back({name, std::move(early.mapped())});
  }
  return name;
}

// It must not give the object a name, since names go by first appearance in a step.
void Machine::label(port::Identity identity, std::string_view text) {
  if (numbers_.contains(identity.serial)) {
    labels.push_back({nameOf(identity), std::string(text)});
  } else {
    labelsOfUnnamed_[identity.serial] = text;
  }
}

}  // namespace sim
}  // namespace forkjoin
