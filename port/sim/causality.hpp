// What happens before what, by vector clocks, and so whether two accesses to a `Plain` race.
//
// An edge matters only between two such accesses, so nothing is tracked before a run's first.
#pragma once

#include <forkjoin/sim/shadow.hpp>
#include <forkjoin/sim/simulation.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace forkjoin::sim {

class Causality {
 public:
  [[nodiscard]] bool isTracking() const { return tracking_; }

  void onStart(int parent, int child);
  void onAtomic(int thread, std::size_t word, port::Touch how, std::memory_order order);
  void onFence(int thread, std::memory_order order);
  // Returns an earlier access that this one races with.
  std::optional<Race::Access> onPlain(std::size_t word, const Race::Access& access);

 private:
  // For each thread, by number, the last of its epochs that is known to be over or under way.
  using Clock = std::vector<std::uint32_t>;

  struct Actor {
    Clock now;
    Clock atReleaseFence;
    Clock forAcquireFence;
  };

  struct Visit {
    Race::Access access;
    std::uint32_t epoch = 0;
  };

  struct Word {
    Clock released;
    // The last write, and each thread's last read since then.
    std::vector<Visit> visits;
  };

  Actor& actorOf(int thread);

  bool tracking_ = false;
  std::vector<Actor> actors_;
  std::vector<Word> words_;
};

}  // namespace forkjoin::sim
