// Runs a workload on the modelled machine.
#include <forkjoin/latch.hpp>

#include <chrono>
#include <memory>

#include "workloads/model_run.hpp"
#include "workloads/program.hpp"

namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT {
extern const about::Description kDescription;

namespace lab {
namespace {

// A pool starts workers only as it finds them needed, so each is held until the next has come.
void startEveryWorker(ForkJoinPool& pool, int parallelism) {
  const auto release = std::make_shared<Latch>();
  for (int worker = 0; worker < parallelism; ++worker) {
    const auto arrived = std::make_shared<Latch>();
    pool.execute([release, arrived] {
      arrived->countDown();
      release->awaitUninterruptibly();
    });
    // A design of the user's may allow fewer.
    if (!arrived->await(std::chrono::seconds(1))) break;
  }
  release->countDown();
}

fjlab::Measurement measureOnModel(fjlab::WorkloadId workload, const fjlab::Settings& settings) {
  fjlab::Measurement measurement;
  fjlab::ModelRun machine(settings.model.value(), kDescription);
  machine.run([&] {
    Program program(workload, settings);
    {
      ForkJoinPool pool(program.poolOptions());
      startEveryWorker(pool, settings.parallelism);
      machine.planStart(settings.submitters() + settings.parallelism);
      program.run(pool, [&] {
        pool.invoke([] {});  // JDK 8 makes a thread's shared queue at its first submission
        machine.awaitStart();
      });
      machine.finishWork();
    }
    measurement = program.outcome();
  });
  machine.addFiguresTo(measurement);
  return measurement;
}

}  // namespace
}  // namespace lab
}  // namespace forkjoin::inline FORKJOIN_BACKEND::FORKJOIN_VARIANT

namespace fjlab::modellers {
extern const Measurer FORKJOIN_VARIANT = forkjoin::FORKJOIN_VARIANT::lab::measureOnModel;
}
