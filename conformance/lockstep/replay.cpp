// Replays the traces on standard input. For each it prints any details, indented, and then
//
//   VARIANT SEED STEPS_MATCHED ENDING ok|unfinished|unexpected|mismatch
//
// The middle two verdicts are about the scenario, on which the port and the JDK agreed. The exit
// status is 1 if there was a mismatch, and 2 for input that is not a trace.
//
// Usage: lockstep_replay [--stop-at-mismatch [DESIGN] | --methods]. A design that is named, such as
// a copy, takes the place of each trace's own. With --methods, the details have a line for each
// step: its place in the Java, its place in the port, and the method that `fjlab trace` gives it.
#include <forkjoin/trace.hpp>

#include <iostream>
#include <stdexcept>

#include "designs.hpp"
#include "follower.hpp"
#include "language/interpreter.hpp"
#include "language/round_robin.hpp"
#include "trace/run.hpp"

namespace {

namespace scenario = forkjoin::scenario;
namespace sim = forkjoin::sim;

// After the trace, so that the pool can be destroyed and its memory checked and freed.
constexpr std::size_t kStepsToWindDown = 10'000;

// The threads of a stuck run are never unwound, so what they refer to has to stay.
void keepForGood(std::unique_ptr<scenario::Interpreter> interpreter) {
  static auto* const kept = new std::vector<std::unique_ptr<scenario::Interpreter>>();
  kept->push_back(std::move(interpreter));
}

std::string judge(const lockstep::Follower& follower, const scenario::Interpreter& interpreter) {
  if (follower.mismatched()) {
    std::cout << follower.describeMismatch();
    return "mismatch";
  }
  const scenario::Observations& seen = interpreter.observations();
  for (const std::string& surprise : seen.unexpected) std::cout << "  " << surprise << '\n';
  if (!seen.unexpected.empty()) return "unexpected";
  if (seen.mainFinished) return "ok";
  for (const std::string& call : interpreter.pendingCalls())
    std::cout << "  still in " << call << '\n';
  return "unfinished";
}

void printMethods(const lockstep::Trace& trace, const forkjoin::tracing::Run& run) {
  for (int step = 1; step <= run.length(); ++step) {
    std::cout << "  " << trace.steps.at(static_cast<std::size_t>(step - 1)).place << '\t'
              << run.placeOf(step) << '\t' << run.at(step).method << '\n';
  }
}

bool replay(const lockstep::Trace& trace, const forkjoin::about::Description* design,
            bool withMethods) {
  if (design == nullptr) design = sim::findDesign(trace.variant);
  sim::Simulation simulation(scenario::settingsFor(trace.scenario));
  auto interpreter = scenario::Interpreter::create(
      trace.scenario, {.design = design, .exact = true, .keepTasks = false});
  forkjoin::Trace told(trace.variant);
  const auto tell = [&, record = told.recorder()](const auto& step) { record(step, simulation); };
  lockstep::Follower follower(trace, withMethods ? tell : lockstep::Follower::Observer());
  simulation.run(follower, [&] { interpreter->runMain(); });
  follower.checkEnding(simulation.liveThreads());
  if (withMethods) printMethods(trace, told.run());
  const std::string verdict = judge(follower, *interpreter);

  scenario::RoundRobin windDown(kStepsToWindDown);
  const bool canClose = !follower.mismatched() && interpreter->observations().mainFinished;
  if (canClose && simulation.run(windDown, [&] { interpreter->close(); })) {
    interpreter.reset();
  } else {
    keepForGood(std::move(interpreter));
  }
  std::cout << trace.variant << ' ' << trace.seed << ' ' << follower.matchedSteps() << ' '
            << trace.ending << ' ' << verdict << std::endl;
  return !follower.mismatched();
}

}  // namespace

int main(int argc, char** argv) {
  const bool stopAtMismatch = argc > 1 && std::string_view(argv[1]) == "--stop-at-mismatch";
  const bool withMethods = argc > 1 && std::string_view(argv[1]) == "--methods";
  std::ios::sync_with_stdio(false);
  try {
    const auto* const design = argc > 2 ? sim::findDesign(argv[2]) : nullptr;
    if (argc > 2 && design == nullptr) throw std::invalid_argument("no design has that name");
    bool matched = true;
    while (matched || !stopAtMismatch) {
      const std::optional<lockstep::Trace> trace = lockstep::readTrace(std::cin);
      if (!trace) break;
      matched &= replay(*trace, design, withMethods);
    }
    return matched ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "lockstep_replay: " << error.what() << '\n';
    return 2;
  }
}
