// The two per-thread random values that a design may borrow from `ThreadLocalRandom`.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/runtime.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The hash that picks this thread's submission queue, or 0 before `initProbe`.
inline Int getProbe() {
  const ThreadRecord* const thread = locals().thread;
  return thread == nullptr ? Int(0) : thread->probe;
}

inline Int initProbe(Site site = Site::here()) {
  ThreadRecord& thread = currentThread();
  thread.probe = nextRandom(RandomUse::probe, site);
  return thread.probe;
}

inline Int advanceProbe(Int probe) {
  ThreadRecord& thread = currentThread();
  thread.probe = xorshift(probe);
  return thread.probe;
}

// As in Java, a thread's first call also gives it a new probe.
inline Int nextSecondarySeed(Site site = Site::here()) {
  ThreadRecord& thread = currentThread();
  if (thread.secondarySeed == 0) {
    initProbe(site);
    const Int seed = nextRandom(RandomUse::secondary, site);
    thread.secondarySeed = seed == 0 ? Int(1) : seed;
  } else {
    thread.secondarySeed = xorshift(thread.secondarySeed);
  }
  return thread.secondarySeed;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
