// What a run measures, by name.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "workloads/measure.hpp"

namespace fjlab {

struct Quantity {
  std::string_view key;    // in JSON and CSV
  std::string_view label;  // in a table and on a plot
  std::function<double(const Measurement&)> of;
  bool isWhole = true;
  bool isPart = false;  // of the last whole one, whose label starts with the same word

  [[nodiscard]] std::string format(double value) const;
};

// Those of a run on real threads, or on the model.
std::span<const Quantity> quantities(bool isModelled);

}  // namespace fjlab
