// The strategy that invents a schedule from a seed.
#pragma once

#include "schedule.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace forkjoin::sim {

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

}  // namespace forkjoin::sim
