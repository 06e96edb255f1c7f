// Sums a pool up: what its workers do, and whether anything has moved.
#include "diagnose/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "diagnose/movement.hpp"
#include "diagnose/rules.hpp"

namespace fjlab::diagnose {
namespace {

std::vector<Group> groupsOf(const Sighting& sighting) {
  std::map<std::tuple<State, std::string_view, std::string_view>, std::vector<std::string>> names;
  for (const Thread& worker : sighting.workers) {
    names[{worker.state, worker.call, worker.from}].push_back(worker.name);
  }
  std::vector<Group> groups;
  for (auto& [key, threads] : names) {
    const auto& [state, call, from] = key;
    groups.push_back({state, std::string(call), std::string(from), std::move(threads)});
  }
  std::ranges::sort(groups, {}, [](const Group& of) {
    return std::tuple(-std::ssize(of.threads), of.state, std::string_view(of.call),
                      std::string_view(of.from));
  });
  return groups;
}

std::string summaryOf(const Facts& facts) {
  constexpr const char* kLives[] = {"", "Shutting down. ", "Stopping. ", "Terminated. "};
  const Counts* const counts = facts.counts;
  std::string text = counts != nullptr ? kLives[static_cast<int>(counts->life)] : "";
  if (counts == nullptr && facts.sighting->workers.empty()) return "The input shows no worker.";
  std::vector<std::string> parts;
  const auto add = [&parts](std::int64_t count, std::string_view what) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, what));
  };
  std::int64_t size = 0;
  if (facts.sighting != nullptr) {
    size = std::ssize(facts.sighting->workers);
    for (int index = 0; index <= static_cast<int>(State::unknown); ++index) {
      add(facts.workersThatAre(static_cast<State>(index)), nameOf(static_cast<State>(index)));
    }
  } else {
    size = facts.size();
    const std::int64_t released = facts.released(*counts);
    if (facts.countsShowBlocking()) {
      add(*counts->running, "running");
      add(released - *counts->running, "active but not running");
    } else {
      add(released, "running or blocked");
    }
    add(counts->active - released, "in a join or managedBlock");
    add(size - counts->active, facts.java == 7 ? "idle" : "idle, in a join or in managedBlock");
  }
  text += fmt::format("{} worker{}{}{}.", size, size == 1 ? "" : "s", parts.empty() ? "" : ": ",
                      fmt::join(parts, "; "));
  if (facts.parallelism) text += fmt::format(" Parallelism {}.", *facts.parallelism);
  if (counts != nullptr) text += fmt::format(" Queued: {}.", counts->queued());
  return text;
}

std::string_view scopeOf(const Facts& facts) {
  if (facts.sighting == nullptr) return "the counts, and no stacks";
  if (facts.workersThatAre(State::unknown) + facts.workersWhere(&Thread::mayOnlySeemToRun) > 0)
    return "";
  if (facts.counts != nullptr) return "the counts and the workers";
  return "the stacks, and not the queues or the counts";
}

// What keeps the stacks from showing that all is well.
void addDoubts(const Facts& facts, std::vector<std::string>& notes) {
  if (facts.workersThatAre(State::unknown) > 0) {
    notes.emplace_back(
        "The input has too little of some workers to judge them. Keep each stack down to the "
        "program's own code, or to ForkJoinTask.doExec.");
  }
  if (facts.workersWhere(&Thread::mayOnlySeemToRun) > 0) {
    notes.emplace_back(
        "A worker that seems to run may wait for a monitor or a class, which this input would not "
        "show. A whole dump from `jstack` would.");
  }
  if (const Thread* const waiter = facts.firstWithOwner()) {
    const bool mayBeCycle = awaitsWork(waiter->owner->wait);
    notes.push_back(ownerOf(*waiter) +
                    (mayBeCycle ? " If it waits for that worker, the two are in a cycle." : ""));
  } else if (facts.workersWhere(&Thread::awaitsOwner) > 0) {
    notes.emplace_back(
        "A worker waits for a lock or a class whose owner is not shown, so a deadlock is not ruled "
        "out. A whole dump from `jstack -l` shows each owner but that of a read lock.");
  }
}

