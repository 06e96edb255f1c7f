// fjlab trace: its text, files and JSON.
#include <deque>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/trace.hpp"
#include "trace/java_place.hpp"
#include "trace/selection.hpp"
#include "trace/wording.hpp"

namespace fjlab {
namespace {

namespace language = forkjoin::scenario;
namespace tracing = forkjoin::tracing;
using language::TracedRun;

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
                        {"java", tracing::javaPlaceOf(run, step)},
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

}  // namespace

void showRuns(const language::Scenario& scenario, const TraceArguments& arguments) {
  const forkjoin::TraceFilter& filter = arguments.filter;
  const bool isFiltered = !filter.threads.empty() || !filter.kinds.empty();
  if (arguments.json && isFiltered && !arguments.accesses) {
    throw std::invalid_argument("--json gives every event, so it excludes --thread and --kind");
  }
  checkOutputFiles(arguments);
  const bool needsSteps =
      arguments.html || arguments.perfetto || !(arguments.summary || arguments.costs);
  const auto keep = needsSteps ? language::Keep::steps : language::Keep::counts;
  std::deque<TracedRun> runs;
  std::vector<const forkjoin::Trace*> traces;
  for (const language::Target target :
       language::chooseTargets(&scenario, arguments.variant, arguments.exact, arguments.replay)) {
    traces.push_back(
        &runs.emplace_back(scenario, target, arguments.seed, arguments.replay, keep).trace);
  }
  checkFilter(runs, filter);

  const std::string heading =
      commandOf(arguments) + (scenario.about.empty() ? "" : " — ") + scenario.about;
  const bool wrotePage =
      !arguments.html || writeFile(*arguments.html, textOf(forkjoin::writeHtml, traces, heading));
  const bool wrotePerfetto =
      !arguments.perfetto ||
      writeFile(*arguments.perfetto, textOf(forkjoin::writePerfetto, traces));
  if (arguments.costs) {
    printCosts(runs, arguments);
  } else if (arguments.json) {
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

}  // namespace fjlab
