// A thread that waits for a lock or a class has an edge to the owner. No dump says whose work a
// join or a future awaits, so such a wait has an edge to a group: all who might have that work.
// A thread can go on if it does not wait, or if any of its edges leads to one that can. The rest
// are stuck, and a cycle among them that passes through an owner is a deadlock.
#include "diagnose/waits.hpp"

#include <algorithm>
#include <map>

#include "diagnose/graph.hpp"

namespace fjlab::diagnose {
namespace {

// These keep the time linear.
constexpr std::size_t kMostDeadlocks = 100;
constexpr std::size_t kMostInitialisers = 16;

class Waits {
 public:
  explicit Waits(Dump& dump);
  void findStuck();
  void findDeadlocks();

 private:
  Node addGroup(Nodes members = {});
  void addToGroups(Node node);
  [[nodiscard]] Node holderOf(const std::string& lock, Node waiter) const;
  [[nodiscard]] Nodes ownersFor(Node node) const;
  [[nodiscard]] Node groupFor(const Thread& thread) const;
  void addEdges(Node node);
  [[nodiscard]] Nodes cycleThrough(Node waiter, Node owner) const;
  [[nodiscard]] Deadlock deadlockOf(const Nodes& cycle) const;

  const Dump& dump_;
  std::vector<Thread>& threads_;
  Graph edges_;    // the threads, and then the groups
  Graph toOwner_;  // those of the edges that lead to an owner
  std::map<std::string_view, Node> holders_;
  std::map<std::string_view, Node> byIdOrName_;  // kNoNode for one that threads share
  Nodes initialisers_;
  Nodes classWaiters_;
  // The groups.
  std::map<std::string_view, Node> pools_;
  Node helpers_ = addGroup();  // threads of no pool that run a fork/join task
  Node allTasks_ = addGroup({helpers_});
  Node outsiders_ = addGroup();
  Node anybody_ = addGroup({allTasks_, outsiders_});
};

Waits::Waits(Dump& dump)
    : dump_(dump), threads_(dump.threads), edges_(threads_.size()), toOwner_(threads_.size()) {
  for (Node node = 0; node < threads_.size(); ++node) {
    const Thread& thread = threads_[node];
    for (const std::string& lock : thread.heldLocks) holders_.emplace(lock, node);
    for (const std::string* const key : {&thread.id, &thread.name}) {
      if (!byIdOrName_.emplace(*key, node).second) byIdOrName_[*key] = kNoNode;
    }
    if (thread.isInitialising) initialisers_.push_back(node);
    if (thread.wait == Wait::initialiser) classWaiters_.push_back(node);
    addToGroups(node);
  }
  for (Node node = 0; node < threads_.size(); ++node) addEdges(node);
  // Only a class's initialiser can have handed out its lambdas, so there is no need to guess.
  for (Node node = 0; node < threads_.size(); ++node) {
    const Node owner = holderOf(threads_[node].lambdaOf, node);
    if (owner == kNoNode || !threads_[owner].awaitsWork() || threads_[owner].isTimed) continue;
    if (toOwner_[node] == Nodes{owner}) edges_[owner] = {node};
  }
}

Node Waits::addGroup(Nodes members) {
  edges_.push_back(std::move(members));
  return edges_.size() - 1;
}

void Waits::addToGroups(Node node) {
  const Thread& thread = threads_[node];
  if (thread.isWorker && !thread.isCarrier) {
    if (!pools_.contains(thread.pool)) {
      const Node pool = addGroup({helpers_});
      pools_[thread.pool] = pool;
      edges_[allTasks_].push_back(pool);
    }
    const bool isCutOff = thread.state == State::unknown && !thread.isShortened;
    if (thread.state != State::idle && !isCutOff) edges_[pools_[thread.pool]].push_back(node);
  } else if (thread.role == Role::delaysTasks) {
    edges_[allTasks_].push_back(node);
  } else if (thread.role == Role::runsTask) {
    edges_[helpers_].push_back(node);
    edges_[outsiders_].push_back(node);
  } else if (thread.role == Role::busy ||
             (thread.wait != Wait::none && thread.wait != Wait::other && !thread.isTimed)) {
    edges_[outsiders_].push_back(node);
  }
}

Node Waits::holderOf(const std::string& lock, Node waiter) const {
  Node holder = kNoNode;
  if (const auto held = holders_.find(lock); held != holders_.end()) {
    holder = held->second;
  } else if (const auto named = dump_.owners.find(lock); named != dump_.owners.end()) {
    const auto thread = byIdOrName_.find(named->second);
    if (thread != byIdOrName_.end()) holder = thread->second;
  }
  return holder == waiter ? kNoNode : holder;
}

Nodes Waits::ownersFor(Node node) const {
  const Thread& thread = threads_[node];
  if (!thread.awaitsOwner()) return {};
  const bool isNamed = !thread.awaitedLock.empty();
  const Node holder = holderOf(isNamed ? thread.awaitedLock : thread.lambdaOf, node);
  if (holder != kNoNode) return {holder};
  if (thread.wait != Wait::initialiser) return {};
  const auto others = [node](const Nodes& all) {
    Nodes some = all.size() > kMostInitialisers ? Nodes() : all;
    std::erase(some, node);
    return some;
  };
  // Older JDKs do not name the class.
  if (Nodes owners = others(initialisers_); !isNamed && !owners.empty()) return owners;
  // A thread that has claimed a class and waits for its superclass has no frame to show for it.
  return thread.isInitialising && !dump_.isCutShort ? others(classWaiters_) : Nodes();
}

Node Waits::groupFor(const Thread& thread) const {
  if (thread.wait == Wait::thread) return outsiders_;
  if (thread.wait != Wait::join) return anybody_;
  const auto pool = pools_.find(thread.isWorker ? std::string_view(thread.pool) : kCommonPool);
  return thread.awaitsOwnPool && pool != pools_.end() ? pool->second : allTasks_;
}

void Waits::addEdges(Node node) {
  Thread& thread = threads_[node];
  // Only a dump by the JVM itself shows a wait for a class. In others the thread seems to run.
  if (thread.state == State::running && holderOf(thread.lambdaOf, node) != kNoNode) {
    thread.state = State::blocked;
    thread.wait = Wait::initialiser;
  }
  if (thread.state == State::running && dump_.isCutShort &&
      initialisers_.size() > (thread.isInitialising ? 1U : 0U)) {
    thread.mayOnlySeemToRun = true;
  }
  const Nodes owners = ownersFor(node);
  if (owners.size() == 1) thread.owner = std::make_shared<const Step>(stepOf(threads_[owners[0]]));
  // A join that times out has not got its task done.
  if (thread.wait == Wait::none || (thread.isTimed && thread.wait != Wait::join)) return;
  if (!owners.empty()) {
    edges_[node] = toOwner_[node] = owners;
  } else if (thread.wait != Wait::monitor && thread.wait != Wait::initialiser) {
    edges_[node] = {groupFor(thread)};
  }
}

void Waits::findStuck() {
  Nodes free;
  for (Node node = 0; node < threads_.size(); ++node) {
    if (edges_[node].empty()) free.push_back(node);
  }
  Nodes freedBy(edges_.size(), kNoNode);
  for (const Node node : spread(reversed(edges_), free, freedBy)) edges_[node].clear();
  for (Node node = 0; node < threads_.size(); ++node) {
    Thread& thread = threads_[node];
    thread.isStuck = freedBy[node] == kNoNode;
    // A wait for input, or one with a timeout, closes no cycle.
    if (toOwner_[node].empty() && (!thread.awaitsWork() || thread.isTimed)) edges_[node].clear();
  }
}

// The threads on a shortest way from the owner back to the one that waits for it.
Nodes Waits::cycleThrough(Node waiter, Node owner) const {
  Nodes cameFrom(edges_.size(), kNoNode);
  spread(edges_, {owner}, cameFrom);
  Nodes cycle;
  for (Node node = waiter; node != owner; node = cameFrom[node]) {
    if (node < threads_.size()) cycle.push_back(node);
  }
  cycle.push_back(owner);
  std::ranges::reverse(cycle);
  return cycle;
}

Deadlock Waits::deadlockOf(const Nodes& cycle) const {
  Deadlock deadlock;
  for (const Node node : cycle) {
    const Thread& thread = threads_[node];
    deadlock.steps.push_back(stepOf(thread));
    deadlock.isProven = deadlock.isProven && toOwner_[node].size() == 1;
    deadlock.isUnmoved = deadlock.isUnmoved && thread.isUnmoved;
    // Anybody may complete a future, and a joiner that is awake may be about to find its task done.
    const bool isGuess = edges_[node].front() >= threads_.size() && thread.wait != Wait::join;
    deadlock.isDoubtful = deadlock.isDoubtful || isGuess || thread.state == State::spinning;
  }
  return deadlock;
}

void Waits::findDeadlocks() {
  const Nodes component = components(edges_);
  const Graph toWaiters = reversed(toOwner_);
  Nodes behind(threads_.size(), kNoNode);
  std::size_t found = 0;
  for (Node node = 0; node < threads_.size() && found < kMostDeadlocks; ++node) {
    for (const Node owner : toOwner_[node]) {
      if (behind[node] != kNoNode || component[owner] != component[node]) continue;
      const Nodes cycle = cycleThrough(node, owner);
      const auto deadlock = std::make_shared<const Deadlock>(deadlockOf(cycle));
      for (const Node each : spread(toWaiters, cycle, behind)) {
        if (threads_[each].isStuck) threads_[each].deadlock = deadlock;
      }
      ++found;
    }
  }
}

}  // namespace

void followWaits(Dump& dump) {
  Waits waits(dump);
  waits.findStuck();
  waits.findDeadlocks();
}

}  // namespace fjlab::diagnose
