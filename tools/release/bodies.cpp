// The library's own paths, which no scenario reaches. Released tokens depend on every line here, so
// a release may add a body, and never changes one.
#include "bodies.hpp"

#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>

#include <chrono>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace {

using std::chrono_literals::operator""ms;
using Callables = std::vector<std::function<int()>>;

int fail() { throw std::runtime_error("on purpose"); }
int one() { return 1; }
int slow() {
  forkjoin::Thread::sleep(5ms);
  return 2;
}

template <class Body>
void ignoringFailure(Body body) {
  try {
    body();
  } catch (const std::runtime_error&) {
    forkjoin::Thread::yield();  // a step, so that the digest shows that it threw
  }
}

template <class Pool, class Options, class Task, class Group, const auto& parallelInvoke,
          const auto& parallelFor, const auto& parallelReduce>
struct Programs {
  static void invokeAny(Pool& pool) { pool.invokeAny(Callables{fail, slow, one}); }

  static void invokeAnyStopped(Pool& pool) {
    const forkjoin::Thread stopper([&] { pool.shutdownNow(); });
    ignoringFailure([&] { pool.invokeAny(Callables{slow, one, one}); });
  }

  static void timeouts(Pool& pool) {
    pool.invokeAll(Callables{one, slow, fail}, 2ms);
    ignoringFailure([&] { pool.invokeAny(Callables{slow, slow}, 1ms); });
  }

  static void invokeAllAndWait(Pool& pool) {
    const auto root = [] {
      Task::invokeAllAndWait(Task::adapt(one), Task::adapt(slow));
      Task::invokeAllAndWait(Task::adapt(fail), Task::adapt(slow), Task::adapt(one));
    };
    ignoringFailure([&] { pool.submit(root)->get(); });
  }

  static void destructor(Pool& pool) {
    pool.execute([] { Task::adapt(slow)->fork(); });
    pool.submit(one);
    pool.submit(fail);
  }

  static void threads(Pool& pool) {
    forkjoin::Mutex mutex;
    forkjoin::Latch latch(2);
    const auto arrive = [&] {
      const std::lock_guard lock(mutex);
      latch.countDown();
    };
    const auto task = pool.submit(arrive);
    const forkjoin::Thread other([&] {
      arrive();
      ignoringFailure(slow);
    });
    latch.await();
    other.interrupt();
    task->join();
  }

  // Submissions arrive while no worker counts as active.
  static void helpQuiesce(Pool& pool) {
    for (int round = 0; round < 4; ++round) {
      pool.execute([] {
        Task::adapt(one)->fork();
        Task::helpQuiesce();
      });
      forkjoin::Thread::yield();
    }
    pool.submit(one)->join();
  }

  static void joinAcrossPools(Pool& pool) {
    Pool other(Options{.parallelism = 1, .exact = pool.isExact()});
    const auto foreign = other.submit(slow);
    pool.execute([foreign] { foreign->quietlyJoin(); });
    forkjoin::Thread::yield();
    pool.shutdownNow();
    ignoringFailure([&] { foreign->join(); });
  }

  static void loops(Pool& pool) {
    const auto add = [](int left, int right) {
      forkjoin::Thread::yield();
      return left + right;
    };
    pool.invoke([&] {
      parallelReduce(0, 6, 0, std::negate<>(), add, 2);
      pool.invoke([] { parallelInvoke(one, slow, one); });
      const auto failLate = [](int i) { return i == 150 ? fail() : i % 50 == 1 ? slow() : 0; };
      ignoringFailure([&] { parallelFor(0, 600, failLate, 300); });
    });
  }

  // The joins find their tasks buried, stolen and finished.
  static void groups(Pool& pool) {
    Group joinedOutside;
    pool.invoke([&] {
      Group older;
      Group newer;
      joinedOutside.fork(slow);
      older.fork([&] { older.fork(one); });
      parallelFor(0, 3, [&](int /*index*/) { newer.fork(one); });
      older.join();
      newer.fork(fail);
      newer.fork([] { parallelInvoke(slow, one); });
      ignoringFailure([&] { newer.join(); });
      older.fork(slow);
    });
    joinedOutside.join();
  }

  static void formsStopped(Pool& pool) {
    const forkjoin::Thread stopper([&] { pool.shutdownNow(); });
    ignoringFailure([&] {
      pool.invoke([] {
        Group group;
        group.fork([] { parallelInvoke(one, one); });
        parallelFor(0, 4, [](int /*index*/) { forkjoin::Thread::yield(); });
        group.join();
      });
    });
  }

  static void invokeAnyInTask(Pool& pool) {
    pool.invoke([&] { return pool.invokeAny(Callables{fail, one}); });
  }

  static Bodies all(bool exact) {
    const auto onPool = [exact](void (*body)(Pool&)) {
      return [exact, body] {
        Pool pool(Options{.parallelism = 2, .exact = exact});
        body(pool);
      };
    };
    return {{"invokeAny", onPool(invokeAny)},
            {"invokeAnyStopped", onPool(invokeAnyStopped)},
            {"timeouts", onPool(timeouts)},
            {"invokeAllAndWait", onPool(invokeAllAndWait)},
            {"destructor", onPool(destructor)},
            {"helpQuiesce", onPool(helpQuiesce)},
            {"joinAcrossPools", onPool(joinAcrossPools)},
            {"threads", onPool(threads)},
            {"loops", onPool(loops)},
            {"groups", onPool(groups)},
            {"formsStopped", onPool(formsStopped)},
            {"invokeAnyInTask", onPool(invokeAnyInTask)}};
  }
};

}  // namespace

Bodies bodiesFor(bool jdk7, bool exact) {
  namespace seven = forkjoin::jdk7;
  namespace eight = forkjoin::jdk8;
  using Seven =
      Programs<seven::ForkJoinPool, seven::PoolOptions, seven::ForkJoinTaskBase, seven::TaskGroup,
               seven::parallelInvoke, seven::parallelFor, seven::parallelReduce>;
  using Eight =
      Programs<eight::ForkJoinPool, eight::PoolOptions, eight::ForkJoinTaskBase, eight::TaskGroup,
               eight::parallelInvoke, eight::parallelFor, eight::parallelReduce>;
  return jdk7 ? Seven::all(exact) : Eight::all(exact);
}
