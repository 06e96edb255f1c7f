// Runs code on the simulated back end: one thread at a time, in virtual time, with a scheduler
// choosing which thread makes each step.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/deed.hpp>
#include <forkjoin/port/base/switches.hpp>
#include <forkjoin/sim/step.hpp>
#include <forkjoin/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin::sim {

struct Settings {
  // Replace the JDK's capacities of a worker's deque, and of any shared queue too. Powers of
  // two, and at least 4. The maximum also holds for a pool's own submission queue.
  std::optional<std::int32_t> initialCapacity = std::nullopt;
  std::optional<std::int32_t> maximumCapacity = std::nullopt;
  int processors = 2;
  // Starting one more fails, as it would on a machine that has run out.
  std::size_t maxLiveThreads = 2000;
  // An exploration sets this itself, from the version of its token.
  vocabulary::Switches switchedOff{};
  // A scenario shares nothing but through the library, and has no long loops of its own.
  bool isScenario = false;
  // Some timed loops spin, so time has to pass even while nobody waits. With 0, the scheduler must
  // move the clock.
  std::int64_t nanosPerStep = 1000;
};

enum class Readiness : std::uint8_t {
  ready,
  timed,    // choosing it moves the clock to its deadline
  parked,   // choosing it is a spurious wake-up
  blocked,  // it must not be chosen
};

struct ThreadStatus {
  int number = 0;  // as in its name
  Readiness readiness = Readiness::ready;
  std::int64_t deadline = 0;  // if timed
  bool isWorker = false;
  SourceLine source;      // of its next step
  bool isAsleep = false;  // in `Thread::sleep`
};

// Something that may happen, and that a run does without unless it is asked for. The value is its
// letter in a replay token.
enum class Liberty : char {
  staleLoad = 'l',     // a load misses so many stores
  weakFailure = 'f',   // `compare_exchange_weak` fails for no reason
  spuriousWake = 'u',  // a wait on a condition variable ends for no reason
  otherWaiter = 'w',   // `notify_one` passes over so many waiters
  pause = 'p',         // another thread runs between a step and the code after it
  persistence = 'k',   // a thread that polls keeps the processor for up to so many steps
};

// Its methods make no steps, whatever they call. What they throw comes out of `Simulation::run`.
class Scheduler {
 public:
  static constexpr int kStop = -1;

  virtual ~Scheduler() = default;

  // The number of the thread that makes the next step, or kStop. It is asked even if none is ready.
  virtual int pick(std::span<const ThreadStatus> liveThreads) = 0;

  virtual void onStep(const Step& /*step*/) {}

  // The inputs of a run. `kind` is "probe", "secondary" or "seed"; a probe must not be 0.
  virtual std::int32_t random(int thread, std::string_view kind) = 0;
  virtual std::int64_t time(std::int64_t virtualNow) { return virtualNow; }
  // Asked when a thread in a timed park is chosen with no permit: false is a timeout.
  virtual bool wakesSpuriously() { return false; }
  // Asked by the running thread. The answer is from 0, which declines, to `most`.
  virtual int takes(Liberty /*liberty*/, int /*most*/) { return 0; }
  // Asked when a repair is about to act: false leaves it to the original.
  virtual bool allowsRepair(const vocabulary::Deed& /*deed*/) { return true; }
};

struct Uncaught {
  std::string threadName;
  std::exception_ptr exception;
  bool onWorker = false;
};

struct Label {
  Name object;
  std::string text;
};

// Two accesses to a `Plain` that nothing orders, at least one of them a write.
struct Race {
  struct Access {
    int thread = 0;
    bool writes = false;
    SourceLine source{};
    // Counted from 0. A constructor's write is no step, nor is a destructor's.
    std::optional<std::uint64_t> step = std::nullopt;
    // If it is no step: "initialises", "changes" or "destroys".
    const char* deed = nullptr;
  };

  std::string variable;  // in words
  Access earlier;
  Access later;
};

// A load of an `Atomic` that did not return the latest store.
struct StaleLoad {
  std::string variable;  // in words
  Race::Access load;
  Race::Access missed;  // the store that came next after the one that it returned
};

