#include "workloads/measure.hpp"

#include <chrono>
#include <future>
#include <stdexcept>
#include <utility>
#include <vector>

#include "workloads/instruments.hpp"
#include "workloads/tasks.hpp"

namespace forkjoin::FORKJOIN_VARIANT::lab {
namespace {

using fjlab::WorkloadId;

Number submitAndJoin(ForkJoinPool& pool, Number first, Number count) {
  std::vector<Ref<Counting<Constant>>> tasks;
  for (Number value = first; value < first + count; ++value) {
    tasks.push_back(make<Counting<Constant>>(value));
    pool.execute(tasks.back());
  }
  return joinNewestFirst(tasks);
}

Number submitFromManyThreads(ForkJoinPool& pool, Number tasksEach) {
  // A future hands a submitter's failure, such as a worker that cannot start, to this thread.
  std::vector<std::future<Number>> subtotals;
  std::vector<Thread> submitters;
  for (int submitter = 0; submitter < fjlab::kSubmitterThreads; ++submitter) {
    std::packaged_task<Number()> body([&pool, submitter, tasksEach] {
      return submitAndJoin(pool, submitter * tasksEach + 1, tasksEach);
    });
    subtotals.push_back(body.get_future());
    submitters.emplace_back(std::move(body));
  }
  for (const Thread& submitter : submitters) submitter.join();
  Number total = 0;
  for (std::future<Number>& subtotal : subtotals) total += subtotal.get();
  return total;
}

// The part that is timed.
Number run(ForkJoinPool& pool, WorkloadId workload, Number size, std::span<int> numbers,
           std::span<int> scratch) {
  switch (workload) {
    case WorkloadId::sum:
      return pool.invoke(make<Counting<Sum<Counting>>>(1, size));
    case WorkloadId::fib:
      return pool.invoke(make<Counting<Fib<Counting>>>(static_cast<int>(size)));
    case WorkloadId::queens:
      return pool.invoke(make<Counting<Queens<Counting>>>(fjlab::Board::empty(size)));
    case WorkloadId::sort:
      return pool.invoke(make<Counting<Sort<Counting>>>(numbers, scratch));
    case WorkloadId::unbalanced:
      return pool.invoke(make<Counting<Unbalanced<Counting>>>(1, size));
    case WorkloadId::submitters:
      return submitFromManyThreads(pool, size);
    case WorkloadId::blocking:
      return pool.invoke(make<Counting<Sleepers<Counting>>>(size));
  }
  throw std::invalid_argument("no such workload");
}

fjlab::Measurement measureOnFreshPool(WorkloadId workload, const fjlab::Settings& settings) {
  using Clock = std::chrono::steady_clock;
  const bool sorts = workload == WorkloadId::sort;
  // These outlive the pool, whose tasks may still use them after a failure.
  std::vector<int> numbers = fjlab::unsortedNumbers(sorts ? settings.size : 0);
  std::vector<int> scratch(numbers.size());
  Census census(settings.threadLimit);
  fjlab::Measurement measurement;
  Number returned = 0;
  {
    PoolOptions options;
    options.parallelism = settings.parallelism;
    options.factory = [&census](ForkJoinPool& pool) { return make<CountingWorker>(pool, census); };
    ForkJoinPool pool(std::move(options));
    const Clock::time_point start = Clock::now();
    returned = run(pool, workload, settings.size, numbers, scratch);
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
    measurement.milliseconds = elapsed.count();
  }
  measurement.counters = census.totals();
  if (!census.stopped()) measurement.result = sorts ? fjlab::checksum(numbers) : returned;
  return measurement;
}

}  // namespace
}  // namespace forkjoin::FORKJOIN_VARIANT::lab

namespace fjlab::measurers {
extern const Measurer FORKJOIN_VARIANT = forkjoin::FORKJOIN_VARIANT::lab::measureOnFreshPool;
}
