#include "costs.hpp"

#include "run.hpp"

#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <functional>
#include <tuple>

namespace forkjoin::tracing {
namespace {

constexpr const char* kOutsideThePool = "(not the pool)";

// Leave to block is a CAS on `ctl` that, unlike a signal's, makes no more workers active.
bool grantsLeaveToBlock(const sim::Step& step, const about::Description* design) {
  if (design == nullptr || step.op != sim::Op::cas || hasFailed(step) || step.field == nullptr) {
    return false;
  }
  const auto active = [&](const sim::Value& ctl) { return design->active.signedIn(ctl.number); };
  return std::string_view(step.field) == design->fields.ctl &&
         active(step.values[1]) <= active(step.values[0]);
}

std::vector<NamedCounts> costliestFirst(const std::map<std::string, Counts>& byName) {
  std::vector<NamedCounts> list;
  for (const auto& [name, counts] : byName) list.push_back({name, counts});
  std::ranges::sort(list, [](const NamedCounts& one, const NamedCounts& other) {
    return std::tie(other.counts.picos, other.counts.steps, one.name) <
           std::tie(one.counts.picos, one.counts.steps, other.name);
  });
  return list;
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  for (const CountName& name : kCountNames) this->*name.member += other.*name.member;
  transfers += other.transfers;
  picos += other.picos;
  return *this;
}

bool CostBook::Field::operator<(const Field& other) const {
  if (name != other.name) return std::less<>()(name, other.name);
  return std::tie(owner, isElement) < std::tie(other.owner, other.isElement);
}

std::string CostBook::Field::toString() const {
  using enum sim::Kind;
  // JDK 7 keeps a deque's fields in its worker's thread.
  const std::map<sim::Kind, std::string> prefixes{
      {pool, "pool."}, {queue, "queue."}, {thread, "worker."}, {task, "task."}, {other, ""}};
  return prefixes.at(owner) + name + (isElement ? "[]" : "");
}

std::optional<Refusal> CostBook::enter(const sim::Step& step, const Credit& credit, Phase phase,
                                       Counts known) {
  ++steps_;
  ThreadState& thread = sim::entryFor(threads_, step.thread);
  const sim::Author& author = *credit.author;
  const bool isInLoop = author.does(about::kWaitsForLock);
  const bool wasInLoop = std::exchange(thread.isWaitingForLock, isInLoop);
  if (isInLoop) known.lockWaits = wasInLoop ? 0 : 1;

  known.steps = 1;
  known.accesses = step.op <= sim::Op::add;
  known.locked = sim::isLockedInstruction(step.op);
  known.failedCas = step.op == sim::Op::cas && hasFailed(step);
  known.probes =
      step.object.kind == sim::Kind::registry && author.method.activity == Activity::scanning;
  known.parks = step.op == sim::Op::park;
  known.wakeUps = step.op == sim::Op::unpark;

  addToMethod(thread, credit, phase, known);
  if (const auto field = fieldOf(step, author.design)) pageOf(phase).fields[*field] += known;
  return followRequest(step, credit, phase);
}

void CostBook::addToMethod(ThreadState& thread, const Credit& credit, Phase phase,
                           const Counts& counts) {
  if (credit.sharing != nullptr) {
    thread.undecided.push_back({credit, phase, counts});
    return;
  }
  pageOf(phase).methods[credit.method] += counts;
  if (!credit.decides) return;
  for (const Undecided& earlier : thread.undecided) {
    pageOf(earlier.phase).methods[earlier.credit.methodInViewOf(credit)] += earlier.counts;
  }
  thread.undecided.clear();
}

// No step says that a request was refused. It was if the thread asks again, or does something else,
// without having been given leave.
std::optional<Refusal> CostBook::followRequest(const sim::Step& step, const Credit& credit,
                                               Phase phase) {
  std::optional<Request>& request = sim::entryFor(threads_, step.thread).request;
  const sim::Author& author = *credit.author;
  const bool asks = author.does(about::kAsksToBlock);

  std::optional<Refusal> refusal;
  if (request && ((asks && step.source.line == request->firstLine) || author.design == nullptr ||
                  author.method.activity != Activity::absent)) {
    refusal = request->ifRefused;
    ++pageOf(request->phase).methods[refusal->method].refusals;
    request.reset();
  }
  if (asks && !request) request = Request{step.source.line, phase, {.method = credit.method}};
  if (request && grantsLeaveToBlock(step, author.design)) request.reset();

  if (request && std::string_view(credit.method) == request->ifRefused.method) {
    request->ifRefused.lastStep = steps_;
    request->ifRefused.why =
        author.design->whyRefused(step.field == nullptr ? "" : step.field, step.values[0].number);
  }
  return refusal;
}

std::optional<CostBook::Field> CostBook::fieldOf(const sim::Step& step,
                                                 const about::Description* design) {
  using enum sim::Kind;
  const auto holderOf = [this](sim::Name elements) -> Field& {
    return sim::entryFor(elements.kind == array ? arrays_ : registries_, elements.number);
  };
  if (step.object.kind == other || step.object.kind == variable) {
    const bool isPools = design != nullptr && !step.object.isNull();
    return isPools ? std::optional(Field{pool, design->fields.lock}) : std::nullopt;
  }
  if (step.field != nullptr) {
    const sim::Name value = step.values[0].object;
    if (!value.isNull() && (value.kind == array || value.kind == registry)) {
      holderOf(value) = {step.object.kind, step.field, true};
    }
    return Field{step.object.kind, step.field};
  }
  if (step.index >= 0) {
    const Field& holder = holderOf(step.object);
    return holder.name != nullptr ? holder : Field{other, "a new array", true};
  }
  const bool isOfMonitor = step.op >= sim::Op::lock && step.op <= sim::Op::wake;
  if (!isOfMonitor || step.object.kind == thread) return std::nullopt;
  return Field{step.object.kind, "(monitor)"};
}

PhaseCosts CostBook::of(Phase phase) const {
  const Page& page = pages_.at(static_cast<std::size_t>(phase));
  PhaseCosts costs;
  std::map<std::string, Counts> methods;
  const auto add = [&](const char* method, const Counts& counts) {
    methods[*method == '\0' ? kOutsideThePool : method] += counts;
    costs.total += counts;
  };
  for (const auto& [method, counts] : page.methods) add(method, counts);
  for (const ThreadState& thread : threads_) {
    for (const Undecided& step : thread.undecided) {
      if (step.phase == phase) add(step.credit.method, step.counts);
    }
  }
  std::map<std::string, Counts> fields;
  for (const auto& [field, counts] : page.fields) fields[field.toString()] += counts;

  costs.methods = costliestFirst(methods);
  costs.fields = costliestFirst(fields);
  return costs;
}

}  // namespace forkjoin::tracing
