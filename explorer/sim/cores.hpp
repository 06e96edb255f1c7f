// A model of a machine with many cores: a scheduler that gives each thread a clock, and lets the
// one that is furthest behind make the next step. docs/tools/fjlab.md says what it leaves out.
#pragma once

#include "cache_lines.hpp"

#include <forkjoin/sim/simulation.hpp>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace forkjoin::sim {

inline constexpr Picos kPicosPerNano = 1000;

struct Prices {
  Picos hit;       // a load or a store on a line that the core holds
  Picos locked;    // a CAS, an exchange or a volatile store on such a line
  Picos transfer;  // of a line from one core to another
  Picos syscall;   // what it costs a thread to wake another, or a core to switch threads
  Picos wake;      // from then until the woken thread can run
  Picos start;     // what it costs a thread to start another
  Picos slice;     // how long a thread keeps its core if another needs one
};

// What a step has cost its thread. Time asleep counts only if it was spent waiting for a monitor.
struct Charge {
  Picos time = 0;
  int transfers = 0;
  bool waitedForLock = false;
};

// The simulation's `nanosPerStep` must be 0.
class Cores final : public Scheduler {
 public:
  // Sees each step. The run stops if it says false.
  using Observer = std::function<bool(const Step&, const Charge&)>;

  Cores(Simulation& simulation, int count, Prices prices, std::span<const about::Placement> layout,
        std::uint64_t seed, Observer observer);

  // For the simulated thread that is running: it computes for so long, and its clock.
  void spend(Picos time) { threads_[running_].clock += time; }
  [[nodiscard]] Picos now() const { return threads_[running_].clock; }
  // Until now, summed over the cores.
  [[nodiscard]] Picos idleTime() const;

  int pick(std::span<const ThreadStatus> liveThreads) override;
  void onStep(const Step& step) override;
  std::int32_t random(int thread, std::string_view kind) override;

 private:
  static constexpr int kNobody = -1;

  struct Thread {
    int number = 0;
    Picos clock = 0;
    int core = kNobody;
    int lastCore = kNobody;
    Picos turnEnds = 0;
    std::optional<Picos> deadline;  // of a sleep

    // Of its next step.
    CacheLine* line = nullptr;
    bool writes = false;
    std::optional<Name> monitor;  // that it locks
    bool isServed = false;        // the line arrives at `clock`
    Picos begun = 0;
    Charge charge;
  };

  // As in Java's `ReentrantLock`: an unlock wakes only the first waiter, and not again while that
  // one is on its way. Meanwhile a newcomer may take the lock.
  struct LockQueue {
    std::deque<int> waiters;
    bool isFirstAwake = false;
  };

  Thread& threadOf(int number) { return threads_[static_cast<std::size_t>(number)]; }
  LockQueue& queueOf(Name monitor) { return lockQueues_[{monitor.kind, monitor.number}]; }
  [[nodiscard]] Readiness readinessOf(const Thread& thread) const;
  [[nodiscard]] bool isTurnOver(const Thread& thread) const;

  void learnNextStep(Thread& thread);
  [[nodiscard]] bool mayRunAhead(const Thread& thread) const;
  int findNext();
  bool canStep(Thread& thread);
  int choose(Thread& thread);

  [[nodiscard]] Picos priceOf(const Step& step) const;
  void followLock(const Step& step, Thread& thread);
  void wakeReadySleepers(Thread& waker);

  void admit(int number, Picos time);
  void sleep(Thread& thread);
  void wake(Thread& thread, Picos time);
  void seekCore(Thread& thread);
  void seat(Thread& thread, int core);
  void vacate(Thread& thread);
  void schedule(const Thread& thread) { due_.emplace(thread.clock, ++tickets_, thread.number); }

  Simulation& simulation_;
  const Prices prices_;
  CacheLines lines_;
  std::uint64_t dice_;
  Observer observer_;

  std::deque<Thread> threads_;  // by number
  std::size_t running_ = 0;
  bool isStopped_ = false;

  // Each live thread but the running one is in one of these four.
  using Due = std::tuple<Picos, std::uint64_t, int>;  // on a core: its clock, a ticket, its number
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  std::deque<int> awaitingCore_;
  std::vector<int> sleepers_;
  std::map<std::pair<Kind, int>, LockQueue> lockQueues_;

  std::uint64_t tickets_ = 0;
  std::set<std::pair<Picos, int>> timeouts_;
  std::map<int, Picos> freeCores_;  // and since when
  Picos pastIdleTime_ = 0;
};

}  // namespace forkjoin::sim
