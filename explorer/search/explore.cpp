
#include "following.hpp"
#include "progress_line.hpp"
#include "random_strategy.hpp"
#include "token.hpp"
#include "trial.hpp"

#include <forkjoin/port/base/native_use.hpp>

#include <stdexcept>
#include <utility>

namespace forkjoin {
namespace {

class PlainBody final : public ExploreSubject {
 public:
  explicit PlainBody(std::function<void()> body) : body_(std::move(body)) {}
  void run() override { body_(); }

 private:
  const std::function<void()> body_;
};

void requireSensible(const ExploreOptions& options) {
  constexpr int kMostPreemptions = 16;
  if (options.schedules == 0) throw std::invalid_argument("schedules must be at least 1");
  if (options.maxSteps == 0) throw std::invalid_argument("maxSteps must be at least 1");
  if (options.preemptions &&
      (*options.preemptions < 0 || *options.preemptions > kMostPreemptions)) {
    throw std::invalid_argument("preemptions must be between 0 and 16");
  }
  if (options.timeLimit && !(options.timeLimit->count() > 0)) {
    throw std::invalid_argument("timeLimit must be above zero");
  }
  if (options.stallLimit.count() < 0) throw std::invalid_argument("stallLimit cannot be negative");
  if (vocabulary::hasNativeVariables && !options.allowNativeVariables) {
    throw std::logic_error(
        "this program also holds native code for an Atomic or a Plain. If an inline function or a "
        "class is compiled for both back ends, the linker keeps only one copy, and the explorer "
        "would not see its accesses: build the explored code into a program of its own, or set "
        "allowNativeVariables if the two share nothing");
  }
}

void tally(const sim::Experiment& experiment, const sim::TrialResult& trial,
           ExploreReport& report) {
  ++report.schedules;
  report.steps += trial.steps;
  sim::tallyRepairs(experiment, trial, report);
  experiment.gaps->add(trial.gaps);
  if (report.escapedExceptions == 0 && !trial.escapedExceptions.empty()) {
    report.firstEscaped = trial.escapedExceptions.front();
    report.firstEscapedToken = sim::toToken(trial.schedule);
    report.firstEscapedSeed = trial.schedule.seed;
  }
  report.escapedExceptions += trial.escapedExceptions.size();
}

// Returns whether the search may go on.
bool noteStop(const sim::Experiment& experiment, ExploreReport& report) {
  report.interrupted = experiment.isInterrupted();
  report.timedOut = experiment.isOutOfTime();
  return !report.interrupted && !report.timedOut;
}

sim::TrialResult replay(const sim::Experiment& experiment, ExploreReport& report) {
  const sim::Schedule schedule = sim::fromToken(experiment.options.replay);
  sim::Experiment asRecorded = experiment;
  asRecorded.version = schedule.version;

  sim::FollowDeviations strategy(schedule);
  sim::TrialResult result = sim::runTrial(asRecorded, schedule.seed, strategy, true);
  report.correctedFaults = result.correctedFaults;
  // After such a fault the run may be another, which the rest of the token need not fit.
  if (strategy.didNotFit() && result.correctedFaults.empty()) {
    throw std::invalid_argument(
        "the replay token does not fit: it is from another program, variant or mode");
  }
  tally(asRecorded, result, report);
  return result;
}

struct Ends {
  sim::TrialResult first;
  sim::TrialResult last;
};

Ends search(const sim::Experiment& experiment, ExploreReport& report) {
  const ExploreOptions& options = experiment.options;
  Ends ends;
  sim::ProgressLine line(options);
  const auto goOn = [&](sim::TrialResult result) {
    if (report.schedules == 0) ends.first = result;
    ends.last = std::move(result);
    tally(experiment, ends.last, report);
    if (report.schedules >= options.schedules || ends.last.finding) return false;
    line.update(report);
    return noteStop(experiment, report);
  };

  if (options.preemptions) {
    sim::searchExhaustively(experiment, report, goOn);
    return ends;
  }
  for (std::uint64_t seed = options.seed;; ++seed) {
    sim::RandomStrategy strategy(seed, options.eagerClock);
    if (!goOn(sim::runTrial(experiment, seed, strategy))) return ends;
  }
}

std::string outcomeOf(const sim::TrialResult& trial) {
  const std::string steps = std::to_string(trial.steps) + " steps";
  if (!trial.finding) return "passed in " + steps;
  return "failed after " + steps + " (" + toString(trial.finding->kind) + ": " +
         trial.finding->message + ")";
}

// Runs a trial's schedule once more. A finding means something only if that does the same.
sim::TrialResult repeat(const sim::Experiment& experiment, const sim::TrialResult& before,
                        bool observed) {
  sim::FollowDeviations strategy(before.schedule);
  sim::TrialResult again = sim::runTrial(experiment, before.schedule.seed, strategy, observed);
  const auto kindOf = [](const sim::TrialResult& trial) {
    return trial.finding ? std::optional(trial.finding->kind) : std::nullopt;
  };
  if (again.fingerprint == before.fingerprint && kindOf(again) == kindOf(before)) return again;
  const bool looksAlike = outcomeOf(again) == outcomeOf(before);
  again.finding = sim::nondeterminism(outcomeOf(before) + ", and under the same schedule it then " +
                                      (looksAlike ? "made other steps" : outcomeOf(again)));
  again.schedule = before.schedule;
  again.explanation.clear();
  return again;
}

bool isNondeterministic(const sim::TrialResult& trial) {
  return trial.finding && trial.finding->kind == Finding::Kind::nondeterministic;
}

// The last run is repeated to catch state that alternates, and the first to catch state that
// drifts.
sim::TrialResult conclude(const sim::Experiment& experiment, Ends ends, ExploreReport& report) {
  sim::TrialResult result = std::move(ends.last);
  if (isNondeterministic(result)) return result;
  if (result.finding && experiment.options.shrink) {
    result = sim::shrink(experiment, std::move(result));
    noteStop(experiment, report);
  }
  const bool isShown = result.finding || experiment.options.onStep;
  const bool doubts = report.schedules > 1 && !report.interrupted;
  if (isShown || doubts) result = repeat(experiment, result, isShown);
  if (!doubts || isNondeterministic(result)) return result;
  sim::TrialResult first = repeat(experiment, ends.first, false);
  return std::move(isNondeterministic(first) ? first : result);
}

}  // namespace

Finding sim::nondeterminism(const std::string& how) {
  return {Finding::Kind::nondeterministic,
          "the body is not deterministic: it " + how +
              ". Does it keep state between runs, or depend on real time, on addresses or on "
              "random numbers of its own?"};
}

ExploreReport exploreSubject(const ExploreOptions& options,
                             const std::function<std::unique_ptr<ExploreSubject>()>& makeSubject) {
  requireSensible(options);
  sim::Watchdog watchdog(options.stallLimit);
  const sim::Experiment experiment{options, makeSubject, watchdog};
  ExploreReport report;
  sim::TrialResult result = options.replay.empty()
                                ? conclude(experiment, search(experiment, report), report)
                                : replay(experiment, report);

  if (isNondeterministic(result)) {
    report.exhausted = false;
    report.preemptionsCovered.reset();
  }
  report.finding = std::move(result.finding);
  report.explanation = std::move(result.explanation);
  report.token = sim::toToken(result.schedule);
  report.seed = result.schedule.seed;
  report.coverage = sim::describeCoverage(options, report);
  if (!report.failed()) report.scope = experiment.gaps->describe(options);
  return report;
}

ExploreReport explore(const ExploreOptions& options, const std::function<void()>& body) {
  if (!body) throw std::invalid_argument("the body to explore is null");
  ExploreReport report = exploreSubject(options, [&] { return std::make_unique<PlainBody>(body); });
  if (report.failed()) {
    report.howToReplay =
        "To run it again, set ExploreOptions::replay to the token.\n"
        "For its page, pass this report and the body to forkjoin::writeReportHtml.\n";
  }
  return report;
}

std::uint64_t seedOfToken(const std::string& token) { return sim::fromToken(token).seed; }

}  // namespace forkjoin
