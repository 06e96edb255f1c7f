// The topics about how a pool is made and shut down.
#include "examples.hpp"

#include <forkjoin/semaphore.hpp>

namespace {

std::string asyncMode(bool isWrong) {
  fj::PoolOptions options;
  if (isWrong) {  // async-mode
    // Wrong for events that nobody joins: a worker runs its newest first, so old ones can starve.
    options = {.parallelism = 1};
  } else {
    // Right: with asyncMode, a worker runs its own oldest first.
    options = {.parallelism = 1, .asyncMode = true};
  }
  std::string order;
  forkjoin::Latch handled(3);
  const auto handle = [&](char event) {
    order += event;
    handled.countDown();
  };
  fj::ForkJoinPool pool(options);
  pool.execute([&] {
    for (const char event : {'a', 'b', 'c'}) {
      fj::ForkJoinTaskBase::adapt([&handle, event] { handle(event); })->fork();
    }
  });
  await(handled);
  return order;
}

std::string threadFactory(bool isWrong) {
  forkjoin::Semaphore budget(0);
  fj::PoolOptions options;
  const auto makeWorker = options.factory;
  if (isWrong) {  // thread-factory
    // Wrong: once the budget is spent, the pool accepts tasks that it may never run.
    options.factory = [&](fj::ForkJoinPool& pool) {
      return budget.try_acquire() ? makeWorker(pool) : nullptr;
    };
  } else {
    // Right: ask for fewer workers, and refuse none.
    options.parallelism = 2;
  }
  fj::ForkJoinPool pool(options);
  return runsNewTask(pool, !isWrong);
}

std::string shutdownRace(bool isWrong) {
  forkjoin::Latch shutDown(1);
  forkjoin::Latch ran(1);
  fj::ForkJoinPool pool(1);
  forkjoin::Thread submitter([&] {
    happens(shutDown, isWrong);
    try {
      pool.execute([&] { ran.countDown(); });
    } catch (const forkjoin::RejectedExecutionException&) {
      return;
    }
  });
  if (isWrong) {  // shutdown-race
    // Wrong: the submitter may still be inside execute or submit.
    pool.shutdown();
  } else {
    // Right: wait until it has ended.
    submitter.join();
    pool.shutdown();
  }
  shutDown.countDown();
  return happens(ran, !isWrong) ? "the task runs" : "the task never runs";
}

}  // namespace

Examples poolExamples() {
  return {
      {"asyncMode", asyncMode}, {"threadFactory", threadFactory}, {"shutdownRace", shutdownRace}};
}
