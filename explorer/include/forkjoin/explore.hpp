// Runs a piece of code under many schedules, to find the hangs and lost wake-ups that a sanitizer
// does not see. Link forkjoin::sim in place of forkjoin::jdk7 and forkjoin::jdk8.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#ifndef FORKJOIN_SIM
#error "<forkjoin/explore.hpp> needs the simulated back end: link forkjoin::sim"
#endif

#include <forkjoin/explore_options.hpp>
#include <forkjoin/sim/simulation.hpp>
#include <forkjoin/snapshot.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace forkjoin {

struct Finding {
  enum class Kind : std::uint8_t {
    deadlock,
    livelock,
    exception,  // out of the body, or out of a forkjoin::Thread
    lostTask,
    strandedTask,
    ranTwice,
    brokenInvariant,
    unexpectedOutcome,
    dataRace,          // on a `Plain`
    nondeterministic,  // the body did not repeat itself under the same schedule
    failedCheck,       // see `failCheck`
    misuse,            // of a lock or a variable, such as a call after its destruction
  };

  Kind kind = Kind::deadlock;
  std::string message;
  // The steps at fault, counted from 0, if it is known which: the accesses of a data race, say.
  std::vector<std::uint64_t> steps{};
};

// Such as "deadlock" or "stranded task".
const char* toString(Finding::Kind kind);

// One thing that a repair did in the course of a search.
struct RepairTally {
  std::string fault;  // such as "K5"
  std::string deed;   // such as "starts a spare"
  // It closes a race, and is expected to be needless whenever that would have been won anyway.
  bool isPrecaution = false;
  std::uint64_t acts = 0;
  std::uint64_t runs = 0;
  // With `auditRepairs`: the runs in which nothing went wrong without it, and the first of them.
  std::uint64_t needlessRuns = 0;
  std::string needlessToken{};
};

// For putting several searches together.
void addRepairTally(std::vector<RepairTally>& tallies, const RepairTally& more);

struct ExploreReport {
  std::uint64_t schedules = 0;
  std::uint64_t steps = 0;
  // A search by `preemptions` has tried every such schedule.
  bool exhausted = false;

  // The first failure, which ends the search.
  std::optional<Finding> finding;
  // Where each thread was, the pools, and the schedule that led there.
  std::string explanation;
  // For `ExploreOptions::replay`.
  std::string token;
  // The seed of the schedule that failed, or of the last one.
  std::uint64_t seed = 0;
  // `ExploreOptions::shouldStop` cut the search, or the shrinking, short.
  bool interrupted = false;
  // In the order of their faults.
  std::vector<RepairTally> repairs;

  // Of a search by `preemptions`: the highest bound within which it tried every schedule, and an
  // estimate, from 0 to 1, of how much of the next it tried.
  std::optional<int> preemptionsCovered = std::nullopt;
  double partOfNextBound = 0;
  // `ExploreOptions::timeLimit` cut the search, or the shrinking, short.
  bool timedOut = false;
  // If the search ended early with nothing found, what it did and did not try, in words.
  std::string coverage{};
  // What to do with `token`, in words.
  std::string howToReplay{};

  // Exceptions that left a task and that no thread was given, such as those of `execute`. They are
  // no finding, since a pool is meant to outlive them. The first has its `what()` and its run here.
  std::uint64_t escapedExceptions = 0;
  std::string firstEscaped{};
  std::string firstEscapedToken{};
  std::uint64_t firstEscapedSeed = 0;

  // Of a replay: the library's own faults that the run met when its token was made, and that have
  // been corrected since. From the first of them on, it may be another run.
  std::vector<std::string> correctedFaults{};
  // If nothing was found: what the search did not try although the program calls for it, in words.
  std::vector<std::string> scope{};

  [[nodiscard]] bool failed() const { return finding.has_value(); }
  // A token of several pages is left out, and the seed given in its place.
  [[nodiscard]] bool isTokenShown() const;
  [[nodiscard]] std::string summary() const;
};

// Calls `body` once for each schedule, each time with a fresh common pool, and up to twice more to
// see that it repeats itself. It must wait only through this library. A run that hangs is not
// unwound. Throws `std::invalid_argument` for bad options, and `std::logic_error` if the body may
// be running native code.
ExploreReport explore(const ExploreOptions& options, const std::function<void()>& body);

// For a body's own checks: makes this run a finding, and returns. False if there is no run.
bool failCheck(std::string message);

// One run of a program that has checks of its own.
class ExploreSubject {
 public:
  virtual ~ExploreSubject() = default;

  // Runs as the main thread.
  virtual void run() = 0;
  // Called, outside the simulation, when nothing more can happen and every outside thread has
  // ended.
  virtual std::optional<Finding> check(const sim::Simulation& /*simulation*/) {
    return std::nullopt;
  }
  // Runs as a new thread after that, and must leave no thread behind.
  virtual void close() {}

  // Whether queued work with no active worker is the program's own doing.
  [[nodiscard]] virtual bool excuses(const PoolSnapshot& /*pool*/) const { return false; }
  // Lines for the explanation of a failure.
  [[nodiscard]] virtual std::vector<std::string> context() const { return {}; }
};

ExploreReport exploreSubject(const ExploreOptions& options,
                             const std::function<std::unique_ptr<ExploreSubject>()>& makeSubject);

// The seed inside a replay token. Throws `std::invalid_argument` if it is not a token.
std::uint64_t seedOfToken(const std::string& token);

}  // namespace forkjoin

#include <forkjoin/port/base/epilogue.hpp>
