// Sorts each step into start-up, work or shutdown, and tells of the costs that are events.
#include "analysis.hpp"

#include "wording.hpp"

#include <algorithm>

namespace forkjoin::tracing {

// By cause and not by time, since one worker starts while another works.
Phase Analysis::phaseOf(const sim::Step& step) {
  ThreadState& thread = self();
  const sim::Author& author = *credit_.author;
  if (step.object.kind == sim::Kind::pool && run_.pools.contains(step.object.number)) {
    thread.pool = &run_.pools.at(step.object.number);
  }
  if (author.method.activity != Activity::absent) thread.isNew = false;

  if (stopping_.contains(thread.pool)) return Phase::shutdown;
  if (author.does(about::kShutsDown) && shutDown_.contains(thread.pool)) return Phase::shutdown;
  const bool makesWorker = thread.creationEvent != kNone || step.op == sim::Op::start;
  if (thread.isNew || makesWorker || author.does(about::kSetsUp)) return Phase::startUp;
  return author.does(about::kServesCaller) ? thread.costPhase : Phase::work;
}

void Analysis::followCosts(const sim::Step& step) {
  const Phase phase = self().costPhase = phaseOf(step);
  const bool hasWaited = step.waitedFor != kNone;
  if (const auto refusal = run_.costs.enter(step, credit_, phase, {.lockWaits = hasWaited})) {
    if (run_.keepsSteps) tellRefusal(*refusal);
  }
  const about::Description* const design = credit_.author->design;
  if (hasWaited && design != nullptr && step.object.kind == sim::Kind::other) {
    tell(EventKind::lockWait,
         std::string("gets ") + design->fields.lock + ", after waiting for " +
             nameOf(step.waitedFor) + " to release it",
         step.waitedFor);
  }
}

// A refused worker asks again at once, so refusals with no other event of that thread between them
// are one event. It belongs at the first refusal's last step, which other threads have since
// passed.
void Analysis::tellRefusal(const Refusal& refusal) {
  ThreadState& thread = self();
  std::vector<Event>& events = run_.events;
  const auto last = std::find_if(events.rbegin(), events.rend(),
                                 [&](const Event& event) { return event.thread == thread_; });
  const bool repeats = last != events.rend() && last->kind == EventKind::denied;
  thread.refusalsInARow = repeats ? thread.refusalsInARow + 1 : 1;
  if (repeats) {
    last->text.erase(last->text.rfind('('));
    last->text += "(refused " + countOf(thread.refusalsInARow, "time") + ")";
    return;
  }

  const int step = static_cast<int>(refusal.lastStep);
  const auto place = std::ranges::upper_bound(events, step, {}, &Event::step);
  const auto shift = [index = place - events.begin()](int& later) { later += later >= index; };
  for (auto& [number, lane] : run_.lanes) shift(lane.startEvent);
  for (auto& [number, state] : threads_) shift(state.creationEvent);
  events.insert(place,
                {.step = step,
                 .thread = thread_,
                 .kind = EventKind::denied,
                 .text = std::string("may not block yet, since ") + refusal.why + " (refused once)",
                 .design = run_.at(step).design});
}

}  // namespace forkjoin::tracing
