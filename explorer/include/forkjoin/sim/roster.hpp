// The live threads of a simulation, kept so that a scheduler need not go through them all.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/sim/simulation.hpp>

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <tuple>
#include <vector>

namespace forkjoin::sim {

class Roster {
 public:
  // In the order in which they started.
  [[nodiscard]] std::span<const ThreadStatus> all() const { return statuses_; }
  // The numbers of those that are ready, in no order.
  [[nodiscard]] std::span<const int> ready() const { return ready_; }

  // Each of these is null if there is no such thread.
  [[nodiscard]] const ThreadStatus* find(int number) const;
  // The first ready one with a higher number, going round.
  [[nodiscard]] const ThreadStatus* nextReady(int number) const;
  [[nodiscard]] const ThreadStatus* earliestTimeout() const;

  // Adds the thread if it is new.
  void update(const ThreadStatus& status);
  void remove(int number);

 private:
  struct Seat {
    std::int32_t place = -1;  // in `statuses_`
    std::size_t placeInReady = 0;
    std::size_t arrival = 0;
  };

  Seat& seatOf(int number) { return seats_[static_cast<std::size_t>(number)]; }
  void enlist(const ThreadStatus& status);
  void delist(const ThreadStatus& status);
  [[nodiscard]] const ThreadStatus* firstReadyFrom(std::size_t number) const;

  std::vector<ThreadStatus> statuses_;
  std::vector<Seat> seats_;  // by number
  std::size_t arrivals_ = 0;
  std::vector<int> ready_;
  std::vector<std::uint64_t> readyBits_;
  std::set<std::tuple<std::int64_t, std::size_t, int>> timeouts_;  // deadline, arrival, number
};

}  // namespace forkjoin::sim

#include <forkjoin/port/base/epilogue.hpp>
