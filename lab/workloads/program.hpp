// A workload as a program for one variant, on either back end.
#pragma once

#include <functional>
#include <future>
#include <stdexcept>
#include <utility>
#include <vector>

#include "workloads/instruments.hpp"
#include "workloads/tasks.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab {

// It must outlive the pool, whose tasks may still use its numbers after a failure.
class Program {
 public:
  Program(fjlab::WorkloadId workload, const fjlab::Settings& settings)
      : workload_(workload),
        settings_(settings),
        numbers_(fjlab::unsortedNumbers(sorts() ? settings.size : 0)),
        scratch_(numbers_.size()),
        census_(settings.threadLimit) {}

  PoolOptions poolOptions() {
    PoolOptions options;
    options.parallelism = settings_.parallelism;
    options.factory = [this](ForkJoinPool& pool) { return make<CountingWorker>(pool, census_); };
    return options;
  }

  // The part that is timed. Each thread that gives the pool work calls `awaitStart` first.
  void run(ForkJoinPool& pool, const std::function<void()>& awaitStart) {
    if (workload_ == fjlab::WorkloadId::submitters) {
      returned_ = submitFromManyThreads(pool, awaitStart);
      return;
    }
    awaitStart();
    returned_ = pool.invoke(makeRoot());
  }

  // Once the pool has been destroyed.
  [[nodiscard]] fjlab::Measurement outcome() const {
    fjlab::Measurement measurement;
    measurement.counters = census_.totals();
    if (!census_.stopped()) measurement.result = sorts() ? fjlab::checksum(numbers_) : returned_;
    return measurement;
  }

 private:
  [[nodiscard]] bool sorts() const { return workload_ == fjlab::WorkloadId::sort; }

  Ref<Count> makeRoot() {
    using enum fjlab::WorkloadId;
    const Number size = settings_.size;
    switch (workload_) {
      case sum:
        return make<Counting<Sum<Counting>>>(1, size);
      case fib:
        return make<Counting<Fib<Counting>>>(static_cast<int>(size));
      case queens:
        return make<Counting<Queens<Counting>>>(fjlab::Board::empty(size));
      case sort:
        return make<Counting<Sort<Counting>>>(std::span(numbers_), std::span(scratch_));
      case unbalanced:
        return make<Counting<Unbalanced<Counting>>>(1, size);
      case blocking:
        return make<Counting<Sleepers<Counting>>>(size);
      default:
        throw std::invalid_argument("that workload has no root task");
    }
  }

  Number submitAndJoin(ForkJoinPool& pool, Number first) const {
    std::vector<Ref<Counting<Constant>>> tasks;
    for (Number value = first; value < first + settings_.size; ++value) {
      spend(1);
      tasks.push_back(make<Counting<Constant>>(value));
      pool.execute(tasks.back());
    }
    return joinNewestFirst(tasks);
  }

  Number submitFromManyThreads(ForkJoinPool& pool, const std::function<void()>& awaitStart) const {
    // A future hands a submitter's failure, such as a worker that cannot start, to this thread.
    std::vector<std::future<Number>> subtotals;
    std::vector<Thread> submitters;
    for (int submitter = 0; submitter < settings_.submitters(); ++submitter) {
      std::packaged_task<Number()> body([this, &pool, &awaitStart, submitter] {
        awaitStart();
        return submitAndJoin(pool, submitter * settings_.size + 1);
      });
      subtotals.push_back(body.get_future());
      submitters.emplace_back(std::move(body));
    }
    for (const Thread& submitter : submitters) submitter.join();
    Number total = 0;
    for (std::future<Number>& subtotal : subtotals) total += subtotal.get();
    return total;
  }

  const fjlab::WorkloadId workload_;
  const fjlab::Settings& settings_;
  std::vector<int> numbers_;
  std::vector<int> scratch_;
  Census census_;
  Number returned_ = 0;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab
