// A thread's cache is filled from the slabs, and emptied into them, at one lock for many blocks.
#include <forkjoin/port/memory/block_cache.hpp>

#include "slabs.hpp"

#include <utility>

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define RUNNING_ON_VALGRIND 0
#endif

// Defined only when the program links AddressSanitizer, however this library was compiled.
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// For each size. A fill takes half, so that no short cycle of calls can fill and empty it in turn.
constexpr std::uint32_t kCacheCapacity = 512;

// AddressSanitizer, Valgrind and the other back ends need to see each block allocated and freed.
bool reusesBlocks() {
  return kReusesBlocks && &__asan_address_is_poisoned == nullptr && RUNNING_ON_VALGRIND == 0;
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
  locals().blocks[blockClass] = {chain.head->next, kCacheCapacity - (chain.length - 1)};
  return chain.head;
}

void freeUncachedBlock(void* block, std::size_t blockClass) noexcept {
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
