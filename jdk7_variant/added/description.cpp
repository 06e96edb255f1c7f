// This design, as the tools see it. Nothing here is part of the algorithm.
#include "../pool_core.hpp"

#include <forkjoin/port/base/description.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {
namespace description {
namespace {

using about::Explainer;
using about::kItsCaller;
using about::kNoRole;
using std::to_string;
using enum about::Activity;
using enum port::Kind;

constexpr Int kReleases = EventCount::E_MASK & ~SMASK;
constexpr Int kSequence = -(ScanGuard::SG_UNIT << 1);

Int asInt(std::int64_t word) { return Long(word).toInt(); }

// For `ctl` too, whose lower half is an event count.
std::string indexIn(std::int64_t word) {
  return to_string(EventCount(asInt(word)).poolIndex().value());
}

void checkIndex(EventCount name, Explainer& out) {
  out.warnIf(!name.isNone() && name.poolIndex() > MAX_ID,
             "a worker's index is never above " + to_string(MAX_ID.value()));
}

void explainCtl(std::int64_t word, Explainer& out) {
  const Ctl ctl(word);
  out.counts(false, MAX_ID.value());
  out.flag("ST", Ctl::STOP_BIT, "the pool is terminating", "the pool is not terminating");
  out.field("EC", kReleases, "the top idle worker's count of wake-ups");
  out.field("ID", SMASK,
            ctl.hasWaiter()
                ? "the worker at index " + indexIn(word) + " is on top of the idle stack"
                : "no worker is idle");
  checkIndex(ctl.topWaiter().masked(), out);
  out.warnIf(out.isParallelismZero(), "a JDK 7 pool never has a parallelism of 0");
}

std::string ctlInBrief(std::int64_t word) {
  const std::string stop = Ctl(word).isStopping() ? "STOP, " : "";
  if (!Ctl(word).hasWaiter()) return stop + "no waiter";
  return stop + "top waiter at index " + indexIn(word) + ", version " +
         to_string(about::Mask(kReleases).in(word));
}

void explainEventCount(std::int64_t word, Explainer& out) {
  // terminateWaiters does not mask the bit off when it copies ctl.
  if (Ctl(word).isStopping()) out.field("ST", Ctl::STOP_BIT, "released by the pool's termination");
  out.field("EC", kReleases, "times released from the idle stack, modulo 32768");
  out.field("ID", SMASK,
            word == 0 ? "the worker is still being constructed"
                      : "the worker at index " + indexIn(word) + ", complemented");
  checkIndex(EventCount(asInt(word)), out);
}

void explainScanGuard(std::int64_t word, Explainer& out) {
  const Int mask = ScanGuard(asInt(word)).mask();
  out.field("sequence", kSequence, "advances as workers change, so that a scan can notice");
  out.flag("SG_UNIT", ScanGuard::SG_UNIT, "the workers array is locked",
           "the workers array is not locked");
  out.field("mask", SMASK, "scans cover workers 0 to " + to_string(mask.value()));
  out.warnIf(mask.hasAny(mask + 1), "the mask is always a power of two less 1");
  out.warnIf(mask > MAX_ID, "the mask is never above " + to_string(MAX_ID.value()));
}

std::string scanGuardInBrief(std::int64_t word) {
  const ScanGuard guard(asInt(word));
  return "scans cover 0 to " + to_string(guard.mask().value()) +
         (guard.isLocked() ? ", locked" : ", unlocked") + ", version " +
         to_string(about::Mask(kSequence).in(word));
}

std::string shutdownInBrief(std::int64_t word) {
  return word != 0 ? "refuses submissions" : "takes submissions";
}

void explainStatus(std::int64_t word, Explainer& out) {
  const Status status(asInt(word));
  const std::string meaning = status == Status() ? "not done"
                              : status == Status::SIGNAL
                                  ? "SIGNAL: not done, and a thread has asked to be notified"
                              : status == Status::NORMAL      ? "NORMAL: it completed"
                              : status == Status::CANCELLED   ? "CANCELLED"
                              : status == Status::EXCEPTIONAL ? "EXCEPTIONAL: it threw"
                                                              : "unknown";
  out.signedField("status", Int(-1), meaning);
  out.warnIf(meaning == "unknown", "a JDK 7 status is always from -3 to 1");
}

const char* whyRefused(std::string_view /*field*/, std::int64_t /*value*/) {
  return "another thread changed ctl first, or the pool is stopping or has its most threads";
}

constexpr about::Word kWords[] = {{"ctl", 64, explainCtl, ctlInBrief},
                                  {"eventCount", 32, explainEventCount},
                                  {"scanGuard", 32, explainScanGuard, scanGuardInBrief},
                                  {"shutdown", 1, nullptr, shutdownInBrief},
                                  {"status", 32, explainStatus}};

// clang-format off
constexpr about::Method kMethods[] = {
    {"doExec", running, about::kRunsTask}, {"doInvoke", running, about::kRunsTask},
    {"doJoin", running}, {"setCompletion", running},
    {"get", running}, {"pushTask", running}, {"work", scanning}, {"scan", scanning},
    {"joinTask", helping, about::kBeginsJoin},
    {"tryAwaitJoin", helping, about::kBlocksInJoin},
    {"timedAwaitJoin", helping, about::kBlocksInTimedGet},
    {"helpOneStealer", helping, kNoRole, "helpJoinTask"},
    {"helpQuiescePool", helping, about::kSpins},
    {"tryPreBlock", absent, about::kAsksToBlock},
    {"tryTerminate", absent, about::kShutsDown},
    {"tryPreBlockOnce", absent, about::kCompensates, "tryPreBlock"},
    {"idleAwaitWork", absent, about::kRetires},
    {"grow", absent, about::kGrows, "growQueue, growSubmissionQueue after addSubmission"},
    {"deqTask", absent, about::kTakesForCaller},
    {"cancelQueuedTasks", absent, about::kEmptiesQueue, "cancelTasks"},
    {"drainTasksTo", absent, about::kEmptiesQueue},
    {"ForkJoinWorkerThread", absent, about::kServesCaller},
    {"registerWorker", absent, about::kServesCaller},
    {"helpWhileRegistryIsLocked", absent, about::kServesCaller | about::kWaitsForLock,
     "registerWorker"},
    {"placeInRegistry", absent, about::kServesCaller, "registerWorker"},
    {"deregisterWorker", terminating},
    // These only say where Java has the code.
    {"allocateQueue", absent, kNoRole, "onStart"},
    {"execLocalTasks", absent, kNoRole, "execTask"},
    {"execOrAwaitFor", absent, kNoRole, "get"},
    {"findStealer", absent, kNoRole, "helpJoinTask"},
    {"findVictim", absent, kNoRole, "helpQuiescePool"},
    {"joinOffDeque", absent, kNoRole, "doJoin"},
    {"getFailure", absent, kNoRole, "getException"},
    {"publishStealCount", absent, kNoRole, "tryAwaitWork"},
    {"rescan", absent, kNoRole, "tryAwaitWork"},
    {"stealFrom", absent, kNoRole, "scan"},
    {"tryRunSubmission", absent, kNoRole, "scan"},
    {"tryRemoveFromRegistry", absent, kNoRole, "deregisterWorker"},
    {"tryAddSteals", absent, kNoRole, kItsCaller},
    {"tryPopWaiter", absent, kNoRole, kItsCaller},
    // Several methods share these, and the thread's step before or after tells which it is.
    {"stealAndExec", absent, kNoRole,
     "helpJoinTask, tryDeqAndExec after tryDeqAndExec, tryDeqAndExec before tryDeqAndExec"},
    {"tryUncountWorker", absent, kNoRole, "addWorker, deregisterWorker after deregisterWorker"}};

// As `Unsafe.objectFieldOffset` gives them on x86-64, with compressed references. A worker's fields
// follow those of `Thread`, and nothing is padded.
constexpr about::Placement kLayout[] = {
    {pool, "stealCount", 16}, {pool, "ctl", 24}, {pool, "queueBase", 32}, {pool, "queueTop", 36},
    {pool, "quiescerCount", 40}, {pool, "blockedCount", 44}, {pool, "nextWorkerNumber", 48},
    {pool, "scanGuard", 56}, {pool, "shutdown", 60}, {pool, "workers", 64},
    {pool, "submissionQueue", 68},
    {thread, "queueTop", 104}, {thread, "queueBase", 108}, {thread, "stealHint", 112},
    {thread, "nextWait", 120}, {thread, "eventCount", 124}, {thread, "terminate", 136},
    {thread, "parked", 137}, {thread, "queue", 140}, {thread, "currentSteal", 148},
    {thread, "currentJoin", 152},
    {task, "status", 12}};

}  // namespace
}  // namespace description

