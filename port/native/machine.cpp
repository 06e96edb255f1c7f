// What the pools ask of the machine: its processors, and something random.
#include <forkjoin/port/inspection.hpp>
#include <forkjoin/port/runtime.hpp>

#include "cgroup.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

int processorsInAffinityMask() {
  std::array<cpu_set_t, 16> mask{};  // room for 16,384
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof mask, mask.data());
}

}  // namespace

PoolWatch::PoolWatch(const std::function<PoolSnapshot()>& /*snapshot*/) {}
PoolWatch::~PoolWatch() = default;

int availableProcessors() {
  static const std::optional<int> quota =
      cgroupProcessorQuota("/proc/self/cgroup", "/sys/fs/cgroup");
  const int allowed = processorsInAffinityMask();
  return std::max(1, std::min(allowed, quota.value_or(allowed)));
}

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
