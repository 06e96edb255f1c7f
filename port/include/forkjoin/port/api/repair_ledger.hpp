// Whether a pool's repairs are in force, and how often each has acted. The repairs themselves are
// in each design's added/, and in executor_service.hpp.
#pragma once

#include <forkjoin/port/api/worker_waits.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/observer.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Nothing here is a step.
class RepairLedger final : public Counted {
 public:
  explicit RepairLedger(bool exact) : exact_(exact) {}

  [[nodiscard]] bool has(Switch repair) const { return !exact_ && isOn(repair); }

  // For a repair that is about to depart from the original: `deed` says how, and K`fault` why.
  // Counts the act, and returns whether to go ahead.
  [[nodiscard]] bool act(int fault, const char* deed) { return count({fault, deed, false}); }

  // The same for one that cannot know whether it is needed, and so does only what the original
  // might do too: signal, look again, wait, or cancel its own task in a pool that has stopped.
  [[nodiscard]] bool takePrecaution(int fault, const char* deed) {
    return count({fault, deed, true});
  }

  // By fault, such as "K5", for those that have acted.
  [[nodiscard]] std::map<std::string, std::uint64_t> counts() const;

  WorkerWaits waits;

 private:
  bool count(const vocabulary::Deed& deed);

  const bool exact_;
  std::array<std::atomic<std::uint64_t>, 24> acts_{};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