constinit const about::Description kDescription = {
    .name = "jdk7", .title = "JDK 7", .java = 7, .release = "7u161",
    .invariantPrefix = "J7-", .threadPrefix = "fj7-", .file = __FILE__,
    .hasCompletersAndCommonPool = false,
    .fields = {.ctl = "ctl", .parallelism = "parallelism", .registry = "workers",
               .submissions = "submissionQueue", .base = "queueBase", .top = "queueTop",
               .array = "queue", .owner = "thread", .parked = "parked", .joinedTask = "currentJoin",
               .status = "status", .lock = "submissionLock"},
    .parallelism = SMASK, .active = Ctl::AC_MASK, .total = Ctl::TC_MASK,
    .topWaiter = EventCount::E_MASK,
    .shutDown = {"shutdown", Int(1)}, .stopping = {"ctl", Ctl::STOP_BIT}, .terminated = {"", Int()},
    .outcome = Int(-1), .normal = Status::NORMAL.bits(), .cancelled = Status::CANCELLED.bits(),
    .exceptional = Status::EXCEPTIONAL.bits(), .waiter = Status::SIGNAL.bits(),
    .hasSharedQueuesAtEvenIndices = false, .idlesSurplusWorkers = true,
    .onBuriedTask = "can take only the top one (localHelpJoinTask), so it blocks.",
    .whyRefused = description::whyRefused,
    .words = description::kWords, .methods = description::kMethods, .layout = description::kLayout};
// clang-format on

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7
