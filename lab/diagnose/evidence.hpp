// What a pasted text says about each pool in it, before any judgement.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fjlab::diagnose {

enum class State : std::uint8_t {
  running,   // a task, or the pool's own code
  idle,      // parked until there is work
  joining,   // asleep until a fork/join task ends
  spinning,  // awake in a loop where the pool's code waits: to help, to compensate or to quiesce
  managed,   // waiting in managedBlock
  blocked,   // waiting without the pool's knowledge
  carrying,  // a virtual thread whose stack is not shown
  unknown,   // the text ends too soon to tell
};

// What a thread waits for.
enum class Wait : std::uint8_t {
  none,
  monitor,
  lock,         // of java.util.concurrent
  initialiser,  // of a class, which another thread runs
  join,         // a fork/join task
  future,
  signal,  // a latch, a phaser or a barrier
  thread,  // to end
  other,   // such as a queue or a condition
};

inline bool awaitsWork(Wait wait) { return wait >= Wait::join && wait <= Wait::thread; }

// What a thread of no pool may do for those that wait.
enum class Role : std::uint8_t {
  none,
  timer,        // will run something later
  delaysTasks,  // the timer of a pool or of CompletableFuture
  busy,         // computes, awaits the network, or has an executor's task
  runsTask,     // of the fork/join kind
};

// A thread as a finding names it.
struct Step {
  std::string name;
  Wait wait;
  std::string call;
  std::string from;
};

struct Deadlock {
  std::vector<Step> steps;  // each waits for the next, and the last for the first
  bool isProven = true;     // the dump shows each owner
  bool isDoubtful = false;
  bool isUnmoved = true;
};

struct Thread {
  std::string name;
  std::string id;    // the same in each dump of one process
  std::string pool;  // of a worker
  std::optional<double> processorMilliseconds;
  double ageInSeconds = 0;

  // From its stack.
  State state = State::unknown;
  Wait wait = Wait::none;
  Role role = Role::none;
  std::string call;  // the method that it waits in
  std::string from;  // the innermost frame that is not the JDK's
  bool isWorker = false;
  bool isCarrier = false;
  bool isShortened = false;       // frames were left out, and not by the end of the dump
  bool mayOnlySeemToRun = false;  // its dump would not show a wait for a monitor or a class
  bool isTimed = false;
  bool isInitialising = false;
  bool awaitsOwnPool = false;  // which for a thread of no pool is the common one
  // A class counts as a lock, which its initialiser holds.
  std::string awaitedLock;
  std::vector<std::string> heldLocks;
  std::string lambdaOf;  // the class whose lambda it is about to run, as a lock
  std::size_t stackHash = 0;

  // From the other threads, and from the dump before.
  bool isUnmoved = false;
  bool isStuck = false;
  std::shared_ptr<const Step> owner;         // of the lock that it awaits
  std::shared_ptr<const Deadlock> deadlock;  // that it is in, or waits behind

  [[nodiscard]] bool isInJoin() const { return wait == Wait::join; }
  [[nodiscard]] bool awaitsWork() const { return diagnose::awaitsWork(wait); }
  [[nodiscard]] bool awaitsOwner() const {
    return wait >= Wait::monitor && wait <= Wait::initialiser;
  }
};

inline Step stepOf(const Thread& thread) {
  constexpr std::size_t kLongest = 300;  // since each waiter has a copy of its owner's
  return {thread.name.substr(0, kLongest), thread.wait, thread.call.substr(0, kLongest),
          thread.from.substr(0, kLongest)};
}

inline constexpr std::string_view kCommonPool = "ForkJoinPool.commonPool";
inline constexpr std::string_view kUnnamed = "(unnamed)";

inline bool isDefaultName(std::string_view name) {
  return name.starts_with("ForkJoinPool") && name.find("-worker-") != std::string_view::npos;
}

// A line of toString(), or the first line of a snapshot.
struct Counts {
  enum class Life : std::uint8_t { running, shuttingDown, stopping, terminated };

  Life life = Life::running;
  std::int64_t parallelism = 0;
  std::int64_t size = 0;
  std::int64_t active = 0;
  // A snapshot has none, and its `active` is always the count in `ctl`.
  std::optional<std::int64_t> running;
  std::int64_t steals = 0;
  std::int64_t tasks = 0;
  std::int64_t submissions = 0;

  [[nodiscard]] std::int64_t queued() const { return tasks + submissions; }
};

// A pool's workers at one moment, from a dump or a snapshot.
struct Sighting {
  std::vector<Thread> workers;
  bool isCutShort = false;
  bool endsAmongWorkers = false;
  // About the other threads of the dump.
  std::vector<std::shared_ptr<const Deadlock>> deadlocks;
  bool otherPoolWorks = false;
  bool outsiderAwaitsTask = false;  // while no pool has one in hand
  // Threads of no pool that have not moved since the dump before.
  std::optional<Step> stuckCaller;
  std::optional<Step> spinningCaller;
};

struct Pool {
  std::string name;
  std::optional<int> java;
  std::vector<Counts> counts;  // oldest first, as are the sightings
  std::vector<Sighting> sightings;
  // Its threads are told apart from those of other pools by more than a guess.
  bool hasNumberedWorkers = true;
  bool hitThreadLimit = false;  // says an exception
  std::vector<std::string> notes;
};

// Throws `std::invalid_argument` if there is none, or if the workers' stacks cannot be read.
std::vector<Pool> readPools(std::string_view text);

}  // namespace fjlab::diagnose
