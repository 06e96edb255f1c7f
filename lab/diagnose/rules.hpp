// The rule for each finding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "diagnose/facts.hpp"

namespace fjlab::diagnose {

// Adds the findings, and notes on what the evidence leaves open.
void applyRules(const Facts& facts, Diagnosis& out);

// rules_of_counts.cpp
std::optional<Finding> corruptCounts(const Facts& facts);
std::optional<Finding> noWorkers(const Facts& facts);
std::optional<Finding> strandedWork(const Facts& facts);

// rules_of_cycles.cpp
std::vector<Finding> deadlocks(const Facts& facts);
std::optional<Finding> stuckJoins(const Facts& facts);
std::optional<Finding> stuckFutures(const Facts& facts);

// rules_of_blocking.cpp
std::optional<Finding> blockedWorkers(const Facts& facts);
// Two sentences: whom a worker with an `owner` waits for, and what that thread does.
std::string ownerOf(const Thread& waiter);

// rules_of_waste.cpp
std::optional<Finding> threadGrowth(const Facts& facts, std::vector<std::string>& notes);
std::optional<Finding> spinningWorkers(const Facts& facts);

inline std::string tasks(std::int64_t count) {
  return std::to_string(count).append(count == 1 ? " task is" : " tasks are");
}

inline std::string workers(std::int64_t count) {
  return std::to_string(count).append(count == 1 ? " worker is" : " workers are");
}

}  // namespace fjlab::diagnose
