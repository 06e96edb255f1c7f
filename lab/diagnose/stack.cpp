#include "diagnose/stack.hpp"

#include <fmt/format.h>

#include <functional>
#include <span>

#include "diagnose/text.hpp"

namespace fjlab::diagnose {
namespace {

using Frames = std::span<const Frame>;

std::string_view simpleType(const Frame& frame) { return afterLast(frame.type, "."); }

// In any package, since Scala and Akka have had copies of the pool.
bool isPools(const Frame& frame) {
  return isOneOf(simpleType(frame), {"ForkJoinPool", "ForkJoinPool$WorkQueue", "ForkJoinTask",
                                     "ForkJoinWorkerThread"});
}

bool isJdks(const Frame& frame) {
  return startsWithOneOf(frame.type, {"java.", "javax.", "jdk.", "sun.", "com.sun."});
}

bool isWayToSleep(const Frame& frame) {
  return isJdks(frame) && isOneOf(simpleType(frame), {"Unsafe", "LockSupport", "Object", "Thread"});
}

bool isOwn(const Frame& frame) { return !isJdks(frame) && !isPools(frame); }

bool sleeps(const Frame& frame) {
  return isWayToSleep(frame) && startsWithOneOf(frame.method, {"park", "wait", "sleep"});
}

bool isPoolMethod(const Frame& frame, Phrases methods) {
  return isOneOf(frame.method, methods) && isPools(frame);
}

bool hasPoolMethod(Frames frames, Phrases methods) {
  return std::ranges::any_of(frames,
                             [=](const Frame& each) { return isPoolMethod(each, methods); });
}

bool startsTask(const Frame& frame) { return isPoolMethod(frame, {"doExec"}); }

// The JVM calls a thread RUNNABLE while it waits in a system call.
bool isSystemCall(const Frame& frame) {
  return frame.source == kNative &&
         startsWithOneOf(frame.type, {"java.net.", "sun.nio.ch.", "sun.nio.fs.", "java.io.File",
                                      "java.io.RandomAccessFile", "java.lang.UNIXProcess",
                                      "java.lang.ProcessImpl", "java.lang.ProcessHandleImpl"});
}

std::string shortName(const Frame& frame) {
  return fmt::format("{}.{}", simpleType(frame), frame.method);
}

// Names the wait: the program's own call into the JDK.
void locate(Thread& thread, Frames frames) {
  const auto own = std::ranges::find_if(frames, isOwn);
  if (own == frames.end()) return;
  thread.from = fmt::format("{}.{}({})", own->type, own->method, own->source);
  if (own == frames.begin()) return;
  thread.call = shortName(own[-1]);
}

std::size_t hashOf(Frames frames) {
  const std::hash<std::string_view> hash;
  std::size_t sum = 0;
  for (const Frame& frame : frames) sum = (sum * 31 + hash(frame.method)) * 31 + hash(frame.source);
  return sum;
}

template <class Predicate>
Frames leading(Frames frames, Predicate belongs) {
  return {frames.begin(), std::ranges::find_if_not(frames, belongs)};
}

bool has(Frames frames, std::string_view type, Phrases methods) {
  return std::ranges::any_of(frames, [=](const Frame& each) {
    return startsWithOneOf(each.method, methods) && contains(simpleType(each), type);
  });
}

// Whether a `managedBlock` may be among the frames that are missing. Someone who shortens a stack
// keeps the program's own call, and that of a `ManagedBlocker` is named `block`.
bool mayHideExcuse(const Thread& thread, Frames shown) {
  if (std::ranges::any_of(shown, startsTask) || isOutermost(shown.back())) return false;
  if (std::ranges::count(shown, "block", &Frame::method) > 0) return true;
  if (thread.wait == Wait::monitor || thread.wait == Wait::initialiser) return false;
  return !thread.isShortened || std::ranges::none_of(shown, isOwn);
}

bool isJoin(Frames inPool) {
  return hasPoolMethod(
      inPool, {"doJoin", "join", "get", "awaitDone", "awaitJoin", "doInvoke", "externalAwaitDone",
               "tryAwaitDone", "externalInterruptibleAwaitDone"});
}

// `call` is the frames down to the first that is not the JDK's, which may be a library's future.
Wait waitOf(const Stack& stack, Frames call, Frames inPool) {
  const bool isParked = sleeps(call.front());
  if (stack.status == Status::blocked) return isJoin(inPool) ? Wait::join : Wait::monitor;
  if (stack.awaitsClass && !isParked && stack.status <= Status::runnable) return Wait::initialiser;
  if (stack.status == Status::runnable || (stack.status == Status::unknown && !isParked)) {
    return Wait::none;
  }
  if (isJoin(inPool)) return Wait::join;
  const Phrases waits = {"get", "join", "await", "waitingGet", "tryAwait", "internalAwait"};
  if (has(call, "Future", waits) || has(call, "Promise", waits)) return Wait::future;
  for (const std::string_view type : {"CountDownLatch", "Phaser", "CyclicBarrier"}) {
    if (has(call, type, waits)) return Wait::signal;
  }
  if (has(call, "Thread", {"join"})) return Wait::thread;
  const bool acquires = has(call, "Lock", {"lock", "tryLock", "readLock", "writeLock"}) ||
                        contains(stack.awaited, "locks.Reentrant");
  return acquires ? Wait::lock : Wait::other;
}

// `inPool` is what the pool's code is doing for the innermost task, if that code is on top.
State stateOf(const Thread& thread, Frames frames, Frames inPool) {
  const bool isAsleep = thread.wait != Wait::none;
  if (hasPoolMethod(inPool, {"helpQuiescePool", "awaitQuiescence", "helpQuiesce"})) {
    return isAsleep ? State::managed : State::spinning;
  }
  if (!isAsleep && !isSystemCall(frames.front())) {
    const bool loops = hasPoolMethod(inPool, {"helpStealer", "helpJoin", "helpComplete",
                                              "awaitJoin", "tryCompensate", "managedBlock"});
    return loops ? State::spinning : State::running;
  }
  if (thread.isInJoin()) return State::joining;
  const Frames innermostTask = leading(frames, std::not_fn(startsTask));
  if (hasPoolMethod(innermostTask, {"managedBlock", "compensatedBlock"})) return State::managed;
  if (hasPoolMethod(inPool, {"awaitWork", "tryAwaitWork", "idleAwaitWork", "scan", "runWorker"})) {
    return State::idle;
  }
  return mayHideExcuse(thread, frames) ? State::unknown : State::blocked;
}

Role roleOf(const Thread& thread, Frames frames, bool hasGap) {
  if (thread.isCarrier) return Role::busy;
  if (std::ranges::any_of(frames, startsTask)) return Role::runsTask;
  const Frame& top = frames.front();
  if (thread.isTimed &&
      (has(frames, "DelayedWorkQueue", {"take"}) || has(frames, "TimerThread", {"mainLoop"}) ||
       has(frames, "DelayScheduler", {"loop"}))) {
    const bool isPoolsOwn = contains(thread.name, "elayScheduler");
    return isPoolsOwn ? Role::delaysTasks : Role::timer;
  }
  // A watchdog that takes the dump runs for no one else.
  if (has(frames, "Thread", {"dumpThreads", "getThreadInfo", "getStackTrace"})) return Role::none;
  const bool hasJob =
      has(frames, "FutureTask", {"run"}) || has(frames, "CompletableFuture$Async", {"run"}) ||
      (has(frames, "PoolExecutor", {"runWorker"}) && !has(frames, "PoolExecutor", {"getTask"}));
  const bool awaitsNetwork = isSystemCall(top) && !has(frames, "", {"accept"}) &&
                             startsWithOneOf(top.type, {"java.net.", "sun.nio.ch."});
  const bool isPrograms = std::ranges::any_of(frames, isOwn);
  const bool computes = isPrograms && thread.state == State::running;
  // The frames that are left out may be those of a task.
  if (computes && hasGap) return Role::runsTask;
  const bool mayHaveJob = isPrograms && hasGap && has(frames, "Thread", {"sleep"});
  return hasJob || mayHaveJob || awaitsNetwork || computes ? Role::busy : Role::none;
}

void describeLocks(Thread& thread, Frames all) {
  // A dump lists as locked the monitor that Object.wait has given up, and may hide which it is.
  std::vector<std::string>& held = thread.heldLocks;
  const bool isInWait = sleeps(all.front()) && all.front().method.starts_with("wait");
  if (isInWait && thread.awaitedLock.empty() && !held.empty()) thread.awaitedLock = held.front();
  std::erase(held, thread.awaitedLock);
  for (const Frame& frame : all) {
    if (frame.method != "<clinit>") continue;
    held.push_back(lockOfClass(frame.type));
    thread.isInitialising = true;
  }
  const std::size_t lambda = all.front().type.find("$$Lambda");
  if (lambda != kNowhere) thread.lambdaOf = lockOfClass(all.front().type.substr(0, lambda));
}

// `frames` is not empty.
void describeWait(Thread& thread, const Stack& stack, Frames frames) {
  const Frames inPool = leading(frames, [](const Frame& frame) {
    return isWayToSleep(frame) || (isPools(frame) && !startsTask(frame));
  });
  const Frames call =
      frames.first(std::min(leading(frames, std::not_fn(isOwn)).size() + 1, frames.size()));
  thread.wait = waitOf(stack, call, inPool);
  thread.isTimed = stack.status == Status::timed ||
                   (sleeps(frames.front()) && has(call, "", {"parkNanos", "parkUntil", "sleep"}));
  thread.state = stateOf(thread, frames, inPool);
  if (thread.state == State::spinning && isJoin(inPool)) thread.wait = Wait::join;
  // A task that went through `submit` or a pool's `invoke` may be in any pool, and so may one that
  // a thread of no pool joins.
  const bool isSubmitted = contains(stack.awaited, "ForkJoinTask$") ||
                           has(inPool, "ForkJoinTask", {"get"}) ||
                           has(inPool, "ForkJoinPool", {"invoke"});
  thread.awaitsOwnPool = !isSubmitted && (has(inPool, "ForkJoinTask", {"invoke"}) ||
                                          (thread.isWorker && !stack.awaited.empty()));
  // Where in its loop the pool's code happens to be is no sign of progress.
  thread.stackHash = hashOf(frames.subspan(inPool.size()));
  if (thread.state != State::idle) locate(thread, frames);
  if (thread.state == State::running) thread.call.clear();
  if (thread.state == State::spinning) thread.call = shortName(frames.front());
}

void describeCarrier(Thread& thread, Stack stack, Frames mounted) {
  thread.state = State::carrying;
  if (stack.awaitsClass) {
    thread.state = State::blocked;
    thread.wait = Wait::initialiser;
  }
  if (mounted.empty()) return;
  describeLocks(thread, mounted);
  // The carrier's state is not the virtual thread's.
  if (stack.status != Status::blocked) stack.status = Status::unknown;
  describeWait(thread, stack, mounted);
  // A pinned thread gets no spare, however it waits.
  if (thread.state != State::running) thread.state = State::blocked;
  if (thread.isInJoin()) thread.wait = Wait::future;
}

}  // namespace

bool isOutermost(const Frame& frame) {
  return frame.method == "run" && isOneOf(simpleType(frame), {"Thread", "ForkJoinWorkerThread"});
}

bool isInnermost(const Frame& frame) { return sleeps(frame) && frame.source == kNative; }

void describe(Thread& thread, const Stack& stack) {
  const Frames all = stack.frames;
  if (all.empty()) return;
  thread.isWorker = hasPoolMethod(all, {"run", "runWorker", "scan", "awaitWork", "topLevelExec",
                                        "runTask", "execTask", "awaitJoin", "compensatedBlock"});
  thread.isCarrier = has(all, "VirtualThread", {"runContinuation"});

  if (thread.isCarrier) {
    // A heap dump shows the virtual thread's frames on top of its carrier's.
    const Frames onTop = leading(all, [](const Frame& frame) {
      return simpleType(frame) != "Continuation" && frame.method != "runContinuation";
    });
    describeCarrier(thread, stack, stack.mounted.empty() ? onTop : stack.mounted);
  } else {
    describeLocks(thread, all);
    // What follows a gap says nothing of what the thread is doing now.
    describeWait(thread, stack, all.first(stack.gap.value_or(all.size())));
  }
  thread.role = roleOf(thread, all, stack.gap.has_value());
  thread.mayOnlySeemToRun = thread.state == State::running && !thread.isCarrier &&
                            stack.status == Status::unknown && !stack.isSaidToRun;
}

}  // namespace fjlab::diagnose
