// A lock for a few instructions at a time, which costs one locked instruction where a mutex costs
// two. As under a pin, there is no step and no user code while it is held.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/counted_word.hpp>

#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class BriefLock {
 public:
  void lock() noexcept {
    for (unsigned attempt = 0; isHeld_.exchange(true, std::memory_order_acquire); ++attempt) {
      waitForUnpin(attempt);
    }
  }
  // The next holder may destroy the lock at once.
  void unlock() noexcept { isHeld_.store(false, std::memory_order_release); }

 private:
  Atomic<bool> isHeld_{false};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
