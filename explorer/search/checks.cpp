#include "checks.hpp"

#include "designs.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin::sim {
namespace {

std::string describe(const Race::Access& access, const Simulation& simulation) {
  const char* const act = access.deed != nullptr ? access.deed : access.writes ? "writes" : "reads";
  return "T" + std::to_string(access.thread) + " (" + simulation.threadName(access.thread) + ") " +
         act + (std::string_view(act) == "destroys" ? " it" : " it at " + toString(access.source));
}

}  // namespace

std::optional<Finding> checkPoolsAtRest(const Simulation& simulation,
                                        const ExploreSubject& subject) {
  for (const PoolSnapshot& pool : simulation.pools()) {
    const std::vector<std::string> broken = pool.brokenInvariants();
    if (!broken.empty()) return Finding{Finding::Kind::brokenInvariant, broken.front()};
    if (!pool.hasStrandedWork() || subject.excuses(pool)) continue;
    if (pool.isStopping) {
      return Finding{Finding::Kind::lostTask,
                     pool.name + " has terminated with a task neither run nor cancelled"};
    }
    return Finding{Finding::Kind::strandedTask,
                   pool.name + " has a task queued, and no worker is awake or signalled"};
  }
  return std::nullopt;
}

std::optional<Finding> checkRace(const Simulation& simulation) {
  const std::optional<Race>& race = simulation.race();
  if (!race) return std::nullopt;
  Finding finding{Finding::Kind::dataRace,
                  race->variable + ": " + describe(race->earlier, simulation) + " and " +
                      describe(race->later, simulation) + ", and neither happens before the other"};
  for (const Race::Access& access : {race->earlier, race->later}) {
    if (access.step) finding.steps.push_back(*access.step);
  }
  return finding;
}

void addStaleLoads(Finding& finding, const Simulation& simulation) {
  constexpr std::size_t kMostShown = 3;
  const std::span<const StaleLoad> loads = simulation.staleLoads();
  for (const StaleLoad& stale : loads.last(std::min(loads.size(), kMostShown))) {
    finding.message += "; with a stale load of " + stale.variable + ": " +
                       describe(stale.load, simulation) + " and misses the store that T" +
                       std::to_string(stale.missed.thread) + " made at " +
                       toString(stale.missed.source);
    for (const Race::Access& access : {stale.missed, stale.load}) {
      finding.steps.push_back(access.step.value_or(0));
    }
  }
}

std::string describeDoubts(const Finding& finding, const Simulation& simulation,
                           const Doubts& doubts) {
  std::string text;
  if (finding.kind == Finding::Kind::dataRace || !simulation.staleLoads().empty()) {
    text +=
        "The explorer does not see the order that a std::shared_ptr's count, a std::atomic "
        "or a local static's guard gives.\n"
        "If the program relies on that here, this finding is false.\n";
  }
  if (doubts.sharesThreadLocals) {
    text +=
        "Thread-local storage has changed, and all simulated threads share each thread_local.\n"
        "If the program needs a copy for each thread, this finding may be false.\n";
  }
  if (doubts.hurriedBy) {
    text += "The loop at " + toString(*doubts.hurriedBy) +
            " was taken for a spin, and the clock was moved on to a timeout.\n"
            "If that loop would have ended by itself, this finding may be false.\n";
  }
  return text;
}

std::optional<Finding> BaseWatch::check(const Step& step) {
  if (const about::Description* const design = authorOf(step.source).design) design_ = design;
  if (design_ == nullptr || step.field == nullptr) return std::nullopt;
  if (std::string_view(step.field) != design_->fields.base) return std::nullopt;

  const port::Int stored = static_cast<std::int32_t>(step.values[0].number);
  const auto [last, isFirst] = bases_.try_emplace({step.object.kind, step.object.number}, stored);
  const port::Int before = std::exchange(last->second, stored);
  if (isFirst || stored == before + 1) return std::nullopt;
  return Finding{Finding::Kind::brokenInvariant,
                 design_->invariantPrefix + std::string("DEQUE-2: the base of ") +
                     toString(step.object) + " went from " + std::to_string(before.value()) +
                     " to " + std::to_string(stored.value())};
}

}  // namespace forkjoin::sim
