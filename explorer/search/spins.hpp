// Tells a run that is getting somewhere from one that only spins.
#pragma once

#include <forkjoin/explore_options.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace forkjoin::sim {

// A loop that this many steps do not end is taken for a spin.
inline constexpr int kLongestLoop = 1'000'000;
// The same, but leaving room within the options' limit on steps.
int longestLoop(const ExploreOptions& options);

// Progress is a task being queued, taken or completed, a thread starting or ending, a notification,
// a note, or a change to one of the program's variables. After a stretch without any, scheduling
// turns fair. If the threads are polling, which is legal, the clock is hurried along to whatever
// they may be waiting for.
class Progress {
 public:
  void observe(const Step& step, bool byWorker);

  [[nodiscard]] bool isSpinning() const { return stepsWithout_ >= kStretch; }
  [[nodiscard]] bool isAtEndOfStretch() const {
    return isSpinning() && stepsWithout_ % kStretch == 0;
  }

  struct Surroundings {
    std::optional<std::int64_t> nextDeadline;
    // Or else the loop may yet end by itself, long before that deadline.
    bool mayHurry = true;
    std::size_t threads = 0;
    // What a pool that is stopping may need, however few threads are left.
    std::uint64_t stepsForShutdown = 0;
  };

  // Returns false if it is a livelock.
  bool endStretch(Simulation& simulation, const Surroundings& now);

  [[nodiscard]] bool pollsVariable() const { return pollsVariable_; }
  [[nodiscard]] std::uint64_t stepsWithout() const { return stepsWithout_; }

 private:
  static constexpr std::uint64_t kStretch = 2500;

  std::uint64_t stepsWithout_ = 0;
  std::size_t fruitlessStretches_ = 0;
  int clockLeaps_ = 0;
  bool polled_ = false;
  bool readClock_ = false;
  bool pollsVariable_ = false;
};

// A thread that keeps coming back to a variable, while that does not change, is waiting for another
// thread. What this says does not depend on the order of independent steps.
class SpinWatch {
 public:
  struct Verdict {
    // It has changed nothing else either, so the step counts as a yield.
    bool yields = false;
    // How often it has come to the variable since that changed, whatever else it has done.
    std::uint64_t visits = 0;

    // It has gone on for so long that it may be waiting for a sleeper.
    [[nodiscard]] bool asksForClock() const { return visits != 0 && visits % 5000 == 0; }
  };

  Verdict observe(const Step& step);

 private:
  struct Visits {
    std::uint64_t changesToVariable = 0;
    std::uint64_t changesByThread = 0;
    std::uint64_t all = 0;
    std::uint64_t idle = 0;
  };

  std::vector<std::uint64_t> changesByThread_;
  std::vector<std::uint64_t> changesToVariable_;
  std::unordered_map<std::uint64_t, Visits> visits_;  // by thread and variable
};

// Giving way at each poll would keep a bounded spin from ever reaching its slow path. So a thread
// that has just polled is offered the processor for as long as it keeps coming back to that line.
class Persistence {
 public:
  void observe(const Step& step, bool polls);

  // Once in a turn, for the thread of the last step.
  [[nodiscard]] bool mayBeOffered() const { return !wasTaken_ && stepsSincePoll_ < kLongestRound; }
  void take(int steps);
  [[nodiscard]] bool holds() const { return stepsLeft_ > 0 && stepsSincePoll_ < kLongestRound; }
  [[nodiscard]] bool hasRunOut() const { return wasTaken_ && stepsLeft_ == 0; }
  [[nodiscard]] const SourceLine& loop() const { return loop_; }

 private:
  static constexpr std::uint64_t kLongestRound = 64;

  int thread_ = -1;
  SourceLine loop_;
  std::uint64_t stepsSincePoll_ = kLongestRound;
  bool wasTaken_ = false;
  int stepsLeft_ = 0;
};

// As a JDK 8 pool stops, each thread passes over the registry once for each of its entries.
class ShutdownCost {
 public:
  void observe(const Step& step, std::size_t liveThreads);
  [[nodiscard]] std::uint64_t steps() const;

 private:
  std::uint64_t mostThreads_ = 0;
  std::uint64_t registryLength_ = 0;
};

}  // namespace forkjoin::sim
