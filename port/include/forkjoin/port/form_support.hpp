// What the lambda forms need of a design, beyond Java's API. Each defines these in its forms.cpp.
#pragma once

#include <forkjoin/port/backend.hpp>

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

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
