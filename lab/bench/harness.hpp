// What each benchmark program has in common: names, timing and the check of every result.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace bench {

struct Outcome {
  std::int64_t result = 0;
  // For a workload that times only a part of itself.
  std::chrono::nanoseconds measured{0};
};

// Given the number of threads, sets up a runtime and returns one run of the workload on it.
using Setup = std::function<std::function<Outcome()>(int threads)>;

// Registers `name/1`, `name/2` and `name/<processors>`.
void add(const std::string& name, const Setup& setup);

// Each program defines this.
void addWorkloads();

// Splits kSubmissions among that many new threads, and waits for them.
void submitFromOutside(int submitters, const std::function<void(int count)>& submit);

}  // namespace bench
