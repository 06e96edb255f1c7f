// Fork and join for lambdas, which Java does not have. port/ has the one implementation.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk7/pool.hpp>
#include <forkjoin/port/lambdas/blocking.hpp>
#include <forkjoin/port/lambdas/parallel.hpp>
#include <forkjoin/port/lambdas/task_group.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk7 {

inline constexpr port::ParallelInvoke<ForkJoinTaskBase> parallelInvoke{};
inline constexpr port::ParallelFor<ForkJoinTaskBase> parallelFor{};
inline constexpr port::ParallelReduce<ForkJoinTaskBase> parallelReduce{};
inline constexpr port::Blocking<ForkJoinPool> blocking{};
using TaskGroup = port::TaskGroup<ForkJoinTaskBase>;
using port::isCancelled;

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk7

#include <forkjoin/port/base/epilogue.hpp>
