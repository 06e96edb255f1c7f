// One run of a scenario, recorded as a trace.
#pragma once

#include <forkjoin/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "exploring.hpp"

namespace forkjoin::scenario {

// `counts` is enough for the summary and the costs. Every step of a failing run is kept anyway, if
// a trace can hold them, since the summary then lists the steps that led to the failure.
enum class Keep : std::uint8_t { steps, counts };

struct TracedRun {
  // The schedule is that of the ScenarioToken if there is one, or else that of the seed. Throws
  // `std::invalid_argument` if the run is too long for a trace.
  TracedRun(const Scenario& scenario, Target on, std::uint64_t seed,
            const std::optional<std::string>& token, Keep keep);

  Target target;
  Trace trace;
  ExploreReport report;
};

}  // namespace forkjoin::scenario
