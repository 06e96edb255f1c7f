// One workload on each design, and how to present it.
#pragma once

#include <forkjoin/port/base/description.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>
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
};

struct CounterName {
  std::string_view key;    // in JSON
  std::string_view label;  // in the table
  Number Counters::*member;
  bool isPart = false;  // of the last whole one, whose label starts with the same word
};

inline constexpr std::array kCounterNames{
    CounterName{"peakThreads", "peak threads", &Counters::peakThreads},
    CounterName{"createdThreads", "threads created", &Counters::createdThreads},
    CounterName{"createdForJoins", "threads for blocked joins", &Counters::createdForJoins, true},
    CounterName{"createdForBlocking", "threads for managedBlock", &Counters::createdForBlocking,
                true},
    CounterName{"tasks", "tasks run", &Counters::tasks},
    CounterName{"steals", "steals", &Counters::steals},
    CounterName{"stealsInJoins", "steals while joining", &Counters::stealsInJoins, true},
};

// Fills in the defaults. Throws `std::invalid_argument` for a size or a parallelism past its limit.
Settings settingsFor(const Workload& workload, std::optional<Number> size,
                     std::optional<int> parallelism, int threadLimit);

// One run, on a fresh pool.
Column measure(const Workload& workload, const Settings& settings,
               const forkjoin::about::Description& design);

Comparison compare(const Workload& workload, const Settings& settings,
                   const std::vector<const forkjoin::about::Description*>& designs);

// A sentence for each variant that gave a wrong answer or was stopped.
std::vector<std::string> problems(const Comparison& comparison);

// Why they differ, from what this run counted.
std::string explain(const Comparison& comparison);

std::string formatTable(const Comparison& comparison);
std::string formatWorkloadList();

}  // namespace fjlab