void addNotes(const Facts& facts, const Hints& hints, Diagnosis& out) {
  if (hints.java && facts.java != hints.java) {
    out.notes.push_back(fmt::format("The input is from JDK {}, so --jdk is ignored.", *facts.java));
  }
  if (facts.sighting != nullptr && facts.sighting->isCutShort) {
    out.notes.emplace_back("The input lacks its end, so there may be more workers.");
  }
  if (facts.sighting != nullptr && out.findings.empty()) addDoubts(facts, out.notes);
  if (facts.workersThatAre(State::carrying) > 0 && !facts.moved) {
    out.notes.emplace_back(
        "This dump hides what the virtual threads do. A second one would show "
        "whether their carriers are pinned.");
  }
  const std::int64_t managed = facts.workersThatAre(State::managed);
  if (facts.counts == nullptr && managed > 0 && managed == std::ssize(facts.sighting->workers)) {
    out.notes.emplace_back(
        "There is no spare. If a task is queued, which toString() would show, nothing will run it; "
        "see `fjlab cite K5`.");
  }
  if (facts.sighting != nullptr) return;
  if (facts.size() != facts.counts->size) {
    out.notes.emplace_back(
        "JDK 9 to 18 print a size that is short by corePoolSize - parallelism, so there may be "
        "more workers.");
  }
  if (facts.counts->active <= 0) return;
  if (!facts.java) {
    out.notes.emplace_back("The counts are read as those of JDK 8 to 21. Give --jdk for another.");
  }
  if (out.findings.empty()) {
    out.notes.emplace_back(
        facts.countsShowBlocking()
            ? "A worker that waits for I/O counts as running; a dump would tell."
            : "This JDK counts blocked and busy workers alike; a dump would tell.");
  }
}

Diagnosis diagnosisOf(const Pool& pool, const Hints& hints) {
  Facts facts{pool,
              pool.counts.empty() ? nullptr : &pool.counts.back(),
              pool.sightings.empty() ? nullptr : &pool.sightings.back(),
              pool.java ? pool.java : hints.java,
              hints.parallelism,
              hasMoved(pool),
              haveStacksMoved(pool)};
  Diagnosis out;
  if (facts.counts != nullptr) {
    out.queued = facts.counts->queued();
    facts.parallelism = facts.counts->parallelism;
  }
  out.name = pool.name;
  out.java = facts.java;
  out.parallelism = facts.parallelism;
  out.observations = std::max(pool.counts.size(), pool.sightings.size());
  out.moved = facts.moved;
  out.summary = summaryOf(facts);
  if (facts.sighting != nullptr) out.groups = groupsOf(*facts.sighting);
  out.scope = scopeOf(facts);
  out.notes = pool.notes;
  applyRules(facts, out);
  addNotes(facts, hints, out);
  return out;
}

}  // namespace

Report diagnose(const std::vector<Pool>& pools, const Hints& hints) {
  constexpr std::size_t kMostPools = 10'000;
  Report report;
  report.omittedPools = pools.size() - std::min(pools.size(), kMostPools);
  // If some have to be left out, those with a finding come first.
  std::vector<Diagnosis> later;
  for (const Pool& pool : pools) {
    Diagnosis diagnosis = diagnosisOf(pool, hints);
    const bool canWait = report.omittedPools > 0 && !diagnosis.hasFinding();
    (canWait ? later : report.pools).push_back(std::move(diagnosis));
  }
  std::move(later.begin(), later.end(), std::back_inserter(report.pools));
  report.pools.resize(pools.size() - report.omittedPools);
  return report;
}

std::string_view nameOf(State state) {
  constexpr std::string_view kNames[] = {"running", "idle",    "joining",  "spinning",
                                         "managed", "blocked", "carrying", "unknown"};
  return kNames[static_cast<int>(state)];
}

std::string_view nameOf(Confidence confidence) {
  constexpr std::string_view kNames[] = {"possible", "likely", "certain"};
  return kNames[static_cast<int>(confidence)];
}

}  // namespace fjlab::diagnose
