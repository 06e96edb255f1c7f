// This design, as the tools see it. Nothing here is part of the algorithm.
#include "../pool_core.hpp"

#include <forkjoin/port/base/description.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {
namespace description {
namespace {

using about::Explainer;
using about::kItsCaller;
using about::kNoRole;
using std::to_string;
using enum about::Activity;
using enum port::Kind;

constexpr Int kVersion = ~(ScanState::INACTIVE | SMASK);

Int asInt(std::int64_t word) { return Long(word).toInt(); }

void explainCtl(std::int64_t word, Explainer& out) {
  const ScanState top = Ctl(word).topWaiter();
  const bool waits = !top.isNone();
  // A worker that STOP finds idle leaves without being popped, and so is subtracted from AC twice.
  out.counts(waits, MAX_CAP.value());
  out.flag("INACTIVE", ScanState::INACTIVE, "copied from the top idle worker's scanState",
           "clear while the idle stack is empty");
  out.field("SS", kVersion, "the version of the top idle worker's scanState");
  const std::string worker = "the worker at index " + to_string(top.index().value());
  out.field("ID", SMASK, waits ? worker + " is on top of the idle stack" : "no worker is idle");
  out.warnIf(waits && top.isActive(), "a worker on the idle stack always has INACTIVE set");
  out.warnIf(waits && !top.isScanning(), "a worker's index is always odd");
  out.warnIf(out.isParallelismZero() && word != 0, "with a parallelism of 0, ctl is always 0");
}

std::string ctlInBrief(std::int64_t word) {
  if (!Ctl(word).hasWaiter()) return "no waiter";
  return "top waiter at index " + to_string(Ctl(word).topWaiter().index().value()) + ", version " +
         to_string(about::Mask(kVersion).in(word));
}

struct RunFlag {
  const char* name;
  Int bit;
  const char *ifSet, *ifClear;
};
constexpr RunFlag kRunFlags[] = {
    {"SHUTDOWN", RunState::SHUTDOWN, "submissions are rejected", "submissions are accepted"},
    {"TERMINATED", RunState::TERMINATED, "termination is complete", "not terminated"},
    {"STOP", RunState::STOP, "workers are being stopped and tasks cancelled", "not stopping"},
    {"STARTED", RunState::STARTED, "workQueues has been created", "nothing has been submitted yet"},
    {"RSIGNAL", RunState::RSIGNAL, "a thread waits for the lock", "no thread waits for the lock"},
    {"RSLOCK", RunState::RSLOCK, "the run-state lock is held", "the run-state lock is free"}};

void explainRunState(std::int64_t word, Explainer& out) {
  const RunState state(asInt(word));
  for (const RunFlag& flag : kRunFlags) out.flag(flag.name, flag.bit, flag.ifSet, flag.ifClear);
  out.unused(RunState::STOP - (RunState::STARTED << 1));
  out.warnIf(state.isTerminated() && !state.isStopping(), "TERMINATED is never set without STOP");
  out.warnIf(state.isStopping() && !state.isShutDown(), "STOP is never set without SHUTDOWN");
  out.warnIf(state.hasLockWaiter() && !state.isLocked(), "RSIGNAL is never set without RSLOCK");
  out.warnIf(state.hasLockWaiter() && !state.isStarted(), "RSIGNAL is never set before STARTED");
}

std::string runStateInBrief(std::int64_t word) {
  std::string names;
  for (const RunFlag& flag : kRunFlags) {
    if (asInt(word).hasAny(flag.bit)) names.append(", ").append(flag.name);
  }
  return names.empty() ? "not started" : names.substr(2);
}

void explainScanState(std::int64_t word, Explainer& out) {
  const ScanState state(asInt(word));
  if (state.bits() == ScanState::INACTIVE) {
    return out.field("INACTIVE", ScanState::INACTIVE, "a submission queue, which has no worker");
  }
  out.flag("INACTIVE", ScanState::INACTIVE, "the worker is on the idle stack",
           "the worker is active");
  out.field("version", kVersion, "times released from the idle stack, modulo 32768");
  out.field("index", EVENMASK,
            "the worker at index " + to_string(state.scanning().index().value()));
  out.flag("SCANNING", ScanState::SCANNING,
           state.isActive() ? "looking for work" : "not running a task", "running a task");
  out.warnIf(!state.isActive() && !state.isScanning(),
             "an inactive worker always has SCANNING set");
}

void explainConfig(std::int64_t word, Explainer& out) {
  const Int low = asInt(word) & SMASK;
  const bool fifo = asInt(word).hasAny(FIFO_QUEUE);
  const bool shared = asInt(word).hasAny(SHARED_QUEUE);
  out.flag("SHARED_QUEUE", SHARED_QUEUE, "a submission queue", "a pool, or a worker's queue");
  out.unused(MODE_MASK & ~(SHARED_QUEUE | FIFO_QUEUE));
  out.flag("FIFO_QUEUE", FIFO_QUEUE, "async mode: oldest task first", "LIFO: newest task first");
  out.field("SMASK", SMASK,
            shared ? "the queue's index" : "a pool's parallelism, or a queue's index");
  out.warnIf(shared && fifo, "a submission queue never has FIFO_QUEUE set");
  out.warnIf(shared && low.hasAny(~SQMASK),
             "a submission queue's index is even, and at most " + to_string(SQMASK.value()));
  out.warnIf(
      !shared && !low.hasAny(1) && low > MAX_CAP,
      "a parallelism is at most " + to_string(MAX_CAP.value()) + ", and a worker's index is odd");
  out.warnIf(!shared && fifo && low == 0,
             "only the common pool has a parallelism of 0, and it is LIFO");
}

void explainStatus(std::int64_t word, Explainer& out) {
  const Status status(asInt(word));
  const std::string outcome = status.is(0)                     ? "not done"
                              : status.is(Status::NORMAL)      ? "NORMAL: it completed"
                              : status.is(Status::CANCELLED)   ? "CANCELLED"
                              : status.is(Status::EXCEPTIONAL) ? "EXCEPTIONAL: it threw"
                                                               : "unknown";
  out.field("DONE_MASK", Status::DONE_MASK, outcome);
  out.warnIf(outcome == "unknown", "DONE_MASK is always 0, 8, 12 or 15");
  out.unused(~(Status::DONE_MASK | Status::SIGNAL | Status::SMASK));
  out.flag("SIGNAL", Status::SIGNAL, "a thread has asked to be notified", "no thread has waited");
  out.field("tag", Status::SMASK, "getForkJoinTaskTag() is " + to_string(status.tag()));
}

const char* whyRefused(std::string_view field, std::int64_t value) {
  if (field == "qlock") return "the pool is stopping";
  if (field == "ctl" || field == "runState") return "another thread has changed ctl";
  return field == "scanState" && ScanState(asInt(value)).isScanning()
             ? "another worker is between tasks, and may find the work itself"
             : "a worker that ctl counts is not seen to be busy";
}

constexpr about::Word kWords[] = {{"ctl", 64, explainCtl, ctlInBrief},
                                  {"runState", 32, explainRunState, runStateInBrief},
                                  {"scanState", 32, explainScanState},
                                  {"config", 32, explainConfig},
                                  {"status", 32, explainStatus}};

// clang-format off
constexpr about::Method kMethods[] = {
    {"doExec", running, about::kRunsTask},
    {"doJoin", running}, {"doInvoke", running}, {"setCompletion", running},
    {"get", running}, {"push", running}, {"runWorker", scanning}, {"scan", scanning},
    {"awaitJoin", helping, about::kBeginsJoin | about::kDigs | about::kBlocksInJoin},
    {"helpComplete", helping, about::kHelpsCompleter},
    {"stealOldest", helping, kNoRole, "helpStealer"},
    {"helpQuiescePool", helping, about::kSpins},
    {"tryCompensate", absent, about::kCompensates | about::kAsksToBlock},
    {"tryTerminate", absent, about::kShutsDown},
    {"parkOnce", absent, about::kRetires | about::kTimesItsPark, "awaitWork"},
    {"growArray", absent, about::kGrows},
    {"poll", absent, about::kEmptiesQueue},  // a thief never calls it
    {"confirmQuiescence", terminating, about::kShutsDown, "tryTerminate"},
    {"helpTerminate", terminating, kNoRole, "tryTerminate"},
    {"isEmpty", absent, about::kServesCaller},
    {"findNonEmptyStealQueue", absent, about::kServesCaller},
    {"pollAt", absent, about::kServesCaller},
    {"registerWorker", absent, about::kServesCaller},
    {"claimWorkerIndex", absent, about::kServesCaller, "registerWorker"},
    {"lockRunState", absent, about::kServesCaller},
    {"awaitRunStateLock", absent, about::kServesCaller | about::kWaitsForLock},
    {"unlockRunState", absent, about::kServesCaller},
    {"deregisterWorker", terminating},
    {"addSharedQueue", absent, about::kSetsUp, "externalSubmit"},
    {"initializeWorkQueues", absent, about::kSetsUp, "externalSubmit"},
    // These only say where Java has the code.
    {"tryLockedPush", absent, kNoRole, "externalSubmit"},
    {"countBusyWorkersTwice", absent, kNoRole, "tryCompensate"},
    {"externalTimedAwaitDone", absent, kNoRole, "get"},
    {"findStealer", absent, kNoRole, "helpStealer"},
    {"isIntact", absent, kNoRole, "helpStealer"},
    {"runStolenAndItsForks", absent, kNoRole, "helpStealer"},
    {"signalPush", absent, kNoRole, "push"},
    {"joinOffDeque", absent, kNoRole, "doJoin"},
    {"getFailure", absent, kNoRole, "getException"},
    {"propagateException", absent, kNoRole, "internalPropagateException"},
    {"removeAndExec", absent, kNoRole, "tryRemoveAndExec"},
    {"searchAndExec", absent, kNoRole, "tryRemoveAndExec"},
    {"removeFromRegistry", absent, kNoRole, "deregisterWorker"},
    {"tryReplaceWorker", absent, kNoRole, "deregisterWorker"},
    {"stopQueue", absent, kNoRole, "tryTerminate"},
    {"stealFrom", absent, kNoRole, "scan"},
    {"tryInactivate", absent, kNoRole, "scan"},
    {"awaitSignal", absent, kNoRole, kItsCaller},
    {"releaseTopWaiter", absent, kNoRole, kItsCaller},
    {"tryCountNewWorker", absent, kNoRole, kItsCaller},
    {"tryLockedPop", absent, kNoRole, kItsCaller},
    {"tryPopWaiter", absent, kNoRole, kItsCaller},
    // Several methods share these, and the thread's step before or after tells which it is.
    {"countSteal", absent, kNoRole, "helpQuiescePool, runTask before runTask"},
    {"pollIfNonEmpty", absent, kNoRole,
     "helpQuiescePool, nextTaskFor after pop, nextTaskFor after poll, "
     "helpQuiescePool before helpQuiescePool"},
    {"stealsOfRetiredWorkers", absent, kNoRole, "getStealCount, toString before toString"},
    {"submitterQueue", absent, kNoRole,
     "tryExternalUnpush, commonSubmitterQueue before queueSize, commonSubmitterQueue before peek"}};

// As `Unsafe.objectFieldOffset` gives them on x86-64, with compressed references. `@Contended` puts
// 128 bytes on each side of a pool and of a queue, and nothing between their fields.
constexpr about::Placement kLayout[] = {
    {pool, "runState", 140}, {pool, "ctl", 144}, {pool, "workQueues", 160},
    {pool, "stealCounter", 176},
    {queue, "scanState", 140}, {queue, "stackPred", 144}, {queue, "nsteals", 148},
    {queue, "hint", 152}, {queue, "qlock", 160}, {queue, "base", 164}, {queue, "top", 168},
    {queue, "array", 172}, {queue, "parker", 184}, {queue, "currentJoin", 188},
    {queue, "currentSteal", 192},
    {task, "status", 12}, {task, "pending", 16}};

}  // namespace
}  // namespace description

