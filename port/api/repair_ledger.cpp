#include <forkjoin/port/api/repair_ledger.hpp>

#include <cstddef>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

bool RepairLedger::count(const vocabulary::Deed& deed) {
  if (!allowsRepair(deed)) return false;
  acts_.at(static_cast<std::size_t>(deed.fault)).fetch_add(1, std::memory_order_relaxed);
  return true;
}

std::map<std::string, std::uint64_t> RepairLedger::counts() const {
  std::map<std::string, std::uint64_t> counts;
  for (std::size_t fault = 0; fault < acts_.size(); ++fault) {
    const std::uint64_t count = acts_[fault].load(std::memory_order_relaxed);
    if (count != 0) counts['K' + std::to_string(fault)] = count;
  }
  return counts;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
