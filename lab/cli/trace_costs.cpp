// fjlab trace --costs.
#include <array>

#include "cli/commands.hpp"
#include "cli/trace.hpp"
#include "compare/layout.hpp"
#include "trace/run.hpp"

namespace fjlab {
namespace {

using forkjoin::scenario::TracedRun;
using forkjoin::tracing::Counts;
using forkjoin::tracing::kCountNames;
using forkjoin::tracing::NamedCounts;
using forkjoin::tracing::Phase;
using forkjoin::tracing::PhaseCosts;

struct PhaseName {
  Phase phase;
  const char* key;
  const char* label;
};

constexpr std::array kPhases{PhaseName{Phase::startUp, "startUp", "start-up"},
                             PhaseName{Phase::work, "work", "work"},
                             PhaseName{Phase::shutdown, "shutdown", "shutdown"}};

Json countsJson(const Counts& counts) {
  Json json;
  for (const auto& name : kCountNames) json[name.key] = counts.*name.member;
  return json;
}

Json countsJson(const std::vector<NamedCounts>& list) {
  Json json = Json::object();
  for (const auto& [name, counts] : list) json[name] = countsJson(counts);
  return json;
}

Json costsJson(const TracedRun& traced) {
  const forkjoin::tracing::Run& run = traced.trace.run();
  Json phases;
  for (const PhaseName& name : kPhases) {
    const PhaseCosts costs = run.costs.of(name.phase);
    phases[name.key] = {{"total", countsJson(costs.total)},
                        {"methods", countsJson(costs.methods)},
                        {"fields", countsJson(costs.fields)}};
  }
  return {{"title", run.title},
          {"outcome", run.outcome},
          {"steps", run.length()},
          {"token", traced.report.token},
          {"costs", phases}};
}

// A dot is a zero, so that the other figures stand out.
void addRows(std::vector<Line>& lines, const std::string& heading,
             const std::vector<NamedCounts>& list) {
  if (list.empty()) return;
  lines.emplace_back();
  lines.push_back({heading});
  for (const auto& name : kCountNames) lines.back().emplace_back(name.label);
  for (const auto& [title, counts] : list) {
    lines.push_back({"  " + title});
    for (const auto& name : kCountNames) {
      lines.back().push_back(counts.*name.member == 0 ? "." : std::to_string(counts.*name.member));
    }
  }
}

}  // namespace

// The totals come last, where a terminal still shows them.
void printCosts(const std::deque<TracedRun>& runs, const TraceArguments& arguments) {
  if (arguments.json) {
    Json variants;
    for (const TracedRun& run : runs) variants[run.target.variantName()] = costsJson(run);
    printJson(Json{{"scenario", arguments.scenario},
                   {"seed", runs.front().report.seed},
                   {"variants", variants}});
    return;
  }
  std::vector<Line> lines;
  std::vector<NamedCounts> totals;
  std::string outcomes;
  for (const TracedRun& traced : runs) {
    const forkjoin::tracing::Run& run = traced.trace.run();
    for (const PhaseName& name : kPhases) {
      const PhaseCosts costs = run.costs.of(name.phase);
      const std::string subject = fmt::format("{}, {}", run.title, name.label);
      addRows(lines, subject + ", by method", costs.methods);
      addRows(lines, subject + ", by field", costs.fields);
      totals.push_back({subject, costs.total});
    }
    if (!run.outcome.empty()) outcomes += fmt::format("! {}: {}\n", run.title, run.outcome);
  }
  addRows(lines, "In all", totals);
  lines.erase(lines.begin());
  print(fmt::format("{}These count one schedule, that of seed {}. They are no times.\n{}",
                    aligned(lines, {0}), runs.front().report.seed, outcomes));
}

}  // namespace fjlab
