// What a pool is called, and how it prints.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// 1 for the first pool of each design in the process.
template <class Pool>
int nextPoolNumber() {
  struct Numbers {
    Atomic<int> last{};
  };
  return (Int(singleton<Numbers>().last.fetch_add(1)) + 1).value();
}

// The figures of a pool's `toString`.
struct PoolSummary {
  const char* level = "";
  Int parallelism;
  Int size;
  Int active;
  Int running;
  Long steals;
  Long tasks;
  Long submissions;

  [[nodiscard]] std::string format(const std::string& poolName) const;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
