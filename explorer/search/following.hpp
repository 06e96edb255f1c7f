// The strategies that follow a schedule which has been written down.
#pragma once

#include "schedule.hpp"

#include <cstdint>
#include <map>
#include <span>
#include <tuple>

namespace forkjoin::sim {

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
