#include <forkjoin/port/native/fair_atomic.hpp>

#include "address_hash.hpp"

#include <forkjoin/port/memory/counted_word.hpp>

#include <array>
#include <cstddef>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

constexpr int kBits = 10;
constinit std::array<std::atomic<unsigned>, std::size_t{1} << kBits> pendingWrites{};

std::atomic<unsigned>& countFor(const void* word) {
  return pendingWrites[hashAddress(word, kBits)];
}

}  // namespace

PendingWrite::PendingWrite(const void* word) noexcept : count_(countFor(word)) {
  count_.fetch_add(1, std::memory_order_relaxed);
}

PendingWrite::~PendingWrite() { count_.fetch_sub(1, std::memory_order_relaxed); }

// It gives up after some milliseconds, so that a load still never depends on another thread. A
// spinner is asleep for nearly all of them, which is enough.
void PendingWrite::awaitAll(const void* word) noexcept {
  constexpr unsigned kAttempts = 128;
  const std::atomic<unsigned>& count = countFor(word);
  for (unsigned attempt = 0; attempt < kAttempts; ++attempt) {
    if (count.load(std::memory_order_relaxed) == 0) return;
    waitForUnpin(attempt);
  }
}

void PendingWrite::forgetAll() noexcept {
  for (std::atomic<unsigned>& count : pendingWrites) count.store(0, std::memory_order_relaxed);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
