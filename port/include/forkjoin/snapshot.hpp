// A look inside a running pool, for a watchdog, a debugger or the explorer.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/thread.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND {

struct QueueSnapshot {
  // In the registry. A submission queue that is not in it has -1.
  int index = -1;
  std::int32_t base = 0;
  std::int32_t top = 0;
  std::int32_t capacity = 0;
  // Slots from `base` up to `top` that are empty, and that hold a task that is not done.
  int emptySlots = 0;
  int pendingTasks = 0;

  // The rest is for a worker's queue.
  bool hasOwner = false;
  std::string ownerName;
  Thread::State ownerState = Thread::State::unstarted;
  bool isParking = false;
  bool isRunningStolenTask = false;
  bool isJoining = false;

  [[nodiscard]] std::int32_t size() const;
};

// It is read piece by piece without stopping the pool, so it is consistent only if the pool was at
// rest. Two equal snapshots, some time apart, are good evidence of that.
struct PoolSnapshot {
  std::string name;
  int parallelism = 0;
  std::int64_t ctl = 0;
  int activeCount = 0;
  int totalCount = 0;
  bool isShutdown = false;
  bool isStopping = false;
  // Registry indices, from the top down. -1 ends a stack that leads to no worker.
  std::vector<int> idleStack;
  std::vector<QueueSnapshot> queues;

  // A task is queued and no worker is active, so only a timeout or a later signal will run it.
  [[nodiscard]] bool hasStrandedWork() const;

  // In words, with their ids. Meaningful only at rest, and while no thread is inside a factory.
  [[nodiscard]] std::vector<std::string> brokenInvariants() const;

  [[nodiscard]] std::string toString() const;

  // How often each repair has acted in this pool, by its fault's id, such as "K5".
  std::map<std::string, std::uint64_t> repairCounts{};
  const about::Description* description = nullptr;  // opaque; null if no pool made this snapshot
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#include <forkjoin/port/base/epilogue.hpp>
