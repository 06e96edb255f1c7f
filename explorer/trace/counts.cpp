// Follows the pools' words. What a change of `ctl` means can be told from the fields that moved.
#include "analysis.hpp"

namespace forkjoin::tracing {

void Analysis::onPoolField(const sim::Step& step) {
  const std::string_view field = step.field;
  Pool& pool = run_.pools[step.object.number];
  if (pool.design == nullptr) pool.design = author_.design;
  const about::Description& design = *pool.design;
  if (field == design.fields.registry) {
    poolOfRegistry_[step.values[0].object.number] = step.object.number;
  }
  const about::Word* const layout = design.findWord(field);
  if (layout == nullptr || layout->inBrief == nullptr || hasFailed(step)) return;

  History<std::int64_t>& word = pool.words[step.field];
  const bool isInitial = word.changes.empty() && isLoad(step);
  const std::int64_t before = word.last();
  const std::int64_t after = valueAfter(step).number;
  word.set(isInitial ? 0 : step_, after);

  if (!isLoad(step)) findTitle(pool);

  if (field == design.fields.ctl) {
    if (isInitial) pool.parallelism = -design.total.signedIn(after);
    if (!isLoad(step)) onCtlChange(pool, before, after);
    pool.active.set(isInitial ? 0 : step_, pool.parallelism + design.active.signedIn(after));
    pool.total.set(isInitial ? 0 : step_, pool.parallelism + design.total.signedIn(after));
  }
  const auto sets = [&](const about::Description::Flag& flag) {
    return field == flag.field && !isLoad(step) && flag.mask.in(after & ~before) != 0;
  };
  if (sets(design.shutDown)) {
    tell(EventKind::shutdown, "shuts the pool down: it takes no more submissions");
    shutDown_.insert(&pool);
  }
  if (sets(design.stopping)) {
    tell(EventKind::shutdown, "stops the pool: its workers are to end");
    onStop(pool);
  }
}

// A snapshot does not say which pool of the steps it is of. But each pool gets its title in the
// step that first leaves a mark on it, so it is the only one with a mark and no title.
void Analysis::findTitle(Pool& pool) {
  if (!pool.title.empty()) return;
  for (const PoolSnapshot& snapshot : simulation_->pools()) {
    const bool hasQueue = snapshot.queues.size() > (*pool.design->fields.submissions ? 1U : 0U);
    const bool isMarked =
        hasQueue || snapshot.totalCount != 0 || snapshot.isShutdown || snapshot.isStopping;
    if (snapshot.description != pool.design || !isMarked ||
        !titledPools_.emplace(pool.design, snapshot.name).second) {
      continue;
    }
    const bool isCommon = snapshot.name == pool.design->commonPoolName;
    pool.title = isCommon ? "the common pool" : printable(snapshot.name);
    pool.parallelism = snapshot.parallelism;
    return;
  }
}

void Analysis::onCtlChange(Pool& pool, std::int64_t before, std::int64_t after) {
  const about::Description& design = *pool.design;
  const int moreActive = design.active.signedIn(after) - design.active.signedIn(before);
  const int moreWorkers = design.total.signedIn(after) - design.total.signedIn(before);
  const bool stackMoved = design.topWaiter.in(before) != design.topWaiter.in(after);

  if (stackMoved && moreActive < 0) {
    idleStacks_[&pool].push_back(thread_);
    pool.idleChanges.emplace_back(step_, thread_);
    run_.lanes[thread_].tasks.clear();
    const bool isSurplus = design.idlesSurplusWorkers && design.active.signedIn(before) > 0;
    tell(EventKind::idle,
         std::string(isSurplus ? "sees too many workers active" : "finds no work") +
             ", and joins the idle stack");
  } else if (stackMoved) {
    onWaiterPopped(pool, moreActive == 0);
  } else if (moreWorkers > 0) {
    onNewWorker(pool, moreActive == 0);
  } else if (moreWorkers < 0 && self().creationEvent != kNone) {
    const int index = std::exchange(self().creationEvent, kNone);
    std::string& decision = run_.events[static_cast<std::size_t>(index)].text;
    constexpr std::string_view kDeed = "starts";
    decision.replace(decision.rfind(kDeed), kDeed.size(), "tries to start");
    self().registered = nullptr;
    tell(EventKind::refused, "cannot get the thread, and takes it off the counts");
  } else if (moreWorkers < 0) {
    tell(EventKind::leave, "takes itself off the counts");
  } else if (moreActive < 0 && author_.does(about::kCompensates)) {
    tellBlocking(EventKind::compensate, "it leaves the work to the other active workers");
  }
}

void Analysis::onWaiterPopped(Pool& pool, bool replacesCaller) {
  std::vector<int>& stack = idleStacks_[&pool];
  if (stack.empty()) return;
  const int waiter = stack.back();
  stack.pop_back();
  pool.idleChanges.emplace_back(step_, kNone);

  if (replacesCaller) {
    tellBlocking(EventKind::compensate, "it wakes " + nameOf(waiter) + " in its place", waiter);
  } else if (waiter != thread_) {
    tell(EventKind::signal, "wakes " + nameOf(waiter) + " from the idle stack", waiter);
  } else if (author_.does(about::kRetires)) {
    tell(EventKind::retire,
         "retires, since the pool is idle, and counts as active until it has left");
    self().mode = Activity::terminating;
  } else {
    tell(EventKind::signal, "takes itself off the idle stack");
  }
}

// The event is the decision. The worker's name is added when it starts.
void Analysis::onNewWorker(const Pool& pool, bool replacesCaller) {
  self().creationEvent = static_cast<int>(run_.events.size());
  if (replacesCaller) {
    tellBlocking(EventKind::spare, "it starts a spare");
    return;
  }
  tell(EventKind::start, "sees " + std::to_string(pool.active.last()) + " of " +
                             std::to_string(pool.parallelism) +
                             " workers active and none idle, so it starts one");
}

void Analysis::tellBlocking(EventKind kind, const std::string& remedy, int other) {
  const ThreadState& thread = self();
  std::string cause = "is about to wait in managedBlock";
  Obstacle obstacle = Obstacle::managedBlock;

  if (thread.phase.does(about::kBlocksInTimedGet)) {
    cause = "must block in a timed get";
    obstacle = Obstacle::nothingToHelp;
  } else if (thread.phase.does(about::kBlocksInJoin) && !thread.joins.empty()) {
    const Join& join = thread.joins.back();
    const auto [inTheWay, clause] = locate(join.task);
    cause = "must block on " + mention(join.task) + clause;
    // A buried task stops no joiner that digs, and work of its own none that joins a completer.
    const bool couldDig = thread.phase.does(about::kDigs) && inTheWay == Obstacle::buried;
    obstacle = join.isOfCompleter || couldDig ? Obstacle::nothingToHelp : inTheWay;
    if (obstacle == Obstacle::nothingToHelp && join.hasRunAnother) obstacle = Obstacle::helpRanOut;
  }
  tell(kind, cause + ", so " + remedy, other).obstacle = obstacle;
}

}  // namespace forkjoin::tracing
