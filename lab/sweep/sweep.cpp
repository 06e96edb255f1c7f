#include "sweep/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "compare/layout.hpp"

namespace fjlab {
namespace {

std::string formatSpread(const Cell& cell, const Quantity& quantity) {
  const auto [minimum, median, maximum] = cell.spread(quantity);
  if (minimum == maximum) return quantity.format(median);
  return fmt::format("{} ({}..{})", quantity.format(median), quantity.format(minimum),
                     quantity.format(maximum));
}

std::vector<Quantity> quantitiesToShow(bool isModelled, const Quantity& chosen) {
  using Keys = std::set<std::string_view>;
  const Keys usual = isModelled ? Keys{"throughput", "speedUp", "idlePercent"}
                                : Keys{"peakThreads", "steals", "milliseconds"};
  std::vector<Quantity> shown;
  std::ranges::copy_if(quantities(isModelled), std::back_inserter(shown), [&](const auto& each) {
    return each.key == chosen.key || usual.contains(each.key);
  });
  // The time of real threads comes last.
  if (!isModelled) std::rotate(shown.begin(), shown.begin() + 1, shown.end());
  return shown;
}

std::string hottestOf(const std::vector<Hotspot>& hotspots) {
  return fmt::format("{} {:.0f}%", hotspots.front().name, 100 * hotspots.front().share);
}

}  // namespace

int Cell::stoppedRuns() const {
  return static_cast<int>(std::ranges::count_if(runs, [](const auto& run) { return !run.result; }));
}

Spread Cell::spread(const Quantity& quantity) const {
  std::vector<double> values(runs.size());
  std::ranges::transform(runs, values.begin(), quantity.of);
  std::ranges::sort(values);
  const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  return {values.front(), median, values.back()};
}

std::string formatTable(const Sweep& sweep, const Quantity& chosen) {
  const std::optional<Model>& model = sweep.model();
  const std::vector<Quantity> shown = quantitiesToShow(model.has_value(), chosen);
  std::vector<Line> lines{{"design", sweep.nameOfWidth(), "N", "runs", "stopped"}};
  for (const Quantity& quantity : shown) lines.front().emplace_back(quantity.label);
  if (model) lines.front().insert(lines.front().end(), {"hottest method", "hottest field"});

  bool anyStopped = false;
  for (const Cell& cell : sweep.cells) {
    Line line{cell.design->title, std::to_string(cell.width()), std::to_string(cell.settings.size),
              std::to_string(cell.runs.size()), std::to_string(cell.stoppedRuns())};
    for (const Quantity& quantity : shown) line.push_back(formatSpread(cell, quantity));
    const Measurement& first = cell.runs.front();
    if (model)
      line.insert(line.end(), {hottestOf(first.hottestMethods), hottestOf(first.hottestFields)});
    lines.push_back(line);
    anyStopped = anyStopped || cell.stoppedRuns() > 0;
  }
  std::string text = fmt::format("{}: {}\n{}  Each figure is the median (and the range).\n",
                                 sweep.workload.name, sweep.workload.shape, aligned(lines));
  if (model) {
    text +=
        paragraph(fmt::format("{} The hottest are those of the first run, with seed {}, and "
                              "their shares of the threads' time.",
                              labelOf(model->parameters), model->seed));
  }
  if (anyStopped) {
    text += fmt::format(
        "  A run that was stopped, at the thread limit of {}, gives only lower bounds.\n",
        sweep.cells.front().settings.threadLimit);
  }
  return text;
}

}  // namespace fjlab
