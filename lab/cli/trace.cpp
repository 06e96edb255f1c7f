// fjlab trace: arguments, files and JSON.

#include <forkjoin/trace.hpp>

#include <deque>
#include <limits>
#include <sstream>

#include "cli/commands.hpp"
#include "language/exploring.hpp"
#include "language/note_wording.hpp"
#include "trace/selection.hpp"
#include "trace/summary.hpp"
#include "trace/wording.hpp"

namespace fjlab {
namespace {

using forkjoin::Trace;
namespace language = forkjoin::scenario;
using language::Scenario;
using language::Target;

namespace tracing = forkjoin::tracing;

constexpr std::int64_t kLargestSeed = std::numeric_limits<std::int64_t>::max();

// Both ends belong to it.
struct Range {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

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

struct TraceArguments {
  std::string scenario;
  language::Overrides overrides;
  std::string variant;
  std::uint64_t seed = 1;
  std::optional<Range> seeds;
  forkjoin::TraceFilter filter;
  std::optional<std::string> replay;
  std::optional<std::string> html;
  std::optional<std::string> perfetto;
  bool exact = false;
  bool accesses = false;
  bool summary = false;
  bool json = false;
};

struct TracedRun {
  explicit TracedRun(Target on)
      : target(on), trace(fmt::format("{}{}", on.design->title, on.exact ? ", exact" : "")) {
    trace.setNoteWording(language::wordingOfNote);
  }

