// Every schedule with at most so many preemptions, depth first.
//
// Choosing another thread is free when the running one has to wait anyway. It is a preemption when
// that thread could go on, and so is a timeout or a spurious wake-up that comes early. A pause and
// a spurious failure cost as much. Another waiter is free, and so is letting a thread that polls
// run on, until its loop has proved to be a spin. No load is stale.
#include "following.hpp"
#include "reduction.hpp"
#include "spins.hpp"
#include "trial.hpp"

#include <forkjoin/port/jvm/integers.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace forkjoin::sim {
namespace {

struct Branch {
  Deviation deviation;
  int cost = 0;
  // Among the run's turns, the one that it replaces.
  std::size_t turn = 0;
  // It takes the place of a thread that would have gone on.
  bool preempts = false;
  // It keeps a thread that would have given way.
  bool stays = false;
  std::uint64_t fingerprint = 0;
  // In place of the deviation.
  std::optional<Offer> liberty = std::nullopt;
};

// Follows a prefix, then the default policy, and notes every other choice that it could have made.
class Scout final : public FollowDeviations {
 public:
  Scout(const Schedule& prefix, int budget, const ExploreOptions& options)
      : FollowDeviations(prefix), budget_(budget), options_(options) {}

  int choose(const Choice& choice) override {
    const bool mayGoOn =
        !choice.followsPause && choice.readinessOf(choice.previous) == Readiness::ready;
    isPlainChoice_ = choice.isMidTurn || !mayGoOn;
    if (!isFinished()) {
      fingerprintAtBranch = choice.fingerprint;
    } else if (budget_ > 0 || !mayGoOn || !wasHeldBack) {
      noteBranches(choice, mayGoOn);
    }
    if (hasDeviationsLeft()) return FollowDeviations::choose(choice);
    ++choicesSincePrefix_;
    return choice.byDefault;
  }

  int takes(const Offer& offer) override {
    if (isFinished()) {
      noteBranches(offer);
      return 0;
    }
    fingerprintAtBranch = offer.fingerprint;
    const int extent = FollowDeviations::takes(offer);
    turns.noteLiberty(extent);
    return extent;
  }

  [[nodiscard]] bool wantsFootprints() const override { return options_.reduce; }
  void onFootprint(int thread, std::span<const Use> footprint) override {
    turns.add(thread, footprint, std::exchange(isPlainChoice_, false));
  }

  std::vector<Branch> branches;
  Turns turns;
  std::uint64_t fingerprintAtBranch = 0;
  // The budget has ruled out some choice.
  bool wasHeldBack = false;

 private:
  void noteBranches(const Choice& choice, bool mayGoOn) {
    for (const ThreadStatus& thread : choice.threads.all()) {
      const bool early = thread.readiness != Readiness::ready;
      if (thread.number == choice.byDefault || thread.readiness == Readiness::blocked) continue;
      if (thread.number == choice.previous && choice.followsPause) continue;
      const int cost = mayGoOn || early ? 1 : 0;
      if (early && !options_.eagerClock) continue;
      if (cost > budget_) {
        wasHeldBack = true;
        continue;
      }
      branches.push_back({.deviation = {choicesSincePrefix_, thread.number},
                          .cost = cost,
                          .turn = turns.size(),
                          .preempts = choice.isMidTurn,
                          .stays = thread.number == choice.previous,
                          .fingerprint = choice.fingerprint});
    }
  }

  // A pause matters only for data that a reduced search does not see.
  void noteBranches(Offer offer) {
    const Liberty kind = offer.utmost.kind;
    if (kind == Liberty::pause && options_.reduce) return;
    const int cost = kind == Liberty::otherWaiter || kind == Liberty::persistence ? 0 : 1;
    if (cost > budget_) {
      wasHeldBack = true;
      return;
    }
    if (kind == Liberty::persistence) offer.utmost.extent = longestLoop(options_);
    do {
      branches.push_back(
          {.deviation = {}, .cost = cost, .fingerprint = offer.fingerprint, .liberty = offer});
    } while (kind == Liberty::otherWaiter && --offer.utmost.extent > 0);
  }

  const int budget_;
  const ExploreOptions& options_;
  std::uint64_t choicesSincePrefix_ = 0;
  bool isPlainChoice_ = false;
};

class BoundedSearch {
 public:
  BoundedSearch(const Experiment& experiment, ExploreReport& report,
                const std::function<bool(TrialResult)>& goOn)
      : experiment_(experiment), report_(report), goOn_(goOn) {}

