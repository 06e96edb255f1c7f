// Runs one workload on a fresh pool of one variant.
#pragma once

#include <optional>
#include <vector>

#include "workloads/catalogue.hpp"
#include "workloads/model.hpp"

namespace fjlab {

struct Settings {
  Number size = 0;
  int parallelism = 0;
  int threadLimit = 0;
  std::optional<Model> model = std::nullopt;  // or else real threads

  // The outside threads of the workload of that name.
  [[nodiscard]] int submitters() const { return model ? model->submitters() : 8; }
};

// Counted by the workload's own tasks and thread factory, so each means the same for both variants.
// The pools' `getStealCount` does not: the designs count different events at different times.
struct Counters {
  Number peakThreads = 0;
  Number createdThreads = 0;
  Number createdForJoins = 0;     // by a worker about to block in `join`
  Number createdForBlocking = 0;  // by a worker about to block in `managedBlock`
  Number tasks = 0;
  Number steals = 0;         // forked by one worker and run by another
  Number stealsInJoins = 0;  // of those, the ones that a worker ran while it waited in `join`

  // Only the model has these. The last two are of the pool's destructor, and the others of the
  // work.
  Number modelledNanoseconds = 0;
  Number serialNanoseconds = 0;  // of the tasks' own work and sleep
  Number transfers = 0;
  Number accesses = 0;
  Number locked = 0;
  Number failedCas = 0;
  Number lockWaits = 0;
  Number probes = 0;
  Number parks = 0;
  Number wakeUps = 0;
  Number refusals = 0;
  Number shutdownSteps = 0;
  Number shutdownNanoseconds = 0;
};

struct Measurement {
  std::optional<Number> result;  // empty if the run was stopped at the thread limit
  double milliseconds = 0;
  Counters counters;

  // Where the modelled time went.
  double idlePercent = 0;  // of the cores' time
  double shareOfTasks = 0;
  std::vector<Hotspot> hottestFields;
  std::vector<Hotspot> hottestMethods;
};

// Each design has two, under its name: in namespace `measurers` from measure.cpp, and in
// `modellers` from measure_on_model.cpp.
using Measurer = Measurement (*)(WorkloadId workload, const Settings& settings);

}  // namespace fjlab
