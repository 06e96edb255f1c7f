#include "diagnose/movement.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fjlab::diagnose {
namespace {

// New submissions are no progress. The count of steals alone would not do, since JDK 11 to 21 add
// to it only when a worker runs out of tasks.
bool haveCountsMoved(const Counts& before, const Counts& now) {
  return now.steals != before.steals || now.tasks != before.tasks ||
         now.submissions < before.submissions;
}

std::optional<bool> haveWorkersMoved(const Sighting& before, const Sighting& now) {
  std::map<std::string_view, const Thread*> earlier;
  for (const Thread& worker : before.workers) earlier[worker.id] = &worker;
  for (const Thread& worker : now.workers) {
    if (worker.state == State::unknown) continue;
    const auto entry = earlier.find(worker.id);
    if (entry == earlier.end()) {
      if (before.isCutShort) continue;
      return true;
    }
    if (entry->second->state != State::unknown && hasMoved(*entry->second, worker)) return true;
  }
  // A worker that runs may have been anywhere in between.
  if (std::ranges::count(now.workers, State::running, &Thread::state) > 0) return std::nullopt;
  return now.workers.empty() && !before.workers.empty();
}

}  // namespace

bool hasMoved(const Thread& before, const Thread& now) {
  if (now.state != before.state || now.stackHash != before.stackHash) return true;
  if (now.state == State::spinning || !now.processorMilliseconds || !before.processorMilliseconds)
    return false;
  // The JVM wakes a thread at a monitor to look again, and a pool does so with its own sleepers.
  // That takes far less than a millisecond a second. Any other sleeper wakes only to go on.
  const bool isWokenInVain = now.wait == Wait::monitor || now.wait == Wait::initialiser ||
                             now.isInJoin() || now.state == State::idle;
  const double allowed = isWokenInVain ? std::max(1.0, now.ageInSeconds - before.ageInSeconds) : 0;
  return std::abs(*now.processorMilliseconds - *before.processorMilliseconds) > allowed;
}

std::optional<bool> haveStacksMoved(const Pool& pool) {
  if (pool.sightings.size() < 2) return std::nullopt;
  return haveWorkersMoved(pool.sightings.end()[-2], pool.sightings.back());
}

std::optional<bool> hasMoved(const Pool& pool) {
  const bool hasTwoCounts = pool.counts.size() > 1;
  if (hasTwoCounts && haveCountsMoved(pool.counts.end()[-2], pool.counts.back())) return true;
  if (pool.sightings.size() > 1) return haveStacksMoved(pool);
  if (!hasTwoCounts) return std::nullopt;
  // Work that has only just come has had no time to move.
  const bool isNewWork = pool.counts.end()[-2].queued() == 0 && pool.counts.back().queued() > 0;
  return isNewWork ? std::nullopt : std::optional(false);
}

}  // namespace fjlab::diagnose