// A read or a write of shared state. Other words are numbered in the order of their first use.
struct Use {
  // No word: it changed whether another thread can run.
  static constexpr std::uint32_t kOthersReadiness = 0;
  // Read, or made to jump. The microsecond that each step adds does not count.
  static constexpr std::uint32_t kClock = 1;
  // No word: a timeout is so near that a few hundred of those may add up to it.
  static constexpr std::uint32_t kTimeoutNear = 2;
  static constexpr std::uint32_t kLastFixed = kTimeoutNear;

  std::uint32_t word = kOthersReadiness;
  bool writes = false;
};

class Machine;
class Roster;

// One at a time in a process. Each has its own common pool, pool numbers, names and clock.
class Simulation {
 public:
  explicit Simulation(Settings settings = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // Threads that have not ended are not unwound, since they sit in catch-alls and destructors.
  // What they hold is never freed, so run many stuck simulations in child processes.
  ~Simulation();

  // Starts `body` on a new thread, and goes on until every thread has ended (true) or the scheduler
  // stops (false). It may be called again, and the threads that are left then go on too.
  bool run(Scheduler& scheduler, std::function<void()> body);

  [[nodiscard]] std::int64_t now() const;
  void advanceClockTo(std::int64_t time);
  [[nodiscard]] std::uint64_t stepCount() const;

  [[nodiscard]] std::vector<ThreadStatus> liveThreads() const;
  // The same as `Scheduler::pick` is given, with ways to look a thread up.
  [[nodiscard]] const Roster& roster() const;
  // Java's name for a thread that has been started, such as `ForkJoinPool-1-worker-2`.
  [[nodiscard]] std::string threadName(int number) const;
  // The operation and the place of a live thread's next step, if that touches a pool's field or a
  // monitor. Asking names the object, which changes the numbering of the run.
  [[nodiscard]] std::optional<Step> nextStepOf(int number);
  // What a live thread is waiting for, in words.
  [[nodiscard]] std::string describeWait(int number) const;

  // Of every pool that exists, the common one included once it has been used.
  [[nodiscard]] std::vector<PoolSnapshot> pools() const;

  // Exceptions that left a thread with no handler. Nothing is printed for them.
  [[nodiscard]] const std::vector<Uncaught>& uncaughtExceptions() const;

  // Of the objects that steps have named so far. The list only grows.
  [[nodiscard]] const std::vector<Label>& labels() const;

  // What tasks have thrown and nobody has yet been given, by a join or in any other way.
  [[nodiscard]] std::vector<std::string> unseenExceptions() const;

  // Those of `Settings::switchedOff` that the run has met, and that cannot be turned off.
  [[nodiscard]] vocabulary::Switches correctedFaults() const;

  // The first of the run.
  [[nodiscard]] const std::optional<Race>& race() const;
  // What a thread did that the standard leaves undefined, in words. No step follows it.
  [[nodiscard]] const std::optional<std::string>& misuse() const;

  // From now on, the scheduler is offered stale loads.
  void keepOldStores();
  [[nodiscard]] const std::vector<StaleLoad>& staleLoads() const;

  // From now on, `footprint` has all that the last thread to be picked has used since, in its step
  // and on the way to its next one.
  void recordFootprints();
  [[nodiscard]] std::span<const Use> footprint() const;

 private:
  std::unique_ptr<Machine> machine_;
};

// For code inside a run.

// A step that only records what the program saw.
void note(std::string_view key, std::string_view value, const char* file = __builtin_FILE(),
          int line = __builtin_LINE());
// The same step, for a call that threw. A trace always tells of it.
void noteException(std::string_view call, std::string_view exception,
                   const char* file = __builtin_FILE(), int line = __builtin_LINE());

// Describes an object for whoever reads a trace. It is no step.
void label(port::Identity object, std::string_view text);

// The next thread that this one starts fails to start.
void failNextStart();

int currentThreadNumber();

}  // namespace forkjoin::sim

#include <forkjoin/port/base/epilogue.hpp>