constinit const about::Description kDescription = {
    .name = "jdk8", .title = "JDK 8", .java = 8, .release = "8u472",
    .invariantPrefix = "J8-", .threadPrefix = "fj8-", .file = __FILE__,
    .hasCompletersAndCommonPool = true,
    .fields = {.ctl = "ctl", .parallelism = "config", .registry = "workQueues", .submissions = "",
               .base = "base", .top = "top", .array = "array", .owner = "owner", .parked = "parker",
               .joinedTask = "currentJoin", .status = "status", .lock = "stealCounter"},
    .parallelism = SMASK, .active = Ctl::AC_MASK, .total = Ctl::TC_MASK, .topWaiter = Ctl::SP_MASK,
    .shutDown = {"runState", RunState::SHUTDOWN}, .stopping = {"runState", RunState::STOP},
    .terminated = {"runState", RunState::TERMINATED},
    .outcome = Status::DONE_MASK, .normal = Status::NORMAL, .cancelled = Status::CANCELLED,
    .exceptional = Status::EXCEPTIONAL, .waiter = Status::SIGNAL,
    .hasSharedQueuesAtEvenIndices = true, .idlesSurplusWorkers = false,
    .onBuriedTask = "digs it out and runs it (tryRemoveAndExec), so it needs no spare.",
    .whyRefused = description::whyRefused,
    .words = description::kWords, .methods = description::kMethods, .layout = description::kLayout,
    .commonPoolName = "ForkJoinPool.commonPool"};
// clang-format on

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
