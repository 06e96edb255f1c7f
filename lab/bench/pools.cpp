// The workloads on one of our two variants. Bench.java has the same.
#include FORKJOIN_VARIANT_HEADER

#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "harness.hpp"
#include "problems.hpp"
#include "workloads/tasks.hpp"

namespace bench {
namespace {

namespace fj = forkjoin::FORKJOIN_VARIANT;
using namespace std::chrono_literals;

// A task of workloads/tasks.hpp, with no instrument on it.
template <class Task>
struct Bare final : Task {
  using Task::Task;
};

using fj::lab::Count;
using forkjoin::Latch;
using Fib = Bare<fj::lab::Fib<Bare>>;
using Queens = Bare<fj::lab::Queens<Bare, kQueens>>;

std::int64_t lambdaFib(int n) {
  if (n < 2) return n;
  const auto [first, second] =
      fj::parallelInvoke([n] { return lambdaFib(n - 2); }, [n] { return lambdaFib(n - 1); });
  return first + second;
}

class Skynet final : public Count {
 public:
  Skynet(std::int64_t first, std::int64_t size) : first_(first), size_(size) {}

  std::int64_t compute() override {
    if (size_ == 1) return first_;
    const std::int64_t share = size_ / kSkynetFanOut;
    std::array<fj::Ref<Skynet>, kSkynetFanOut> children;
    std::int64_t next = first_;
    for (auto& child : children) {
      child = fj::make<Skynet>(next, share);
      child->fork();
      next += share;
    }
    std::int64_t sum = 0;
    for (std::size_t left = children.size(); left > 0; --left) sum += children[left - 1]->join();
    return sum;
  }

 private:
  std::int64_t first_;
  std::int64_t size_;
};

class Integrate final : public fj::RecursiveTask<double> {
 public:
  explicit Integrate(Strip strip) : strip_(strip) {}

  double compute() override { return areaOf(strip_); }

 private:
  static double areaOf(const Strip& strip) {
    const Strip left = strip.leftHalf();
    const Strip right = strip.rightHalf();
    const double refined = left.area() + right.area();
    if (strip.isAccurate(refined)) return refined;
    const auto forked = fj::make<Integrate>(left);
    forked->fork();
    const double own = areaOf(right);
    return forked->join() + own;
  }

  Strip strip_;
};

// Joins the oldest fork first, which is never on top of the deque.
class Buried final : public Count {
 public:
  std::int64_t compute() override {
    std::int64_t sum = 0;
    std::array<fj::Ref<Fib>, kBuriedForks> children;
    for (int round = 0; round < kBuriedRounds; ++round) {
      for (auto& child : children) {
        child = fj::make<Fib>(1);
        child->fork();
      }
      for (const auto& child : children) sum += child->join();
    }
    return sum;
  }
};

class LatchBlocker final : public fj::ForkJoinPool::ManagedBlocker {
 public:
  explicit LatchBlocker(Latch& latch) : latch_(latch) {}
  bool isReleasable() override { return latch_.getCount() == 0; }
  bool block() override {
    latch_.await();
    return true;
  }

 private:
  Latch& latch_;
};

Outcome submitMany(fj::ForkJoinPool& pool, int submitters) {
  std::atomic<int> ran{0};
  Latch done;
  submitFromOutside(submitters, [&](int count) {
    for (int i = 0; i < count; ++i) {
      pool.execute([&] {
        if (++ran == kSubmissions) done.countDown();
      });
    }
  });
  done.await();
  return {ran};
}

Outcome roundTrips(fj::ForkJoinPool& pool) {
  std::int64_t sum = 0;
  for (int i = 0; i < kRoundTrips; ++i) sum += pool.invoke(fj::make<Fib>(1));
  return {sum};
}

// Each of `count` forks waits for all the others, so each needs a thread of its own.
std::int64_t meet(int threads, int count) {
  Latch everyone(count);
  const auto arrive = [&] {
    everyone.countDown();
    LatchBlocker blocker(everyone);
    fj::ForkJoinPool::managedBlock(blocker);
  };
  fj::ForkJoinPool pool(threads);
  pool.execute([&] {
    for (int i = 1; i < count; ++i) fj::ForkJoinTaskBase::adapt(arrive)->fork();
    arrive();
  });
  everyone.await();
  return count - everyone.getCount();
}

// The time from a submission to the start of its body, once the workers have parked.
Outcome wakeUps(fj::ForkJoinPool& pool) {
  Outcome total;
  for (; total.result < kWakeUps; ++total.result) {
    forkjoin::Thread::sleep(1ms);
    const auto submitted = std::chrono::steady_clock::now();
    total.measured += pool.submit(std::chrono::steady_clock::now)->join() - submitted;
  }
  return total;
}

template <class Run>
void addOnPool(const char* name, Run run) {
  add(name, [run](int threads) {
    return
        [run, pool = std::make_shared<fj::ForkJoinPool>(threads)] { return Outcome{run(*pool)}; };
  });
}

}  // namespace

void addWorkloads() {
  using Pool = fj::ForkJoinPool;
  addOnPool("fib", [](Pool& pool) { return pool.invoke(fj::make<Fib>(kFib)); });
  addOnPool("largeFib", [](Pool& pool) { return pool.invoke(fj::make<Fib>(kLargeFib)); });
  addOnPool("lambdaFib", [](Pool& pool) { return pool.invoke([] { return lambdaFib(kFib); }); });
  addOnPool("parallelFor", [](Pool& pool) {
    const Items& items = Items::shared();
    pool.invoke([&] { fj::parallelFor(0, kItems, [items](int i) { items.fill(i); }); });
    return items.sample();
  });
  addOnPool("parallelReduce", [](Pool& pool) {
    const auto item = [items = Items::shared()](int i) { return items.at(i); };
    return pool.invoke(
        [&] { return fj::parallelReduce(0, kItems, std::int64_t{0}, item, std::plus<>()); });
  });
  addOnPool("queens",
            [](Pool& pool) { return pool.invoke(fj::make<Queens>(Board::empty(kQueens))); });
  addOnPool("skynet", [](Pool& pool) { return pool.invoke(fj::make<Skynet>(0, kSkynetLeaves)); });
  addOnPool("integrate", [](Pool& pool) -> std::int64_t {
    return std::llround(pool.invoke(fj::make<Integrate>(Strip::whole())));
  });
  addOnPool("submit", [](Pool& pool) { return submitMany(pool, 2); });
  addOnPool("roundTrip", roundTrips);

  addOnPool("contended", [](Pool& pool) { return submitMany(pool, 8); });
  addOnPool("buried", [](Pool& pool) { return pool.invoke(fj::make<Buried>()); });
  addOnPool("wakeUp", wakeUps);
  add("blocking",
      [](int threads) { return [threads] { return Outcome{meet(threads, kBlockers)}; }; });
  add("rampUp", [](int threads) {
    return [threads] {
      std::int64_t met = 0;
      for (int i = 0; i < kRampUps; ++i) met += meet(threads, threads);
      return Outcome{met / threads};
    };
  });
}

}  // namespace bench
