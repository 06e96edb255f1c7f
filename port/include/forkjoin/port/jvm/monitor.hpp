// Java's `synchronized`, `wait` and `notifyAll`. Each back end defines the steps.
#pragma once

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/time.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// A `ReentrantLock` with one `Condition`: a monitor that shares nothing with any other.
class Lock : public Object {
 public:
  Lock() : Object(Kind::other) {}

 private:
  friend class Synchronized;
  [[no_unique_address]] MonitorState state_;
};

// Holds a monitor for a scope. Monitors are not reentrant.
class Synchronized {
 public:
  // An ordinary object has no room for a monitor and borrows one from a table, so while it is held
  // there may be no user code and no second monitor. The object may die before the unlock.
  explicit Synchronized(const Object& object, Site site = Site::here());
  explicit Synchronized(Lock& lock, Site site = Site::here());
  Synchronized(const Synchronized&) = delete;
  Synchronized& operator=(const Synchronized&) = delete;
  ~Synchronized();

  void notifyAll(Site site = Site::here());

  // Returns only when notified, when the time is up, or (with false) when interrupted, which clears
  // the flag. A notification beats an interrupt.
  bool waitQuietly(Long nanos, Site site = Site::here());

  void wait(Long nanos, Site site = Site::here()) {
    if (!waitQuietly(nanos, site)) throw InterruptedException();
  }

  // `Condition.awaitNanos`: returns how much of the time is left.
  Long awaitNanos(Long nanos, Site site = Site::here());

 private:
  [[maybe_unused]] MonitorState* state_ = nullptr;
  [[maybe_unused]] const void* address_ = nullptr;
  [[maybe_unused, no_unique_address]] Identity identity_;
  [[maybe_unused, no_unique_address]] Site site_;
};

// `synchronized (object) { notifyAll(); }`
[[gnu::noinline]] inline void notifyAllOn(const Object& object, Site site = Site::here()) {
  Synchronized(object, site).notifyAll(site);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
