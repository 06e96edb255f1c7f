#include "schedule.hpp"

#include <forkjoin/port/integers.hpp>
#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace forkjoin::sim {
namespace {

// Removes `prefix` and a number from the front of `text`.
template <class Number>
bool consume(std::string_view& text, std::string_view prefix, Number& number) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc();
}

}  // namespace

std::string toToken(const Schedule& schedule) {
  std::string token =
      "fj" + std::to_string(schedule.version) + "-s" + std::to_string(schedule.seed);
  for (const Deviation& deviation : schedule.deviations) {
    token.append("-").append(std::to_string(deviation.gap));
    token.append("t").append(std::to_string(deviation.thread));
  }
  return token;
}

std::string plainToken(const std::string& token) {
  std::string plain;
  for (const char letter : token) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::isspace(code) == 0) plain += static_cast<char>(std::tolower(code));
  }
  return plain;
}

Schedule fromToken(const std::string& token) {
  const std::string plain = plainToken(token);
  std::string_view text = plain;
  Schedule schedule;
  int& version = schedule.version;
  bool valid = consume(text, "fj", version);
  if (valid && (version < 1 || version > kTokenVersion)) {
    throw std::invalid_argument("the replay token has version " + std::to_string(version) +
                                ", and this release reads versions 1 to " +
                                std::to_string(kTokenVersion));
  }
  valid = valid && consume(text, "-s", schedule.seed);
  while (valid && !text.empty()) {
    Deviation& deviation = schedule.deviations.emplace_back();
    valid = consume(text, "-", deviation.gap) && consume(text, "t", deviation.thread);
  }
  if (valid) return schedule;
  throw std::invalid_argument("\"" + token + "\" is not a replay token, such as fj3-s7-58t1-12t0");
}

Readiness Choice::readinessOf(int thread) const {
  const ThreadStatus* const status = threads.find(thread);
  return status == nullptr ? Readiness::blocked : status->readiness;
}

std::uint64_t Dice::next() { return port::splitMix(state_ += 0x9e3779b97f4a7c15); }

RandomStrategy::RandomStrategy(std::uint64_t seed, bool eagerClock) : dice_(seed) {
  using Four = std::array<std::uint64_t, 4>;
  stayPercent_ = Four{0, 50, 90, 98}[dice_.indexBelow(4)];
  stallOdds_ = Four{10, 40, 150, 600}[dice_.indexBelow(4)];
  earlyWakeOdds_ = eagerClock ? Four{0, 50, 300, 2000}[dice_.indexBelow(4)] : 0;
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

int FollowDeviations::choose(const Choice& choice) {
  if (left_.empty() || gap_++ < left_.front().gap) return choice.byDefault;
  const int thread = left_.front().thread;
  left_ = left_.subspan(1);
  gap_ = 0;
  if (choice.readinessOf(thread) != Readiness::blocked) return thread;
  misfit_ = true;
  return choice.byDefault;
}

int FollowSlices::choose(const Choice& choice) {
  for (; !left_.empty(); left_ = left_.subspan(1), taken_ = 0) {
    const Slice& slice = left_.front();
    const Readiness readiness = choice.readinessOf(slice.thread);
    const bool mayWake = taken_ == 0 && slice.wakesEarly && readiness != Readiness::blocked;
    if (taken_ < slice.steps && (readiness == Readiness::ready || mayWake)) {
      ++taken_;
      return slice.thread;
    }
    // A timeout that was due anyway is no deviation, and belongs to no slice.
    if (taken_ == 0 && choice.readinessOf(choice.byDefault) != Readiness::ready) break;
  }
  return choice.byDefault;
}

}  // namespace forkjoin::sim
