// Each allocation of a program fails in turn: alone, and then with all that follow it. The program
// must end, and each task that the pool accepted must end while the pool is still there.
#include "support/heap.hpp"
#include "support/scenario.hpp"

#include <forkjoin/port/base/finally.hpp>

#include <array>
#include <cstdlib>
#include <mutex>
#include <ostream>
#include <thread>

namespace conformance {
namespace {

// One run of a program. Its own bookkeeping allocates nothing. The pool is a repaired one in either
// mode, since the JDKs do hang.
class Starved {
 public:
  fj::ForkJoinPool& open(int parallelism) {
    const auto ignore = [](fj::ForkJoinWorkerThread& /*worker*/, const std::exception_ptr&) {};
    return pool_.emplace(fj::PoolOptions{.parallelism = parallelism, .handler = ignore});
  }

  Ref<Task> submit(const Body& body) { return accept(pool_->submit(body)); }
  Ref<Task> fork(const Body& body) {
    const Ref<Task> task = Task::adapt(body);
    task->fork();
    return accept(task);
  }
  Ref<Task> accept(const Ref<Task>& task) {
    const std::lock_guard lock(mutex_);
    return accepted_.at(count_++) = task;
  }

  void finish() {
    gate.countDown();
    eventually([this] {
      const std::lock_guard lock(mutex_);
      return std::all_of(accepted_.begin(), accepted_.begin() + count_,
                         [](const Ref<Task>& task) { return task->isDone(); });
    });
    pool_.reset();
    for (const Ref<Task>& task : accepted_) EXPECT_TRUE(!task || task->isDone());
  }

  Latch gate;

 private:
  std::mutex mutex_;
  std::array<Ref<Task>, 64> accepted_;
  std::size_t count_ = 0;
  std::optional<fj::ForkJoinPool> pool_;
};

void nothing() {}

void forkTree(Starved& run, int depth) {
  if (depth == 0) return;
  const Body half = [&run, depth] { forkTree(run, depth - 1); };
  const Ref<Task> older = run.fork(half);
  const Ref<Task> newer = run.fork(half);
  older->join();
  newer->join();
}

void buriedJoins(Starved& run) {
  run.open(1);
  run.submit([&run] { forkTree(run, 2); });
}

void stolenJoins(Starved& run) {
  run.open(3);
  run.submit([&run] { forkTree(run, 3); })->join();
}

void blockerAndOpener(Starved& run) {
  run.open(1);
  run.submit([&run] {
    managedBlock([&run] { return run.gate.getCount() == 0; },
                 [&run] {
                   run.gate.awaitUninterruptibly();
                   return true;
                 });
  });
  awaitDone(run.submit([&run] { run.gate.countDown(); }));
}

void racingSubmitters(Starved& run) {
  run.open(1);
  const auto submitSome = [&run] {
    for (int i = 0; i < 10; ++i) port::attempt([&] { run.submit(nothing); });
  };
  std::thread other(submitSome);
  submitSome();
  other.join();
}

// On JDK 8 the exception ends the worker, which has to be replaced.
void throwingRunnable(Starved& run) {
  fj::ForkJoinPool& pool = run.open(1);
  run.submit([&run] { run.gate.awaitUninterruptibly(); });
  pool.execute(Body(boom));
  run.submit(nothing);
}

void invokeAllAndAny(Starved& run) {
  fj::ForkJoinPool& pool = run.open(2);
  const std::vector<Body> bodies = {nothing, nothing, boom};
  for (const auto& future : pool.invokeAll(bodies)) run.accept(future);
  for (const auto& future : pool.invokeAll(bodies, kLong)) run.accept(future);
  pool.invokeAny(bodies);
}

void invokeAndWait(Starved& run) {
  run.open(2);
  run.submit([] {
    Task::invokeAllAndWait(Task::adapt(Body(nothing)), Task::adapt(Body(boom)),
                           Task::adapt(Body(nothing)));
  });
}

void stopWhileBusy(Starved& run) {
  fj::ForkJoinPool& pool = run.open(2);
  for (int i = 0; i < 3; ++i) run.submit([&run] { forkTree(run, 2); });
  pool.shutdownNow();
}

// A body that runs after its call has ended finds `isOpen` false, or its frame gone.
void whileOpen(const std::function<void(const Body&)>& call) {
  std::atomic<bool> isOpen{true};
  const port::Finally close([&] { isOpen = false; });
  call([&] {
    if (!isOpen) std::abort();
  });
}

void lambdaLoops(Starved& run) {
  run.open(3).invoke([] {
    whileOpen([](const Body& body) {
      const auto loop = [&] { fj::parallelFor(0, 4, [&](int /*index*/) { body(); }); };
      fj::parallelInvoke(loop, loop, body);
    });
  });
}

void lambdaGroups(Starved& run) {
  run.open(2).invoke([] {
    whileOpen([](const Body& body) {
      fj::TaskGroup outer;
      for (int i = 0; i < 2; ++i) {
        outer.fork([&] {
          fj::TaskGroup inner;
          inner.fork(body);
          fj::blocking(body, 1);
          outer.fork(body);
          inner.join();
        });
      }
      outer.join();
    });
  });
}

void failingLambdas(Starved& run) {
  run.open(2).invoke(
      [] { whileOpen([](const Body& body) { fj::parallelInvoke(body, boom, body); }); });
}

struct StarvedProgram {
  const char* name;
  void (*run)(Starved&);
};

void PrintTo(const StarvedProgram& program, std::ostream* out) { *out << program.name; }

class FailedAllocation : public testing::TestWithParam<StarvedProgram> {
 protected:
  // Returns how many of the runs had a failure.
  static long failEach(ProcessAllocationLimit::Failures failures) {
    for (long allowed = 0;; ++allowed) {
      feedWatchdog(GetParam().name + (" after " + show(allowed) + " allocations"), kLong);
      Starved run;
      const ProcessAllocationLimit limit(allowed, failures);
      port::attempt([&] { GetParam().run(run); });
      run.finish();
      if (!limit.wasReached()) return allowed;
    }
  }
};

TEST_P(FailedAllocation, OneFailureLeavesNoTaskPending) {
  EXPECT_GT(failEach(ProcessAllocationLimit::Failures::one), 10);
}

TEST_P(FailedAllocation, NorDoesRunningOutForGood) {
  EXPECT_GT(failEach(ProcessAllocationLimit::Failures::all), 10);
}

INSTANTIATE_TEST_SUITE_P(Programs, FailedAllocation,
                         testing::Values(StarvedProgram{"buriedJoins", buriedJoins},
                                         StarvedProgram{"stolenJoins", stolenJoins},
                                         StarvedProgram{"blockerAndOpener", blockerAndOpener},
                                         StarvedProgram{"racingSubmitters", racingSubmitters},
                                         StarvedProgram{"throwingRunnable", throwingRunnable},
                                         StarvedProgram{"invokeAllAndAny", invokeAllAndAny},
                                         StarvedProgram{"invokeAndWait", invokeAndWait},
                                         StarvedProgram{"stopWhileBusy", stopWhileBusy},
                                         StarvedProgram{"lambdaLoops", lambdaLoops},
                                         StarvedProgram{"lambdaGroups", lambdaGroups},
                                         StarvedProgram{"failingLambdas", failingLambdas}));

}  // namespace
}  // namespace conformance
