// What a pool and the lambda forms on its workers tell each other. Nothing here is a step.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <atomic>
#include <cstddef>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Raised for as long as a scope that has failed, or a pool that has been stopped, exists anywhere.
// Until then no form has a reason to look for either.
class Alarm {
 public:
  // A simulation always looks, since an abandoned one may have left the alarm raised.
  static bool isRaised() { return kMakesSteps || reasons.load(std::memory_order_relaxed) != 0; }
  static void raise() { reasons.fetch_add(1, std::memory_order_relaxed); }
  static void lower() { reasons.fetch_sub(1, std::memory_order_relaxed); }

 private:
  static std::atomic<std::size_t> reasons;
};

struct PoolFlags {
  PoolFlags() = default;
  PoolFlags(const PoolFlags&) = delete;
  PoolFlags& operator=(const PoolFlags&) = delete;
  ~PoolFlags() {
    if (isStopped.load(std::memory_order_relaxed)) Alarm::lower();
  }

  void stop() {
    Alarm::raise();
    if (isStopped.exchange(true)) Alarm::lower();
  }

  // For `helpQuiesce`: whether each of these `active` workers is only waiting.
  [[nodiscard]] bool areAllWaiting(Int active) const {
    const Int waiting = hiddenWaits.load(std::memory_order_relaxed);
    return waiting > 0 && active <= waiting && isOn(Switch::quiesceOverlooksHiddenWaits);
  }

  Atomic<bool> isStopped{false};  // by `shutdownNow`
  Atomic<int> hiddenWaits{0};
};

// Whether the calling thread is a worker of a pool that `shutdownNow` has stopped.
inline bool isOwnPoolStopped() {
  const PoolFlags* const pool = locals().poolFlags;
  return pool != nullptr && pool->isStopped.load(std::memory_order_relaxed) &&
         isOn(Switch::formsHeedStop);
}

// Marks a wait during which the pool goes on counting the calling worker as active.
class HiddenWait {
 public:
  HiddenWait() {
    if (pool_ != nullptr) pool_->hiddenWaits.fetch_add(1, std::memory_order_relaxed);
  }
  HiddenWait(const HiddenWait&) = delete;
  HiddenWait& operator=(const HiddenWait&) = delete;
  ~HiddenWait() {
    if (pool_ != nullptr) pool_->hiddenWaits.fetch_sub(1, std::memory_order_relaxed);
  }

 private:
  PoolFlags* const pool_ = locals().poolFlags;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
