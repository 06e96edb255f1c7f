// The same workloads on another runtime, in its own idiom: spawn into a group, then wait for it.
//
// A `Runtime` is built from a number of threads, and has `run(f)`, which waits for `f` to run
// inside it, `submit(f)`, which does not wait, and a `Group` with `spawn(f)` and `wait()`.
#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <memory>
#include <numeric>

#include "harness.hpp"
#include "problems.hpp"

namespace bench {

template <class Runtime>
class PeerWorkloads {
 public:
  static void addForking() {
    addInside("fib", [](Runtime& runtime) { return fib(runtime, kFib); });
    addInside("queens", [](Runtime& runtime) { return queens(runtime, Board::empty(kQueens)); });
    addInside("skynet", [](Runtime& runtime) { return skynet(runtime, 0, kSkynetLeaves); });
    addInside("integrate",
              [](Runtime& runtime) { return std::llround(integrate(runtime, Strip::whole())); });
  }

  static void addSubmitting() {
    addOutside("submit", submitMany);
    addOutside("roundTrip", roundTrips);
  }

  template <class Run>
  static void addOutside(const char* name, Run run) {
    add(name, [run](int threads) {
      return [run, runtime = std::make_shared<Runtime>(threads)] { return Outcome{run(*runtime)}; };
    });
  }

  template <class Run>
  static void addInside(const char* name, Run run) {
    addOutside(name, [run](Runtime& runtime) {
      std::int64_t result = 0;
      runtime.run([&] { result = run(runtime); });
      return result;
    });
  }

 private:
  using Group = typename Runtime::Group;

  static std::int64_t fib(Runtime& runtime, int n) {
    if (n < 2) return n;
    std::int64_t first = 0;
    Group group(runtime);
    group.spawn([&] { first = fib(runtime, n - 1); });
    const std::int64_t second = fib(runtime, n - 2);
    group.wait();
    return first + second;
  }

  static std::int64_t queens(Runtime& runtime, Board board) {
    if (board.isFull()) return 1;
    std::array<std::int64_t, kQueens> solutions{};
    Group group(runtime);
    std::int64_t* slot = solutions.data();
    for (unsigned free = board.freeSquares(); free != 0; free &= free - 1, ++slot) {
      group.spawn(
          [&runtime, slot, next = board.with(free & -free)] { *slot = queens(runtime, next); });
    }
    group.wait();
    return std::accumulate(solutions.data(), slot, std::int64_t{0});
  }

  static std::int64_t skynet(Runtime& runtime, std::int64_t first, std::int64_t size) {
    if (size == 1) return first;
    const std::int64_t share = size / kSkynetFanOut;
    std::array<std::int64_t, kSkynetFanOut> sums{};
    Group group(runtime);
    for (std::int64_t& sum : sums) {
      group.spawn([&runtime, &sum, first, share] { sum = skynet(runtime, first, share); });
      first += share;
    }
    group.wait();
    return std::accumulate(sums.begin(), sums.end(), std::int64_t{0});
  }

  static double integrate(Runtime& runtime, const Strip& strip) {
    const Strip left = strip.leftHalf();
    const Strip right = strip.rightHalf();
    const double refined = left.area() + right.area();
    if (strip.isAccurate(refined)) return refined;
    double forked = 0;
    Group group(runtime);
    group.spawn([&] { forked = integrate(runtime, left); });
    const double own = integrate(runtime, right);
    group.wait();
    return forked + own;
  }

  static std::int64_t submitMany(Runtime& runtime) {
    std::atomic<int> ran{0};
    const auto done = std::make_shared<std::promise<void>>();
    submitFromOutside(2, [&](int count) {
      for (int i = 0; i < count; ++i) {
        runtime.submit([&] {
          if (++ran == kSubmissions) std::shared_ptr(done)->set_value();
        });
      }
    });
    done->get_future().wait();
    return ran;
  }

  static std::int64_t roundTrips(Runtime& runtime) {
    std::int64_t sum = 0;
    for (int i = 0; i < kRoundTrips; ++i) {
      const auto answer = std::make_shared<std::promise<int>>();
      runtime.submit([answer] { answer->set_value(1); });
      sum += answer->get_future().get();
    }
    return sum;
  }
};

}  // namespace bench
