// What both pools throw when they are asked for something that cannot be done.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/memory/ref.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Throws `std::invalid_argument` unless 1 <= parallelism <= limit.
void requireParallelism(int parallelism, Int limit);
[[noreturn]] void throwEmptyFactory();
[[noreturn]] void throwUnusableWorker();
[[noreturn]] void throwNullTask();
[[noreturn]] void throwShutDown();
[[noreturn]] void throwQueueFull(Int capacity);

template <class Task>
Ref<Task> checkedTask(Ref<Task> task) {
  if (!task) throwNullTask();
  requireMade(*task);
  return task;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
