// What the lambda forms need of a design, beyond Java's API. Each defines these in its forms.cpp.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/integers.hpp>

#include <utility>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class TaskBase>
struct FormSupport {
  // The number of the pool that the calling thread's forks go to. It is no step.
  static int poolOfForks();
  // Whether a thread that joins a task of that pool may run it. It is no step.
  static bool mayRunTasksOf(int pool);
  // Takes tasks that are done already off the ends of the calling thread's queue.
  static void dropFinishedForks();
};

// A task that was run in place may lie under others for good. So once such tasks could be half of a
// long deque, its owner pops everything, and pushes back what is not done.
template <class Pop, class Push>
void sweepNowAndThen(Int queued, Pop pop, Push push) {
  constexpr int kShortDeque = 64;
  if (queued <= kShortDeque || Int(2 * ++locals().claimsSinceSweep) < queued) return;
  locals().claimsSinceSweep = 0;

  std::vector<decltype(pop())> live;
  if (attempt([&] { live.reserve(static_cast<std::size_t>(queued.value())); })) return;
  while (auto task = pop()) {
    if (!task->isDone()) live.push_back(std::move(task));
  }
  // A push can fail only in its signal, when the task is in the deque.
  for (; !live.empty(); live.pop_back()) attempt([&] { push(*live.back()); });
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
