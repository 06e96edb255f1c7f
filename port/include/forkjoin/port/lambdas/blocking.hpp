// `blocking`: `managedBlock` for a lambda.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/worker_thread.hpp>
#include <forkjoin/port/lambdas/body_task.hpp>

#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

struct SpareLimit {
  int most = 0;
  bool isReached = false;
};

// For a pool that has `spares` more threads than its parallelism, and is about to start another for
// the calling worker. Only a `blocking` with a limit ever says yes. It is no step.
inline bool declinesSpare(Int spares) {
  SpareLimit* const limit = locals().spareLimit;
  if (limit == nullptr || spares < limit->most) return false;
  limit->isReached = true;
  return true;
}

// For a worker inside a hook. Its spare would run the hook too, and in JDK 8 may never come.
inline void forgoSpare() {
  SpareLimit* const limit = locals().spareLimit;
  if (limit != nullptr && isOn(Switch::hookBlocksWithoutSpare)) limit->isReached = true;
}

template <class Pool>
struct Blocking {
  // Calls `callable`, while the pool lets another worker stand in. It starts none for this if it
  // has `maxSpares` threads beyond its parallelism already: the worker then simply blocks.
  template <class F>
  auto operator()(F&& callable, int maxSpares = std::numeric_limits<int>::max()) const {
    if (maxSpares < 0) {
      throw std::invalid_argument("maxSpares must be at least 0, not " + std::to_string(maxSpares));
    }
    if constexpr (checkCall<F>()) {
      Blocker<std::remove_reference_t<F>> blocker(callable, maxSpares);
      {
        const Finally lift([outer = std::exchange(locals().spareLimit, &blocker.limit)] {
          locals().spareLimit = outer;
        });
        Pool::managedBlock(blocker);
      }
      if (!blocker.call.hasReturned()) blocker.call();
      return blocker.call.result();
    } else {
      return NoResult();
    }
  }

 private:
  template <class F>
  struct Blocker final : ManagedBlocker {
    Blocker(F& callable, int maxSpares) : call(callable), limit{.most = maxSpares} {}

    bool isReleasable() override { return limit.isReached; }
    bool block() override {
      locals().spareLimit = nullptr;  // it is not the limit of what the callable itself waits for
      call();
      return true;
    }

    Call<F> call;
    SpareLimit limit;
  };
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
