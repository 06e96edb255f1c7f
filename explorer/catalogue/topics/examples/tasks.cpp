// The topics about how a task forks, joins and ends.
#include "examples.hpp"

#include <atomic>
#include <chrono>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

namespace {

std::string joinOrder(bool isWrong) {
  std::vector<fj::Ref<fj::ForkJoinTask<int>>> parts;
  for (std::size_t next = 1; next <= 10; ++next) {
    const auto isBuried = [&parts, next] { return next < 10 && !parts[next]->isDone() ? 1 : 0; };
    parts.emplace_back(fj::ForkJoinTaskBase::adapt(isBuried));
  }
  int total = 0;
  fj::ForkJoinPool(1).invoke([&] {
    if (isWrong) {  // join-order
      // Wrong: each join finds its task buried under the later forks.
      for (const auto& part : parts) part->fork();
      for (const auto& part : parts) total += part->join();
    } else {
      // Right: each join finds its task on top.
      for (const auto& part : parts) part->fork();
      for (std::size_t i = parts.size(); i > 0; --i) total += parts[i - 1]->join();
    }
  });
  return total > 0 ? "digs" : "pops";
}

std::string audit(int user) { return user == 0 ? "no user" : "the user"; }

std::string threadLocals(bool isWrong) {
  thread_local int currentUser = 0;
  currentUser = 1;
  fj::ForkJoinPool pool(1);
  fj::Ref<fj::ForkJoinTask<std::string>> task;
  if (isWrong) {  // thread-locals
    // Wrong: this reads the thread_local of whichever thread runs the task.
    task = pool.submit([] { return audit(currentUser); });
  } else {
    // Right: capture its value here.
    task = pool.submit([user = currentUser] { return audit(user); });
  }
  return task->join();
}

long sum(std::span<const int> values, bool isWrong, std::atomic<int>& forks) {
  if (isWrong) {  // task-granularity
    // Wrong: the recursion splits until there is a task for each element.
    if (values.size() == 1) return values[0];
  } else {
    // Right: it stops at a threshold, and loops.
    if (values.size() <= 1000) return std::accumulate(values.begin(), values.end(), 0L);
  }
  ++forks;
  const std::size_t half = values.size() / 2;
  const auto [left, right] =
      fj::parallelInvoke([&] { return sum(values.first(half), isWrong, forks); },
                         [&] { return sum(values.subspan(half), isWrong, forks); });
  return left + right;
}

std::string taskGranularity(bool isWrong) {
  std::atomic<int> forks = 0;
  fj::ForkJoinPool(2).invoke([&] { return sum(std::vector<int>(4000), isWrong, forks); });
  return std::to_string(forks) + " forks";
}

std::string chaseLev(bool isWrong) {
  struct Task {
    void run() { ++runs; }
    int runs = 0;
  } only;
  std::atomic<Task*> slots[] = {&only};
  const int top = 1;
  Task* task = slots[top - 1];
  slots[0].exchange(nullptr)->run();  // a thief comes in between
  if (isWrong) {                      // chase-lev
    // Wrong: the owner trusts the indices, but a thief may have taken the task since.
    slots[top - 1].store(nullptr);
    task->run();
  } else {
    // Right: the task belongs to whoever clears its slot.
    if (slots[top - 1].compare_exchange_strong(task, nullptr)) task->run();
  }
  return std::to_string(only.runs) + " runs";
}

std::string cancelDoesNotInterrupt(bool isWrong) {
  static forkjoin::Latch begun(1);
  static forkjoin::Latch ended(1);
  struct Search : fj::RecursiveAction {
    explicit Search(bool wrong) : isWrong(wrong) {}

    static void step() {
      begun.countDown();
      forkjoin::Thread::sleep(std::chrono::milliseconds(10));
    }

    void compute() override {
      if (isWrong) {  // cancel-does-not-interrupt
        // Wrong: cancel(true) never interrupts this compute().
        while (!forkjoin::Thread::interrupted()) step();
      } else {
        // Right: ask the task itself.
        while (!this->isCancelled()) step();
      }
      ended.countDown();
    }

    bool isWrong;
  };
  static fj::ForkJoinPool pool(1);
  const auto search = pool.submit(fj::make<Search>(isWrong));
  await(begun);
  search->cancel(true);
  return happens(ended, !isWrong) ? "stops" : "runs on";
}

std::string danglingCaptures(bool isWrong) {
  static forkjoin::Latch begun(1);
  static forkjoin::Latch destroyed(1);
  static forkjoin::Latch ended(1);
  static bool outlived = false;
  struct Buffer {
    ~Buffer() { destroyed.countDown(); }
  };
  static const auto fillLeft = [](Buffer& /*buffer*/) {
    await(begun);
    throw std::invalid_argument("left");
  };
  static const auto fillRight = [isWrong](Buffer& /*buffer*/) {
    begun.countDown();
    outlived = happens(destroyed, isWrong);
    ended.countDown();
  };
  fj::ForkJoinPool pool(2);
  pool.submit([isWrong] {
    if (isWrong) {  // dangling-captures
      // Wrong: if fillLeft throws, the buffer is destroyed while fillRight still uses it.
      Buffer buffer;
      fj::ForkJoinTaskBase::invokeAll(fj::ForkJoinTaskBase::adapt([&] { fillLeft(buffer); }),
                                      fj::ForkJoinTaskBase::adapt([&] { fillRight(buffer); }));
    } else {
      // Right: this throws only when neither body can still run.
      Buffer buffer;
      fj::parallelInvoke([&] { fillLeft(buffer); }, [&] { fillRight(buffer); });
    }
  });
  await(ended);
  return outlived ? "outlives the buffer" : "ends first";
}

#if FORKJOIN_VARIANT_HAS_COMPLETERS
std::string pendingCount(bool isWrong) {
  static forkjoin::Latch firstEnded(1);
  static std::atomic<int> scanned = 0;
  static std::atomic<int> scannedAtCompletion = 0;
  struct Scan : fj::CountedCompleter<> {
    // The second is made only when the first has ended.
    Scan(CountedCompleterBase* parent, int file) : CountedCompleter(parent) {
      if (file > 0) await(firstEnded);
    }

    void compute() override {
      ++scanned;
      tryComplete();
      firstEnded.countDown();
    }
  };
  struct Root : fj::CountedCompleter<> {
    explicit Root(bool wrong) : isWrong(wrong) {}

    void compute() override {
      const int files = 3;
      if (isWrong) {  // pending-count
        // Wrong: a child that ends early finds the count at zero, and completes this task.
        for (int file = 0; file < files; ++file) fj::make<Scan>(this, file)->fork();
        addToPendingCount(files);
        tryComplete();
      } else {
        // Right: count the children before any of them can end.
        addToPendingCount(files);
        for (int file = 0; file < files; ++file) fj::make<Scan>(this, file)->fork();
        tryComplete();
      }
    }

    void onCompletion(CountedCompleterBase* /*caller*/) override {
      int none = 0;
      scannedAtCompletion.compare_exchange_strong(none, scanned);
    }

    bool isWrong;
  };
  fj::ForkJoinPool(2).invoke(fj::make<Root>(isWrong));
  return "completes after " + std::to_string(scannedAtCompletion) + " of 3";
}
#endif

}  // namespace

Examples taskExamples() {
  Examples examples = {{"joinOrder", joinOrder},
                       {"threadLocals", threadLocals},
                       {"taskGranularity", taskGranularity},
                       {"chaseLev", chaseLev},
                       {"cancelDoesNotInterrupt", cancelDoesNotInterrupt},
                       {"danglingCaptures", danglingCaptures}};
#if FORKJOIN_VARIANT_HAS_COMPLETERS
  examples["pendingCount"] = pendingCount;
#endif
  return examples;
}
