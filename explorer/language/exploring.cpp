#include "exploring.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "generator.hpp"
#include "interpreter.hpp"
#include "search/progress_line.hpp"
#include "search/token.hpp"

namespace forkjoin::scenario {
namespace {

bool factoryMayRefuse(const Scenario& scenario) {
  const auto& outcomes = scenario.pool.factory;
  return std::any_of(outcomes.begin(), outcomes.end(),
                     [](auto outcome) { return outcome != FactoryOutcome::ok; });
}

class ScenarioRun final : public ExploreSubject {
 public:
  ScenarioRun(const Scenario& scenario, Target target, OperationCounts* counts, bool* mainFinished)
      : scenario_(scenario),
        target_(target),
        counts_(counts),
        mainFinished_(mainFinished),
        interpreter_(
            Interpreter::create(scenario, {.design = target.design, .exact = target.exact})) {}

  void run() override {
    interpreter_->runMain();
    if (mainFinished_ != nullptr) *mainFinished_ = true;
  }
  void close() override { interpreter_->close(); }

  std::optional<Finding> check(const sim::Simulation& simulation) override {
    const auto& seen = interpreter_->observations();
    for (std::size_t op = 0; counts_ != nullptr && op < counts_->size(); ++op) {
      (*counts_)[op] += seen.operationCounts[op];
    }
    if (!seen.unexpected.empty()) {
      return Finding{Finding::Kind::unexpectedOutcome, seen.unexpected.front()};
    }
    // If any task is still queued, that has been reported or excused already.
    const auto pools = simulation.pools();
    const bool queuesAreEmpty = std::none_of(
        pools.begin(), pools.end(), [](const auto& pool) { return pool.hasStrandedWork(); });
    for (const Job& job : seen.jobs) {
      if (job.timesRun > 1 && !scenario_.uses(Op::reinitialize)) {
        return Finding{Finding::Kind::ranTwice,
                       job.label + " ran " + std::to_string(job.timesRun) + " times"};
      }
      if (queuesAreEmpty && isLost(job)) {
        return Finding{Finding::Kind::lostTask, job.label + " was accepted, and never ended"};
      }
    }
    return std::nullopt;
  }

  // A pool that was refused a worker does not ask again until the next signal.
  [[nodiscard]] bool excuses(const PoolSnapshot& pool) const override {
    return factoryMayRefuse(scenario_) && !pool.isStopping;
  }

  [[nodiscard]] std::vector<std::string> context() const override {
    return interpreter_->pendingCalls();
  }

 private:
  // Only the root of a tree of completers is ever done, so for a completer having run is enough.
  [[nodiscard]] bool isLost(const Job& job) const {
    if (!job.accepted || !job.task || job.takenBack) return false;
    const bool done = isDone(job, *target_.design);
    if (done || (job.definition->completer && job.timesRun > 0)) return false;
    return !scenario_.uses(Op::reinitialize);
  }

  const Scenario& scenario_;
  const Target target_;
  OperationCounts* const counts_;
  bool* const mainFinished_;
  const std::unique_ptr<Interpreter> interpreter_;
};

// A description gives the most workers that its design allows as it explains `ctl`.
class WorkerLimit final : public about::Explainer {
 public:
  explicit WorkerLimit(const about::Description& design) {
    if (const auto* const ctl = design.findWord(design.fields.ctl)) ctl->explain(0, *this);
  }

  int most = kMaxParallelism;

 private:
  using Mask = about::Mask;

