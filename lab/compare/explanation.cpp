// Thread counts vary from run to run, so the claim about them is built from the counters. Only the
// mechanism that follows it is fixed text.

#include <fmt/format.h>

#include <algorithm>

#include "compare/comparison.hpp"

namespace fjlab {
namespace {

std::string threads(Number count) {
  if (count == 0) return "no thread";
  return fmt::format("{} thread{}", count, count == 1 ? "" : "s");
}

// Such as "JDK 7 started 3 threads and JDK 8 started no thread".
std::string whoStarted(const std::vector<Column>& runs, Number Counters::*counter) {
  std::string text;
  for (const Column& run : runs) {
    if (!text.empty()) text += &run == &runs.back() ? " and " : ", ";
    text += fmt::format("{} started {}", run.design->title, threads(run.counters.*counter));
  }
  return text;
}

std::string observation(const std::vector<Column>& runs, bool isModelled) {
  const auto allAre = [&runs](Number Counters::*counter, Number value) {
    return std::all_of(runs.begin(), runs.end(),
                       [&](const Column& run) { return run.counters.*counter == value; });
  };
  std::string text;
  for (const auto& [call, counter] : {std::pair("join", &Counters::createdForJoins),
                                      std::pair("managedBlock", &Counters::createdForBlocking)}) {
    if (allAre(counter, 0)) continue;
    text +=
        fmt::format("To stand in for workers blocked in {}, {}. ", call, whoStarted(runs, counter));
  }
  if (!text.empty()) return text;
  // The model starts every worker before the work.
  if (isModelled) return "No blocked worker needed a stand-in. ";

  const bool isPair = runs.size() == 2;
  const Number created = runs.front().counters.createdThreads;
  text = runs.size() > 1 && allAre(&Counters::createdThreads, created)
             ? fmt::format("{} started {}", isPair ? "Both" : "All", threads(created))
             : "Workers start only as work appears: " + whoStarted(runs, &Counters::createdThreads);
  return fmt::format("{}, and {} needed a stand-in for a blocked worker. ", text,
                     isPair ? "neither" : "none");
}

}  // namespace

std::string explain(const Comparison& comparison) {
  const std::vector<Column>& runs = comparison.runs;
  const std::string seen =
      runs.empty() ? "" : observation(runs, comparison.settings.model.has_value());
  return seen + std::string(comparison.workload.mechanism);
}

}  // namespace fjlab
