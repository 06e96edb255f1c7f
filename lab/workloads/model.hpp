// The modelled machine that `--cores` asks for. docs/tools/fjlab.md gives each parameter's source.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "workloads/catalogue.hpp"

namespace fjlab {

inline constexpr int kMostModelledCores = 128;

// In nanoseconds.
struct Parameters {
  double hit = 1.5;
  double locked = 3;
  double transfer = 60;
  double syscall = 4000;
  double wake = 10'000;
  double start = 40'000;
  double slice = 4'000'000;
  double work = 0;  // the workload has the default
};

struct ParameterName {
  std::string_view key;  // of its option, and in JSON
  std::string_view meaning;
  double Parameters::*member;
};

inline constexpr std::array kParameterNames{
    ParameterName{"hit", "A load or a store on a cache line that the core holds", &Parameters::hit},
    ParameterName{"locked", "A CAS or a volatile store on such a line", &Parameters::locked},
    ParameterName{"transfer", "Moving a line to another core", &Parameters::transfer},
    ParameterName{"syscall", "Waking a thread, to the waker; a switch of threads",
                  &Parameters::syscall},
    ParameterName{"wake", "From a wake-up until the woken thread runs", &Parameters::wake},
    ParameterName{"start", "Starting a thread, to the starter", &Parameters::start},
    ParameterName{"slice", "A thread's turn on a core that others need", &Parameters::slice},
    ParameterName{"work", "A task's own work; 'compare --list' has the defaults",
                  &Parameters::work}};

struct Model {
  int cores = 0;
  Parameters parameters;
  std::uint64_t seed = 1;
  // Called every so often, with how far the run is.
  std::function<void(const std::string&)> onProgress;

  // Half of the cores submit, and the others work.
  [[nodiscard]] int submitters() const { return cores == 1 ? 1 : cores / 2; }
};

// Where threads spent their time: on a field, or in a method.
struct Hotspot {
  std::string name;
  double share = 0;  // of the time in which threads ran, or waited for a cache line or a lock
  Number transfers = 0;
};

// The modelled run hung or threw, and so has no figures.
class Unfinished : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fjlab
