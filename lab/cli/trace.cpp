// fjlab trace: its arguments.
#include "cli/trace.hpp"

#include <limits>

#include "cli/commands.hpp"

namespace fjlab {
namespace {

constexpr std::int64_t kLargestSeed = std::numeric_limits<std::int64_t>::max();

// From "A..B", or "A" alone.
Range rangeOf(const std::string& option, const std::string& text, Range limits) {
  const std::size_t dots = text.find("..");
  const auto number = [&](std::string digits, std::int64_t least) {
    const std::string complaint = wholeNumber(least, limits.last)(digits);
    if (!complaint.empty()) throw CLI::ValidationError(option, "expected A..B, but " + complaint);
    return std::stoll(digits);
  };
  const std::int64_t first = number(text.substr(0, dots), limits.first);
  return {first, dots == std::string::npos ? first : number(text.substr(dots + 2), first)};
}

std::vector<CLI::Option*> addFilterOptions(CLI::App& command, TraceArguments& arguments) {
  const auto addList = [&](const char* name, std::vector<std::string>& list, const char* help) {
    return addListOption(command, name, help, [&list](const auto& item) { list.push_back(item); });
  };
  const auto setSteps = [&arguments](const std::string& text) {
    const Range steps = rangeOf("--accesses", text, {1, std::numeric_limits<int>::max()});
    arguments.filter.firstStep = static_cast<int>(steps.first);
    arguments.filter.lastStep = static_cast<int>(steps.last);
    arguments.accesses = true;
  };
  auto* const threads = addList("--thread", arguments.filter.threads, "Only these, as in main,2");
  auto* const kinds = addList("--kind", arguments.filter.kinds, "Only these, as in steal,spare");
  return {
      threads, kinds,
      command.add_option_function<std::string>("--accesses", setSteps, "Print each of these steps")
          ->type_name("A..B")
          ->excludes(kinds)};
}

}  // namespace

void addTraceCommand(CLI::App& app) {
  const auto arguments = std::make_shared<TraceArguments>();
  CLI::App& command =
      *app.add_subcommand("trace", "Show one run on each design, as a narrative or as a page");
  command
      .add_option("scenario", arguments->scenario,
                  "A workload, another name from 'fjlab explore --list', or a scenario file")
      ->required();
  addOverrideOptions(command, arguments->overrides);
  command.add_option("--variant", arguments->variant, "Only this design")->transform(designName());
  command.add_flag("--exact", arguments->exact, "Keep the JDK's own faults");
  auto* const seed = command.add_option("--seed", arguments->seed, "Chooses the schedule (1)")
                         ->transform(wholeNumber(0, kLargestSeed));
  auto* const replay =
      command
          .add_option("--replay", arguments->replay, "Take the schedule from an explorer's token")
          ->excludes(seed);
  auto* const html = command.add_option("--html", arguments->html, "Write a page to step through")
                         ->type_name("FILE");
  auto* const perfetto =
      command.add_option("--perfetto", arguments->perfetto, "Write the run for Perfetto")
          ->type_name("FILE");
  auto* const json = command.add_flag("--json", arguments->json, "Print JSON instead of text");
  auto* const summary =
      command.add_flag("--summary", arguments->summary, "Leave out the narrative")->excludes(json);
  const auto setSeeds = [arguments](const std::string& text) {
    arguments->seeds = rangeOf("--seeds", text, {0, kLargestSeed});
  };
  auto* const seeds =
      command.add_option_function<std::string>("--seeds", setSeeds, "A table of counts, by seed")
          ->type_name("A..B")
          ->excludes(seed, replay, html, perfetto, summary);
  auto* const costs =
      command.add_flag("--costs", arguments->costs, "Counts by Java method and by field instead")
          ->excludes(seeds, html, perfetto, summary);
  for (CLI::Option* const option : addFilterOptions(command, *arguments)) {
    option->excludes(seeds, html, perfetto, summary, costs);
  }
  command.callback([arguments] {
    const auto scenario =
        forkjoin::scenario::findScenario(arguments->scenario, arguments->overrides);
    if (arguments->seeds) return tabulateSeeds(scenario, *arguments, *arguments->seeds);
    showRuns(scenario, *arguments);
  });
}

}  // namespace fjlab
