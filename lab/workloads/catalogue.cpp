#include "workloads/catalogue.hpp"

#include <algorithm>
#include <array>
#include <utility>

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
  Number count = board.solved() ? 1 : 0;
  board.forEachPlacement([&count](const Board& next) { count += solutions(next); });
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

Number submittedSum(Number tasksEach) { return triangular(kSubmitterThreads * tasksEach); }

constexpr std::string_view kNewestFirst =
    "Each join here is of the newest task, which both designs take back and run themselves, so a "
    "join can block only if its task was stolen.";

constexpr std::array kWorkloads{
    Workload{WorkloadId::sum, "sum",
             "add up 1..N in leaves of up to three; fork both halves, join the left first", 100,
             100'000'000, triangular,
             "Forking both halves buries the left one under the right. A JDK 7 joiner blocks if "
             "another task is on top of its deque (localHelpJoinTask); a JDK 8 joiner takes its "
             "task from anywhere in the deque and runs it (tryRemoveAndExec)."},
    Workload{WorkloadId::fib, "fib", "fib(N) with no cutoff; fork one branch, compute the other",
             28, 42, fibonacci, kNewestFirst},
    Workload{WorkloadId::queens, "queens",
             "count the N-queens solutions; a task a placement, joined newest first", 10,
             Board::kMaximumSize, queens, kNewestFirst},
    Workload{WorkloadId::sort, "sort", "merge sort N numbers; the result is a checksum", 1'000'000,
             50'000'000, sortedChecksum, kNewestFirst},
    Workload{WorkloadId::unbalanced, "unbalanced",
             "a tree of N leaves; fork nine tenths, compute the rest, then join", 300'000,
             100'000'000, scrambledSum,
             "A stolen task here holds most of its parent's work, so the joiner has long to wait. "
             "Both designs first help the thief (helpJoinTask in 7, helpStealer in 8), and block "
             "when they find nothing to take."},
    Workload{WorkloadId::submitters, "submitters",
             "8 outside threads each submit N small tasks, then join them", 10'000, 500'000,
             submittedSum,
             "JDK 7 passes every submission through one queue behind one lock (addSubmission); "
             "JDK 8 spreads submitters over several queues (externalPush)."},
    Workload{WorkloadId::blocking, "blocking", "fork N tasks that each sleep 10 ms in managedBlock",
             32, 2'000, triangular,
             "With no idle worker to wake, both designs start a thread when the last running "
             "worker blocks or the pool is below its parallelism. JDK 8 also starts one if the "
             "blocker leaves tasks in its deque (tryCompensate)."},
};

}  // namespace

std::span<const Workload> workloads() { return kWorkloads; }

const Workload* findWorkload(std::string_view name) {
  for (const Workload& workload : kWorkloads) {
    if (workload.name == name) return &workload;
  }
  return nullptr;
}

}  // namespace fjlab
