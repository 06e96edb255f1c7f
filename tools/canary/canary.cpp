// Deliberately faulty code: the argument names the fault to commit.

#include <sys/personality.h>

#include <atomic>
#include <limits>
#include <string_view>
#include <thread>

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

void leak() {
  // On a thread that ends, so that no stale copy in a stack or register keeps the block reachable.
  std::thread([] {
    pointer = new int(1);
    pointer = nullptr;
  }).join();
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
  if (fault == "overflow") number = number + 1;
  if (fault == "leak") leak();
  return fault == "layout" && addressesAreRandomised() ? 1 : 0;
}
