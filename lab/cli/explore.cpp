// fjlab explore: arguments, text and JSON.

#include <chrono>
#include <limits>
#include <tuple>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "language/exploring.hpp"
#include "language/file.hpp"
#include "language/generator.hpp"

namespace fjlab {
namespace {

namespace language = forkjoin::scenario;
using language::Scenario;
using language::Target;

constexpr const char* kGenerated = "generated";

struct ExploreArguments {
  std::string scenario;
  language::Overrides overrides;
  std::string variant;
  std::optional<std::uint64_t> schedules;
  std::uint64_t seed = 1;
  std::optional<int> generator;
  std::optional<int> preemptions;
  std::optional<double> timeLimit;
  std::optional<std::string> replay;
  std::string save;
  bool exact = false;
  bool audit = false;
  bool noReduce = false;
  bool list = false;
  bool json = false;
};

struct Exploration {
  Target target;
  forkjoin::ExploreReport report;
  language::OperationCounts operations{};
  double seconds = 0;
};

std::string howToReplay(const ExploreArguments& arguments, const forkjoin::ExploreReport& report) {
  if (!report.failed()) return "";
  const bool generated = CLI::detail::to_lower(arguments.scenario) == kGenerated;
  return std::string("To run it again, add --replay TOKEN. For its page, ") +
         (generated ? "add --save FILE, and give that file" : "give the same scenario") +
         "\nto `fjlab trace` with --replay TOKEN --html failure.html.\n";
}

Exploration exploreOn(Target target, const ExploreArguments& arguments,
                      const std::optional<Scenario>& scenario) {
  constexpr std::uint64_t kRandomSchedules = 1000;
  constexpr std::uint64_t kBoundedSchedules = 1'000'000;
  forkjoin::ExploreOptions options;
  options.schedules =
      arguments.schedules.value_or(arguments.preemptions ? kBoundedSchedules : kRandomSchedules);
  options.seed = arguments.seed;
  options.preemptions = arguments.preemptions;
  options.reduce = !arguments.noReduce;
  if (arguments.timeLimit) options.timeLimit = std::chrono::duration<double>(*arguments.timeLimit);
  if (arguments.replay) options.replay = language::ScenarioToken::parse(*arguments.replay).schedule;
  options.auditRepairs = arguments.audit;
  options.shouldStop = [] { return pendingInterrupt() != 0; };

  Exploration done{target, {}};
  if (options.shouldStop()) {
    done.report.interrupted = true;
    return done;
  }
  const auto start = std::chrono::steady_clock::now();
  done.report = scenario ? language::exploreScenario(*scenario, target, options, &done.operations)
                         : language::exploreGenerated(target, options, &done.operations);
  done.report.howToReplay = howToReplay(arguments, done.report);
  done.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return done;
}

// Control flow and arithmetic say nothing about the pool.
Json countsOf(const Exploration& done) {
  using language::Group;
  Json counts = Json::object();
  for (const auto& operation : language::operations()) {
    if (operation.group == Group::control || operation.group == Group::arithmetic ||
        operation.group == Group::observation ||
        (operation.jdk8Only && !done.target.design->hasCompletersAndCommonPool)) {
      continue;
    }
    counts[std::string(operation.name)] = done.operations[static_cast<std::size_t>(operation.op)];
  }
  return counts;
}

Json repairsOf(const Exploration& done, bool audited) {
  Json repairs = Json::array();
  for (const forkjoin::RepairTally& repair : done.report.repairs) {
    repairs.push_back(
        {{"fault", repair.fault},
         {"deed", repair.deed},
         {"precaution", repair.isPrecaution},
         {"acts", repair.acts},
         {"runs", repair.runs},
         {"needlessRuns", audited ? Json(repair.needlessRuns) : Json()},
         {"needlessToken", repair.needlessRuns > 0 ? Json(repair.needlessToken) : Json()}});
  }
  return repairs;
}

std::string formatRepairs(const Exploration& done, bool audited) {
  std::string text;
  for (const forkjoin::RepairTally& repair : done.report.repairs) {
    text +=
        fmt::format("  Repair {} {}: {} in {} of the runs", repair.fault, repair.deed,
                    repair.acts == 1 ? "once" : fmt::format("{} times", repair.acts), repair.runs);
    if (repair.needlessRuns > 0 && repair.isPrecaution) {
      text += fmt::format(", a mere precaution in {}", repair.needlessRuns);
    } else if (repair.needlessRuns > 0) {
      text +=
          fmt::format(", needlessly in {}, such as {}", repair.needlessRuns, repair.needlessToken);
    } else if (audited) {
      text += ", never needlessly";
    }
    text += '\n';
  }
  return text;
}

Json toJson(const Exploration& done) {
  const forkjoin::ExploreReport& report = done.report;
  Json finding;
  if (report.finding) {
    finding = {{"kind", toString(report.finding->kind)},
               {"message", report.finding->message},
               {"seed", report.seed},
               {"token", report.token},
               {"explanation", report.explanation}};
  }
  Json escaped = {{"count", report.escapedExceptions}};
  if (report.escapedExceptions > 0) {
    escaped["first"] = report.firstEscaped;
    escaped["token"] = report.firstEscapedToken;
  }
  return {
      {"exact", done.target.exact},
      {"schedules", report.schedules},
      {"steps", report.steps},
      {"seconds", done.seconds},
      {"exhausted", report.exhausted},
      {"finding", finding},
      {"operations", countsOf(done)},
      {"interrupted", report.interrupted},
      {"timedOut", report.timedOut},
      {"preemptionsCovered", report.preemptionsCovered ? Json(*report.preemptionsCovered) : Json()},
      {"coverage", report.coverage},
      {"scope", report.scope},
      {"escapedExceptions", escaped}};
}

std::string formatCounts(const Exploration& done) {
  constexpr int kColumns = 2;
  int column = 0;
  std::string text;
  const Json counts = countsOf(done);
  for (const auto& [name, count] : counts.items()) {
    text += fmt::format("  {:<32}{:>11}{}", name, count.get<std::uint64_t>(),
                        ++column % kColumns == 0 ? "\n" : "  ");
  }
  return column % kColumns == 0 ? text : text + '\n';
}

std::string format(const Exploration& done, bool generated) {
  std::string text = fmt::format("{}, {} mode: {}", done.target.variantName(),
                                 done.target.exact ? "exact" : "default", done.report.summary());
  if (done.report.failed() || done.report.schedules == 0) return text;
  text += fmt::format("  {:.1f} s, {:.2f} million steps a second\n", done.seconds,
                      static_cast<double>(done.report.steps) / done.seconds / 1e6);
  return generated ? text + formatCounts(done) : text;
}

void listScenarios(bool asJson) {
  Json list = Json::array();
  for (const std::string& name : language::scenarioNames()) {
    const std::string about = language::findScenario(name).about;
    list.push_back({{"name", name}, {"description", about}});
    if (!asJson) print(fmt::format("{:<30} {}\n", name, about));
  }
  if (asJson) printJson(Json{{"scenarios", list}});
}

void runExplore(const ExploreArguments& arguments) {
  if (arguments.list) return listScenarios(arguments.json);
  if (arguments.scenario.empty()) {
    throw std::invalid_argument("name a scenario, a file, or 'generated'; --list shows the names");
  }
  std::optional<Scenario> scenario;
  if (CLI::detail::to_lower(arguments.scenario) != kGenerated) {
    scenario = language::findScenario(arguments.scenario, arguments.overrides);
  } else if (arguments.preemptions) {
    throw std::invalid_argument("--preemptions needs one scenario, not generated ones");
  } else if (!asOptions(arguments.overrides).empty()) {
    throw std::invalid_argument("--size and --parallelism need one scenario, not generated ones");
  }

  if (scenario && arguments.generator) {
    throw std::invalid_argument("--generator is for 'generated', not for one scenario");
  }

  if (!arguments.save.empty()) requireWritable(arguments.save);
  deferInterrupts();

  Json variants = Json::object();
  std::vector<std::string> findings;
  bool anyNeedless = false;
  for (Target target : language::chooseTargets(scenario ? &*scenario : nullptr, arguments.variant,
                                               arguments.exact, arguments.replay)) {
    if (!scenario && !arguments.replay) {
      // In exact mode a bare seed keeps its run from release to release.
      target.generatorVersion =
          arguments.generator.value_or(target.exact ? 1 : language::kGeneratorVersion);
    }
    const Exploration done = exploreOn(target, arguments, scenario);
    variants[target.variantName()] = toJson(done);
    variants[target.variantName()]["repairs"] = repairsOf(done, arguments.audit);
    if (!arguments.json) print(format(done, !scenario) + formatRepairs(done, arguments.audit));
    for (const auto& repair : done.report.repairs) {
      anyNeedless |= repair.needlessRuns > 0 && !repair.isPrecaution;
    }
    if (!done.report.failed()) continue;
    if (findings.empty() && !arguments.save.empty()) {
      const Scenario failing =
          scenario ? *scenario : language::generatedScenario(done.report.seed, target);
      std::ignore = writeFile(arguments.save, language::write(failing) + '\n');
    }
    findings.push_back(language::findingInBrief(done.report));
  }
  if (arguments.json) printJson(Json{{"scenario", arguments.scenario}, {"variants", variants}});
  if (printError()) {
    for (const std::string& finding : findings) tell(finding);
  }
  if (!findings.empty() || anyNeedless) throw CLI::RuntimeError(kFound);
}

}  // namespace

void addExploreCommand(CLI::App& app) {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  const auto arguments = std::make_shared<ExploreArguments>();
  CLI::App& command =
      *app.add_subcommand("explore", "Search a scenario's schedules for hangs and lost tasks");
  command.add_option("scenario", arguments->scenario,
                     "A name, a file, or 'generated' for a new random scenario with each seed");
  addOverrideOptions(command, arguments->overrides);
  command.add_option("--variant", arguments->variant, "Only this design")->transform(designName());
  auto* const exact = command.add_flag("--exact", arguments->exact, "Keep the JDK's own faults");
  command.add_flag("--audit", arguments->audit, "Report repairs that act in a run that needs none")
      ->excludes(exact);
  auto* const schedules =
      command.add_option("--schedules", arguments->schedules, "How many to try (1000)")
          ->transform(wholeNumber(1, kLargest));
  auto* const seed =
      command.add_option("--seed", arguments->seed, "The first seed; each schedule takes the next")
          ->transform(wholeNumber(0, kLargest));
  auto* const generator =
      command
          .add_option("--generator", arguments->generator,
                      "Its version, for 'generated' (the newest, or 1 with --exact)")
          ->transform(wholeNumber(1, language::kGeneratorVersion));
  auto* const preemptions =
      command
          .add_option("--preemptions", arguments->preemptions,
                      "Try every schedule with at most this many, not random ones")
          ->transform(wholeNumber(0, 16));
  command
      .add_flag("--no-reduce", arguments->noReduce, "Try even schedules that only reorder another")
      ->needs(preemptions);
  auto* const timeLimit =
      command.add_option("--time-limit", arguments->timeLimit, "Seconds to spend on each design")
          ->check(CLI::Range(0.001, 1e9));
  command.add_option("--replay", arguments->replay, "Run the one schedule that a token names")
      ->excludes(schedules, seed, generator, preemptions, timeLimit);
  command.add_option("--save", arguments->save, "Write the scenario to this file if it fails");
  auto* const list = command.add_flag("--list", arguments->list, "List the named scenarios");
  for (CLI::Option* const option : command.get_options()) {
    if (option != list && option != command.get_help_ptr()) list->excludes(option);
  }
  command.add_flag("--json", arguments->json, "Print JSON instead of text");
  command.callback([arguments] { runExplore(*arguments); });
}

}  // namespace fjlab
