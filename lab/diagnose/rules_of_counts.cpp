// Why no worker comes for a task.
#include <fmt/format.h>

#include <algorithm>

#include "designs.hpp"
#include "diagnose/rules.hpp"

namespace fjlab::diagnose {
namespace {

using enum Confidence;
using Life = Counts::Life;

// An invariant of the newest design that is no newer than this Java.
std::string invariant(const Facts& facts, const char* name) {
  const forkjoin::about::Description* best = forkjoin::sim::designs().front();
  for (const auto* const design : forkjoin::sim::designs()) {
    if (design->java > best->java && design->java <= facts.java.value_or(design->java))
      best = design;
  }
  return std::string(best->invariantPrefix) + name;
}

}  // namespace

std::optional<Finding> corruptCounts(const Facts& facts) {
  if (facts.counts == nullptr) return std::nullopt;
  const Counts& counts = *facts.counts;
  const auto finding = [&](Confidence confidence, const std::string& how) {
    return Finding{"corrupt-counts", confidence, "The counts are impossible: " + how + '.',
                   "The pool starts and wakes workers by these counts, and they do not heal, so "
                   "replace it. The usual cause is a thread factory that returned null or threw "
                   "when asked for a spare; look for that, and for OutOfMemoryError.",
                   facts.java == 7 ? invariant(facts, "CTL-1") : "K6"};
  };
  // Workers leave a stopping pool in any state, and nobody repairs the counts behind them.
  if (counts.life >= Life::stopping) return std::nullopt;
  if (counts.size < -kMostWorkers || counts.size > kMostWorkers) {
    return finding(certain, fmt::format("a pool cannot have {} workers", counts.size));
  }
  if (std::min({counts.parallelism, counts.active, counts.running.value_or(0), counts.tasks,
                counts.submissions}) < 0) {
    return finding(certain, "one of them is negative");
  }
  const std::int64_t size = facts.size();
  if (size < 0 || facts.released(counts) > size) {
    Finding tooFew = finding(
        certain, fmt::format("{} active in a pool of {}", workers(facts.released(counts)), size));
    // Only a spare takes the active count past the parallelism, and then only for a while.
    if (facts.sizeMayBeShort() && counts.active != kMostWorkers) {
      tooFew.confidence = counts.active > counts.parallelism ? facts.confirmed(possible) : possible;
      tooFew.text += " But JDK 9 to 18 print too small a size if the pool has a corePoolSize.";
      if (!facts.java) tooFew.text += " Give --jdk.";
    }
    return tooFew;
  }
  if (facts.java && facts.sizeMayBeShort()) return std::nullopt;
  // These are not read at the same instant as the size, so they may be a worker or two ahead.
  const auto excess = [](const Counts& of) {
    return std::max(of.active, of.running.value_or(0)) - of.size;
  };
  if (excess(counts) > 2 ||
      (excess(counts) > 0 && facts.persists([&](const Counts& of) { return excess(of) > 0; }))) {
    return finding(facts.java ? likely : possible,
                   fmt::format("{} at work in a pool of {}", workers(counts.size + excess(counts)),
                               counts.size));
  }
  return std::nullopt;
}

std::optional<Finding> noWorkers(const Facts& facts) {
  constexpr std::string_view kAdvice =
      "Look for a thread factory that returns null or throws, an onStart that throws, and "
      "\"unable to create native thread\". The pool asks again only when a new task signals it.";
  if (facts.seenWorkers() > 0) return std::nullopt;
  const bool isAwaited = facts.sighting != nullptr && facts.sighting->outsiderAwaitsTask;
  if (facts.counts == nullptr) {
    if (!isAwaited) return std::nullopt;
    return Finding{"no-workers", facts.confirmed(possible),
                   "A thread waits for a fork/join task, and no pool has a worker. Either none "
                   "could be started, or the task was never submitted.",
                   kAdvice, "thread-factory"};
  }
  const Counts& counts = *facts.counts;
  if (counts.queued() <= 0 || counts.life >= Life::stopping) return std::nullopt;
  if (facts.size() > 0) {
    if (!isAwaited) return std::nullopt;
    return Finding{"no-workers", facts.confirmed(likely),
                   fmt::format("{} queued. The pool's size is {}, but the dump shows no worker.",
                               tasks(counts.queued()), facts.size()),
                   kAdvice, "thread-factory"};
  }
  if (counts.parallelism == 0) {
    return Finding{"no-workers", certain,
                   fmt::format("{} queued, and with a parallelism of 0 the pool starts no worker. "
                               "A task runs only if a caller joins it.",
                               tasks(counts.queued())),
                   "Set java.util.concurrent.ForkJoinPool.common.parallelism to 1 or more, or "
                   "submit to a pool of your own.",
                   "common-pool"};
  }
  return Finding{"no-workers", facts.confirmed(likely),
                 fmt::format("{} queued, and the pool has no worker.", tasks(counts.queued())),
                 kAdvice, "thread-factory"};
}

std::optional<Finding> strandedWork(const Facts& facts) {
  constexpr std::string_view kAfterLostSignal =
      "A signal was lost, and another submission may bring one. Wait with a timeout, and on "
      "JDK 8 consider a later release, which has fixed the known races.";
  if (facts.counts == nullptr) {
    const std::int64_t idle = facts.workersThatAre(State::idle);
    if (idle == 0 || idle != std::ssize(facts.sighting->workers) ||
        !facts.sighting->outsiderAwaitsTask) {
      return std::nullopt;
    }
    return Finding{
        "stranded-work", facts.confirmed(possible),
        "A thread waits for a fork/join task while every worker of every pool is idle. Either the "
        "task is queued, which toString() would show, or it was never submitted.",
        kAfterLostSignal, invariant(facts, "WAKE-1")};
  }
  const Counts& counts = *facts.counts;
  if (counts.queued() <= 0) return std::nullopt;
  if (counts.life == Life::terminated || (counts.life == Life::stopping && counts.size == 0)) {
    return Finding{"stranded-work", counts.life == Life::terminated ? certain : likely,
                   fmt::format("{} still queued in a pool that has stopped, and will be neither "
                               "run nor cancelled.",
                               tasks(counts.queued())),
                   "Stop every submitter before the shutdown, and wait for results with a timeout.",
                   "shutdown-race"};
  }
  // A worker that reads in managedBlock counts as running, but never as active.
  if (facts.size() <= 0 || facts.released(counts) != 0 || counts.life == Life::stopping ||
      facts.workersThatAre(State::running) > 0) {
    return std::nullopt;
  }
  const std::string text =
      fmt::format("{} queued, and no worker is active.", tasks(counts.queued()));
  const std::int64_t waiting = facts.workersThatAre(State::managed) + facts.joiners();
  if (waiting > 0 && facts.workersThatAre(State::idle) == 0) {
    return Finding{"stranded-work", facts.confirmed(likely),
                   text + " Each waits in a join or in managedBlock, and there is no spare.",
                   "The pool counts the waiting workers, and so starts no other. Move long waits "
                   "to an executor of their own, and let the factory make spares.",
                   facts.java == 7 ? "compensation" : "K5"};
  }
  if (facts.seenWorkers() > 0) {
    return Finding{"stranded-work", facts.confirmed(likely), text, kAfterLostSignal,
                   invariant(facts, "WAKE-1")};
  }
  return Finding{"stranded-work", facts.confirmed(likely), text,
                 "Take a thread dump. If the workers wait in joins or managedBlock, the pool has "
                 "no spare (K5): move long waits elsewhere. If they are idle, a signal was lost, "
                 "and another submission may bring one.",
                 invariant(facts, "WAKE-1")};
}

}  // namespace fjlab::diagnose
