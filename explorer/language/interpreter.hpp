// Runs a scenario on the simulated back end. Link forkjoin::interpreter.
#pragma once

#include <forkjoin/port/memory/ref.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "model.hpp"

namespace forkjoin::scenario {

struct InterpreterOptions {
  const about::Description* design = nullptr;
  bool exact = false;
  // Whether each Job holds its task. If not, a task dies as early as it would in a real program.
  bool keepTasks = true;
};

// A task definition with its arguments: what one task object runs.
struct Job {
  const TaskDefinition* definition = nullptr;
  std::vector<std::int64_t> arguments{};
  std::string label{};  // such as "sum(1,50)"
  // A fork or a submission of it has returned without throwing.
  bool accepted = false;
  int timesRun = 0;
  // Null without keepTasks, and where the pool wraps the body and hands back no task.
  port::Ref<port::Counted> task{};
  // The scenario has polled or drained `task` from a queue, so the pool no longer owes it an end.
  bool takenBack = false;
};

// The API that a scenario may use on this design, and the side of an `expect` that holds there.
Variant variantOf(const about::Description& design);
// For a job that holds a task of this design.
bool isDone(const Job& job, const about::Description& design);

// What a run has done so far. Reading it makes no step.
struct Observations {
  std::deque<Job> jobs;
  // Calls that have begun, by Op.
  std::array<std::uint64_t, kOperationCount> operationCounts{};
  // Failed expectations, and exceptions that ended an outside thread.
  std::vector<std::string> unexpected;
  bool mainFinished = false;
};

// For the simulation that is to run the scenario.
sim::Settings settingsFor(const Scenario& scenario);

// One run of one scenario. Destroy it after close() and the end of every thread, but before the
// simulation; a stuck run's must be kept for good. The scenario must outlive it.
//
// Each call is followed by a note of its outcome; bodies and callbacks make notes too.
class Interpreter {
 public:
  // Throws `std::invalid_argument` if the scenario does not run on the variant.
  static std::unique_ptr<Interpreter> create(const Scenario& scenario,
                                             const InterpreterOptions& options);
  virtual ~Interpreter() = default;

  // Makes the pool and runs "main". Call it on a simulated thread, before the common pool is used.
  virtual void runMain() = 0;

  // Joins the outside threads and destroys the pool, which takes steps that Java does not have.
  virtual void close() = 0;

  virtual const Observations& observations() const = 0;

  // The calls that have begun and not returned, such as "main: join a", innermost last.
  virtual std::vector<std::string> pendingCalls() const = 0;
};

}  // namespace forkjoin::scenario
