// Makes a failing schedule simple: cuts it short, drops liberties and slices, and joins those of
// one thread.
#include "following.hpp"
#include "trial.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace forkjoin::sim {
namespace {

class Shrinker {
 public:
  Shrinker(const Experiment& experiment, TrialResult failure)
      : experiment_(experiment), best_(std::move(failure)) {}

  TrialResult run() {
    for (bool improved = true; improved && hasBudget();) {
      const auto before = cost(best_);
      dropLiberties();
      cutShort();
      for (std::size_t count = best_.slices.size() / 2; count > 0; count /= 2) {
        letFirstRunThrough(count);
        drop(count);
      }
      joinSlices();
      improved = cost(best_) < before;
    }
    return std::move(best_);
  }

 private:
  using Slices = std::vector<Slice>;

  // A stuck trial's memory is never freed.
  static constexpr int kMostStuckTrials = 500;
  static constexpr std::uint64_t kMostSteps = 8'000'000;

  static std::pair<std::size_t, std::size_t> cost(const TrialResult& result) {
    return {result.schedule.deviations.size() + result.schedule.liberties.size(),
            result.slices.size()};
  }

  template <class List>
  static typename List::iterator at(List& list, std::size_t index) {
    return list.begin() + static_cast<std::ptrdiff_t>(std::min(index, list.size()));
  }

  [[nodiscard]] bool hasBudget() const {
    return cost(best_).first > 0 && stuckTrials_ < kMostStuckTrials && steps_ < kMostSteps &&
           !experiment_.shouldStop();
  }

  // Returns whether the candidate was an improvement.
  bool attempt(const Slices& candidate) { return attempt(candidate, best_.schedule.liberties); }
  bool attempt(const Slices& candidate, std::span<const TakenLiberty> liberties) {
    if (!hasBudget()) return false;
    FollowSlices strategy(candidate, liberties, experiment_.options.eagerClock);
    TrialResult result = runTrial(experiment_, best_.schedule.seed, strategy);
    stuckTrials_ += result.stuck ? 1 : 0;
    steps_ += result.steps;
    if (!result.finding || result.finding->kind != best_.finding->kind) return false;
    if (cost(result) >= cost(best_)) return false;
    best_ = std::move(result);
    return true;
  }

  // From the end, so that dropping one moves none that has yet to be tried.
  void dropLiberties() {
    for (std::size_t count = best_.schedule.liberties.size(); count > 0; count /= 2) {
      for (std::size_t end = best_.schedule.liberties.size(); end > 0 && hasBudget();) {
        std::vector<TakenLiberty> kept = best_.schedule.liberties;
        const auto last = at(kept, end);
        end -= std::min(count, end);
        kept.erase(at(kept, end), last);
        attempt(best_.slices, kept);
      }
    }
  }

  void cutShort() {
    attempt({});
    for (std::size_t cut = best_.slices.size() / 2; cut > 0; cut /= 2) {
      for (bool improved = true; improved && cut < best_.slices.size();) {
        Slices candidate = best_.slices;
        candidate.resize(candidate.size() - cut);
        improved = attempt(candidate);
      }
    }
  }

  void drop(std::size_t count) {
    for (std::size_t first = 0; first < best_.slices.size() && hasBudget(); first += count) {
      Slices candidate = best_.slices;
      candidate.erase(at(candidate, first), at(candidate, first + count));
      attempt(candidate);
    }
  }

  // Within a window, each thread takes all its steps in one go, in order of first appearance.
  void letFirstRunThrough(std::size_t count) {
    for (std::size_t first = 0; first < best_.slices.size() && hasBudget(); first += count) {
      Slices candidate = best_.slices;
      Slices joined;
      for (auto slice = at(candidate, first); slice != at(candidate, first + 2 * count); ++slice) {
        const auto same = std::find_if(joined.rbegin(), joined.rend(), [&](const Slice& other) {
          return other.thread == slice->thread;
        });
        if (same == joined.rend() || slice->wakesEarly) {
          joined.push_back(*slice);
        } else {
          same->steps += slice->steps;
        }
      }
      const auto gap = candidate.erase(at(candidate, first), at(candidate, first + 2 * count));
      candidate.insert(gap, joined.begin(), joined.end());
      attempt(candidate);
    }
  }

  // Moves a slice to its thread's next one, or that one here, or lets it run until it waits.
  void joinSlices() {
    for (std::size_t index = 0; index < best_.slices.size() && hasBudget(); ++index) {
      const Slices& slices = best_.slices;
      std::size_t next = index + 1;
      while (next < slices.size() && slices[next].thread != slices[index].thread) ++next;
      if (next < slices.size() && (attempt(moved(next, index)) || attempt(moved(index, next)))) {
        continue;
      }
      Slices candidate = best_.slices;
      candidate[index].steps = std::numeric_limits<std::uint32_t>::max();
      attempt(candidate);
    }
  }

  [[nodiscard]] Slices moved(std::size_t from, std::size_t to) const {
    Slices candidate = best_.slices;
    candidate[to].steps += candidate[from].steps;
    candidate[to].wakesEarly = candidate[std::min(from, to)].wakesEarly;
    candidate.erase(at(candidate, from));
    return candidate;
  }

  const Experiment& experiment_;
  TrialResult best_;
  int stuckTrials_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace

TrialResult shrink(const Experiment& experiment, TrialResult failure) {
  return Shrinker(experiment, std::move(failure)).run();
}

}  // namespace forkjoin::sim
