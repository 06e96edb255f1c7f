#include "traced_run.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "operations.hpp"
#include "trace/recorder.hpp"

namespace forkjoin::scenario {
namespace {

// Their notes say 0 whatever happened, or else repeat the argument.
constexpr std::array kSilent = {Op::callBase,
                                Op::fork,
                                Op::quietlyJoin,
                                Op::quietlyInvoke,
                                Op::invokeAll,
                                Op::complete,
                                Op::completeExceptionally,
                                Op::reinitialize,
                                Op::quietlyComplete,
                                Op::helpQuiesce,
                                Op::setPendingCount,
                                Op::addToPendingCount,
                                Op::tryComplete,
                                Op::propagateCompletion,
                                Op::quietlyCompleteRoot,
                                Op::helpComplete,
                                Op::poolExecute,
                                Op::poolSubmit,
                                Op::poolExecuteRunnable,
                                Op::poolSubmitCallable,
                                Op::poolShutdown,
                                Op::poolShutdownNow,
                                Op::start,
                                Op::joinThread,
                                Op::interrupt,
                                Op::interruptSelf,
                                Op::interruptRunner,
                                Op::sleep,
                                Op::countDown,
                                Op::await,
                                Op::awaitUninterruptibly,
                                Op::invokeAllAndWait,
                                Op::parallelFor,
                                Op::taskGroup,
                                Op::blocking};

bool hasResult(std::string call, std::string_view value) {
  if (call.starts_with("common.")) call.replace(0, call.find('.'), "pool");
  for (const auto& operation : operations()) {
    if (operation.name != call) continue;
    if (operation.op == Op::managedBlock) return value != "0";
    return std::find(kSilent.begin(), kSilent.end(), operation.op) == kSilent.end();
  }
  return false;
}

std::string wordingOfNote(std::string_view note) {
  const std::string key(note.substr(0, note.find(' ')));
  const std::string value(note.substr(key.size() + 1));
  if (key == "unexpected") return "has got " + value + ", which the scenario does not expect";
  if (key == "uncaught") return "does not catch " + value;
  if (key == "handler") return "passes " + value + " to the pool's exception handler";
  if (key == "onTermination" && value != "null") return "is dying of " + value;
  if (key == "factory" && value == "null") return "calls the factory, which gives null";
  if (key == "factory" && value == "throws") return "calls the factory, which throws";
  return hasResult(key, value) ? "gets " + value + " from " + key : "";
}

// A run goes on after a failed `expect`, or an exception that ends an outside thread, and is judged
// only at its end.
Finding withItsStep(Finding finding, const tracing::Run& run) {
  if (finding.kind != Finding::Kind::unexpectedOutcome) return finding;
  const auto first = std::find_if(run.accesses.begin(), run.accesses.end(), [](const auto& access) {
    return access.note.starts_with("unexpected ") || access.note.starts_with("uncaught ");
  });
  finding.steps = {static_cast<std::uint64_t>(first - run.accesses.begin())};
  return finding;
}

}  // namespace

TracedRun::TracedRun(const Scenario& scenario, Target on, std::uint64_t seed,
                     const std::optional<std::string>& token, Keep keep)
    : target(on), trace(std::string(on.design->title) + (on.exact ? ", exact" : "")) {
  trace.setNoteWording(wordingOfNote);
  tracing::Recorder& recorder = tracing::Recorder::of(trace);
  const auto record = [&](bool keepsSteps) {
    recorder.keepsSteps = keepsSteps;
    report = exploreScenario(scenario, target,
                             {.schedules = 1,
                              .seed = seed,
                              .replay = token ? ScenarioToken::parse(*token).schedule : "",
                              .shrink = false,
                              .maxSteps = recorder.mostSteps() + 1,
                              .onStep = trace.recorder()});
  };
  record(keep == Keep::steps);
  if (trace.isTooLong()) {
    throw std::invalid_argument(
        std::string("on ") + target.variantName() + " the run has more than " +
        std::to_string(recorder.mostSteps()) +
        " steps, which is the most that a trace holds; try " +
        (recorder.keepsSteps ? "less work, or --summary or --costs" : "less work"));
  }
  if (!report.finding) return;
  if (!recorder.keepsSteps && std::cmp_less_equal(trace.run().length(), Trace::kMaxSteps)) {
    record(true);
  }
  trace.setFinding(withItsStep(*report.finding, trace.run()));
}

}  // namespace forkjoin::scenario
