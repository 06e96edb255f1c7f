// What a search has left out, which a verdict of "nothing found" has to say.
#pragma once

#include <forkjoin/explore_options.hpp>
#include <forkjoin/sim/step.hpp>

#include <set>
#include <string>
#include <vector>

namespace forkjoin::sim {

struct InOrderOfPlace {
  bool operator()(const SourceLine& left, const SourceLine& right) const;
};
using Lines = std::set<SourceLine, InOrderOfPlace>;

// Of one run, or added up over a search.
struct Gaps {
  void observe(const Step& step);
  void add(const Gaps& more);
  // A sentence or two for each.
  [[nodiscard]] std::vector<std::string> describe(const ExploreOptions& options) const;

  Lines timedWaits;
  Lines expiredWaits;
  // Loops that were given up on as endless.
  Lines spins;
  // Loops during which the strategy was not asked.
  Lines longLoops;
  bool usesWeakOrders = false;
  bool mayLoadStale = false;
  bool hasOwnSteps = false;
  bool hasLibrarySteps = false;
};

}  // namespace forkjoin::sim
