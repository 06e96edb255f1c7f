// The plainest fair schedule: threads take turns, and time jumps only when all of them wait.
#pragma once

#include <forkjoin/sim/simulation.hpp>

namespace forkjoin::scenario {

class RoundRobin final : public sim::Scheduler {
 public:
  explicit RoundRobin(std::size_t stepLimit) : stepLimit_(stepLimit) {}

  int pick(std::span<const sim::ThreadStatus> threads) override {
    if (++turn_ > stepLimit_) return kStop;
    const sim::ThreadStatus* soonest = nullptr;
    for (std::size_t offset = 0; offset < threads.size(); ++offset) {
      const sim::ThreadStatus& thread = threads[(turn_ + offset) % threads.size()];
      if (thread.readiness == sim::Readiness::ready) return thread.number;
      const bool timed = thread.readiness == sim::Readiness::timed;
      if (timed && (soonest == nullptr || thread.deadline < soonest->deadline)) soonest = &thread;
    }
    return soonest == nullptr ? kStop : soonest->number;
  }

  std::int32_t random(int thread, std::string_view /*kind*/) override { return thread + 1; }

 private:
  const std::size_t stepLimit_;
  std::size_t turn_ = 0;
};

}  // namespace forkjoin::scenario
