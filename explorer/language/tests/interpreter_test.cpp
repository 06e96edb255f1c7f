// What lockstep does not check: the interpreter's limits, and what it tells its caller.

#include <filesystem>

#include <gtest/gtest.h>

#include "designs.hpp"
#include "language/file.hpp"
#include "language/generator.hpp"
#include "language/interpreter.hpp"
#include "language/round_robin.hpp"

namespace forkjoin::scenario {
namespace {

constexpr std::size_t kStepLimit = 200'000;

class Interpreting : public testing::TestWithParam<Variant> {
 protected:
  void TearDown() override { finish(); }

  const Observations& start(Scenario scenario, std::size_t steps = kStepLimit) {
    finish();
    scenario_ = std::move(scenario);
    simulation_.emplace(settingsFor(scenario_));
    const auto* const design = sim::findDesign(GetParam() == Variant::jdk7 ? "jdk7" : "jdk8");
    interpreter_ = Interpreter::create(scenario_, {.design = design, .exact = exact_});
    RoundRobin scheduler(steps);
    simulation_->run(scheduler, [this] { interpreter_->runMain(); });
    return interpreter_->observations();
  }

  const Observations& start(const std::string& members, std::size_t steps = kStepLimit) {
    return start(parse(R"({"version": 1, )" + members + "}"), steps);
  }

  void finish() {
    if (!interpreter_) return;
    RoundRobin scheduler(kStepLimit);
    ASSERT_TRUE(simulation_->run(scheduler, [this] { interpreter_->close(); }));
    interpreter_.reset();
    simulation_.reset();
  }

  bool exact_ = true;
  Scenario scenario_;
  std::optional<sim::Simulation> simulation_;
  std::unique_ptr<Interpreter> interpreter_;
};

using Texts = std::vector<std::string>;

TEST_P(Interpreting, EveryNamedScenarioGoesAsItExpects) {
  const std::filesystem::path catalogue = FORKJOIN_SOURCE_DIR "/explorer/catalogue";
  for (const char* const folder : {"workloads", "differences", "corners"}) {
    for (const auto& file : std::filesystem::directory_iterator(catalogue / folder)) {
      if (file.path().extension() != ".json" || file.path().stem() == "index") continue;
      const Scenario named = load(file.path());
      if (!named.runsOn(GetParam())) continue;
      const Observations& seen = start(named);
      EXPECT_EQ(seen.unexpected, Texts{}) << file.path();
      EXPECT_TRUE(seen.mainFinished) << file.path();
    }
  }
}

TEST_P(Interpreting, ARepairedPoolFinishesWellBehavedScenariosAndRunsNoBodyTwice) {
  exact_ = false;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    const Observations& seen = start(generate(seed, {.variant = GetParam(), .wellBehaved = true}));
    ASSERT_TRUE(seen.mainFinished);
    EXPECT_EQ(seen.unexpected, Texts{});
    for (const Job& job : seen.jobs) EXPECT_LE(job.timesRun, 1) << job.label;
  }
}

TEST_P(Interpreting, AFailedExpectationAndAnEscapedExceptionAreReported) {
  const Observations& seen = start(R"("main": [["expect", ["+", 1, 1], 3], ["throw", 5]])");
  EXPECT_EQ(seen.unexpected,
            (Texts{"main expected 3 from +, but got 2", "main ended by throwing Boom5"}));
}

TEST_P(Interpreting, JobsSayWhetherTheyWereAcceptedAndHowOftenTheyRan) {
  const Observations& seen = start(R"("tasks": {"t": {"parameters": ["n"], "body": []}}, "main": [
      ["join", ["pool.submit", ["new", "t", 1]]], ["pool.shutdown"],
      ["try", ["pool.submit", ["new", "t", 2]]]])");
  ASSERT_EQ(seen.jobs.size(), 2U);
  const auto facts = [](const Job& job) {
    return std::tuple(job.label, job.accepted, job.timesRun);
  };
  EXPECT_EQ(facts(seen.jobs[0]), std::tuple("t(1)", true, 1));
  EXPECT_EQ(facts(seen.jobs[1]), std::tuple("t(2)", false, 0));
  EXPECT_TRUE(seen.jobs[0].task);
  EXPECT_EQ(seen.operationCounts[static_cast<std::size_t>(Op::poolSubmit)], 2U);
}

