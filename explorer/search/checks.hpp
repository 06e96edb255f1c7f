// What a run is checked for, besides coming to an end.
#pragma once

#include <forkjoin/explore.hpp>
#include <forkjoin/port/base/steps.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

namespace forkjoin::sim {

// For when every thread is waiting: the pools' invariants, and that no task is left queued.
std::optional<Finding> checkPoolsAtRest(const Simulation& simulation,
                                        const ExploreSubject& subject);

std::optional<Finding> checkRace(const Simulation& simulation);

// Names the run's last few stale loads, and the stores that they missed.
void addStaleLoads(Finding& finding, const Simulation& simulation);

struct Doubts {
  bool sharesThreadLocals = false;
  // The loop on whose account the clock was hurried.
  std::optional<SourceLine> hurriedBy;
};

// Lines that say how the finding may be the explorer's own doing.
std::string describeDoubts(const Finding& finding, const Simulation& simulation,
                           const Doubts& doubts);

// A deque's base moves only forward, by one.
class BaseWatch {
 public:
  // Takes each volatile store.
  std::optional<Finding> check(const Step& step);

 private:
  std::map<std::pair<Kind, std::int32_t>, port::Int> bases_;
  // Whose store came last, in case a program reaches into a pool itself.
  const about::Description* design_ = nullptr;
};

}  // namespace forkjoin::sim
