// One workload on each design, and how to present it.
#pragma once

#include <forkjoin/port/base/description.hpp>

#include <optional>
#include <string>
#include <vector>

#include "workloads/catalogue.hpp"
#include "workloads/measure.hpp"

namespace fjlab {

struct Column : Measurement {
  const forkjoin::about::Description* design;
};

struct Comparison {
  const Workload& workload;
  Settings settings;
  Number expected;
  std::vector<Column> runs;
  // A sentence for each design whose modelled run gave no figures.
  std::vector<std::string> unfinished{};
};

// Both fill in the defaults, and throw `std::invalid_argument` for a number past its limit.
Settings settingsFor(const Workload& workload, std::optional<Number> size,
                     std::optional<int> parallelism, int threadLimit);
Settings settingsFor(const Workload& workload, std::optional<Number> size, Model model,
                     int threadLimit);

Number expectedResult(const Workload& workload, const Settings& settings);

// One run, on a fresh pool. A modelled one may throw `Unfinished`.
Column measure(const Workload& workload, Settings settings,
               const forkjoin::about::Description& design);

Comparison compare(const Workload& workload, const Settings& settings,
                   const std::vector<const forkjoin::about::Description*>& designs);

// A sentence for each variant that gave a wrong answer, was stopped or did not finish.
std::vector<std::string> problems(const Comparison& comparison);

// Why they differ, from what this run counted.
std::string explain(const Comparison& comparison);

// Says that the figures are a model's, and gives its parameters.
std::string labelOf(const Parameters& parameters);

std::string formatTable(const Comparison& comparison);
std::string formatWorkloadList();

}  // namespace fjlab
