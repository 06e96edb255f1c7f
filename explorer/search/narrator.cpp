#include "narrator.hpp"

#include "designs.hpp"

#include <sstream>
#include <string_view>
#include <utility>

namespace forkjoin::sim {
namespace {

std::string placeOf(const SourceLine& source) {
  if (*source.file == '\0') return "";
  const std::string_view name = source.function;
  const std::string function =
      name.empty() || name == "operator()" ? "" : " in " + std::string(name);
  return function + " (" + toString(source) + ")";
}

// The program's locks are built on monitors, whose own `lock` and `unlock` would mislead.
std::string nameOf(const Step& step) {
  std::string line = toString(step);
  line.erase(0, line.find(' ') + 1);
  if (step.call != nullptr && step.op <= Op::add) {
    const bool isUpdate = step.op == Op::xchg || step.op == Op::add;
    return "`" + (isUpdate ? line.replace(0, line.find(' '), step.call) : line) + "`";
  }
  const bool isOnMonitor = step.op >= Op::lock && step.op <= Op::wake && !step.object.isNull();
  if (step.call != nullptr && isOnMonitor)
    return "`" + std::string(step.call) + "` on " + toString(step.object);
  if (isOnMonitor && step.object.kind == Kind::other && authorOf(step.source).design == nullptr) {
    return "the library's own use of " + toString(step.object);
  }
  return "`" + line + "`";
}

std::string labelOf(Name object, const Simulation& simulation) {
  std::string text;
  if (object.kind != Kind::other && object.kind != Kind::variable) return text;
  for (const Label& label : simulation.labels()) {
    if (label.object == object) text = " \"" + label.text + "\"";
  }
  return text;
}

const char* openingFor(Readiness readiness) {
  if (readiness == Readiness::timed) return "times out and runs";
  return readiness == Readiness::parked ? "wakes spuriously and runs" : "runs";
}

}  // namespace

void Narrator::switching(const Choice& choice, int chosen) {
  if (spinning_) return;
  const Readiness readiness = choice.readinessOf(chosen);
  if (chosen == choice.previous && readiness == Readiness::ready) return;
  if (!turns_.empty()) {
    turns_.back().preempted = choice.readinessOf(choice.previous) == Readiness::ready;
  }
  turns_.push_back({.thread = chosen, .opening = openingFor(readiness)});
}

void Narrator::stepped(const Step& step, bool spinning) {
  spinning_ = spinning;
  if (spinning) return;
  if (turns_.back().thread != step.thread) turns_.push_back({.thread = step.thread});

  Turn& turn = turns_.back();
  ++turn.steps;
  turn.lastOp = step.op;
  turn.lastSource = step.source;
  turn.lastObject = step.object;
  turn.lastStep = nameOf(step);
  if (const char* const liberty = std::exchange(libertyOfNextStep_, nullptr)) {
    turn.liberties += std::string("    ") + liberty + placeOf(step.source) + '\n';
  }
}

void Narrator::took(const TakenLiberty& liberty) {
  if (liberty.kind == Liberty::weakFailure)
    libertyOfNextStep_ = "Its compare_exchange_weak fails for no reason";
  if (liberty.kind == Liberty::spuriousWake)
    libertyOfNextStep_ = "Its wait ends spuriously, with no notification";
  if (liberty.kind == Liberty::otherWaiter)
    libertyOfNextStep_ = "Its notify_one passes over the thread that has waited longest";
  if (liberty.kind == Liberty::persistence)
    libertyOfNextStep_ = "It goes on polling, and no other thread runs";
}

std::string Narrator::describeSchedule(const Simulation& simulation) const {
  constexpr std::size_t kMostTurns = 40;
  std::ostringstream text;
  const std::size_t skipped = turns_.size() > kMostTurns ? turns_.size() - kMostTurns : 0;
  if (skipped > 0) text << "  (" << skipped << " earlier turns)\n";

  for (std::size_t i = skipped; i < turns_.size(); ++i) {
    const Turn& turn = turns_[i];
    if (turn.steps == 0) {
      text << "  T" << turn.thread << " goes on from its last step\n";
      continue;
    }
    text << "  T" << turn.thread << ' ' << turn.opening << ' ' << turn.steps
         << (turn.steps == 1 ? " step" : " steps");
    if (turn.lastOp == Op::end) {
      text << ", and ends\n" << turn.liberties;
      continue;
    }
    const bool waits = turn.lastOp == Op::park || turn.lastOp == Op::wait;
    text << (turn.preempted ? ", and is preempted after "
             : waits        ? ", and waits: "
                            : ", up to ")
         << turn.lastStep << labelOf(turn.lastObject, simulation) << placeOf(turn.lastSource)
         << '\n'
         << turn.liberties;
  }
  if (spinning_) text << "  From there on the threads take turns, and nothing changes.\n";
  return text.str();
}

std::string Narrator::explain(const Simulation& simulation,
                              const std::vector<std::string>& context) const {
  std::ostringstream text;
  const std::vector<ThreadStatus> threads = simulation.liveThreads();
  if (!threads.empty()) text << "Threads:\n";
  for (const ThreadStatus& thread : threads) {
    text << "  T" << thread.number << " (" << simulation.threadName(thread.number) << ") "
         << simulation.describeWait(thread.number) << placeOf(thread.source) << '\n';
  }
  if (!context.empty()) text << "Calls that have not returned:\n";
  for (const std::string& line : context) text << "  " << line << '\n';
  for (const PoolSnapshot& pool : simulation.pools()) {
    if (!pool.queues.empty()) text << pool.toString();
  }
  text << "Schedule:\n" << describeSchedule(simulation);
  return text.str();
}

}  // namespace forkjoin::sim
