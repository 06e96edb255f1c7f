#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>

#include "compare/comparison.hpp"
#include "compare/layout.hpp"
#include "compare/quantities.hpp"

namespace fjlab {
namespace {

template <class Cell>
std::string row(std::string_view label, const std::vector<Column>& runs, Cell cellOf) {
  std::string text;
  for (const Column& run : runs) text += fmt::format("{:>18}", cellOf(run));
  // A long label takes the room that the first cell does not need.
  text.erase(0, text.find_first_not_of(' '));
  return fmt::format("  {:<{}} {}\n", label, 19 + 18 * runs.size() - text.size(), text);
}

std::string resultOf(const Measurement& run, Number expected) {
  if (!run.result) return "stopped";
  return fmt::format("{}{}", *run.result == expected ? "" : "WRONG ", *run.result);
}

std::string percentOf(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string whereTheTimeWent(const Column& run) {
  std::vector<Line> lines{{"method", "time", "  field", "time", "transfers"}};
  lines.resize(1 + std::max(run.hottestMethods.size(), run.hottestFields.size()), Line(5));
  auto line = lines.begin();
  for (const Hotspot& method : run.hottestMethods) {
    ++line;
    line->at(0) = method.name;
    line->at(1) = percentOf(method.share);
  }
  line = lines.begin();
  for (const Hotspot& field : run.hottestFields) {
    ++line;
    line->at(2) = "  " + field.name;
    line->at(3) = percentOf(field.share);
    line->at(4) = std::to_string(field.transfers);
  }
  for (Line& each : lines) each[0].insert(0, "  ");
  return fmt::format(
      "  {}'s threads spent {} of their time in the tasks' own work, and the rest in:\n{}",
      run.design->title, percentOf(run.shareOfTasks), aligned(lines, {0, 2}));
}

}  // namespace

std::string labelOf(const Parameters& parameters) {
  std::vector<std::string> values;
  for (const ParameterName& name : kParameterNames) {
    values.push_back(fmt::format("{} {}", name.key, parameters.*name.member));
  }
  return fmt::format("A model, not a measurement. Nanoseconds: {}.", fmt::join(values, ", "));
}

std::string formatTable(const Comparison& comparison) {
  const Settings& settings = comparison.settings;
  const std::vector<Column>& runs = comparison.runs;
  std::string text = fmt::format("{}: {}\n", comparison.workload.name, comparison.workload.shape);
  if (runs.empty()) return text;
  const std::string machine = settings.model ? fmt::format("{} cores", settings.model->cores)
                                             : fmt::format("parallelism {}", settings.parallelism);
  text += row(fmt::format("N = {}, {}", settings.size, machine), runs,
              [](const Column& run) { return run.design->title; });
  text +=
      row("result", runs, [&](const Column& run) { return resultOf(run, comparison.expected); });
  for (const Quantity& quantity : quantities(settings.model.has_value())) {
    const std::string_view whole = quantity.label;
    const std::string label =
        quantity.isPart ? fmt::format(" {}", whole.substr(whole.find(' '))) : std::string(whole);
    text += row(label, runs, [&](const Column& run) { return quantity.format(quantity.of(run)); });
  }
  if (!settings.model) return text + paragraph("Why: " + explain(comparison));

  for (const Column& run : runs) text += whereTheTimeWent(run);
  return text + paragraph("Why: " + explain(comparison)) +
         paragraph(
             fmt::format("{} Seed {}.", labelOf(settings.model->parameters), settings.model->seed));
}

std::string formatWorkloadList() {
  std::string text;
  for (const Workload& workload : workloads()) {
    text += fmt::format(
        "{0:<12}{2}\n{1:<12}N is {3} by default, and at most {4}\n"
        "{1:<12}with --cores: {5} by default, at most {6}, and --work is {7}\n",
        workload.name, "", workload.shape, workload.sizes.byDefault, workload.sizes.maximum,
        workload.modelledSizes.byDefault, workload.modelledSizes.maximum, workload.modelledWork);
  }
  return text;
}

}  // namespace fjlab
