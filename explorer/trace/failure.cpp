// It starts from what is wrong at the end, which is a task that is left or a thread that cannot go
// on. It then looks for the decisions behind that, and for the stale values that they rested on.
#include "failure.hpp"

#include "designs.hpp"
#include "steps.hpp"
#include "wording.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <stdexcept>

namespace forkjoin::tracing {
namespace {

using enum EventKind;
using Kinds = std::initializer_list<EventKind>;

// Of each sort of thing, so that a large run has a short explanation too.
constexpr int kMostTold = 4;
constexpr std::size_t kMostLoopSteps = 24;

bool isAmong(const Event* event, Kinds kinds) {
  return event != nullptr && std::find(kinds.begin(), kinds.end(), event->kind) != kinds.end();
}

// Only the program knows why, so there is nothing to tell but what came just before.
bool isAboutTheProgram(Finding::Kind kind) {
  using enum Finding::Kind;
  return kind == unexpectedOutcome || kind == exception || kind == failedCheck ||
         kind == nondeterministic;
}

void addToList(std::string& list, const char* separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

class Inquiry {
 public:
  explicit Inquiry(const Run& run) : run_(run), horizon_(run.length()) {}

  Failure explain(const Finding& finding) {
    using Verdict = Finding::Kind;
    failure_.step = run_.length();
    for (const std::uint64_t index : finding.steps) {
      if (index >= run_.accesses.size())
        throw std::invalid_argument("the finding is of another run");
      failure_.step = horizon_ = static_cast<int>(index) + 1;
      if (finding.kind == Verdict::dataRace) tell(horizon_, "race", ". This access is in the race");
      tell(horizon_);
    }
    if (finding.kind == Verdict::livelock) followLoops();
    if (finding.kind == Verdict::dataRace) {
      for (const std::uint64_t index : finding.steps) followAccess(static_cast<int>(index) + 1);
    } else if (isAboutTheProgram(finding.kind)) {
      tellLatest(3 * kMostTold, [](const Event& event) { return !isAmong(&event, {clock, wake}); });
    } else {
      const bool isWorkLeft = followQueuedTasks();
      followThreads(isWorkLeft || finding.kind == Verdict::brokenInvariant);
      followMisledSignals();
      followMishaps();
      describePools();
      if (finding.steps.empty() && finding.kind != Verdict::livelock) {
        const int loss = finding.kind == Verdict::lostTask ? findLoss() : kNone;
        failure_.step = loss != kNone ? loss : lastClueInCode();
      }
    }

    for (auto& [step, clue] : clues_) failure_.clues.push_back(std::move(clue));
    return std::move(failure_);
  }

 private:
  // The first remark on a step stays.
  void tell(int step, const char* kind = nullptr, const std::string& remark = "") {
    const Event* const event = eventAt(run_, step);
    const bool isEvent = event != nullptr && event->kind != clock;
    const std::string sentence = isEvent ? run_.sentence(*event) : sentenceOf(run_, step);
    const char* const plainKind = isEvent ? toString(event->kind) : "step";
    Clue& clue = clues_.try_emplace(step, Clue{step, plainKind, sentence}).first->second;
    if (clue.text != sentence) return;
    clue.text += remark;
    if (kind != nullptr) clue.kind = kind;
  }

  void state(const std::string& fact) { failure_.state.push_back(run_.spellOut(fact) + '.'); }

  template <class Predicate>
  std::vector<const Event*> latest(int count, Predicate matches) const {
    std::vector<const Event*> found;
    for (auto event = run_.events.rbegin(); event != run_.events.rend() && count > 0; ++event) {
      if (event->step > horizon_ || !matches(*event)) continue;
      found.push_back(&*event);
      --count;
    }
    return found;
  }

  template <class Predicate>
  void tellLatest(int count, Predicate matches) {
    for (const Event* const event : latest(count, matches)) tellWithCounts(*event);
  }

  void tellWithCounts(const Event& event) {
    const sim::Step& step = run_.at(event.step).step;
    if (!isOnCtl(event.step)) return tell(event.step);
    const Pool& pool = run_.pools.at(step.object.number);
    const auto change = [&](about::Mask mask) {
      const int before = pool.parallelism + mask.signedIn(step.values[0].number);
      const int after = pool.parallelism + mask.signedIn(valueAfter(step).number);
      return std::to_string(before) + (before == after ? "" : "→" + std::to_string(after));
    };
    tell(
        event.step, nullptr,
        " (active " + change(pool.design->active) + ", in all " + change(pool.design->total) + ')');
  }

  [[nodiscard]] bool isOnCtl(int step) const {
    const Access& access = run_.at(step);
    return access.design != nullptr && access.step.field != nullptr &&
           std::string_view(access.step.field) == access.design->fields.ctl;
  }

  // Where the thread began what ends in this step: after its last event or note.
  [[nodiscard]] int startOf(int step) const {
    for (int earlier = stepBefore(run_, step); earlier != kNone;) {
      if (eventAt(run_, earlier) != nullptr || run_.at(earlier).step.op == sim::Op::note) break;
      step = std::exchange(earlier, stepBefore(run_, earlier));
    }
    return step;
  }

  void tellStaleReads(int from, int act) {
    for (const StaleRead& stale : staleReads(run_, from, act)) {
      const std::string when = " by step " + std::to_string(act);
      if (stale.isRestored) {
        tell(stale.read, "restoredRead", ". Others change it, and change it back" + when);
      } else {
        tell(stale.read, "staleRead", ". That is stale" + when);
      }
      const Event* const event = eventAt(run_, stale.lastWrite);
      if (event != nullptr) tellWithCounts(*event);
      tell(stale.lastWrite, event == nullptr ? "overwrite" : nullptr);
    }
  }

  void tellDecision(const Event& event) {
    tellWithCounts(event);
    tellStaleReads(startOf(event.step), event.step);
  }

  // The thread's next steps in the same call of the pool, as far as they may be about a signal.
  [[nodiscard]] std::vector<int> restOfCall(int from) const {
    std::vector<int> steps;
    for (int step = stepAfter(run_, from); step != kNone; step = stepAfter(run_, step)) {
      const Access& access = run_.at(step);
      const Event* const event = eventAt(run_, step);
      const bool isOtherBusiness = event != nullptr && !isAmong(event, {signal, start});
      if (*access.method == '\0' || access.step.object.kind == sim::Kind::task || isOtherBusiness) {
        break;
      }
      steps.push_back(step);
    }
    return steps;
  }

  // With the write that tells which worker it really goes to.
  void tellSignal(const Event& event) {
    tellDecision(event);
    const int next = stepAfter(run_, event.step);
    if (event.kind == signal && next != kNone && isWrite(run_.at(next).step))
      tell(next, "release", ", which it looked up before");
  }

  // Whom the push woke or started, or why nobody.
  void followPush(int push) {
    tell(push);
    tellStaleReads(startOf(push), push);
    int last = push;
    int look = kNone;
    for (const int step : restOfCall(push)) {
      if (const Event* const event = eventAt(run_, step)) return tellSignal(*event);
      if (isOnCtl(step)) look = step;
      if (std::string_view(run_.at(step).method) == run_.at(push).method) last = step;
    }
    if (look == kNone) {
      tell(last, "skippedSignal",
           ", and then skips the signal: it does not even read the pool's counts");
    } else {
      tell(look, "noSignal", ", and wakes or starts nobody");
    }
    tellStaleReads(startOf(push), look == kNone ? last : look);
  }

  // False if there are none.
  bool followQueuedTasks() {
    int count = 0;
    for (const auto& [name, queue] : run_.queues) {
      for (const Entry& entry : queue.entries) {
        if (entry.until != kNone || entry.isPlaceholder || ++count > kMostTold) continue;
        state(mention(entry.task) + " is still in " + queue.name);
        followPush(entry.from);
      }
    }
    if (count > kMostTold) state("Queued too: " + countOf(count - kMostTold, "more task"));
    return count > 0;
  }

  // Those whose compare-and-set succeeded although the idle stack had changed meanwhile.
  void followMisledSignals() {
    const auto isMisled = [this](const Event& event) {
      if (event.kind != signal) return false;
      const std::vector<StaleRead> reads = staleReads(run_, startOf(event.step), event.step);
      return std::any_of(reads.begin(), reads.end(), [](auto read) { return read.isRestored; });
    };
    for (const Event* const event : latest(1, isMisled)) tellSignal(*event);
  }

  // What was shut down, refused, cancelled or thrown, and the program's last remarks.
  void followMishaps() {
    for (const EventKind kind : {shutdown, refused, note}) {
      tellLatest(kMostTold, [kind](const Event& event) { return event.kind == kind; });
    }
    tellLatest(kMostTold, [](const Event& event) {
      return isAmong(&event, {start, spare}) && event.other == kNone;
    });
    int count = 0;
    for (const auto& [number, task] : run_.tasks) {
      const bool isMishap = task.ended != kNone && std::string_view(task.outcome) != "completed";
      if (!isMishap || ++count > kMostTold) continue;
      tell(task.from);
      if (task.begun == kNone) tell(task.ended, "neverRan", ", which has never run");
      tell(task.ended);
    }
  }

  // What the thread did just before and after, which might have ordered the access.
  void followAccess(int step) {
    const int thread = run_.at(step).step.thread;
    tellLatest(kMostTold,
               [&](const Event& event) { return event.thread == thread && event.step < step; });
    const auto next = std::find_if(run_.events.begin(), run_.events.end(), [&](const Event& event) {
      return event.thread == thread && event.step > step;
    });
    if (next != run_.events.end()) tell(next->step);
  }

  // Of one of the program's locks, that is who holds it.
  void tellLastUser(int wait) {
    const sim::Step& waiting = run_.at(wait).step;
    if (waiting.object.kind != sim::Kind::other) return;
    std::set<int> waiters;
    for (int step = run_.length(); step > 1; --step) {
      const sim::Step& use = run_.at(step).step;
      if (use.object != waiting.object) continue;
      if (use.op == sim::Op::wait) waiters.insert(use.thread);
      if (use.op == sim::Op::unlock && !waiters.contains(use.thread)) {
        const std::string deed = "is the last to use " + mention(use.object) + " without waiting";
        clues_[step] = {step, "lastUse", run_.sentence({.thread = use.thread, .text = deed})};
        return;
      }
    }
  }

  // The tasks that it is inside, and how it came by them.
  std::string followTasksOf(const Lane& lane) {
    std::string names;
    const auto count = std::min<std::ptrdiff_t>(std::ssize(lane.tasks), kMostTold);
    for (auto task = lane.tasks.rbegin(); task != lane.tasks.rbegin() + count; ++task) {
      addToList(names, ", on top of ", mention(*task));
      if (const Event* const taking = eventAt(run_, run_.tasks.at(*task).begun)) {
        tellDecision(*taking);
      }
    }
    return names;
  }

  // False if there is nothing to say about it.
  bool followThread(int number, const Lane& lane, bool tellsDepartures) {
    const std::string name = mention({sim::Kind::thread, number});
    const auto own = [number](Kinds kinds) {
      return [=](const Event& event) { return event.thread == number && isAmong(&event, kinds); };
    };
    const Activity activity = lane.activity.last();
    if (activity == Activity::absent && !lane.isWorker) return false;

    const std::string tasks = followTasksOf(lane);
    const std::string inside = tasks.empty() ? "" : ", inside " + tasks;
    const std::vector<const Event*> waits = latest(1, own({park, block}));
    if (activity == Activity::absent) {
      if (!tasks.empty()) state(name + " has ended, and has not finished " + tasks);
      if (tellsDepartures || !tasks.empty()) tellLatest(2, own({retire, leave}));
    } else if (loops_.contains(number)) {
      state(name + " goes round and round in " + loops_[number] + inside);
      tellLatest(1, own({join}));
    } else if (!waits.empty() && (activity == Activity::parked || activity == Activity::blocked)) {
      state(name + ' ' + waits.front()->text + inside);
      tell(waits.front()->step);
      tellLastUser(waits.front()->step);
      const bool isIdle = activity == Activity::parked && tasks.empty();
      const auto decisions = isIdle ? latest(1, own({idle})) : latest(1, own({compensate, spare}));
      for (const Event* const decision : decisions) tellDecision(*decision);
    } else if (!tasks.empty()) {
      state(name + " is" + inside.substr(1));
    }
    return true;
  }

  // Those that acted last come first.
  void followThreads(bool tellsDepartures) {
    std::vector<std::pair<int, int>> byAge;
    for (const auto& [number, lane] : run_.lanes) {
      byAge.emplace_back(run_.length() - lane.activity.changes.back().first, number);
    }
    std::sort(byAge.begin(), byAge.end());
    int count = 0;
    for (const auto& [age, number] : byAge) {
      if (followThread(number, run_.lanes.at(number), tellsDepartures) && ++count == 2 * kMostTold)
        break;
    }
  }

  void describePools() {
    for (const auto& [number, pool] : run_.pools) {
      if (pool.title.empty() || pool.total.changes.empty()) continue;
      const auto isAlive = [&, inPool = number](const auto& entry) {
        const Queue& queue = entry.second;
        return queue.pool == inPool && queue.owner != kNone &&
               run_.lanes.at(queue.owner).activity.last() != Activity::absent;
      };
      const auto alive = std::count_if(run_.queues.begin(), run_.queues.end(), isAlive);
      state(pool.title + " counts " + countOf(pool.total.last(), "worker") + ", " +
            std::to_string(pool.active.last()) + " active, and has " +
            countOf(alive, "live thread") + ". Its parallelism is " +
            std::to_string(pool.parallelism));
    }
  }

  // The step after which nobody will run a task: a worker that is to die takes it, or it is in a
  // queue of a pool that has stopped. kNone if neither is so.
  int findLoss() {
    const std::set<int> neverRun = tasksNeverRun(run_);
    for (const auto& [number, lane] : run_.lanes) {
      if (lane.activity.last() != Activity::absent || lane.tasks.empty()) continue;
      const Task& task = run_.tasks.at(lane.tasks.back());
      if (task.ended != kNone || !neverRun.contains(lane.tasks.back())) continue;
      tell(task.begun, nullptr, ", and dies before it runs it");
      return task.begun;
    }
    for (const auto& [name, queue] : run_.queues) {
      const auto stops = latest(1, [this, pool = queue.pool](const Event& event) {
        return event.kind == shutdown && run_.at(event.step).step.object.number == pool;
      });
      for (const Entry& entry : queue.entries) {
        const bool isLeft = entry.until == kNone && !entry.isPlaceholder;
        if (isLeft && !stops.empty()) return std::max(entry.from, stops.front()->step);
      }
    }
    return kNone;
  }

  // The checks wait until the run comes to rest, so its very last steps are often of no interest.
  [[nodiscard]] int lastClueInCode() const {
    const auto last = std::find_if(clues_.rbegin(), clues_.rend(), [this](const auto& entry) {
      return run_.siteOf(entry.first).line > 0 && run_.at(entry.first).step.op != sim::Op::note;
    });
    return last == clues_.rend() ? run_.length() : last->first;
  }

  // The failure is where the last of the loops begins, and what follows its first round is no news.
  void followLoops() {
    failure_.step = horizon_ = 1;
    const std::vector<Loop> loops = finalLoops(run_);
    for (const Loop& loop : loops) {
      failure_.step = std::max(failure_.step, loop.round.front());
      horizon_ = std::max(horizon_, loop.round.back());
      std::set<std::string> places;
      const bool isShort = loop.round.size() * loops.size() <= kMostLoopSteps;
      for (const int step : loop.round) {
        const char* const method = run_.at(step).method;
        const std::string place = *method != '\0' ? method : printable(run_.siteOf(step).function);
        if (!place.empty() && places.insert(place).second)
          addToList(loops_[loop.thread], ", ", place);
        if (step == loop.round.front()) tell(step, "loop", ". Its loop begins here");
        if (isShort || eventAt(run_, step) != nullptr) tell(step);
      }
    }
  }

  const Run& run_;
  // Later events are passed over.
  int horizon_;
  Failure failure_;
  std::map<int, Clue> clues_;
  // The methods that each spinning thread goes through.
  std::map<int, std::string> loops_;
};

}  // namespace

Failure explainFailure(const Run& run, const Finding& finding) {
  return Inquiry(run).explain(finding);
}

std::set<int> tasksNeverRun(const Run& run) {
  std::set<int> tasks;
  for (const auto& [number, task] : run.tasks) tasks.insert(number);
  for (const Access& access : run.accesses) {
    const sim::Step& step = access.step;
    if (step.object.kind != sim::Kind::task || !isLoad(step)) continue;
    const sim::Author author = sim::authorOf(step.source);
    if (author.does(about::kRunsTask) &&
        outcomeOf(*author.design, step.values[0].number) == nullptr) {
      tasks.erase(step.object.number);
    }
  }
  // An owner that takes a task back may run it with no further step.
  for (const Event& event : run.events) {
    if (event.kind != pop || !tasks.contains(event.task)) continue;
    const Task& task = run.tasks.at(event.task);
    if (task.begun == event.step && (task.ended == kNone || task.ended > event.step)) {
      tasks.erase(event.task);
    }
  }
  return tasks;
}

}  // namespace forkjoin::tracing
