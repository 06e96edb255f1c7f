#include <forkjoin/snapshot.hpp>

#include <forkjoin/port/base/description.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <algorithm>
#include <locale>
#include <set>
#include <sstream>

namespace forkjoin::inline FORKJOIN_BACKEND {
namespace {

std::string labelOf(const QueueSnapshot& queue) {
  if (queue.hasOwner) return queue.ownerName;
  return queue.index < 0 ? "the submission queue" : "shared queue " + std::to_string(queue.index);
}

bool isIdle(const PoolSnapshot& pool, const QueueSnapshot& queue) {
  return std::count(pool.idleStack.begin(), pool.idleStack.end(), queue.index) != 0;
}

bool isLive(const QueueSnapshot& queue) {
  return queue.ownerState == Thread::State::runnable || queue.ownerState == Thread::State::waiting;
}

const char* activityOf(const PoolSnapshot& pool, const QueueSnapshot& queue) {
  if (queue.ownerState == Thread::State::unstarted) return "not started";
  if (queue.ownerState == Thread::State::terminated) return "ended";
  const bool waiting = queue.ownerState == Thread::State::waiting;
  if (isIdle(pool, queue)) return waiting ? "idle, parked" : "idle, awake";
  if (queue.isJoining) return waiting ? "blocked in a join" : "joining";
  if (waiting) return queue.isParking ? "parked" : "waiting";
  return queue.isRunningStolenTask ? "running a task" : "awake";
}

}  // namespace

std::int32_t QueueSnapshot::size() const { return (port::Int(top) - base).value(); }

bool PoolSnapshot::hasStrandedWork() const {
  const auto hasWork = [](const QueueSnapshot& queue) { return queue.pendingTasks > 0; };
  const bool nobodyActive = isStopping ? totalCount <= 0 : activeCount <= 0;
  return parallelism > 0 && nobodyActive && std::any_of(queues.begin(), queues.end(), hasWork);
}

std::vector<std::string> PoolSnapshot::brokenInvariants() const {
  const std::string prefix = description != nullptr ? description->invariantPrefix : "";
  std::vector<std::string> broken;
  const auto fail = [&](const char* invariant, const std::string& how) {
    broken.push_back(prefix + invariant + ": " + how);
  };

  for (const QueueSnapshot& queue : queues) {
    if (queue.size() < 0 || queue.size() > queue.capacity) {
      fail("DEQUE-2", labelOf(queue) + " has base " + std::to_string(queue.base) + " and top " +
                          std::to_string(queue.top));
    } else if (queue.emptySlots > 0) {
      fail("DEQUE-1", labelOf(queue) + " has an empty slot between base and top");
    }
  }
  // Workers leave a stopping pool in any state, and nobody repairs the counts behind them.
  if (isStopping) return broken;

  const std::set<int> distinct(idleStack.begin(), idleStack.end());
  if (distinct.contains(-1)) fail("IDLE-1", "the idle stack leads to no waiting worker");
  if (distinct.size() != idleStack.size()) fail("IDLE-1", "the idle stack has a cycle");
  for (const QueueSnapshot& queue : queues) {
    if (queue.isParking && !isIdle(*this, queue)) {
      fail("WAKE-2", queue.ownerName + " is parked, but is not on the idle stack");
    }
  }

  const auto live = std::count_if(queues.begin(), queues.end(), isLive);
  if (totalCount != live) {
    fail("CTL-1", "ctl counts " + std::to_string(totalCount) + " workers, but " +
                      std::to_string(live) + " are alive");
  }
  const int notIdle = totalCount - static_cast<int>(idleStack.size());
  if (activeCount < 0 || activeCount > notIdle) {
    fail("CTL-1", "ctl counts " + std::to_string(activeCount) + " active workers, with " +
                      std::to_string(notIdle) + " off the idle stack");
  }
  return broken;
}

std::string PoolSnapshot::toString() const {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << name;
  if (description != nullptr) text << " (" << description->title << ')';
  text << ": " << (isStopping ? "stopping" : isShutdown ? "shut down" : "running");
  text << ", parallelism " << parallelism << ", " << activeCount << " of " << totalCount
       << " workers active, ctl 0x" << std::hex << ctl << std::dec << '\n';
  for (const QueueSnapshot& queue : queues) {
    text << "  " << labelOf(queue) << ": ";
    if (queue.hasOwner) text << activityOf(*this, queue) << ", ";
    text << queue.size() << " queued (base " << queue.base << ", top " << queue.top << ")\n";
  }
  if (hasStrandedWork()) text << "  ! work is queued and no worker is active\n";
  return text.str();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND
