// The checks of a design's deque, wake-ups and joins. It is compiled once for each design.
#include FORKJOIN_VARIANT_HEADER
#include FORKJOIN_VARIANT_INTERNALS

#include <array>
#include <stdexcept>
#include <type_traits>

#include "checks.hpp"

namespace {

namespace fj = forkjoin::FORKJOIN_VARIANT;
namespace port = forkjoin::port;
using forkjoin::Thread;
using port::make;
using weak::require;

// How to drive a deque by hand, under the names that each Java has for it.
template <class Deque>
struct Jdk7Deque {
  static auto makeDeque(fj::PoolCore& pool) {
    auto deque = make<Deque>(pool, port::currentThread());
    deque->allocateQueue();
    return deque;
  }
  static void push(Deque& deque, const auto& task) { deque.pushTask(*task); }
  static auto pop(Deque& deque) { return deque.pollLocalTask(); }
  static auto steal(Deque& deque) { return deque.deqTask(); }
};

template <class Deque>
struct Jdk8Deque {
  static auto makeDeque(fj::PoolCore& pool) {
    auto deque = make<Deque>(pool, nullptr);
    deque->growArray();
    return deque;
  }
  static void push(Deque& deque, const auto& task) { deque.push(*task); }
  static auto pop(Deque& deque) { return deque.pop(); }
  static auto steal(Deque& deque) { return deque.poll(); }
};

template <class Deque>
concept HasJdk7Names = requires(Deque& deque) {
  deque.deqTask();
};

using Deque = std::remove_reference_t<
    std::invoke_result_t<decltype(&fj::Internals::queue), const fj::ForkJoinWorkerThread&>>;
using ByHand = std::conditional_t<HasJdk7Names<Deque>, Jdk7Deque<Deque>, Jdk8Deque<Deque>>;

// Its payload is written before it is queued, and its mark by whoever runs it.
class Marker final : public fj::RecursiveTask<int> {
 public:
  explicit Marker(weak::Data& runs) : runs_(runs) {}

  int compute() override {
    runs_.write(runs_.read() + payload_.read());
    return 1;
  }

 private:
  weak::Data payload_{1};
  weak::Data& runs_;
};

// The ring starts with four slots, so it grows and laps under the thieves.
void eachTaskLeavesTheDequeOnce() {
  std::array<weak::Data, 7> runs;
  port::becomeLender();
  const auto pool = make<fj::PoolCore>(fj::PoolOptions{.parallelism = 1}, 1);
  pool->ctl.setVolatile({});  // so that it wants no worker
  const auto deque = ByHand::makeDeque(*pool);
  const auto run = [](const auto& task) {
    if (task) task->quietlyInvoke();
    return static_cast<bool>(task);
  };
  const auto thief = [&] {
    for (int attempt = 0; attempt < 4; ++attempt) run(ByHand::steal(*deque));
  };
  {
    const Thread first(thief);
    const Thread second(thief);
    for (weak::Data& counter : runs) {
      ByHand::push(*deque, make<Marker>(counter));
      if (&counter == &runs[1] || &counter == &runs[5]) run(ByHand::pop(*deque));
    }
    run(ByHand::pop(*deque));
  }
  while (run(ByHand::pop(*deque))) {
  }
  for (const weak::Data& counter : runs) require(counter.read() == 1, "lost, or run twice");
}

// Each submission races the worker's going to sleep, and each join the task's completion.
template <bool kExact>
void aSubmissionAlwaysGetsAWorker() {
  weak::Data runs;
  fj::ForkJoinPool pool({.parallelism = 1, .exact = kExact});
  for (int round = 1; round <= 3; ++round) {
    const auto task = pool.submit(make<Marker>(runs));
    require(task->join() == 1 && runs.read() == round, "the result is not visible");
  }
}

// Two workers: stealing, helping, blocking and termination.
void aForkIsJoined() {
  std::array<weak::Data, 2> runs;
  fj::ForkJoinPool pool(2);
  const auto parent = [&] {
    const auto older = make<Marker>(runs[0]);
    const auto newer = make<Marker>(runs[1]);
    older->fork();
    newer->fork();
    newer->join();
    older->join();
  };
  pool.submit(parent)->join();
  require(runs[0].read() == 1 && runs[1].read() == 1, "lost, or run twice");
}

// The frame ends as soon as the call does, whether the bodies ran, were stolen or were cancelled.
template <bool kStops>
void noBodyOutlivesItsCall() {
  fj::ForkJoinPool pool(2);
  const auto parent = [&] {
    std::array<weak::Data, 2> frame;
    const auto first = [&] {
      frame[0].write(1);
      if (kStops) pool.shutdownNow();
    };
    const bool failed = static_cast<bool>(
        port::attempt([&] { fj::parallelInvoke(first, [&] { frame[1].write(1); }); }));
    require(kStops ? failed || frame[1].read() == 1 : !failed && frame[1].read() == 1,
            "a body was lost");
    frame[1].write(2);
  };
  port::attempt([&] { pool.invoke(parent); });
}

// Nothing else has failed, so only this failure can raise the alarm.
void aFailureStopsTheNextBody() {
  fj::ForkJoinPool pool(1);
  bool hasRun = false;
  const auto fail = [] { throw std::runtime_error("on purpose"); };
  port::attempt([&] { pool.invoke([&] { fj::parallelInvoke(fail, [&] { hasRun = true; }); }); });
  require(!hasRun, "a body began after its sibling had failed");
}

constexpr std::array kChecks = {
    weak::Check{"lambda", noBodyOutlivesItsCall<false>},
    weak::Check{"lambdaStop", noBodyOutlivesItsCall<true>},
    weak::Check{"lambdaFailure", aFailureStopsTheNextBody},
    weak::Check{"deque", eachTaskLeavesTheDequeOnce},
    weak::Check{"wake", aSubmissionAlwaysGetsAWorker<false>},
    weak::Check{"wakeExact", aSubmissionAlwaysGetsAWorker<true>},
    weak::Check{"join", aForkIsJoined},
};

}  // namespace

const weak::Checks weak::designs::FORKJOIN_VARIANT = kChecks;
