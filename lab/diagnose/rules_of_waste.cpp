// Threads and processor time that do no work.
#include <fmt/format.h>

#include <algorithm>

#include "diagnose/quoting.hpp"
#include "diagnose/rules.hpp"

namespace fjlab::diagnose {
namespace {

using enum Confidence;
using Life = Counts::Life;

constexpr std::int64_t kGrowthFactor = 3;
constexpr std::int64_t kManyWorkers = 24;
constexpr const char* kFewerWaits =
    "Each wait in managedBlock or CompletableFuture.join may cost a spare. Limit how many tasks "
    "wait at once, or move the waits to a bounded executor.";

}  // namespace

std::optional<Finding> threadGrowth(const Facts& facts, std::vector<std::string>& notes) {
  if (facts.pool.hitThreadLimit) {
    return Finding{"thread-growth", certain,
                   "A pool has thrown \"Thread limit exceeded replacing blocked worker\", so it "
                   "had all the spares that it may have, and a wait asked for one more.",
                   kFewerWaits, "compensation"};
  }
  const std::int64_t size = std::max(facts.counts != nullptr ? facts.counts->size : 0,
                                     facts.sighting != nullptr ? facts.seenWorkers() : 0);
  if (size < kManyWorkers || size > kMostWorkers) return std::nullopt;
  const std::int64_t managed = facts.workersThatAre(State::managed);
  const bool isByJoins = facts.joiners() > managed || (facts.java == 7 && managed == 0);
  Finding finding{"thread-growth", certain, "",
                  isByJoins ? "A join that cannot help blocks, and may cost a spare. Join the "
                              "newest fork first, and only tasks that you forked."
                            : kFewerWaits,
                  isByJoins ? "join-order" : "compensation"};
  if (facts.parallelism) {
    if (size < kGrowthFactor * *facts.parallelism) return std::nullopt;
    finding.text = fmt::format(
        "The pool has {} workers for a parallelism of {}. The threshold is "
        "{} times the parallelism, and at least {} workers.",
        size, *facts.parallelism, kGrowthFactor, kManyWorkers);
    return finding;
  }
  // From JDK 8 on, most of a wide pool may well be joining the last long task, with no spare.
  const bool joinsCostSpares = facts.java == 7 || facts.workersThatAre(State::running) == 0;
  const std::int64_t waiting = managed + (joinsCostSpares ? facts.joiners() : 0);
  if (size < kGrowthFactor * (size - waiting)) {
    notes.emplace_back(
        "A dump does not show the parallelism. To have the number of workers "
        "checked, add the pool's toString() or give --parallelism.");
    return std::nullopt;
  }
  finding.confidence = possible;
  finding.text = fmt::format(
      "The pool has {} workers, and {} wait in a way that earns a spare. "
      "That is past the threshold if the parallelism is {} or less.",
      size, waiting, size / kGrowthFactor);
  return finding;
}

std::optional<Finding> spinningWorkers(const Facts& facts) {
  if (facts.stacksMoved != false) return std::nullopt;
  const std::int64_t spinning = facts.workersThatAre(State::spinning);
  const std::optional<Step>& caller = facts.sighting->spinningCaller;
  if (spinning == 0 && !caller) return std::nullopt;
  const std::string who = spinning > 0
                              ? workers(spinning)
                              : fmt::format("{}, which is no worker, is", code(caller->name));
  const bool inJoin =
      spinning == 0 ? caller->wait == Wait::join : facts.workersWhere([](const Thread& worker) {
        return worker.state == State::spinning && worker.isInJoin();
      }) > 0;
  const bool isStopping = facts.counts != nullptr && facts.counts->life == Life::stopping;
  return Finding{
      "spinning-workers", likely,
      fmt::format("{} awake in the same wait inside the pool in two dumps, which burns "
                  "a processor for as long as the wait lasts.{}",
                  who, spinning > 0 ? "" : " It is" + placeOf(caller->call, caller->from) + '.'),
      "This happens when tasks join each other or a completer is never completed, when a task "
      "blocks after shutdownNow "
      "or the factory refuses its spare, and in helpQuiesce. Avoid whichever applies.",
      !inJoin || isStopping ? "K10"
      : spinning > 0        ? "K13"
                            : "join-cycle"};
}

}  // namespace fjlab::diagnose
