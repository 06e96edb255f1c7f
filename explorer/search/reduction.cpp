#include "reduction.hpp"

#include "schedule.hpp"

#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/sim/growing.hpp>

#include <algorithm>
#include <utility>

namespace forkjoin::sim {

void Turns::add(int thread, std::span<const Use> footprint, bool isPlainChoice) {
  uses_.insert(uses_.end(), footprint.begin(), footprint.end());
  turns_.push_back({thread, isPlainChoice, uses_.size(), state_});
  advanceState(thread, footprint);
}

std::span<const Use> Turns::footprintOf(std::size_t turn) const {
  const std::size_t begin = turn == 0 ? 0 : turns_[turn - 1].endOfUses;
  return std::span(uses_).subspan(begin, turns_[turn].endOfUses - begin);
}

// A turn is known by those that it depends on. Words are left out, since orders number them apart.
void Turns::advanceState(int thread, std::span<const Use> footprint) {
  std::uint64_t& last = entryFor(lastOfThread_, thread);
  std::uint64_t hash = port::splitMix(last + static_cast<std::uint64_t>(thread) + 1);
  hash += std::exchange(liberties_, 0);
  for (const Use& use : footprint) {
    if (use.word == Use::kOthersReadiness) continue;
    const Word& word = entryFor(words_, use.word);
    hash = port::splitMix(hash + word.lastWrite);
    if (use.word == Use::kClock) hash = port::splitMix(hash + turns_.size());
    if (use.word == Use::kTimeoutNear) turnsToLastTimeout_ = turns_.size();
    if (use.writes) hash = port::splitMix(hash + word.readsSince);
  }
  for (const Use& use : footprint) {
    if (use.word == Use::kOthersReadiness) continue;
    Word& word = words_[use.word];
    word = use.writes ? Word{hash, 0} : Word{word.lastWrite, word.readsSince + hash};
  }
  state_ += hash - std::exchange(last, hash);
}

// If the thread resumes only for the moved step and is preempted again, the schedule's twin is one
// in which it does not resume. There is none if the other had yielded, for it would yield again.
// And where steps may add up to a timeout, moving one changes the place at which it expires.
void Interference::add(const Turns& run) {
  if (run.nearsTimeoutFrom(turn_)) isFixed_ = true;
  std::size_t turn = turn_;
  for (; turn < run.size() && run.threadOf(turn) != preempted_; ++turn) {
    for (const Use& use : run.footprintOf(turn)) {
      Mark& mark = entryFor(words_, use.word);
      mark = std::max(mark, use.writes ? Mark::written : Mark::read);
    }
    if (mayPreemptAgain_ && turn + 1 < run.size() && !run.isPlainChoice(turn + 1)) isFixed_ = true;
  }
  const std::size_t resumed = turn;
  while (turn < run.size() && run.threadOf(turn) == preempted_) ++turn;
  longestResumption_ = std::max(longestResumption_, turn - resumed);
}

bool Interference::isOverBy(std::size_t turn, const Turns& run) const {
  for (std::size_t earlier = turn_; earlier < turn; ++earlier) {
    if (run.threadOf(earlier) == preempted_) return true;
  }
  return false;
}

// The thread then has one more step to make when it resumes, which must fit in its quantum.
bool Interference::moveBefore(std::size_t turn, const Turns& run) {
  const auto commutes = [this](const Use& use) {
    const Mark mark = use.word < words_.size() ? words_[use.word] : Mark::unused;
    return use.word > Use::kLastFixed &&
           (mark == Mark::unused || (mark == Mark::read && !use.writes));
  };
  const std::span<const Use> footprint = run.footprintOf(turn);
  if (isFixed_ || longestResumption_ >= kQuantum || turn + 1 != turn_ ||
      run.threadOf(turn) != preempted_ ||
      !std::all_of(footprint.begin(), footprint.end(), commutes)) {
    return false;
  }
  turn_ = turn;
  ++longestResumption_;
  return true;
}

}  // namespace forkjoin::sim
