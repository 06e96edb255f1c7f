#include "diagnose/facts.hpp"

namespace fjlab::diagnose {

std::int64_t Facts::workersThatAre(State state) const {
  return workersWhere([state](const Thread& worker) { return worker.state == state; });
}

std::int64_t Facts::seenWorkers() const {
  return workersWhere(
      [](const Thread& worker) { return worker.state != State::unknown || worker.isShortened; });
}

std::int64_t Facts::joiners() const { return workersWhere(&Thread::isInJoin); }

const Thread* Facts::firstWithOwner() const {
  const auto worker = std::ranges::find_if(
      sighting->workers, [](const Thread& each) { return each.owner != nullptr; });
  return worker == sighting->workers.end() ? nullptr : &*worker;
}

std::int64_t Facts::size() const {
  if (!java || !sizeMayBeShort()) return counts->size;
  return std::max({counts->size, counts->running.value_or(0), seenWorkers(),
                   std::min(counts->active, counts->parallelism)});
}

std::int64_t Facts::released(const Counts& of) const {
  return java == 7 ? of.running.value_or(of.active) : of.active;
}

bool Facts::countsShowBlocking() const {
  // It prints "running = 0" for a busy pool.
  constexpr int kJavaWithNoRunningCount = 22;
  return !java || (*java > 7 && *java < kJavaWithNoRunningCount);
}

Confidence Facts::confirmed(Confidence atOneLook) const {
  if (!isStill()) return atOneLook;
  return atOneLook == Confidence::possible ? Confidence::likely : Confidence::certain;
}

}  // namespace fjlab::diagnose
