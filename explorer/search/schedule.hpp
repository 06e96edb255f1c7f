// Schedules: the two ways to write one down, and the strategies that follow or invent one.
//
// The default policy runs a thread until it waits, yields or has had its quantum, and then the next
// one in turn. If all are waiting, the earliest timeout expires.
#pragma once

#include "versions.hpp"

#include <forkjoin/sim/roster.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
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

// `fj3-s7-58t1-12t0` is version 3, seed 7, and two deviations. A part such as `-1l5v2` may
// follow: T1, after 5 steps, takes the liberty with the letter `l` to the extent 2.
// Spaces and letter case do not matter, since tokens get pasted from wrapped text.
std::string plainToken(const std::string& token);
std::string toToken(const Schedule& schedule);
Schedule fromToken(const std::string& token);

// Gives `out` the token piece by piece, with `<<`, and allocates nothing.
void spellToken(const Schedule& schedule, auto&& out) {
  out << "fj" << schedule.version << "-s" << schedule.seed;
  for (const Deviation& deviation : schedule.deviations) {
    out << "-" << deviation.gap << "t" << deviation.thread;
  }
  for (const TakenLiberty& liberty : schedule.liberties) {
    const auto letter = static_cast<char>(liberty.kind);
    out << "-" << liberty.thread << std::string_view(&letter, 1) << liberty.steps << "v"
        << liberty.extent;
  }
}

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

  [[nodiscard]] Readiness readinessOf(int thread) const;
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

// SplitMix64: the same numbers under every compiler and library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}
  std::uint64_t next();
  std::uint64_t below(std::uint64_t bound) { return next() % bound; }
  std::size_t indexBelow(std::size_t size) { return static_cast<std::size_t>(below(size)); }
  // Never, for 0.
  bool oneIn(std::uint64_t odds) { return odds != 0 && below(odds) == 0; }

 private:
  std::uint64_t state_;
};

// Uniform choice keeps threads abreast, and so misses the faults that need one to fall far behind.
// Each seed therefore draws a taste for staying on a thread, and a rate of long stalls. It draws
// a rate for each liberty too, and for some seeds that is zero.
class RandomStrategy final : public Strategy {
 public:
  RandomStrategy(std::uint64_t seed, bool eagerClock);
  int choose(const Choice& choice) override;
  int takes(const Offer& offer) override;
  [[nodiscard]] bool wantsStaleLoads() const override { return staleOdds_ != 0; }

 private:
  // With more ready threads than this, a choice does not look at each.
  static constexpr std::size_t kCrowd = 32;

  const std::vector<int>& threadsThatAre(Readiness wanted, const Roster& threads);
  int pickAmong(const Choice& choice, Readiness wanted);
  int pickInCrowd(std::span<const int> ready);
  std::uint64_t& stalledUntil(int thread);

  Dice dice_;
  std::uint64_t stayPercent_;
  std::uint64_t stallOdds_;
  std::uint64_t earlyWakeOdds_;
  // Apart, so that a run with no liberty to take is the same as if there were none.
  Dice libertyDice_;
  std::uint64_t staleOdds_;
  std::uint64_t spuriousOdds_;
  std::uint64_t pauseOdds_;
  std::uint64_t choices_ = 0;
  std::vector<std::uint64_t> stalledUntil_;
  std::vector<int> listed_;
};

class FollowLiberties : public Strategy {
 public:
  explicit FollowLiberties(std::span<const TakenLiberty> liberties);
  int takes(const Offer& offer) override;
  [[nodiscard]] bool wantsStaleLoads() const override { return hasStaleLoad_; }

 protected:
  [[nodiscard]] bool hasTakenAll() const { return extents_.empty(); }

 private:
  std::map<std::tuple<int, Liberty, std::uint64_t>, int> extents_;
  bool hasStaleLoad_ = false;
};

class FollowDeviations : public FollowLiberties {
 public:
  explicit FollowDeviations(const Schedule& schedule)
      : FollowLiberties(schedule.liberties), left_(schedule.deviations) {}
  int choose(const Choice& choice) override;

  [[nodiscard]] bool hasDeviationsLeft() const { return !left_.empty(); }
  [[nodiscard]] bool isFinished() const { return left_.empty() && hasTakenAll(); }
  // A deviation named a thread that could not run, or it or a liberty was never reached.
  [[nodiscard]] bool didNotFit() const { return misfit_ || !isFinished(); }

 private:
  std::span<const Deviation> left_;
  std::uint64_t gap_ = 0;
  bool misfit_ = false;
};

// Skips whatever part of a slice cannot be run.
class FollowSlices final : public FollowLiberties {
 public:
  FollowSlices(std::span<const Slice> slices, std::span<const TakenLiberty> liberties,
               bool eagerClock)
      : FollowLiberties(liberties), left_(slices), eagerClock_(eagerClock) {}
  int choose(const Choice& choice) override;

 private:
  std::span<const Slice> left_;
  const bool eagerClock_;
  std::uint64_t taken_ = 0;
};

}  // namespace forkjoin::sim