  Target target;
  Trace trace;
  forkjoin::ExploreReport report;
};

// A run goes on after an outcome that the scenario did not expect, and is judged only at its end.
forkjoin::Finding withItsStep(forkjoin::Finding finding, const tracing::Run& run) {
  if (finding.kind != forkjoin::Finding::Kind::unexpectedOutcome) return finding;
  const auto first = std::find_if(run.accesses.begin(), run.accesses.end(), [](const auto& access) {
    return language::isSurprise(access.note);
  });
  finding.steps = {static_cast<std::uint64_t>(first - run.accesses.begin())};
  return finding;
}

void record(TracedRun& run, const Scenario& scenario, const TraceArguments& arguments,
            std::uint64_t seed) {
  run.report = language::exploreScenario(
      scenario, run.target,
      {.schedules = 1,
       .seed = seed,
       .replay = arguments.replay ? language::ScenarioToken::parse(*arguments.replay).schedule : "",
       .shrink = false,
       .maxSteps = Trace::kMaxSteps + 1,
       .onStep = run.trace.recorder()});
  if (run.trace.isTooLong()) {
    throw std::invalid_argument(fmt::format(
        "on {} the run has more than {} steps, which is the most that a trace holds; try less work",
        run.target.variantName(), Trace::kMaxSteps));
  }
  if (run.report.finding) run.trace.setFinding(withItsStep(*run.report.finding, run.trace.run()));
}

// The command that gives the same run.
std::string commandOf(const TraceArguments& arguments) {
  const std::string subject = arguments.scenario + asOptions(arguments.overrides);
  if (arguments.replay) {
    return fmt::format("fjlab trace {} --replay {}", subject,
                       language::ScenarioToken::parse(*arguments.replay).toString());
  }
  return fmt::format("fjlab trace {} --seed {}{}{}{}", subject, arguments.seed,
                     arguments.variant.empty() ? "" : " --variant ", arguments.variant,
                     arguments.exact ? " --exact" : "");
}

void checkOutputFiles(const TraceArguments& arguments) {
  for (const auto& path : {arguments.html, arguments.perfetto}) {
    if (!path) continue;
    requireWritable(*path);
    if (!language::isScenarioName(arguments.scenario) && isSameFile(*path, arguments.scenario)) {
      throw std::invalid_argument(fmt::format("'{}' is the scenario; it would be lost", *path));
    }
  }
  if (arguments.html && arguments.perfetto && isSameFile(*arguments.html, *arguments.perfetto)) {
    throw std::invalid_argument("--html and --perfetto name the same file");
  }
}

template <class Write, class... Arguments>
std::string textOf(Write write, const Arguments&... arguments) {
  std::ostringstream text;
  write(text, arguments...);
  return text.str();
}

// A name that only one design's run has is no mistake.
void checkFilter(const std::deque<TracedRun>& runs, const forkjoin::TraceFilter& filter) {
  for (const std::string& name : filter.threads) {
    const auto lacksIt = [&](const TracedRun& run) {
      return tracing::threadsCalled(run.trace.run(), name).empty();
    };
    if (std::all_of(runs.begin(), runs.end(), lacksIt)) {
      throw std::invalid_argument(fmt::format(
          "--thread: no thread is called '{}'; give a name from the narrative, or a number", name));
    }
  }
}

Json accessesJson(const tracing::Run& run, const forkjoin::TraceFilter& filter) {
  Json accesses = Json::array();
  for (const int step : tracing::Selection(run, filter).steps()) {
    accesses.push_back({{"step", step},
                        {"thread", run.at(step).step.thread},
                        {"method", run.at(step).method},
                        {"source", run.placeOf(step)},
                        {"access", run.lineOf(step)},
                        {"text", tracing::sentenceOf(run, step)}});
  }
  return accesses;
}

void printAsJson(const std::deque<TracedRun>& runs, const TraceArguments& arguments) {
  Json variants = Json::object();
  for (const TracedRun& run : runs) {
    Json& variant = variants[run.target.variantName()];
    variant = Json::parse(textOf(forkjoin::writeJson, run.trace));
    variant["token"] = run.report.token;
    if (arguments.accesses) variant["accesses"] = accessesJson(run.trace.run(), arguments.filter);
  }
  const Json report = {
      {"scenario", arguments.scenario}, {"seed", runs.front().report.seed}, {"variants", variants}};
  printJson(report, -1);
}

// The summaries come last, where a terminal still shows them.
void printText(const std::deque<TracedRun>& runs, const TraceArguments& arguments) {
  if (!arguments.summary && !arguments.html && !arguments.perfetto) {
    for (const TracedRun& run : runs) {
      const auto write = arguments.accesses ? forkjoin::writeAccesses : forkjoin::writeEvents;
      print(textOf(write, run.trace, arguments.filter) + '\n');
    }
  }
  for (const TracedRun& run : runs) print(textOf(forkjoin::writeSummary, run.trace));
}

// A row for each seed and design, printed as it comes.
void tabulateSeeds(const Scenario& scenario, const TraceArguments& arguments, Range seeds) {
  constexpr std::int64_t kMostSeeds = 10'000;
  constexpr const char* kRow = "{:<8}{:>8}{:>9}{:>9}{:>6}{:>8}{:>8}{}{}\n";
  if (seeds.last - seeds.first >= kMostSeeds) {
    throw std::invalid_argument(fmt::format("--seeds: at most {} at a time", kMostSeeds));
  }
  Json rows = Json::array();
  bool failed = false;
  for (const Target target :
       language::chooseTargets(&scenario, arguments.variant, arguments.exact, {})) {
    for (std::int64_t index = 0; index <= seeds.last - seeds.first && !printError(); ++index) {
      TracedRun run(target);
      record(run, scenario, arguments, static_cast<std::uint64_t>(seeds.first + index));
      const tracing::Summary counts = tracing::summarize(run.trace.run());
      const int steps = run.trace.run().length();
      const char* const finding = run.report.finding ? toString(run.report.finding->kind) : "";
      failed |= run.report.failed();
      if (rows.empty() && !arguments.json) {
        print(fmt::format(kRow, "variant", "seed", "steps", "threads", "peak", "spares", "steals",
                          "  ", "finding"));
      }
      rows.push_back({{"variant", target.variantName()},
                      {"seed", run.report.seed},
                      {"steps", steps},
                      {"createdThreads", counts.createdThreads},
                      {"peakThreads", counts.peakThreads},
                      {"spares", counts.spares},
                      {"steals", counts.steals},
                      {"finding", finding}});
      if (arguments.json) continue;
      print(fmt::format(kRow, target.variantName(), run.report.seed, steps, counts.createdThreads,
                        counts.peakThreads, counts.spares, counts.steals,
                        run.report.failed() ? "  " : "", finding));
    }
  }
  if (arguments.json) printJson(Json{{"scenario", arguments.scenario}, {"rows", rows}});
  if (failed) throw CLI::RuntimeError(kFound);
}

void runTrace(const TraceArguments& arguments) {
  const Scenario scenario = language::findScenario(arguments.scenario, arguments.overrides);
  if (arguments.seeds) return tabulateSeeds(scenario, arguments, *arguments.seeds);
  const forkjoin::TraceFilter& filter = arguments.filter;
  const bool isFiltered = !filter.threads.empty() || !filter.kinds.empty();
  if (arguments.json && isFiltered && !arguments.accesses) {
    throw std::invalid_argument("--json gives every event, so it excludes --thread and --kind");
  }
  checkOutputFiles(arguments);
  std::deque<TracedRun> runs;
  std::vector<const Trace*> traces;
  for (const Target target :
       language::chooseTargets(&scenario, arguments.variant, arguments.exact, arguments.replay)) {
    TracedRun& run = runs.emplace_back(target);
    record(run, scenario, arguments, arguments.seed);
    traces.push_back(&run.trace);
  }
  checkFilter(runs, filter);

  const std::string heading =
      commandOf(arguments) + (scenario.about.empty() ? "" : " — ") + scenario.about;
  const bool wrotePage =
      !arguments.html || writeFile(*arguments.html, textOf(forkjoin::writeHtml, traces, heading));
  const bool wrotePerfetto =
      !arguments.perfetto ||
      writeFile(*arguments.perfetto, textOf(forkjoin::writePerfetto, traces));
  if (arguments.json) {
    printAsJson(runs, arguments);
  } else {
    printText(runs, arguments);
  }

  bool failed = false;
  for (const TracedRun& run : runs) {
    failed = failed || run.report.failed();
    if (run.report.failed() && printError()) tell(language::findingInBrief(run.report));
  }
  if (failed) throw CLI::RuntimeError(kFound);
  if (!wrotePage || !wrotePerfetto) throw CLI::RuntimeError(kBadUsage);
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
  for (CLI::Option* const option : addFilterOptions(command, *arguments)) {
    option->excludes(seeds, html, perfetto, summary);
  }
  command.callback([arguments] { runTrace(*arguments); });
}

}  // namespace fjlab
