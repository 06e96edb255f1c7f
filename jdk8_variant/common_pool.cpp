// The pool that exists without being asked for.
#include "pool_core.hpp"

#include <forkjoin/port/jvm/environment.hpp>

#include <algorithm>
#include <stdexcept>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {
namespace {

port::SetOnce<CommonPoolOptions>& commonPoolOptions() {  // helper
  return port::singleton<port::SetOnce<CommonPoolOptions>>();
}

// The thread that joins is expected to work too, so it counts as one of the processors.
Ref<PoolCore> makeCommonPool() {
  CommonPoolOptions given = commonPoolOptions().read();
  if (!given.parallelism) {
    given.parallelism = port::integerFromEnvironment("FORKJOIN_COMMON_PARALLELISM");
  }
  if (!given.exact) given.exact = port::flagFromEnvironment("FORKJOIN_COMMON_EXACT");

  const int parallelism =
      given.parallelism ? *given.parallelism : std::max(availableProcessors() - 1, 1);
  auto pool = make<PoolCore>(PoolOptions{.parallelism = std::min(parallelism, MAX_CAP.value()),
                                         .factory = std::move(given.factory),
                                         .handler = std::move(given.handler),
                                         .stackSize = given.stackSize,
                                         .exact = given.exact.value_or(false)},
                             PoolCore::kCommonPoolNumber);
  pool->threads->abandon();
  return pool;
}

struct CommonPool {
  const Ref<PoolCore> core = makeCommonPool();
};

}  // namespace

PoolCore& PoolCore::common() {
  return port::Lineage<PoolCore>::current(*port::singleton<CommonPool>().core);
}

ForkJoinPool& ForkJoinPool::commonPool() { return PoolCore::common().standIn; }

int ForkJoinPool::getCommonPoolParallelism() { return commonPool().getParallelism(); }

void ForkJoinPool::configureCommonPool(CommonPoolOptions options) {  // helper
  if (options.parallelism.value_or(0) != 0) port::requireParallelism(*options.parallelism, MAX_CAP);
  if (!options.factory) port::throwEmptyFactory();
  if (!commonPoolOptions().trySet(std::move(options))) {
    throw std::logic_error(
        "the common pool is already in use: configure it before any fork, join or get off a "
        "worker");
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8
