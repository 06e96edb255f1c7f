// The one place where tests get a pool, so that each runs in both modes and under the watchdog.
#pragma once

#include "outcome.hpp"
#include "variant.hpp"
#include "watchdog.hpp"

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>

namespace conformance {

// For a test that has to own the pool object itself.
fj::PoolOptions inCurrentMode(fj::PoolOptions options);

// Stands in for a worker's hook. Workers are numbered from 1, and `base` is the inherited hook.
using Hook = std::function<void(int worker, const Body& base)>;

struct PoolSetup {
  int parallelism = 1;
  bool asyncMode = false;
  // Asked at each call of the factory, from 1. False makes it return null.
  std::function<bool(int call)> admit = nullptr;
  Hook onStart = nullptr;
  Hook onTermination = nullptr;
  std::size_t stackSize = 0;
};

// A pool with a counting factory and a recording handler.
class TestPool {
 public:
  explicit TestPool(PoolSetup setup);

  fj::ForkJoinPool* operator->() { return &*pool_; }
  fj::ForkJoinPool& operator*() { return *pool_; }

  [[nodiscard]] int factoryCalls() const { return factoryCalls_; }
  [[nodiscard]] int threadsCreated() const { return threadsCreated_; }
  [[nodiscard]] Texts handled() const { return handled_.entries(); }
  // What each call of `onTermination` was given.
  [[nodiscard]] Texts terminations() const { return terminations_.entries(); }

  // Whether `blocked` workers wait on something and all others are parked with no wake-up on its
  // way. Nothing more happens then, which a sleep could only make likely.
  [[nodiscard]] bool isAtRest(int blocked) const;
  void awaitRest(int blocked = 0) const;

  // The getters' view, as "shutdown:true,terminating:false,terminated:false".
  [[nodiscard]] std::string lifecycle() const;
  // The bracketed part of `toString`.
  [[nodiscard]] std::string summary() const;
  [[nodiscard]] std::string ctl() const;

 private:
  class Worker;

  Ref<fj::ForkJoinWorkerThread> newWorker(fj::ForkJoinPool& pool);

  const PoolSetup setup_;
  std::atomic<int> factoryCalls_{0};
  std::atomic<int> threadsCreated_{0};
  Log handled_;
  Log terminations_;
  // Outlives the pool object, since a destructor is a likely place to hang.
  Ref<fj::PoolCore> core_;
  std::optional<Watched> watched_;
  std::optional<fj::ForkJoinPool> pool_;
};

std::string hex(std::uint64_t bits, int digits);

}  // namespace conformance
