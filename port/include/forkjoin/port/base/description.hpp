// What a design says about itself, in added/description.cpp. Tools learn about it nowhere else.
//
// It is constant data with plain pointers, since the gdb printers read it out of a core file.
#pragma once

#include <forkjoin/port/base/steps.hpp>

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace forkjoin::about {

// Adjacent bits of a packed word.
struct Mask {
  // From a variant's constant.
  template <class Constant>
  constexpr Mask(Constant constant) : bits(constant.bits()) {}

  [[nodiscard]] int lowest() const { return std::countr_zero(bits); }
  [[nodiscard]] int highest() const { return 63 - std::countl_zero(bits); }
  [[nodiscard]] std::int64_t in(std::int64_t word) const {
    return static_cast<std::int64_t>((static_cast<std::uint64_t>(word) & bits) >> lowest());
  }
  [[nodiscard]] int signedIn(std::int64_t word) const {
    return static_cast<int>(word << (63 - highest()) >> (63 - highest() + lowest()));
  }

  std::uint64_t bits;
};

// Takes down what one value of a word means.
class Explainer {
 public:
  virtual ~Explainer() = default;
  virtual void field(const char* name, Mask mask, std::string meaning) = 0;
  virtual void signedField(const char* name, Mask mask, std::string meaning) = 0;
  virtual void flag(const char* name, Mask mask, const char* ifSet, const char* ifClear) = 0;
  virtual void unused(Mask mask) = 0;
  // For a value that no pool ever holds.
  virtual void warnIf(bool impossible, std::string reason) = 0;
  // The two counts of `ctl`.
  virtual void counts(bool activeMayBeNegative, int mostWorkers) = 0;
  [[nodiscard]] virtual bool isParallelismZero() const = 0;
};

struct Word {
  std::string_view field;
  int width;
  // For `fjlab decode`, unless it is a plain boolean.
  void (*explain)(std::int64_t word, Explainer& out);
  // For a trace, which follows the pool's words that have this.
  std::string (*inBrief)(std::int64_t word) = nullptr;
};

enum class Activity : std::uint8_t {
  absent,
  running,
  scanning,
  helping,
  parked,
  blocked,
  terminating
};

// What a function does, where its steps alone do not tell.
enum Role : std::uint32_t {
  kNoRole = 0,
  kBeginsJoin = 1 << 0,        // sets `currentJoin` as it begins, and restores it as it ends
  kDigs = 1 << 1,              // takes the joined task from anywhere in its own deque
  kHelpsCompleter = 1 << 2,    // runs the tasks under a completer
  kBlocksInJoin = 1 << 3,      // on `currentJoin`
  kBlocksInTimedGet = 1 << 4,  // and does not record what for
  kCompensates = 1 << 5,       // leaves the active count in order to block
  kRetires = 1 << 6,           // ends the worker if it takes itself off the idle stack
  kTimesItsPark = 1 << 7,      // reads the clock, but waits for no time to come
  kSpins = 1 << 8,             // by design
  kGrows = 1 << 9,             // moves each task to the same position in a new array
  kEmptiesQueue = 1 << 10,     // removes tasks, but not to run them
  kTakesForCaller = 1 << 11,   // removes a task, for whatever its caller is doing
  kRunsTask = 1 << 12,         // reads a task's status, and runs it unless it is done
  kServesCaller = 1 << 13,     // is never the caller that `kItsCaller` or a lambda stands for
  kAsksToBlock = 1 << 14,      // makes the first step of each request for leave to block
  kWaitsForLock = 1 << 15,     // spins or sleeps until a lock that is no monitor is free
  kSetsUp = 1 << 16,           // makes a queue, or the array of them, at its first use
  kShutsDown = 1 << 17,        // once the pool is shut down, sees whether it can stop
};

// For `Method::partOf`, if several of Java's methods have this function's code.
inline constexpr const char* kItsCaller = "";

struct Method {
  std::string_view function;
  // `absent` if it is called during several, and leaves the thread's activity as it is.
  Activity activity = Activity::absent;
  int roles = kNoRole;
  // Java's method, if the port has split this function off from one.
  const char* partOf = nullptr;
};

// Where the JVM puts a field, in bytes from the start of its object.
struct Placement {
  vocabulary::Kind object;
  std::string_view field;
  int offset;
};

struct Description {
  const char* name;   // of its namespace and its library, and for --variant
  const char* title;  // in a sentence
  // The Java that it ports, or was copied from. Tests and scenarios expect that one's outcomes.
  int java;
  const char* release;
  const char* invariantPrefix;
  const char* threadPrefix;         // of the names that the operating system shows
  const char* file;                 // of this description, in added/ under the algorithm's folder
  bool hasCompletersAndCommonPool;  // and so a completer.hpp, which is what the build looks for

  // The name of the field that plays each part, or "".
  struct Fields {
    const char *ctl, *parallelism, *registry, *submissions;        // of a pool
    const char *base, *top, *array, *owner, *parked, *joinedTask;  // of a queue
    const char* status;                                            // of a task
    const char* lock;  // of a pool: the monitor that is neither the pool's own nor a task's
  } fields;

  Mask parallelism;
  // In `ctl`. Each count is signed, and less the parallelism.
  Mask active, total, topWaiter;
  // In a pool's life. One that the design does not record has no field.
  struct Flag {
    const char* field;
    Mask mask;
  } shutDown, stopping, terminated;
  // In a task's status: three values of the bits under `outcome`, and any other means pending.
  Mask outcome, normal, cancelled, exceptional, waiter;

  bool hasSharedQueuesAtEvenIndices;
  // A worker that sees more active than the parallelism does not even look for work.
  bool idlesSurplusWorkers;
  // Ends the sentence "A joiner ...", for a task under another in the joiner's own deque.
  const char* onBuriedTask;
  // Why a request to block is refused, if it ends with that value read from that field.
  const char* (*whyRefused)(std::string_view field, std::int64_t value);

  std::span<const Word> words;
  std::span<const Method> methods;
  // For the model of cores, which gives a field that is not listed a cache line of its own.
  std::span<const Placement> layout;

  // As its snapshot gives it.
  const char* commonPoolName = "";

  [[nodiscard]] const Word* findWord(std::string_view field) const {
    for (const Word& word : words) {
      if (word.field == field) return &word;
    }
    return nullptr;
  }
};

}  // namespace forkjoin::about
