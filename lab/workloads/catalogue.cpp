#include "workloads/catalogue.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "embedded.hpp"
#include "workloads/problems.hpp"

namespace fjlab {
namespace {

Number triangular(Number last) { return last * (last + 1) / 2; }

Number fibonacci(Number index) {
  Number current = 0;
  Number next = 1;
  for (Number step = 0; step < index; ++step) current = std::exchange(next, current + next);
  return current;
}

Number solutions(const Board& board) {
  Number count = board.isFull() ? 1 : 0;
  for (unsigned free = board.freeSquares(); free != 0; free &= free - 1) {
    count += solutions(board.with(free & -free));
  }
  return count;
}

Number queens(Number size) { return solutions(Board::empty(size)); }

Number sortedChecksum(Number count) {
  std::vector<int> numbers = unsortedNumbers(count);
  std::sort(numbers.begin(), numbers.end());
  return checksum(numbers);
}

Number scrambledSum(Number last) {
  Number sum = 0;
  for (Number leaf = 1; leaf <= last; ++leaf) sum += scramble(leaf);
  return sum;
}

Sizes sizesOf(const nlohmann::json& sizes) { return {sizes.at("default"), sizes.at("maximum")}; }

Workload fromCatalogue(WorkloadId id, const char* name, Number (*serialAnswer)(Number)) {
  static const auto index = nlohmann::json::parse(forkjoin::embedded::workloadIndex().front().text);
  const nlohmann::json& entry = index.at(name);
  return {.id = id,
          .name = name,
          .shape = entry.at("shape").get_ref<const std::string&>(),
          .sizes = sizesOf(entry.at("size")),
          .modelledSizes = sizesOf(entry.at("model").at("size")),
          .modelledWork = entry.at("model").at("work"),
          .serialAnswer = serialAnswer,
          .mechanism = entry.at("mechanism").get_ref<const std::string&>()};
}

}  // namespace

std::span<const Workload> workloads() {
  static const std::array all{fromCatalogue(WorkloadId::sum, "sum", triangular),
                              fromCatalogue(WorkloadId::fib, "fib", fibonacci),
                              fromCatalogue(WorkloadId::queens, "queens", queens),
                              fromCatalogue(WorkloadId::sort, "sort", sortedChecksum),
                              fromCatalogue(WorkloadId::unbalanced, "unbalanced", scrambledSum),
                              fromCatalogue(WorkloadId::submitters, "submitters", triangular),
                              fromCatalogue(WorkloadId::blocking, "blocking", triangular)};
  return all;
}

const Workload* findWorkload(std::string_view name) {
  for (const Workload& workload : workloads()) {
    if (workload.name == name) return &workload;
  }
  return nullptr;
}

}  // namespace fjlab
