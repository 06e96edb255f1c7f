// Deliberately faulty code: the argument names the fault to commit.

#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/memory/block_cache.hpp>

#include <sys/personality.h>

#include <atomic>
#include <cstdio>
#include <ctime>
#include <limits>
#include <string_view>
#include <thread>
#include <vector>

namespace {

// Volatile, so that the compiler can neither see a fault coming nor remove it.
volatile int number = std::numeric_limits<int>::max();
int* volatile pointer = nullptr;

void race() {
  // A relaxed flag fixes the order of the two writes without synchronising them. It has a word of
  // its own, since the sanitizer remembers only a few accesses to each.
  alignas(8) std::atomic<bool> written = false;
  std::thread writer([&written] {
    number = 1;
    written.store(true, std::memory_order_relaxed);
  });
  while (!written.load(std::memory_order_relaxed)) std::this_thread::yield();
  number = 2;
  writer.join();
}

void useAfterFree() {
  pointer = new int(1);
  delete pointer;
  number = *pointer;
}

// Tasks live in blocks, which the port would hand out again if it did not notice the checker.
void useFreedBlock() {
  forkjoin::port::currentThread();
  void* const block = forkjoin::port::allocateBlock(sizeof(int));
  pointer = ::new (block) int(1);
  forkjoin::port::freeBlock(block, sizeof(int));
  number = *pointer;
}

void leak() {
  // On a thread that ends, so that no stale copy in a stack or register keeps the block reachable.
  std::thread([] {
    pointer = new int(1);
    pointer = nullptr;
  }).join();
}

void branchOnUninitialised() {
  pointer = new int;
  if (*pointer == 1) number = 0;
  delete pointer;
}

// These two stay inside the vector's memory, so that only the library's own checks can object.
void readPastTheEnd() {
  std::vector<int> numbers(2);
  numbers.pop_back();
  number = numbers[1];
}

void useStaleIterator() {
  std::vector<int> numbers(2);
  const auto first = numbers.begin();
  numbers.erase(first);
  number = *first;
}

// No fault, but the condition under which a `timespec` is not the kernel's.
bool timeIsWide() {
  constexpr bool kIsWide = sizeof(std::time_t) > sizeof(long);
  return kIsWide && std::fputs("time_t is wider than long\n", stderr) >= 0;
}

// Nor is this, but a processor on which both threads can miss the other's store is broken.
bool loadPassesStore() {
  constexpr std::size_t kRounds = 500'000;
  constexpr std::size_t kRoundsInStep = 1000;
  struct Side {
    std::vector<std::atomic<int>> flags = std::vector<std::atomic<int>>(kRounds);
    std::vector<int> seen = std::vector<int>(kRounds);
  };
  const auto play = [](Side& own, const Side& other) {
    for (std::size_t round = 0; round < kRounds; ++round) {
      own.flags[round] = 1;
      own.seen[round] = other.flags[round];
      while (round % kRoundsInStep == 0 && other.flags[round] == 0) std::this_thread::yield();
    }
  };
  Side left;
  Side right;
  std::thread other([&] { play(right, left); });
  play(left, right);
  other.join();
  for (std::size_t round = 0; round < kRounds; ++round) {
    if (left.seen[round] + right.seen[round] == 0) return true;
  }
  return false;
}

bool addressesAreRandomised() {
  constexpr unsigned long kQuery = 0xffffffff;
  return (personality(kQuery) & ADDR_NO_RANDOMIZE) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view fault = argc > 1 ? argv[1] : "";
  if (fault == "race") race();
  if (fault == "use-after-free") useAfterFree();
  if (fault == "freed-block") useFreedBlock();
  if (fault == "overflow") number = number + 1;
  if (fault == "leak") leak();
  if (fault == "uninitialised") branchOnUninitialised();
  if (fault == "past-the-end") readPastTheEnd();
  if (fault == "stale-iterator") useStaleIterator();
  if (fault == "wide-time" && timeIsWide()) return 1;
  if (fault == "store-load" && loadPassesStore()) return 1;
  return fault == "layout" && addressesAreRandomised() ? 1 : 0;
}