  // `share` is the part of the whole search that it is taken for. False if it was told to stop.
  bool searchFrom(int budget, std::uint64_t fingerprint, double share) {
    Scout scout(prefix_, budget, experiment_.options);
    TrialResult result = runTrial(experiment_, experiment_.options.seed, scout);
    if (scout.didNotFit() || scout.fingerprintAtBranch != fingerprint) {
      result.finding = nondeterminism("made other steps when a schedule's beginning was repeated");
    }
    wasHeldBack_ = wasHeldBack_ || scout.wasHeldBack;
    // All that follows a spin is also met by giving way at once.
    if (result.persistedInVain) scout.branches.clear();
    for (Interference* const open : open_) open->add(scout.turns);
    if (!goOn_(std::move(result))) return false;

    if (experiment_.options.reduce) std::reverse(scout.branches.begin(), scout.branches.end());
    return tryEach(scout, budget, share);
  }

  [[nodiscard]] bool wasHeldBack() const { return wasHeldBack_; }

 private:
  bool tryEach(const Scout& scout, int budget, double share) {
    const double shareOfEach = share / static_cast<double>(scout.branches.size() + 1);
    report_.partOfNextBound += shareOfEach;
    const bool reduces = experiment_.options.reduce;
    std::map<int, Interference> nextPreemption;  // by the thread that it goes to

    for (const Branch& branch : scout.branches) {
      if (branch.liberty) {
        if (!tryLiberty(*branch.liberty, budget - branch.cost, shareOfEach)) return false;
        continue;
      }
      const int thread = branch.deviation.thread;
      const int left = budget - branch.cost;
      const auto later = branch.preempts ? nextPreemption.find(thread) : nextPreemption.end();
      const bool wasTried = reduces && hasTried(branch, left, scout.turns);
      if ((later != nextPreemption.end() && later->second.moveBefore(branch.turn, scout.turns)) ||
          wasTried) {
        report_.partOfNextBound += shareOfEach;
        continue;
      }

      const std::size_t depth = open_.size();
      if (reduces && branch.preempts) {
        const Interference fresh(branch.turn, scout.turns.threadOf(branch.turn), left > 0);
        open_.push_back(&nextPreemption.insert_or_assign(thread, fresh).first->second);
      }
      prefix_.deviations.push_back(branch.deviation);
      if (!searchFrom(left, branch.fingerprint, shareOfEach)) return false;
      prefix_.deviations.pop_back();
      open_.resize(depth);
    }
    return true;
  }

  bool tryLiberty(const Offer& offer, int budget, double share) {
    if (offer.utmost.kind == Liberty::persistence &&
        experiment_.gaps->spins.contains(offer.source)) {
      report_.partOfNextBound += share;
      return true;
    }
    prefix_.liberties.push_back(offer.utmost);
    const bool goesOn = searchFrom(budget, offer.fingerprint, share);
    prefix_.liberties.pop_back();
    return goesOn;
  }

  // Whether this thread was chosen in this state before, with as many preemptions left. From now
  // on it was. An `Interference` has to see every run that could add to it, so it overrules that.
  bool hasTried(const Branch& branch, int left, const Turns& run) {
    constexpr std::size_t kMostStates = std::size_t{1} << 22;
    const auto choice =
        static_cast<std::uint64_t>(branch.deviation.thread) * 2 + (branch.stays ? 1 : 0);
    const std::uint64_t key = port::splitMix(run.stateBefore(branch.turn) + choice);
    const auto known = leftByState_.find(key);
    if (known == leftByState_.end() || known->second < left) {
      if (leftByState_.size() < kMostStates) leftByState_[key] = left;
      return false;
    }
    return std::all_of(open_.begin(), open_.end(),
                       [&](const Interference* open) { return open->isOverBy(branch.turn, run); });
  }

  const Experiment& experiment_;
  ExploreReport& report_;
  const std::function<bool(TrialResult)>& goOn_;
  Schedule prefix_;
  // Of the preemptions in the prefix.
  std::vector<Interference*> open_;
  std::unordered_map<std::uint64_t, int> leftByState_;
  bool wasHeldBack_ = false;
};

}  // namespace

// A smaller bound first, since its failures are simpler and it is a small part of the work.
void searchExhaustively(const Experiment& experiment, ExploreReport& report,
                        const std::function<bool(TrialResult)>& goOn) {
  const ExploreOptions& options = experiment.options;
  for (int budget = 0; budget <= *options.preemptions; ++budget) {
    BoundedSearch search(experiment, report, goOn);
    if (!search.searchFrom(budget, 0, 1)) return;
    // A bound that ruled nothing out is as good as any.
    if (options.reduce && !search.wasHeldBack()) budget = *options.preemptions;
    report.preemptionsCovered = budget;
    report.partOfNextBound = 0;
  }
  report.exhausted = true;
}

}  // namespace forkjoin::sim
