// Turns steps into events and state. It sees nothing but the steps, so it cannot disturb a run.
#pragma once

#include "designs.hpp"
#include "methods.hpp"
#include "run.hpp"

#include <forkjoin/sim/simulation.hpp>
#include <forkjoin/trace.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace forkjoin::tracing {

class Analysis {
 public:
  Analysis(Run& run, Trace::NoteWording wording) : run_(run), wording_(std::move(wording)) {}

  void observe(const sim::Step& step, const sim::Simulation& simulation);

 private:
  struct Join {
    int task = 0;
    bool hasStolen = false;
    bool hasRunAnother = false;
    bool isOfCompleter = false;
  };

  struct ThreadState {
    // Where in the algorithm it is, whether or not it waits.
    Activity mode = Activity::running;
    std::vector<Join> joins{};
    // The function that last set the mode.
    sim::Author phase{};
    // The last function that was not taking a task for its caller.
    sim::Author taker{};
    // Steps in helpers that several methods share, whose method a later step may still change.
    std::vector<std::pair<int, Credit>> undecidedSteps{};
    int lastStep = 0;
    Queue* deque = nullptr;
    // Of a worker that it has counted and not yet started.
    int creationEvent = kNone;
    Queue* registered = nullptr;

    // The pool that it touched last.
    const Pool* pool = nullptr;
    // A worker that has not yet begun to look for work.
    bool isNew = false;
    Phase costPhase = Phase::work;
    int refusalsInARow = 0;
  };

  // analysis.cpp
  void recordAccess(const sim::Step& step);
  void followMethod(const sim::Step& step);
  void forgetLastStep();
  void takeLabels();
  void onField(const sim::Step& step);
  void onNote(const sim::Step& step);
  void followClock(const sim::Step& step);
  void onCurrentJoin(const sim::Step& step);
  Event& tell(EventKind kind, std::string text, int other = kNone);
  ThreadState& self() { return threads_[thread_]; }
  static std::string nameOf(int thread) { return mention({sim::Kind::thread, thread}); }

  // phases.cpp
  Phase phaseOf(const sim::Step& step);
  void followCosts(const sim::Step& step);
  void tellRefusal(const Refusal& refusal);

  // tasks.cpp
  Task& meetTask(int task);
  void beginTask(int task);
  void onStatus(const sim::Step& step);
  void onDone(int task);
  [[nodiscard]] bool isUnder(int task, int ancestor) const;

  // threads.cpp
  void onThreadStep(const sim::Step& step);
  void takeName(int thread);
  void onStart(const sim::Step& step);
  void onWait(const sim::Step& step);
  void followMode();
  void onStop(const Pool& pool);
  [[nodiscard]] bool isInStoppingPool(const ThreadState& thread) const;
  void updateActivity(const sim::Step& step);

  // queues.cpp
  Queue& queueOf(sim::Name name);
  void onRegistration(const sim::Step& step);
  void onIndex(const sim::Step& step, History<std::int64_t>& index);
  void onSlot(const sim::Step& step);
  void onPush(Queue& queue, int task);
  void onRemoval(Queue& queue, int task, int placeholder);
  void tellRemoval(const Queue& queue, int task, bool fromMiddle);
  std::pair<Obstacle, std::string> locate(int task);

  // counts.cpp
  void onPoolField(const sim::Step& step);
  void findTitle(Pool& pool);
  void onCtlChange(Pool& pool, std::int64_t before, std::int64_t after);
  void onWaiterPopped(Pool& pool, bool replacesCaller);
  void onNewWorker(const Pool& pool, bool replacesCaller);
  void tellBlocking(EventKind kind, const std::string& remedy, int other = kNone);

  Run& run_;
  const Trace::NoteWording wording_;

  // Of the step in hand.
  int step_ = 0;
  int thread_ = 0;
  sim::Author author_;
  Credit credit_;
  const sim::Simulation* simulation_ = nullptr;

  MethodTracker methods_;
  std::int64_t lastTime_ = 0;
  std::map<int, ThreadState> threads_;
  std::map<std::pair<const char*, int>, int> siteNumbers_;
  std::size_t labelsTaken_ = 0;
  int justStarted_ = kNone;
  std::map<int, int> poolOfRegistry_;
  // Indices into `Queue::entries` of what is queued now, oldest first.
  std::map<const Queue*, std::deque<std::size_t>> contents_;
  std::map<int, Queue*> queuedIn_;
  std::map<int, int> takenBy_;
  std::set<int> placeholders_;
  // Tasks that were run to help a completer. They may return without a step.
  std::set<int> helpers_;
  std::set<const Pool*> shutDown_;
  std::set<const Pool*> stopping_;
  std::set<std::pair<const about::Description*, std::string>> titledPools_;
  std::map<const Pool*, std::vector<int>> idleStacks_;
};

}  // namespace forkjoin::tracing
