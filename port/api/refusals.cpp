#include <forkjoin/port/api/refusals.hpp>

#include <forkjoin/exceptions.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

void requireParallelism(int parallelism, Int limit) {
  if (parallelism > 0 && parallelism <= limit) return;
  throw std::invalid_argument("parallelism must be between 1 and " + std::to_string(limit.value()) +
                              ", not " + std::to_string(parallelism));
}

void throwEmptyFactory() { throw std::invalid_argument("the thread factory is empty"); }

void throwUnusableWorker() {
  throw std::invalid_argument(
      "the thread factory must return a new worker, made with make<T>(pool) for the given pool");
}

void throwNullTask() { throw std::invalid_argument("the task is null"); }

void throwShutDown() { throw RejectedExecutionException("the pool has been shut down"); }

void throwQueueFull(Int capacity) {
  throw RejectedExecutionException("the queue has reached its capacity of " +
                                   std::to_string(capacity.value()) + " tasks");
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
