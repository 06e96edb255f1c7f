// What the rules ask about a pool.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "diagnose/diagnosis.hpp"

namespace fjlab::diagnose {

inline constexpr std::int64_t kMostWorkers = 0x7fff;

// A pool as it was last seen. It has counts, a sighting, or both.
struct Facts {
  const Pool& pool;
  const Counts* counts;
  const Sighting* sighting;
  std::optional<int> java;
  std::optional<std::int64_t> parallelism;
  // Since the observation before: by any evidence, and by the stacks alone.
  std::optional<bool> moved;
  std::optional<bool> stacksMoved;

  template <class Predicate>
  [[nodiscard]] std::int64_t workersWhere(Predicate holds) const {
    return sighting == nullptr ? 0 : std::ranges::count_if(sighting->workers, holds);
  }
  [[nodiscard]] std::int64_t workersThatAre(State state) const;
  // One whose stack was shortened past recognition counts, so nothing holds for all that are seen.
  [[nodiscard]] std::int64_t seenWorkers() const;
  [[nodiscard]] std::int64_t joiners() const;
  // The first worker that waits for a thread that the dump shows, or null.
  [[nodiscard]] const Thread* firstWithOwner() const;
  // JDK 9 to 18 print a size that is short by `corePoolSize - parallelism`.
  [[nodiscard]] bool sizeMayBeShort() const { return !java || (*java >= 9 && *java <= 18); }
  // The size in the counts, or the least that it can be if it is known to be short.
  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] std::int64_t queued() const { return counts != nullptr ? counts->queued() : 0; }
  // The workers that the pool takes to be at work. JDK 7 prints that count as `running`.
  [[nodiscard]] std::int64_t released(const Counts& of) const;
  // Whether toString() can tell a blocked worker from a busy one.
  [[nodiscard]] bool countsShowBlocking() const;

  [[nodiscard]] bool isStill() const { return moved == false; }
  // A second look that finds nothing changed raises it by a step.
  [[nodiscard]] Confidence confirmed(Confidence atOneLook) const;
  // Whether the counts have shown the same trouble twice, with no task taken in between.
  template <class Predicate>
  [[nodiscard]] bool persists(Predicate isTrouble) const {
    return isStill() && pool.counts.size() > 1 && isTrouble(pool.counts.end()[-2]);
  }
};

}  // namespace fjlab::diagnose
