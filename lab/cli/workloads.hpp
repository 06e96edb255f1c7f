// The options and the JSON that `compare` and `sweep` share.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>

#include "cli/commands.hpp"
#include "compare/comparison.hpp"
#include "compare/quantities.hpp"

namespace fjlab {

inline constexpr int kDefaultThreadLimit = 1000;
inline constexpr int kMaximumThreadLimit = 10'000;

struct WorkloadOptions {
  std::string workload;
  int threadLimit = kDefaultThreadLimit;
  std::string variant;
  Model model;  // but for its cores
};

// Gives the options in the order of the fields.
inline std::array<CLI::Option*, 3> addWorkloadOptions(CLI::App& command, WorkloadOptions& options) {
  std::vector<std::string> names;
  for (const Workload& workload : workloads()) names.emplace_back(workload.name);
  return {command.add_option("workload", options.workload, "'fjlab compare --list' describes them")
              ->transform(CLI::IsMember(names, CLI::ignore_case)),
          command
              .add_option("--max-threads", options.threadLimit,
                          "Stop a run whose pool grows past this many threads")
              ->transform(wholeNumber(1, kMaximumThreadLimit))
              ->capture_default_str(),
          command.add_option("--variant", options.variant, "Only this design")
              ->transform(designName())};
}

// At most every few seconds, so that a short run says nothing.
inline void tellProgress(const std::string& text) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds kPause(3);
  static Clock::time_point last = Clock::now();
  if (Clock::now() - last < kPause) return;
  last = Clock::now();
  tell(text);
}

// The model's parameters and its seed, which all need `cores`.
inline void addModelOptions(CLI::App& command, Model& model, CLI::Option* cores) {
  constexpr const char* kGroup = "The model of --cores, in nanoseconds";
  constexpr double kLeast = 0.1;
  constexpr double kMost = 1e7;
  const auto complaintAbout = [=](const std::string& text) {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= kLeast && value <= kMost)
      return std::string();
    return fmt::format("'{}' is not a number of nanoseconds from {} to {}", text, kLeast, kMost);
  };
  for (const auto& [key, meaning, member] : kParameterNames) {
    double& value = model.parameters.*member;
    const std::string help =
        value == 0 ? std::string(meaning) : fmt::format("{} ({})", meaning, value);
    command.add_option(fmt::format("--{}", key), value, help)
        ->check(complaintAbout)
        ->type_name("NS")
        ->needs(cores)
        ->group(kGroup);
  }
  command.add_option("--seed", model.seed, "Chooses the model's random numbers (1)")
      ->transform(wholeNumber(0, std::numeric_limits<std::int64_t>::max()))
      ->needs(cores);
  model.onProgress = tellProgress;
}

// For `Option::transform`: accepts a size that some workload takes.
inline CLI::Validator workloadSize() {
  const auto largest = [](const Workload& workload) { return workload.sizes.maximum; };
  return wholeNumber(1, largest(std::ranges::max(workloads(), {}, largest)));
}

inline Json toJson(const Parameters& parameters) {
  Json json;
  for (const ParameterName& name : kParameterNames) json[name.key] = parameters.*name.member;
  return json;
}

inline Json toJson(const std::vector<Hotspot>& hotspots) {
  Json list = Json::array();
  for (const auto& [name, share, transfers] : hotspots) {
    list.push_back({{"name", name}, {"share", share}, {"transfers", transfers}});
  }
  return list;
}

inline Json toJson(const Measurement& run, Number expected, bool isModelled) {
  Json json;
  json["result"] = run.result ? Json(*run.result) : Json();
  json["correct"] = run.result == expected;
  json["stoppedAtThreadLimit"] = !run.result;
  for (const Quantity& quantity : quantities(isModelled)) {
    const double value = quantity.of(run);
    json[quantity.key] = quantity.isWhole ? Json(static_cast<Number>(value)) : Json(value);
  }
  if (!isModelled) return json;
  json["shareOfTasks"] = run.shareOfTasks;
  json["hottestMethods"] = toJson(run.hottestMethods);
  json["hottestFields"] = toJson(run.hottestFields);
  return json;
}

}  // namespace fjlab
