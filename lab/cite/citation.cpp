// Adds to an entry what the build could not know.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "cite/cite.hpp"
#include "cite/query.hpp"
#include "runner/scenario_explorer.hpp"

namespace fjlab::cite {
namespace {

// The web address of `git@host:path.git`, `ssh://git@host:22/path` or `https://user@host/path`.
// Empty for anything else, such as a directory.
std::string webAddressOf(std::string address) {
  address.erase(address.find_last_not_of("/ \t\r\n") + 1);
  const bool isPlain = std::all_of(address.begin(), address.end(), [](unsigned char letter) {
    return letter > ' ' &&
           std::string_view("()<>\"`\\").find(static_cast<char>(letter)) == std::string_view::npos;
  });
  const std::size_t separator = address.find("://");
  const bool hasScheme = separator != std::string::npos;
  const std::string scheme = hasScheme ? lowerCase(address.substr(0, separator)) : "ssh";
  const bool isWeb = scheme == "https" || scheme == "http";
  if (!isPlain || (!isWeb && !scheme.ends_with("ssh") && scheme != "git")) return "";
  if (hasScheme) address.erase(0, separator + 3);

  const std::size_t endOfHost = address.find(hasScheme ? '/' : ':');
  if (endOfHost == std::string::npos) return "";
  std::string host = address.substr(0, endOfHost);
  host.erase(0, host.rfind('@') + 1);
  if (!isWeb) host = host.substr(0, host.find(':'));
  std::string path = address.substr(endOfHost + 1);
  path.erase(0, path.find_first_not_of('/'));
  if (constexpr std::string_view kEnding = ".git"; path.ends_with(kEnding)) {
    path.resize(path.size() - kEnding.size());
  }
  if (host.empty() || host.find('/') != std::string::npos || path.empty()) return "";
  return fmt::format("{}://{}/{}", isWeb ? scheme : "https", host, path);
}

// What comes before a file's path in a permalink, or nothing.
std::string linkPrefix(const std::optional<std::string>& remote) {
  const std::string address = webAddressOf(remote.value_or(sourceMap()["remote"]));
  const std::string revision = sourceMap()["revision"];
  if (remote && address.empty()) {
    throw std::invalid_argument("--remote needs an address such as https://host/owner/repository");
  }
  if (remote && revision.empty()) {
    std::fputs("fjlab: no permalinks, since this build is not of committed sources\n", stderr);
  }
  return address.empty() || revision.empty() ? "" : fmt::format("{}/blob/{}/", address, revision);
}

// To every place, however deep it lies. Only a place in our sources has a file and a number.
void addLinks(Json& part, const std::string& prefix) {
  if (prefix.empty() || !part.is_structured()) return;
  for (Json& inner : part) addLinks(inner, prefix);
  if (!part.contains("first") && !part.contains("line")) return;

  const int first = part.contains("line") ? part["line"] : part["first"];
  const int last = part.value("last", first);
  part["url"] = fmt::format("{}{}#L{}{}", prefix, textAt(part, "file"), first,
                            last == first ? "" : fmt::format("-L{}", last));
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
  const Target target{forkjoin::sim::findDesign(variant)};
  Reach scenariosAt;
  for (const std::string& name : scenarioNames()) {
    if (name.starts_with('K')) continue;  // it shows one of the JDKs' faults, not the usual case
    const forkjoin::scenario::Scenario scenario = findScenario(name);
    if (!scenario.runsOn(target.variant())) continue;

    // Most steps repeat a place, and spelling one costs more than the step.
    std::vector<const char*> lastFileAt;  // by line
    const auto onStep = [&](const forkjoin::sim::Step& step, const forkjoin::sim::Simulation&) {
      const auto line = static_cast<std::size_t>(step.source.line);
      if (line >= lastFileAt.size()) lastFileAt.resize(line + 1);
      if (std::exchange(lastFileAt[line], step.source.file) == step.source.file) return;
      scenariosAt[toString(step.source)].insert(name);
    };
    exploreScenario(scenario, target,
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

Json citationsOf(Entries entries, const std::optional<std::string>& remote) {
  const std::string prefix = linkPrefix(remote);
  std::map<std::string, Reach> reachIn;
  for (Json& entry : entries) {
    if (entry["kind"] == "method") {
      const std::string variant = entry["variant"];
      if (!reachIn.contains(variant)) reachIn[variant] = measureReach(variant);
      entry["scenarios"] = scenariosThatReach(entry, reachIn[variant]);
    }
    entry["counterpart"] = briefCounterpartOf(entry);
    addLinks(entry, prefix);
    entry["short"] = toOneLine(entry);
  }
  return entries;
}

}  // namespace fjlab::cite
