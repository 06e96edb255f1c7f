// Schedules: the two ways to write one down, and what a strategy is asked as it makes one.
//
// The default policy runs a thread until it waits, yields or has had its quantum, and then the next
// one in turn. If all are waiting, the earliest timeout expires.
#pragma once

#include "versions.hpp"

#include <forkjoin/sim/roster.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace forkjoin::sim {

inline constexpr std::uint64_t kQuantum = 400;

// After `gap` choices left to the default policy, `thread` is chosen instead.
struct Deviation {
  std::uint64_t gap = 0;
  int thread = 0;
};

// A liberty that a thread takes when it has made so many steps. Since that does not depend on what
// other threads do meanwhile, it outlasts most edits of a schedule.
struct TakenLiberty {
  bool operator==(const TakenLiberty& other) const = default;

  int thread = 0;
  Liberty kind = Liberty::pause;
  std::uint64_t steps = 0;
  int extent = 0;
};

// Exact, and as short as the schedule is simple. This is what a token holds.
struct Schedule {
  std::uint64_t seed = 0;  // of the pools' own random values
  std::vector<Deviation> deviations;
  int version = kTokenVersion;
  std::vector<TakenLiberty> liberties{};
};

// Consecutive steps of one thread. A list of these still makes sense after an edit.
struct Slice {
  int thread = 0;
  std::uint64_t steps = 0;
  bool wakesEarly = false;  // it starts with a timeout or a spurious wake-up
};

// One choice. At least one thread is ready, or has a timeout.
struct Choice {
  const Roster& threads;
  int previous = -1;
  int byDefault = 0;
  // Of the run so far. Runs that made other steps, or made them elsewhere, have another.
  std::uint64_t fingerprint = 0;
  // `previous` is ready, and has neither yielded nor had its quantum.
  bool isMidTurn = false;
  // `previous` has just taken a pause, so as to let another thread run.
  bool followsPause = false;

  [[nodiscard]] Readiness readinessOf(int thread) const {
    const ThreadStatus* const status = threads.find(thread);
    return status == nullptr ? Readiness::blocked : status->readiness;
  }
};

struct Offer {
  TakenLiberty utmost;
  SourceLine source;
  std::uint64_t fingerprint = 0;  // as in a `Choice`
};

class Strategy {
 public:
  virtual ~Strategy() = default;
  virtual int choose(const Choice& choice) = 0;
  // The extent to which it takes the liberty, or 0.
  virtual int takes(const Offer& offer) = 0;
  [[nodiscard]] virtual bool wantsStaleLoads() const = 0;

  // If so, it is told of every stretch between two picks, whether or not it chose the thread.
  [[nodiscard]] virtual bool wantsFootprints() const { return false; }
  virtual void onFootprint(int /*thread*/, std::span<const Use> /*footprint*/) {}
};

}  // namespace forkjoin::sim
