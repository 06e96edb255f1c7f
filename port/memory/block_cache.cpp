// A thread's cache is filled from the slabs, and emptied into them, at one lock for many blocks.
#include <forkjoin/port/memory/block_cache.hpp>

#include "slabs.hpp"

#include <array>
#include <utility>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_GET_VBITS(address, bits, size) 0
#endif

// Defined only when the program links AddressSanitizer, however this library was compiled.
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// For each size. A fill takes half, so that no short cycle of calls can fill and empty it in turn.
constexpr std::int32_t kCacheCapacity = 512;

// Only Memcheck answers this request. Valgrind's profilers are to see the cache, as it ships.
bool isUnderMemcheck() {
  [[maybe_unused]] std::array<char, 2> probe{};
  return VALGRIND_GET_VBITS(probe.data(), &probe[1], 1) != 0;
}

// AddressSanitizer, Memcheck and the other back ends need to see each block allocated and freed.
bool reusesBlocks() {
  return kReusesBlocks && &__asan_address_is_poisoned == nullptr && !isUnderMemcheck();
}

void emptyCache(std::size_t blockClass, bool keepSpares) noexcept {
  returnToSlabs(std::exchange(locals().blocks[blockClass], {}).head, blockClass, keepSpares);
}

}  // namespace

void* allocateUncachedBlock(std::size_t blockClass) {
  if (!reusesBlocks()) return ::operator new((blockClass + 1) * kBlockGranule);
  releaseLocalsAtEnd();

  const BlockChain chain = takeFromSlabs(blockClass, kCacheCapacity / 2);
  emptyCache(blockClass, /*keepSpares=*/false);  // of what a new-handler has freed meanwhile
  locals().blocks[blockClass] = {chain.head->next,
                                 kCacheCapacity + 1 - static_cast<int>(chain.length)};
  return chain.head;
}

void freeUncachedBlock(void* block, std::size_t blockClass) noexcept {
  locals().blocks[blockClass].room = 0;
  if (!reusesBlocks()) {
    ::operator delete(block);
    return;
  }
  auto* const freed = ::new (block) BlockList::Block(nullptr);
  if (locals().thread == nullptr) {
    returnToSlabs(freed, blockClass, /*keepSpares=*/false);
    return;
  }
  // A worker frees the spares when it idles or ends. Another thread has to leave that to one, which
  // pays only in a large store.
  const bool isWorker = locals().worker != nullptr;
  const bool keepSpares = isWorker || storeIsLarge();
  emptyCache(blockClass, keepSpares);
  if (keepSpares && !isWorker && !askWorkerToTidy()) freeSpareSlabs();
  locals().blocks[blockClass] = {freed, kCacheCapacity - 1};
}

void emptyBlockCache() noexcept {
  for (std::size_t blockClass = 0; blockClass < kBlockClasses; ++blockClass) {
    emptyCache(blockClass, /*keepSpares=*/false);
  }
}

void releaseSpareBlocks() noexcept {
  emptyBlockCache();
  freeSpareSlabs();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
