// What the JVM supplied and each back end defines: threads, parking, interrupts, time and chance.
// Whatever takes a `Site` is a step.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/runnable.hpp>
#include <forkjoin/port/jvm/thread_record.hpp>
#include <forkjoin/port/jvm/time.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

enum class ThreadState : std::uint8_t {
  unstarted,
  runnable,
  waiting,  // parked, or in a monitor, latch, mutex, sleep or join; `std::` blocking is not seen
  terminated,
};

Ref<ThreadRecord> newThread();

// A thread that the port did not start gets its record at the first call, even with no heap left.
ThreadRecord& currentThread();

// What a thread would inherit if the caller started it now: its signal mask, affinity and so on.
std::shared_ptr<const ThreadSettings> captureThreadSettings();

// Takes effect at once, or when the thread starts.
void setOsName(ThreadRecord& thread, std::string_view name) noexcept;

// Throws `std::system_error` if there is no thread to be had. A `stackSize` of 0 is the default.
void startThread(ThreadRecord& thread, Runnable body, std::size_t stackSize,
                 Site site = Site::here());

// Waits, uninterruptibly, for the thread's body to end.
void joinThread(ThreadRecord& thread, Site site = Site::here());

// Exactly one of these two frees a started thread's stack. `reapThread` waits for its last
// thread-local destructor, so the body must have ended or be about to.
void reapThread(ThreadRecord& thread) noexcept;
void detachThread(ThreadRecord& thread) noexcept;

// Waits for this thread's one permit. May return early, and does at once while it is interrupted.
void park(Long nanos, Site site = Site::here());
void unpark(ThreadRecord& thread, Site site = Site::here());

void interrupt(ThreadRecord& thread, Site site = Site::here());
bool isInterrupted(const ThreadRecord& thread, Site site = Site::here());
// Java's `Thread.interrupted()`: reads this thread's flag and clears it.
bool clearInterrupt(Site site = Site::here());

ThreadState threadState(const ThreadRecord& thread, Site site = Site::here());
ThreadState inspectThreadState(const ThreadRecord& thread);
void yield(Site site = Site::here());

// If the thread is parked with no permit, a number that differs for each of its parks.
std::optional<std::uint64_t> parkTicket(const ThreadRecord& thread);

// Waits for a condition on the port's own bookkeeping. `holds` makes no steps.
void awaitCondition(const std::function<bool()>& holds, Site site = Site::here());

Long nanoTime(Site site = Site::here());

enum class RandomUse : std::uint8_t { probe, secondary, seed };
Int nextRandom(RandomUse use, Site site = Site::here());

// The smaller of the affinity mask and the cgroup quota, and at least 1.
int availableProcessors();

// What becomes of an exception that left a thread with no handler.
void reportUncaught(const std::string& threadName, const std::exception_ptr& exception) noexcept;

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
