// Adds to an entry what the build could not know.
#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "cite/cite.hpp"
#include "cite/listing.hpp"
#include "cite/other_names.hpp"
#include "cite/permalinks.hpp"
#include "language/exploring.hpp"

namespace fjlab::cite {
namespace {

// Nothing if there can be no permalinks.
std::optional<Repository> repositoryFor(const std::optional<std::string>& remote) {
  auto repository = Repository::at(remote.value_or(sourceMap()["remote"]));
  if (remote && !repository) {
    throw std::invalid_argument("--remote needs an address such as https://host/owner/repository");
  }
  if (!textAt(sourceMap(), "revision").empty()) return repository;
  if (remote) {
    std::fputs("fjlab: no permalinks, since this build is not of committed sources\n", stderr);
  }
  return std::nullopt;
}

// It leads to the first overload, if there are several.
std::string linkToJava(const Json& java) {
  std::string lines = java["lines"].front();
  if (const std::size_t dash = lines.find('-'); dash != std::string::npos)
    lines.insert(dash + 1, "L");
  return fmt::format("{}/{}#L{}", textAt(sourceMap()["javaPages"], textAt(java, "release").c_str()),
                     textAt(java, "file"), lines);
}

// To every place, however deep it lies. Only a place in our sources has a file and a number.
void addLinks(Json& part, const std::optional<Repository>& repository) {
  if (!part.is_structured()) return;
  for (Json& inner : part) addLinks(inner, repository);
  if (part.contains("release")) part["url"] = linkToJava(part);
  if (!repository || (!part.contains("first") && !part.contains("line"))) return;

  const int first = part.contains("line") ? part["line"] : part["first"];
  part["url"] = repository->linkTo(textAt(sourceMap(), "revision"), textAt(part, "file"), first,
                                   part.value("last", first));
}

Json briefCounterpartOf(const Json& entry) {
  Json brief;
  if (const Json* const other = counterpartOf(entry)) {
    for (const char* const key : {"variant", "name", "java", "source"}) {
      brief[key] = other->value(key, Json());
    }
  }
  return brief;
}

using Reach = std::map<std::string, std::set<std::string>>;

// The named scenarios that make a step at each `path:line`, in one run of each with seed 1.
Reach measureReach(const std::string& variant) {
  // Enough for any of them to show what it does, without waiting for the longest.
  constexpr std::uint64_t kMostSteps = 20'000;
  const forkjoin::scenario::Target target{forkjoin::sim::findDesign(variant)};
  Reach scenariosAt;
  for (const std::string& name : forkjoin::scenario::scenarioNames()) {
    if (name.starts_with('K')) continue;  // it shows one of the JDKs' faults, not the usual case
    const forkjoin::scenario::Scenario scenario = forkjoin::scenario::findScenario(name);
    if (!scenario.runsOn(target.variant())) continue;

    // Most steps repeat a place, and spelling one costs more than the step.
    std::vector<const char*> lastFileAt;  // by line
    const auto onStep = [&](const forkjoin::sim::Step& step, const forkjoin::sim::Simulation&) {
      const auto line = static_cast<std::size_t>(step.source.line);
      if (line >= lastFileAt.size()) lastFileAt.resize(line + 1);
      if (std::exchange(lastFileAt[line], step.source.file) == step.source.file) return;
      scenariosAt[toString(step.source)].insert(name);
    };
    forkjoin::scenario::exploreScenario(
        scenario, target,
        {.schedules = 1, .shrink = false, .maxSteps = kMostSteps, .onStep = onStep});
  }
  return scenariosAt;
}

std::set<std::string> scenariosThatReach(const Json& method, Reach& scenariosAt) {
  std::set<std::string> scenarios;
  for (const char* const key : {"source", "helpers"}) {
    for (const Json& part : method[key]) {
      for (int line = part["first"]; line <= part["last"].get<int>(); ++line) {
        const auto& names = scenariosAt[fmt::format("{}:{}", textAt(part, "file"), line)];
        scenarios.insert(names.begin(), names.end());
      }
    }
  }
  return scenarios;
}

}  // namespace

Json citationsOf(Entries entries, const View& view) {
  const std::optional<Repository> repository = repositoryFor(view.remote);
  std::map<std::string, Reach> reachIn;
  for (Json& entry : entries) {
    if (entry["kind"] == "method" && view.hasScenarios) {
      const std::string variant = entry["variant"];
      if (!reachIn.contains(variant)) reachIn[variant] = measureReach(variant);
      entry["scenarios"] = scenariosThatReach(entry, reachIn[variant]);
    }
    focus(entry, view);
    if (view.isFull || view.java != nullptr) entry["listing"] = listingOf(entry, view);
    entry["topics"] = topicsAbout(entry);
    entry["counterpart"] = briefCounterpartOf(entry);
    addLinks(entry, repository);
    entry["short"] = toOneLine(entry, view);
  }
  return entries;
}

}  // namespace fjlab::cite
