#include "summary.hpp"

#include "wording.hpp"

#include <algorithm>
#include <array>

namespace forkjoin::tracing {
namespace {

std::string whatAJoinerDoes(const Event& event) {
  return std::string("A ") + event.design->title + " joiner " + event.design->onBuriedTask;
}

Reason whoNeedsASpare(const Event& spare) {
  switch (spare.obstacle) {
    case Obstacle::buried:
      return {"buried",
              "joined a task buried under another in its own deque. " + whatAJoinerDoes(spare)};
    case Obstacle::ownWork:
      return {"ownWork",
              "joined a task that was not in its deque, while others were. A joiner may help only "
              "if its deque is empty, so it blocks."};
    case Obstacle::helpRanOut:
      return {"helpRanOut", "joined a task, and helped it until there was nothing more to run."};
    case Obstacle::managedBlock:
      return {"managedBlock", "waited in managedBlock."};
    default:
      return {"nothingToHelp", "waited for a task and ran nothing to help it."};
  }
}

void countThreads(const Run& run, Summary& summary) {
  std::vector<std::pair<int, int>> changes;
  for (const auto& [number, lane] : run.lanes) {
    if (!lane.isWorker) continue;
    ++summary.createdThreads;
    changes.emplace_back(lane.activity.changes.front().first, 1);
    if (lane.activity.last() == Activity::absent) {
      changes.emplace_back(lane.activity.changes.back().first, -1);
    }
  }
  std::sort(changes.begin(), changes.end());
  int alive = 0;
  for (const auto& [step, change] : changes) {
    alive += change;
    summary.peakThreads = std::max(summary.peakThreads, alive);
  }
}

bool isRefusedSpare(const Event& event) {
  return event.kind == EventKind::spare && event.other == kNone;
}

// A page opens at the first, so that is the one of the commoner way to deal with a join.
void findLandmarks(const Run& run, Summary& summary, std::ptrdiff_t digs) {
  std::array kinds = {std::pair(EventKind::spare, "first spare"),
                      std::pair(EventKind::dig, "first dig"),
                      std::pair(EventKind::steal, "first steal")};
  if (digs > summary.spares) std::swap(kinds[0], kinds[1]);
  for (const auto& wanted : kinds) {
    const auto isWanted = [&](const Event& event) {
      return event.kind == wanted.first && !isRefusedSpare(event);
    };
    const auto first = std::find_if(run.events.begin(), run.events.end(), isWanted);
    if (first != run.events.end()) summary.landmarks.push_back({wanted.second, first->step});
  }
}

}  // namespace

Summary summarize(const Run& run) {
  Summary summary;
  countThreads(run, summary);

  std::map<Obstacle, std::vector<const Event*>> sparesFor;
  std::vector<const Event*> digs;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::steal) ++summary.steals;
    if (event.kind == EventKind::dig) digs.push_back(&event);
    if (event.kind != EventKind::spare || isRefusedSpare(event)) continue;
    ++summary.spares;
    sparesFor[event.obstacle].push_back(&event);
  }
  findLandmarks(run, summary, std::ssize(digs));

  summary.headline = countOf(summary.createdThreads, "worker thread") + " started (" +
                     countOf(summary.spares, "spare") + "), " + countOf(summary.steals, "steal") +
                     ", " + countOf(run.length(), "step");
  for (const auto& [obstacle, spares] : sparesFor) {
    const auto [kind, who] = whoNeedsASpare(*spares.front());
    summary.reasons.push_back(
        {kind, countOf(std::ssize(spares), "spare") + " stood in for a worker that " + who});
  }
  if (!digs.empty()) {
    summary.reasons.push_back(
        {"dig", countOf(std::ssize(digs), "join") +
                    " found the task buried under another in the worker's own deque. " +
                    whatAJoinerDoes(*digs.front())});
  }
  return summary;
}

bool isSummarised(EventKind kind) {
  using enum EventKind;
  return kind == start || kind == spare || kind == steal || kind == dig;
}

const char* originOf(const Run& run, const Lane& lane) {
  if (lane.name == "clean-up") return "closes the program";
  if (!lane.isWorker) return "outside the pool";
  const Event& decision = run.events[static_cast<std::size_t>(lane.startEvent)];
  if (decision.kind != EventKind::spare) return "too few active";
  if (decision.obstacle == Obstacle::managedBlock) return "spare: managedBlock";
  return decision.obstacle == Obstacle::buried ? "spare: buried join" : "spare: blocked join";
}

}  // namespace forkjoin::tracing
