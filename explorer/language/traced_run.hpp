// One run of a scenario, recorded as a trace.
#pragma once

#include <forkjoin/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "exploring.hpp"

namespace forkjoin::scenario {

struct TracedRun {
  // The schedule is that of the ScenarioToken if there is one, or else that of the seed. Throws
  // `std::invalid_argument` if the run is too long for a trace.
  TracedRun(const Scenario& scenario, Target on, std::uint64_t seed,
            const std::optional<std::string>& token);

  Target target;
  Trace trace;
  ExploreReport report;
};

}  // namespace forkjoin::scenario
