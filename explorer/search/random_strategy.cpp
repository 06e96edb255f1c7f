#include "random_strategy.hpp"

#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <array>

namespace forkjoin::sim {

std::uint64_t Dice::next() { return port::splitMix(state_ += 0x9e3779b97f4a7c15); }

RandomStrategy::RandomStrategy(std::uint64_t seed, bool eagerClock)
    : dice_(seed), libertyDice_(~seed) {
  using Four = std::array<std::uint64_t, 4>;
  stayPercent_ = Four{0, 50, 90, 98}[dice_.indexBelow(4)];
  stallOdds_ = Four{10, 40, 150, 600}[dice_.indexBelow(4)];
  earlyWakeOdds_ = eagerClock ? Four{0, 50, 300, 2000}[dice_.indexBelow(4)] : 0;
  staleOdds_ = Four{0, 2, 2, 8}[libertyDice_.indexBelow(4)];
  spuriousOdds_ = Four{0, 3, 10, 50}[libertyDice_.indexBelow(4)];
  pauseOdds_ = Four{0, 4, 20, 100}[libertyDice_.indexBelow(4)];
}

// The stalls already let a thread that polls run on alone.
int RandomStrategy::takes(const Offer& offer) {
  const auto most = static_cast<std::uint64_t>(offer.utmost.extent);
  switch (offer.utmost.kind) {
    case Liberty::staleLoad:
      return libertyDice_.oneIn(staleOdds_) ? 1 + static_cast<int>(libertyDice_.below(most)) : 0;
    case Liberty::weakFailure:
    case Liberty::spuriousWake:
      return libertyDice_.oneIn(spuriousOdds_) ? 1 : 0;
    case Liberty::otherWaiter:
      return static_cast<int>(libertyDice_.below(most + 1));
    case Liberty::pause:
      if (!libertyDice_.oneIn(pauseOdds_)) return 0;
      stalledUntil(offer.utmost.thread) = choices_ + (2U << libertyDice_.below(10));
      return 1;
    default:
      return 0;
  }
}

std::uint64_t& RandomStrategy::stalledUntil(int thread) { return entryFor(stalledUntil_, thread); }

// Those in that state, in the order in which they started.
const std::vector<int>& RandomStrategy::threadsThatAre(Readiness wanted, const Roster& threads) {
  listed_.clear();
  if (wanted == Readiness::ready && threads.all().size() > kCrowd) {
    listed_.assign(threads.ready().begin(), threads.ready().end());
    std::sort(listed_.begin(), listed_.end(),
              [&](int left, int right) { return threads.find(left) < threads.find(right); });
    return listed_;
  }
  for (const ThreadStatus& thread : threads.all()) {
    if (thread.readiness == wanted) listed_.push_back(thread.number);
  }
  return listed_;
}

// Any thread in that state that is not stalled, or -1.
int RandomStrategy::pickAmong(const Choice& choice, Readiness wanted) {
  int picked = -1;
  std::uint64_t seen = 0;
  for (const int thread : threadsThatAre(wanted, choice.threads)) {
    if (stalledUntil(thread) > choices_) continue;
    if (++seen == 1 || dice_.oneIn(seen)) picked = thread;
  }
  return picked;
}

// A few draws, in place of a look at each thread. If all of them are stalled, the last goes on.
int RandomStrategy::pickInCrowd(std::span<const int> ready) {
  constexpr int kDraws = 4;
  int drawn = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    drawn = ready[dice_.indexBelow(ready.size())];
    if (stalledUntil(drawn) <= choices_) break;
  }
  stalledUntil(drawn) = 0;
  return drawn;
}

int RandomStrategy::choose(const Choice& choice) {
  ++choices_;
  if (dice_.oneIn(earlyWakeOdds_)) {
    const int early = pickAmong(choice, dice_.oneIn(4) ? Readiness::parked : Readiness::timed);
    if (early >= 0) return early;
  }

  if (choice.readinessOf(choice.previous) == Readiness::ready) {
    // From 16 to 2,048 steps. A stall has to end, because some loops spin without yielding.
    std::uint64_t& until = stalledUntil(choice.previous);
    if (until <= choices_ && dice_.oneIn(stallOdds_)) until = choices_ + (16U << dice_.below(8));
    if (until <= choices_ && dice_.below(100) < stayPercent_) return choice.previous;
  }
  if (choice.threads.ready().size() > kCrowd) return pickInCrowd(choice.threads.ready());
  const int picked = pickAmong(choice, Readiness::ready);
  if (picked >= 0) return picked;

  // Only stalled threads are left. Time may pass first, and then one of them goes on.
  const int timed =
      earlyWakeOdds_ != 0 && dice_.oneIn(4) ? pickAmong(choice, Readiness::timed) : -1;
  if (timed >= 0) return timed;
  int released = choice.byDefault;
  std::uint64_t seen = 0;
  for (const int thread : threadsThatAre(Readiness::ready, choice.threads)) {
    if (dice_.oneIn(++seen)) released = thread;
  }
  stalledUntil(released) = 0;
  return released;
}

}  // namespace forkjoin::sim
