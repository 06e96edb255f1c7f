// Counts what the repairs do, and finds out whether a run needed it.
#include "following.hpp"
#include "token.hpp"
#include "trial.hpp"

#include <algorithm>
#include <tuple>

namespace forkjoin {

void addRepairTally(std::vector<RepairTally>& tallies, const RepairTally& more) {
  // By length first, so that K2 comes before K10.
  const auto order = [](const RepairTally& tally) {
    return std::tuple(tally.fault.size(), tally.fault, tally.deed);
  };
  const auto place = std::find_if(tallies.begin(), tallies.end(), [&](const RepairTally& tally) {
    return order(tally) >= order(more);
  });
  if (place == tallies.end() || order(*place) != order(more)) {
    tallies.insert(place, more);
    return;
  }
  place->acts += more.acts;
  place->runs += more.runs;
  place->needlessRuns += more.needlessRuns;
  if (place->needlessToken.empty()) place->needlessToken = more.needlessToken;
}

namespace sim {
namespace {

// The pool must cope without the deed twice: under the default policy, and with the program's own
// threads held back, since a pool cannot count on their coming to its rescue.
bool wasNeeded(const Experiment& experiment, const Schedule& schedule, const Deed& deed) {
  for (const bool holdsOutsiders : {false, true}) {
    Experiment without = experiment;
    without.withheld = {deed, holdsOutsiders};
    FollowDeviations strategy(schedule);
    if (runTrial(without, schedule.seed, strategy).finding) return true;
  }
  return false;
}

}  // namespace

void tallyRepairs(const Experiment& experiment, const TrialResult& trial, ExploreReport& report) {
  for (const auto& [deed, acts] : trial.repairActs) {
    RepairTally tally{.fault = 'K' + std::to_string(deed.fault),
                      .deed = std::string(deed.text),
                      .isPrecaution = deed.isPrecaution,
                      .acts = acts,
                      .runs = 1};
    if (experiment.options.auditRepairs && !wasNeeded(experiment, trial.schedule, deed)) {
      tally.needlessRuns = 1;
      tally.needlessToken = toToken(trial.schedule);
    }
    addRepairTally(report.repairs, tally);
  }
}

}  // namespace sim
}  // namespace forkjoin
