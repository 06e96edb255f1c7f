// Sorts the steps, and follows joins.
#include "analysis.hpp"

#include "summary.hpp"
#include "wording.hpp"

#include <algorithm>

namespace forkjoin::tracing {

void Analysis::observe(const sim::Step& step, const sim::Simulation& simulation) {
  simulation_ = &simulation;
  if (!run_.keepsSteps) forgetLastStep();
  recordAccess(step);
  takeLabels();
  followClock(step);
  followMode();
  followCosts(step);

  if (step.field != nullptr) {
    if (author_.design != nullptr && step.object.kind != sim::Kind::other) onField(step);
  } else if (step.object.kind == sim::Kind::array) {
    onSlot(step);
  } else if (step.object.kind == sim::Kind::registry) {
    onRegistration(step);
  } else if (step.object.kind == sim::Kind::variable && step.op <= sim::Op::add) {
    tell(EventKind::access, deedOf(run_, step_));
  } else if (step.op == sim::Op::note) {
    onNote(step);
  } else {
    onThreadStep(step);
  }
  updateActivity(step);
}

void Analysis::recordAccess(const sim::Step& step) {
  const auto [site, isNew] = siteNumbers_.try_emplace({step.source.file, step.source.line},
                                                      static_cast<int>(run_.sites.size()));
  author_ = sim::authorOf(step.source);
  if (isNew) {
    const std::string place = sim::toString(step.source);
    run_.sites.push_back(
        {printable(place.substr(0, place.rfind(':'))), step.source.line, step.source.function});
  }
  step_ = ++run_.steps;
  thread_ = step.thread;
  followMethod(step);
  // The port's code, or a header that was compiled elsewhere, acts for the design that called it.
  if (author_.design == nullptr) author_.design = self().taker.design;
  if (!author_.does(about::kTakesForCaller)) self().taker = author_;

  Access& access = run_.keepsSteps ? run_.accesses.emplace_back() : run_.fewAccesses[step_];
  access = {step, printable(step.text), site->second, author_.design, credit_.method};
  access.step.text = {};
}

void Analysis::followMethod(const sim::Step& step) {
  credit_ = methods_.follow(step);
  auto& undecided = self().undecidedSteps;
  if (credit_.sharing != nullptr) undecided.emplace_back(step_, credit_);
  if (!credit_.decides) return;
  for (const auto& [earlier, credit] : std::exchange(undecided, {})) {
    if (Access* const access = run_.find(earlier)) access->method = credit.methodInViewOf(credit_);
  }
}

// Unless the summary needs one of its events.
void Analysis::forgetLastStep() {
  std::vector<Event>& events = run_.events;
  while (!events.empty() && !isSummarised(events.back().kind)) events.pop_back();
  if (events.empty() || events.back().step != step_) run_.fewAccesses.erase(step_);
}

// A step takes a microsecond, so any more is a jump to the end of somebody's wait.
void Analysis::followClock(const sim::Step& step) {
  constexpr std::int64_t kLongestStep = 1000;
  const std::int64_t passed = step.time - std::exchange(lastTime_, step.time);
  if (step_ > 1 && passed > kLongestStep) {
    tell(EventKind::clock, "jumps by " + durationOf(passed) + ", to " + durationOf(step.time));
  }
}

void Analysis::onNote(const sim::Step& step) {
  std::string text(step.text);
  text = step.threw ? "sees " + text.insert(text.find(' '), " throw") : wording_(text);
  if (!text.empty()) tell(EventKind::note, printable(text));
}

void Analysis::takeLabels() {
  if (justStarted_ != kNone) takeName(std::exchange(justStarted_, kNone));
  for (; labelsTaken_ < simulation_->labels().size(); ++labelsTaken_) {
    const sim::Label& given = simulation_->labels()[labelsTaken_];
    if (given.text.empty()) continue;
    if (given.object.kind != sim::Kind::task) {
      run_.otherLabels[sim::toString(given.object)] = printable(given.text);
      continue;
    }
    std::string& label = run_.labels[given.object.number];
    if (!label.empty()) --run_.labelUses[label];
    label = printable(given.text);
    ++run_.labelUses[label];
  }
}

Event& Analysis::tell(EventKind kind, std::string text, int other) {
  return run_.events.emplace_back(
      Event{step_, thread_, kind, std::move(text), other, Obstacle::none, author_.design});
}

void Analysis::onField(const sim::Step& step) {
  const std::string_view field = step.field;
  const about::Description::Fields& fields = author_.design->fields;
  if (step.object.kind == sim::Kind::pool) onPoolField(step);

  if (field == fields.base) {
    onIndex(step, queueOf(step.object).base);
  } else if (field == fields.top) {
    onIndex(step, queueOf(step.object).top);
  } else if (field == fields.array || field == fields.submissions) {
    Queue& queue = queueOf(step.object);
    run_.queueOfArray[step.values[0].object.number] = &queue;
    if (!isLoad(step) && !queue.entries.empty()) {
      tell(EventKind::grow, "doubles the array of " + queue.name);
    }
  } else if (field == fields.status) {
    onStatus(step);
  } else if (field == fields.joinedTask && !isLoad(step) && author_.does(about::kBeginsJoin)) {
    onCurrentJoin(step);
  }
}

// A join that has to search sets the field as it begins, and restores it as it ends.
void Analysis::onCurrentJoin(const sim::Step& step) {
  std::vector<Join>& joins = self().joins;
  const int task = step.values[0].object.number;
  const auto outer = std::find_if(joins.begin(), joins.end(),
                                  [task](const Join& join) { return join.task == task; });

  // A join that throws restores nothing, so several may end at once.
  if (task == kNone || (outer != joins.end() && outer + 1 != joins.end())) {
    joins.erase(task == kNone ? joins.begin() : outer + 1, joins.end());
    self().mode = Activity::running;
    self().phase = {};
  } else {
    joins.push_back({task});
    tell(EventKind::join, "joins " + mention(task) + locate(task).second);
  }
}

}  // namespace forkjoin::tracing
