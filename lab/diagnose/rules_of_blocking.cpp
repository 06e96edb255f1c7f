// Workers that wait without the pool's knowledge.
#include <fmt/format.h>

#include <algorithm>

#include "diagnose/quoting.hpp"
#include "diagnose/rules.hpp"

namespace fjlab::diagnose {
namespace {

using enum Confidence;
using Life = Counts::Life;

// Without stacks: every worker that the pool counts on is asleep.
std::optional<Finding> blockedByCounts(const Facts& facts, std::string_view advice) {
  const auto isTrouble = [](const Counts& of) { return of.active > 0 && of.running == 0; };
  const Counts& counts = *facts.counts;
  if (!facts.countsShowBlocking() || !isTrouble(counts)) return std::nullopt;
  const bool mayBeBusy =
      !facts.java && counts.steals > 0 &&
      std::ranges::none_of(facts.pool.counts, [](const Counts& of) { return of.running > 0; });
  if (mayBeBusy && facts.moved == true) return std::nullopt;
  // A worker that is just waking looks the same, so part of a pool must be seen twice.
  const bool isFull = counts.active >= counts.parallelism;
  const bool isFound = counts.queued() > 0 ? isFull || facts.persists(isTrouble)
                                           : isFull && counts.active == facts.size();
  if (!isFound) return std::nullopt;
  const bool isDoubtful = mayBeBusy || counts.queued() == 0 || counts.active == 1;
  return Finding{
      "blocked-workers", facts.confirmed(isDoubtful ? possible : likely),
      fmt::format("{} active and none is running, so they are blocked outside "
                  "managedBlock. {} queued. A thread dump would show where.{}",
                  workers(counts.active), tasks(counts.queued()),
                  mayBeBusy ? " JDK 22 and later print the same for a busy pool; give --jdk." : ""),
      advice, "blocking-io"};
}

// A dump of JDK 21 does not show what a carrier runs, but does show that it used no time.
std::int64_t blockedWorkersSeen(const Facts& facts) {
  return facts.workersThatAre(State::blocked) +
         (facts.isStill() ? facts.workersThatAre(State::carrying) : 0);
}

}  // namespace

std::string ownerOf(const Thread& waiter) {
  const Step& owner = *waiter.owner;
  const bool isClass = waiter.wait == Wait::initialiser;
  const std::string place = placeOf(owner.call, owner.from);
  return fmt::format("{} waits for a {} that {} {}. That thread is{}.", code(waiter.name),
                     isClass ? "class" : "lock", code(owner.name),
                     isClass ? "is initialising" : "holds",
                     place.empty() ? " in the JDK's code" : place);
}

std::optional<Finding> blockedWorkers(const Facts& facts) {
  constexpr std::string_view kAdvice =
      "Move the blocking calls to an executor of their own, or wrap them in managedBlock so that "
      "the pool can add a spare.";
  if (facts.seenWorkers() == 0) {
    return facts.counts != nullptr ? blockedByCounts(facts, kAdvice) : std::nullopt;
  }
  const std::int64_t blocked = blockedWorkersSeen(facts);
  const std::int64_t idle = facts.workersThatAre(State::idle);
  const std::int64_t excused = facts.joiners() + facts.workersThatAre(State::managed);
  if (blocked == 0 || blocked + idle + excused != facts.seenWorkers()) return std::nullopt;
  // An idle worker, or room for a new one, would take the next task.
  const bool isFull = facts.parallelism && blocked >= *facts.parallelism;
  if (idle > 0 && !(isFull && facts.queued() > 0)) return std::nullopt;
  if (facts.parallelism && facts.seenWorkers() < *facts.parallelism && facts.queued() == 0 &&
      !facts.sighting->isCutShort) {
    return std::nullopt;
  }
  if (!facts.pool.hasNumberedWorkers && !facts.parallelism) return std::nullopt;

  const bool isDoubtful = blocked == 1 && facts.queued() == 0 && !isFull;
  Finding finding{
      "blocked-workers", facts.confirmed(isDoubtful ? possible : likely),
      fmt::format("{} blocked outside managedBlock, and no other is at work.", workers(blocked)),
      kAdvice, "blocking-io"};
  if (facts.queued() > 0) finding.text += fmt::format(" {} queued.", tasks(facts.queued()));
  if (facts.moved == true) finding.text += " The pool has moved, so it may be slow, not stuck.";
  if (!facts.parallelism) {
    finding.confidence = std::min(finding.confidence, likely);
    finding.text += " A dump does not show whether the pool has room for another worker.";
  }
  const Thread* const waiter = facts.firstWithOwner();
  if (waiter != nullptr) finding.text += ' ' + ownerOf(*waiter);
  const auto awaitsClass = [](const Thread& worker) { return worker.wait == Wait::initialiser; };
  if (facts.workersWhere(&Thread::isCarrier) > 0) {
    finding.advice =
        "These carry virtual threads that are pinned, so no other virtual thread runs. Do not "
        "block in a class initialiser, under a native frame or, before JDK 24, in synchronized.";
  } else if (facts.workersWhere(awaitsClass) > 0) {
    finding.advice =
        "They wait for a class to be initialised. If its initialiser waits for this pool, as a "
        "parallel stream does, that is a deadlock: move the work out of the initialiser.";
    finding.cite = "lock-across-join";
  } else if (waiter != nullptr) {
    finding.advice =
        "Have the owner release the lock before it waits, or hold it for less time. A spare "
        "worker that needs the lock would wait too.";
  } else if (facts.counts != nullptr && facts.counts->life == Life::stopping) {
    finding.advice = "The pool cannot terminate until they return. Make each wait interruptible.";
  } else if (facts.pool.name == kCommonPool) {
    finding.text += " Parallel streams and CompletableFuture share this pool.";
  }
  return finding;
}

}  // namespace fjlab::diagnose
