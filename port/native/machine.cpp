// What the pools ask of the machine: its processors, and something random.
#include <forkjoin/port/base/observer.hpp>
#include <forkjoin/port/jvm/runtime.hpp>

#include "platform.hpp"

#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

PoolWatch::PoolWatch(const std::function<PoolSnapshot()>& /*snapshot*/) {}
PoolWatch::~PoolWatch() = default;

bool allowsRepair(const vocabulary::Deed& /*deed*/) { return true; }

int availableProcessors() { return platform::processors(); }

Int nextRandom(RandomUse use, Site /*site*/) {
  // Java's sequence of probes: it spreads consecutive threads over the submission queues.
  constexpr std::uint32_t kProbeIncrement = 0x9e3779b9;
  static std::atomic<std::uint32_t> lastProbe{0};
  if (use == RandomUse::probe) {
    const std::uint32_t probe = lastProbe.fetch_add(kProbeIncrement) + kProbeIncrement;
    return probe == 0 ? Int(1) : Int::fromBits(probe);
  }
  static std::atomic<std::uint64_t> draws{0};
  return Long::fromBits(splitMix(splitMix(draws.fetch_add(1)) + nanoTime().bits())).toInt();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
