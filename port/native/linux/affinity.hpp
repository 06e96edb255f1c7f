// The processors that a thread may run on.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <pthread.h>
#include <sched.h>

#include <array>
#include <optional>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

struct Affinity {
  static std::optional<Affinity> of(pthread_t thread) {
    Affinity affinity;
    const int error = pthread_getaffinity_np(thread, sizeof affinity.sets, affinity.sets.data());
    return error == 0 ? std::optional(affinity) : std::nullopt;
  }
  [[nodiscard]] int count() const { return CPU_COUNT_S(sizeof sets, sets.data()); }
  bool operator==(const Affinity& other) const {
    return CPU_EQUAL_S(sizeof sets, sets.data(), other.sets.data());
  }

  std::array<cpu_set_t, 16> sets{};  // room for 16,384 processors
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