TEST_P(Interpreting, AnUnfinishedRunShowsTheCallsThatAreWaiting) {
  const Observations& seen =
      start(R"("tasks": {"slow": [["for", "i", 0, 1000, ["isDone", "self"]]]},
      "main": [["pool.invoke", "slow"]])",
            /*steps=*/500);
  EXPECT_FALSE(seen.mainFinished);
  EXPECT_EQ(interpreter_->pendingCalls().at(0), "main: pool.invoke slow");
}

TEST_P(Interpreting, InvokeAnyGivesTheResultOfACallableThatSucceeded) {
  const Observations& seen = start(R"("tasks": {"bad": [["throw", 1]], "good": [4]},
      "main": [["expect", ["pool.invokeAny", "bad", "good"], 4]])");
  EXPECT_EQ(seen.unexpected, Texts{});
  EXPECT_TRUE(seen.mainFinished);
}

TEST_P(Interpreting, TheLambdaFormsRunEachBodyAndPassOnItsResultOrException) {
  const Observations& seen = start(R"("latches": {"open": 0}, "tasks": {
      "a": [1], "b": [20], "bad": [["throw", 1]], "root": [
        ["expect", ["parallelInvoke", "a", "b"], 21],
        ["expect", ["parallelInvoke", "a", "b", "b"], 41],
        ["expect", ["parallelReduce", "a", "a", "b", "b"], 42],
        ["expect", ["parallelFor", "a", "bad"], "Boom1"],
        ["expect", ["taskGroup", "bad", "a"], "Boom1"],
        ["expect", ["invokeAllAndWait", "a", "bad"], "Boom1"],
        ["blocking", "open", 0], 7]},
      "main": [["expect", ["pool.invokeCallable", "root"], 7]])");
  EXPECT_EQ(seen.unexpected, Texts{});
  EXPECT_TRUE(seen.mainFinished);
}

TEST_P(Interpreting, ABodyThatRunsAfterTheCallThatConfinesItIsReported) {
  const Observations& seen = start(R"("tasks": {"a": [1]},
      "main": [["invokeAllAndWait", "a"], ["reinitialize", "a"], ["invoke", "a"]])");
  EXPECT_EQ(seen.unexpected, Texts{"a ran after its invokeAllAndWait was over"});
}

TEST_P(Interpreting, ADrainMarksWhatItTookAndCancelsItOnRequest) {
  const Observations& seen = start(R"("pool": {"factory": ["null"]},
      "tasks": {"a": [], "b": [], "c": []}, "main": [
        ["pool.execute", "a"], ["pool.drainTasksTo"], ["expect", ["isDone", "a"], 0],
        ["pool.execute", "b"], ["pool.drainTasksTo", 1], ["expect", ["isCancelled", "b"], 1],
        ["pool.execute", "c"], ["pool.shutdownNow"]])");
  EXPECT_EQ(seen.unexpected, Texts{});
  std::vector<bool> taken;
  for (const Job& job : seen.jobs) taken.push_back(job.takenBack);
  EXPECT_EQ(taken, (std::vector{true, true, false}));
}

TEST_P(Interpreting, EndlessRecursionIsStoppedBeforeTheStackEnds) {
  const Observations& seen =
      start(R"("tasks": {"t": [["invoke", ["new", "t"]]]}, "main": [["pool.invoke", "t"]])");
  EXPECT_EQ(seen.unexpected, Texts{"main ended by throwing TooDeep"});
}

TEST_P(Interpreting, ALoopWithNoStepInItIsStopped) {
  const Observations& seen = start(R"("main": [["for", "i", 0, 9000000000000000000]])");
  EXPECT_EQ(seen.unexpected, Texts{"main ended by throwing TooLong"});
}

INSTANTIATE_TEST_SUITE_P(Variants, Interpreting, testing::Values(Variant::jdk7, Variant::jdk8),
                         [](const auto& test) {
                           return test.param == Variant::jdk7 ? "jdk7" : "jdk8";
                         });

}  // namespace
}  // namespace forkjoin::scenario
