// What is known about a recorded run. Steps count from 1, and state is as it was after a step.
#pragma once

#include "costs.hpp"

#include <forkjoin/port/base/description.hpp>
#include <forkjoin/sim/step.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace forkjoin::tracing {

inline constexpr int kFormatVersion = 1;
inline constexpr int kNone = -1;

template <class T>
struct History {
  void set(int step, T value) {
    if (changes.empty() || changes.back().second != value) {
      changes.emplace_back(step, std::move(value));
    }
  }
  [[nodiscard]] T last() const { return changes.empty() ? T() : changes.back().second; }

  std::vector<std::pair<int, T>> changes;
};

using about::Activity;

enum class EventKind : std::uint8_t {
  submit,
  fork,
  take,  // a submission
  pop,
  dig,
  steal,
  remove,  // from another worker's deque, but not to run it
  complete,
  join,
  start,  // a thread, for any reason but to replace its creator
  spare,
  refused,
  compensate,  // without a new thread
  denied,      // it may not block yet
  lockWait,
  signal,
  idle,
  park,
  block,
  wake,
  retire,
  end,
  shutdown,
  grow,
  leave,   // a worker takes itself off the counts
  notify,  // on one of the program's latches or locks
  access,  // to one of the program's variables
  clock,
  note,
};

// Why a worker could not go on.
enum class Obstacle : std::uint8_t {
  none,
  buried,
  ownWork,
  nothingToHelp,
  helpRanOut,
  managedBlock
};

const char* toString(Activity activity);
const char* toString(EventKind kind);

struct Event {
  int step = 0;
  int thread = 0;
  EventKind kind = EventKind::note;
  // What the thread does, without its name. Objects are in it as `mention` gives them.
  std::string text{};
  int other = kNone;  // the victim, or the thread that is started or woken
  Obstacle obstacle = Obstacle::none;
  const about::Description* design = nullptr;
  int task = kNone;  // that enters or leaves a queue
};

struct Lane {
  std::string name;
  std::string javaName;
  bool isWorker = false;
  int startEvent = kNone;
  History<Activity> activity;
  // The tasks that it has taken or begun and not finished, innermost last.
  std::vector<int> tasks;
};

struct Task {
  int parent = kNone;  // the task that forked, submitted or invoked it
  int from = 0;
  int thread = kNone;  // that took or ran it
  int begun = kNone;
  int ended = kNone;
  const char* outcome = "pending";
};

struct Entry {
  std::int64_t position = 0;
  int task = 0;
  int from = 0;
  int until = kNone;
  int taker = kNone;
  bool isPlaceholder = false;
};

struct Queue {
  std::string name;
  int pool = kNone;
  int owner = kNone;
  int from = 0;
  History<std::int64_t> base;
  History<std::int64_t> top;
  std::vector<Entry> entries;
};

struct Pool {
  const about::Description* design = nullptr;
  std::string title;  // empty for a pool that is only read
  int parallelism = 0;
  // By the names of their fields.
  std::map<std::string, History<std::int64_t>> words;
  History<int> active;
  History<int> total;
  // Each push is the thread's number and each pop is kNone, since whole stacks would be quadratic.
  std::vector<std::pair<int, int>> idleChanges;
};

struct Site {
  std::string file;
  int line = 0;
  std::string function;
};

struct Access {
  sim::Step step;  // without its text
  std::string note;
  int site = 0;
  // Whose code makes it, or has called the code that does.
  const about::Description* design = nullptr;
  // Java's method, or the port's function if Java has none. Empty outside a design's code.
  const char* method = "";
};

// A step on the way to a failure, and a sentence about it.
struct Clue {
  int step = 0;
  // Why it is listed, such as "staleRead"; or else the kind of its event, or "step".
  const char* kind = "";
  std::string text;
};

struct Failure {
  int step = 0;
  // How things stand when the run ends, in sentences.
  std::vector<std::string> state;
  std::vector<Clue> clues;
};

struct Run {
  [[nodiscard]] const Access& at(int step) const;
  // Null if the step has not been kept.
  [[nodiscard]] Access* find(int step);
  // As lockstep spells it.
  [[nodiscard]] std::string lineOf(int step) const;
  [[nodiscard]] const Site& siteOf(int step) const;
  [[nodiscard]] std::string placeOf(int step) const;
  // The label, with the task's name too unless the label is unique.
  [[nodiscard]] std::string taskName(int task) const;
  [[nodiscard]] std::string nameOf(sim::Name object) const;
  // With a name in place of each mention.
  [[nodiscard]] std::string spellOut(std::string_view text) const;
  [[nodiscard]] std::string sentence(const Event& event) const;
  [[nodiscard]] int length() const { return steps; }

  std::string title;
  std::string outcome;
  std::optional<Failure> failure;
  int steps = 0;
  CostBook costs;
  // If not, it has only the events that a summary needs, and their steps in `fewAccesses`.
  bool keepsSteps = true;
  std::vector<Access> accesses;
  std::map<int, Access> fewAccesses;
  std::vector<Site> sites;
  std::vector<Event> events;
  std::map<int, Lane> lanes;
  std::map<int, Pool> pools;
  std::map<std::string, Queue> queues;
  std::map<int, Queue*> queueOfArray;
  std::map<int, Task> tasks;
  // Of tasks, by number, and of the program's latches, locks and variables, by name.
  std::map<int, std::string> labels;
  std::map<std::string, std::string> otherLabels;
  std::map<std::string, int> labelUses;
};

// Stands for an object in an event's text, since its label may come later.
std::string mention(sim::Name object);
inline std::string mention(int task) { return mention({sim::Kind::task, task}); }

inline bool isLoad(const sim::Step& step) {
  return step.op == sim::Op::ld || step.op == sim::Op::ldv;
}

inline bool hasFailed(const sim::Step& step) {
  return step.result != nullptr && std::string_view(step.result) == "fail";
}

inline bool isWrite(const sim::Step& step) {
  return step.op <= sim::Op::add && !isLoad(step) && !hasFailed(step);
}

// Such as "completed", or null for a task that is pending.
const char* outcomeOf(const about::Description& design, std::int64_t status);

// What a load or a write leaves in its place.
sim::Value valueAfter(const sim::Step& step);

// A user's text as valid UTF-8 with no control character, so that it can drive no terminal.
std::string printable(std::string_view text);

}  // namespace forkjoin::tracing
