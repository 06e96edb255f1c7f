// What the graph of waits shows: threads that nobody is left to free.
#include <fmt/format.h>

#include <algorithm>

#include "diagnose/quoting.hpp"
#include "diagnose/rules.hpp"

namespace fjlab::diagnose {
namespace {

using enum Confidence;

constexpr std::size_t kMostStepsTold = 8;

std::string sentenceOf(const Step& step, const Step& next) {
  const char* const pattern = step.wait == Wait::initialiser ? "a class that {} is initialising"
                              : awaitsWork(step.wait)        ? "work that {} seems to have"
                                                             : "a lock that {} holds";
  return fmt::format(" {} waits{} for {}.", code(step.name), placeOf(step.call, step.from),
                     fmt::format(fmt::runtime(pattern), code(next.name)));
}

void advise(const std::vector<Step>& steps, Finding& finding) {
  const bool hasWork = std::ranges::any_of(steps, awaitsWork, &Step::wait);
  const auto classes = std::ranges::count(steps, Wait::initialiser, &Step::wait);
  finding.cite = "lock-across-join";
  if (hasWork && classes > 0) {
    finding.advice =
        "Move the parallel work out of the static initialiser, or make it sequential. No other "
        "thread can run the class's code, lambdas included, until the initialiser returns.";
  } else if (hasWork) {
    finding.advice =
        "Release the lock before the wait, or wait only for work that does not need it. More "
        "workers or managedBlock would not help.";
  } else if (classes > 0) {
    finding.advice =
        "Keep each static initialiser from using the other class or the lock, or initialise the "
        "classes on one thread before the tasks start.";
  } else {
    finding.advice = "Take the locks in one order everywhere, or hold only one at a time.";
    finding.cite = "blocking-io";
  }
}

Finding findingOf(const Facts& facts, const std::shared_ptr<const Deadlock>& deadlock) {
  const std::vector<Step>& steps = deadlock->steps;
  Finding finding{"deadlock", certain, fmt::format("{} threads wait in a cycle.", steps.size()), "",
                  ""};
  for (std::size_t index = 0; index < std::min(steps.size(), kMostStepsTold); ++index) {
    finding.text += sentenceOf(steps[index], steps[(index + 1) % steps.size()]);
  }
  if (steps.size() > kMostStepsTold) finding.text += " And so on.";
  const std::int64_t held =
      facts.workersWhere([&](const Thread& worker) { return worker.deadlock == deadlock; });
  if (held > 0) finding.text += fmt::format(" {} in the cycle or behind it.", workers(held));
  if (!deadlock->isProven) {
    finding.confidence = deadlock->isDoubtful ? possible : likely;
    if (deadlock->isUnmoved) finding.confidence = deadlock->isDoubtful ? likely : certain;
    // The thread that has the awaited task may be missing.
    if (facts.sighting->isCutShort && !deadlock->isUnmoved) finding.confidence = possible;
  }
  advise(steps, finding);
  return finding;
}

}  // namespace

std::vector<Finding> deadlocks(const Facts& facts) {
  std::vector<Finding> findings;
  if (facts.sighting == nullptr) return findings;
  for (const auto& each : facts.sighting->deadlocks) findings.push_back(findingOf(facts, each));
  return findings;
}

std::optional<Finding> stuckJoins(const Facts& facts) {
  if (facts.sighting == nullptr) return std::nullopt;
  const std::int64_t stuck =
      facts.workersWhere([](const Thread& worker) { return worker.isInJoin() && worker.isStuck; });
  if (stuck == 0 || stuck + facts.workersThatAre(State::idle) != facts.seenWorkers()) {
    return std::nullopt;
  }
  const bool otherPoolWorks = facts.sighting->otherPoolWorks;
  // A joiner that is awake may be just about to find its task done.
  const bool isDoubtful = facts.workersThatAre(State::spinning) > 0;
  return Finding{
      "stuck-joins", otherPoolWorks ? possible : facts.confirmed(isDoubtful ? possible : likely),
      fmt::format("{} waiting in a join, and none is running a task that could end it.{}",
                  workers(stuck), otherPoolWorks ? " Another pool may have the task." : ""),
      "Look for a task that was never forked, tasks that join each other, or a "
      "completer that nobody completes. A task should join only what it has forked.",
      "join-cycle"};
}

// With no cycle to show, only a second look tells this from a long wait.
std::optional<Finding> stuckFutures(const Facts& facts) {
  if (facts.sighting == nullptr) return std::nullopt;
  const std::int64_t waiting = facts.workersWhere([](const Thread& worker) {
    return worker.isStuck && worker.isUnmoved && worker.wait != Wait::signal &&
           worker.wait != Wait::thread && worker.wait != Wait::other;
  });
  const std::optional<Step>& caller = facts.sighting->stuckCaller;
  if (!caller || waiting == 0 || !facts.isStill() ||
      waiting + facts.workersThatAre(State::idle) != facts.seenWorkers()) {
    return std::nullopt;
  }
  return Finding{
      "stuck-joins", possible,
      fmt::format("{} waiting for a future or a lock, and {} waits{}. Nothing has "
                  "moved, and no thread is seen at work that could end these waits.",
                  workers(waiting), code(caller->name), placeOf(caller->call, caller->from)),
      "Look for a future that nobody completes, or for a read lock that is held while "
      "a task asks for the write lock. No dump shows who holds a read lock.",
      "join-cycle"};
}

}  // namespace fjlab::diagnose