  void counts(bool /*activeMayBeNegative*/, int mostWorkers) override { most = mostWorkers; }
  void field(const char* /*name*/, Mask /*mask*/, std::string /*meaning*/) override {}
  void signedField(const char* /*name*/, Mask /*mask*/, std::string /*meaning*/) override {}
  void flag(const char* /*name*/, Mask /*mask*/, const char* /*ifSet*/,
            const char* /*ifClear*/) override {}
  void unused(Mask /*mask*/) override {}
  void warnIf(bool /*impossible*/, std::string /*reason*/) override {}
  [[nodiscard]] bool isParallelismZero() const override { return false; }
};

// Removes a part such as "g2-" from the front of `schedule`.
int takeGeneratorVersion(std::string& schedule) {
  int version = 1;
  if (!schedule.starts_with('g')) return version;
  const char* const last = schedule.data() + schedule.size();
  const auto [end, error] = std::from_chars(schedule.data() + 1, last, version);
  if (error != std::errc() || end == last || *end != '-') return 1;  // the schedule is refused
  if (version < 1 || version > kGeneratorVersion) {
    throw std::invalid_argument("the replay token is for generator " + std::to_string(version) +
                                ", and this release has 1 to " + std::to_string(kGeneratorVersion));
  }
  schedule.erase(0, static_cast<std::size_t>(end + 1 - schedule.data()));
  return version;
}

}  // namespace

Variant Target::variant() const { return variantOf(*design); }

ScenarioToken ScenarioToken::parse(const std::string& text) {
  const std::string plain = sim::plainToken(text);
  const std::size_t dash = plain.find('-');
  const auto* const design = sim::findDesign(plain.substr(0, dash));
  if (design == nullptr || dash == std::string::npos) {
    throw std::invalid_argument("'" + text + "' is not a replay token, such as jdk8-" +
                                sim::exampleToken());
  }
  constexpr std::string_view kExact = "exact-";
  const bool exact = plain.substr(dash + 1).starts_with(kExact);
  ScenarioToken token{{design, exact}, plain.substr(dash + 1 + (exact ? kExact.size() : 0))};
  token.target.generatorVersion = takeGeneratorVersion(token.schedule);
  seedOfToken(token.schedule);
  return token;
}

std::string ScenarioToken::toString() const {
  std::string text = std::string(target.variantName()) + (target.exact ? "-exact-" : "-");
  if (target.generatorVersion > 1) text += 'g' + std::to_string(target.generatorVersion) + '-';
  return text + schedule;
}

sim::Designs chooseDesigns(const std::string& name) {
  const char* const listed = std::getenv("FJLAB_VARIANTS");
  std::istringstream names(name.empty() && listed != nullptr ? listed : name);
  sim::Designs chosen;
  for (std::string each; std::getline(names, each, ',');) {
    const auto* const design = sim::findDesign(sim::plainToken(each));
    if (design == nullptr)
      throw std::invalid_argument("FJLAB_VARIANTS: no design is called '" + each + "'");
    if (std::count(chosen.begin(), chosen.end(), design) == 0) chosen.push_back(design);
  }
  if (chosen.empty()) chosen.assign(sim::designs().begin(), sim::designs().end());
  return chosen;
}

std::vector<Target> chooseTargets(const Scenario* scenario, const std::string& variantName,
                                  bool exact, const std::optional<std::string>& token) {
  if (token) {
    const Target target = ScenarioToken::parse(*token).target;
    const bool sameVariant = variantName.empty() || variantName == target.variantName();
    if (sameVariant && (target.exact || !exact)) return {target};
    throw std::invalid_argument(std::string("the replay token is for ") + target.variantName() +
                                (target.exact ? " in exact mode" : " in default mode"));
  }
  std::vector<Target> targets;
  for (const auto* const design : chooseDesigns(variantName)) {
    const Target target{design, exact};
    if (scenario == nullptr || scenario->runsOn(target.variant())) targets.push_back(target);
  }
  // The interpreter says why it cannot run.
  if (targets.empty()) targets.push_back({chooseDesigns(variantName).front(), exact});
  return targets;
}

ExploreOptions optionsFor(const Scenario& scenario, ExploreOptions options) {
  options.settings = settingsFor(scenario);
  options.eagerClock = scenario.eagerClock;
  return options;
}

SubjectMaker subjectsOf(const Scenario& scenario, Target target, OperationCounts* counts,
                        bool* mainFinished) {
  return [=, &scenario] {
    return std::make_unique<ScenarioRun>(scenario, target, counts, mainFinished);
  };
}

ExploreReport exploreScenario(const Scenario& scenario, Target target,
                              const ExploreOptions& options, OperationCounts* counts,
                              bool* mainFinished) {
  ExploreReport report = exploreSubject(optionsFor(scenario, options),
                                        subjectsOf(scenario, target, counts, mainFinished));
  report.token = ScenarioToken{target, report.token}.toString();
  if (report.escapedExceptions > 0) {
    report.firstEscapedToken = ScenarioToken{target, report.firstEscapedToken}.toString();
  }
  for (RepairTally& repair : report.repairs) {
    if (repair.needlessRuns == 0) continue;
    repair.needlessToken = ScenarioToken{target, repair.needlessToken}.toString();
  }
  return report;
}

std::string findingInBrief(const ExploreReport& report) {
  const Finding& finding = report.finding.value();
  return std::string("found: ") + toString(finding.kind) + ": " + finding.message +
         (report.isTokenShown() ? "; replay token: " + report.token
                                : "; seed " + std::to_string(report.seed));
}

Scenario generatedScenario(std::uint64_t seed, Target target) {
  Scenario scenario = generate(
      seed, {.variant = target.variant(), .wellBehaved = true, .version = target.generatorVersion});
  const WorkerLimit limit(*target.design);
  scenario.pool.parallelism = std::min(scenario.pool.parallelism, limit.most);
  scenario.commonParallelism = std::min(scenario.commonParallelism, limit.most);
  return scenario;
}

ExploreReport exploreGenerated(Target target, const ExploreOptions& options,
                               OperationCounts* counts) {
  ExploreOptions single = options;
  single.schedules = 1;
  const bool replaying = !options.replay.empty();
  if (replaying) single.seed = seedOfToken(options.replay);

  const auto start = std::chrono::steady_clock::now();
  sim::ProgressLine line(options);
  ExploreReport total;
  for (;; ++single.seed) {
    const Scenario scenario = generatedScenario(single.seed, target);
    // Where a stranded task is excused, a repair that prevents one would seem needless.
    single.auditRepairs = options.auditRepairs && !factoryMayRefuse(scenario);
    auto report = exploreScenario(scenario, target, single, counts);
    report.schedules += total.schedules;
    report.steps += total.steps;
    report.scope.clear();  // it is of one scenario, and others have the eager clock
    for (const auto& repair : report.repairs) addRepairTally(total.repairs, repair);
    report.repairs = std::move(total.repairs);
    if (total.escapedExceptions > 0) {
      report.escapedExceptions += total.escapedExceptions;
      report.firstEscaped = total.firstEscaped;
      report.firstEscapedToken = total.firstEscapedToken;
      report.firstEscapedSeed = total.firstEscapedSeed;
    }
    total = std::move(report);
    if (total.failed() || replaying || total.schedules >= options.schedules) return total;

    total.interrupted = options.shouldStop && options.shouldStop();
    total.timedOut =
        options.timeLimit && std::chrono::steady_clock::now() - start >= *options.timeLimit;
    if (total.interrupted || total.timedOut) break;
    line.update(total);
  }
  total.coverage = sim::describeCoverage(options, total);
  return total;
}

}  // namespace forkjoin::scenario
