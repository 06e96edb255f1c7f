// Runs a workload on real threads.
#include "workloads/measure.hpp"

#include <chrono>

#include "workloads/program.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab {
namespace {

fjlab::Measurement measureOnFreshPool(fjlab::WorkloadId workload, const fjlab::Settings& settings) {
  using Clock = std::chrono::steady_clock;
  Program program(workload, settings);
  std::chrono::duration<double, std::milli> elapsed{};
  {
    ForkJoinPool pool(program.poolOptions());
    const Clock::time_point start = Clock::now();
    program.run(pool, [] {});
    elapsed = Clock::now() - start;
  }
  fjlab::Measurement measurement = program.outcome();
  measurement.milliseconds = elapsed.count();
  return measurement;
}

}  // namespace
}  // namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT::lab

namespace fjlab::measurers {
extern const Measurer FORKJOIN_VARIANT = forkjoin::FORKJOIN_VARIANT::lab::measureOnFreshPool;
}
