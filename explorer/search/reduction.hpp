// What lets a bounded search skip schedules. Two turns commute unless one writes a word that the
// other uses. Both rules keep the number of preemptions, which sleep sets and source sets do not.
//
// - `Interference` is a source set cut down to one reordering: a preemption before a step is the
//   same as one after it, if the step commutes with all that others do until its thread resumes.
// - `Turns::stateBefore` is the happens-before state of Musuvathi and Qadeer (2007): runs that have
//   only reordered commuting turns are in the same state, and what follows is tried just once.
#pragma once

#include <forkjoin/sim/simulation.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace forkjoin::sim {

// Of one run. A turn is all that a thread does between two picks: a step, and the way to its next.
class Turns {
 public:
  // `isPlainChoice`: the strategy chose it, and the thread before had not yielded or run out.
  void add(int thread, std::span<const Use> footprint, bool isPlainChoice);

  // The turn under way takes one, which its footprint may not show.
  void noteLiberty(int extent) { liberties_ += static_cast<std::uint64_t>(extent); }

  [[nodiscard]] std::size_t size() const { return turns_.size(); }
  [[nodiscard]] int threadOf(std::size_t turn) const { return turns_[turn].thread; }
  [[nodiscard]] bool isPlainChoice(std::size_t turn) const { return turns_[turn].isPlainChoice; }
  [[nodiscard]] std::span<const Use> footprintOf(std::size_t turn) const;
  [[nodiscard]] bool nearsTimeoutFrom(std::size_t turn) const {
    return turnsToLastTimeout_ >= turn;
  }
  // A hash of the earlier turns, and of which of them depend on which.
  [[nodiscard]] std::uint64_t stateBefore(std::size_t turn) const { return turns_[turn].before; }

 private:
  struct Turn {
    int thread;
    bool isPlainChoice;
    std::size_t endOfUses;
    std::uint64_t before;
  };
  struct Word {
    std::uint64_t lastWrite = 0;
    std::uint64_t readsSince = 0;
  };

  void advanceState(int thread, std::span<const Use> footprint);

  std::vector<Turn> turns_;
  std::vector<Use> uses_;
  std::vector<Word> words_;
  std::vector<std::uint64_t> lastOfThread_;
  std::uint64_t state_ = 0;
  std::uint64_t liberties_ = 0;
  std::size_t turnsToLastTimeout_ = 0;
};

// What other threads use while one is preempted, over all the schedules that preempt it there.
// Those runs number alike the words that were used up to that point, and no other word matters.
class Interference {
 public:
  Interference(std::size_t turn, int preempted, bool mayPreemptAgain)
      : turn_(turn), preempted_(preempted), mayPreemptAgain_(mayPreemptAgain) {}

  void add(const Turns& run);
  // Whether the thread has resumed before that turn, so that what follows has nothing to add.
  [[nodiscard]] bool isOverBy(std::size_t turn, const Turns& run) const;

  // Whether preempting before `turn`, the one just before, gives nothing new. If so, this now
  // stands for that place.
  bool moveBefore(std::size_t turn, const Turns& run);

 private:
  enum class Mark : std::uint8_t { unused, read, written };

  std::size_t turn_;
  int preempted_;
  bool mayPreemptAgain_;
  std::vector<Mark> words_;
  std::size_t longestResumption_ = 0;
  bool isFixed_ = false;
};

}  // namespace forkjoin::sim
