// What led to a finding, worked out from the steps alone.
#pragma once

#include <forkjoin/explore.hpp>

#include "run.hpp"

#include <set>

namespace forkjoin::tracing {

Failure explainFailure(const Run& run, const Finding& finding);

// To be taken from a queue is not yet to be run: the taker may die first, or find the task done.
std::set<int> tasksNeverRun(const Run& run);

}  // namespace forkjoin::tracing
