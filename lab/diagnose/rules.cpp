// Which rules apply, in what order, and how an earlier look weighs on them.
#include "diagnose/rules.hpp"

#include <tuple>
#include <utility>

namespace fjlab::diagnose {
namespace {

using Rule = std::optional<Finding> (*)(const Facts&);

bool heldBefore(const Facts& facts, Rule rule) {
  Facts earlier = facts;
  earlier.moved = earlier.stacksMoved = std::nullopt;
  if (facts.pool.counts.size() > 1) --earlier.counts;
  if (facts.pool.sightings.size() > 1) --earlier.sighting;
  return rule(earlier).has_value();
}

// In a pool that has moved, trouble that is new may be a passing moment. In a dump that is cut
// short, the worker that disproves it may be missing.
std::optional<Finding> slowdown(const Facts& facts, Rule rule) {
  std::optional<Finding> finding = rule(facts);
  const bool isPartial = facts.counts == nullptr && facts.sighting->endsAmongWorkers;
  if (finding && (isPartial || (facts.moved == true && !heldBefore(facts, rule)))) {
    finding->confidence = Confidence::possible;
  }
  return finding;
}

// And if it seemed to stand still before it moved, it only seems to now.
std::optional<Finding> standstill(const Facts& facts, Rule rule) {
  return facts.moved == true && heldBefore(facts, rule) ? std::nullopt : slowdown(facts, rule);
}

}  // namespace

void applyRules(const Facts& facts, Diagnosis& out) {
  const auto add = [&out](std::optional<Finding> finding) {
    if (finding) out.findings.push_back(std::move(*finding));
    return finding.has_value();
  };
  // Counts that moved may be older than the dumps.
  Facts byStacks = facts;
  byStacks.moved = facts.stacksMoved;
  // No other worker's progress disproves a deadlock.
  out.findings = deadlocks(facts);
  // Each of these explains a standstill, and the first that holds is the nearest to its cause.
  std::ignore = add(corruptCounts(facts)) || out.hasFinding() ||
                add(standstill(facts, noWorkers)) || add(standstill(facts, strandedWork)) ||
                add(standstill(byStacks, stuckJoins)) || add(slowdown(facts, blockedWorkers)) ||
                add(stuckFutures(facts));
  add(threadGrowth(facts, out.notes));
  add(spinningWorkers(facts));
}

}  // namespace fjlab::diagnose
