// Bounds the attempts to replace workers that never get as far as a scan. Nothing here is a step.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class FailedStarts {
 public:
  static constexpr int kMostInARow = 32;

  // Counts one. Says no at the last of a row, and then begins another row.
  [[nodiscard]] bool mayStartAgain() {
    return (count_.fetch_add(1, std::memory_order_relaxed) + 1) % kMostInARow != 0;
  }
  void workerHasStarted() { count_.store(0, std::memory_order_relaxed); }
  // Whether one has failed since the last that started.
  [[nodiscard]] bool any() const { return count_.load(std::memory_order_relaxed) != 0; }

 private:
  std::atomic<unsigned> count_{0};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
