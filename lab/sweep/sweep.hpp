// Repeated runs of one workload over several sizes, and parallelisms or cores, and how to present
// them.
#pragma once

#include <string>
#include <vector>

#include "compare/comparison.hpp"
#include "compare/quantities.hpp"

namespace fjlab {

struct Spread {
  double minimum;
  double median;
  double maximum;
};

// One design at one size and parallelism.
struct Cell {
  const forkjoin::about::Description* design;
  Settings settings;
  Number expected;
  std::vector<Measurement> runs;  // at least one

  // The modelled cores, or else the parallelism.
  [[nodiscard]] int width() const {
    return settings.model ? settings.model->cores : settings.parallelism;
  }
  // Such a run left work undone, so what it measured is a lower bound.
  [[nodiscard]] int stoppedRuns() const;
  [[nodiscard]] Spread spread(const Quantity& quantity) const;
};

struct Sweep {
  const Workload& workload;
  std::vector<Cell> cells;  // by design, then parallelism, then size; at least one

  // Of the first cell. The others have the same parameters.
  [[nodiscard]] const std::optional<Model>& model() const { return cells.front().settings.model; }
  [[nodiscard]] const char* nameOfWidth() const { return model() ? "cores" : "parallelism"; }
};

// It has the main quantities, and `chosen`.
std::string formatTable(const Sweep& sweep, const Quantity& chosen);

// An SVG document.
std::string plot(const Sweep& sweep, const Quantity& quantity);

}  // namespace fjlab
