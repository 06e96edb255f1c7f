#include <forkjoin/port/block_cache.hpp>

#include <utility>

// Defined only when the program links AddressSanitizer, however this library was compiled.
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// Enough for the live tasks of a deep recursion, and at most 544 KB for a thread.
constexpr std::uint32_t kBlocksKeptOfEachSize = 256;

}  // namespace

void* allocateUncachedBlock(std::size_t blockClass) {
  return ::operator new((blockClass + 1) * kBlockGranule);
}

void openBlockCache() noexcept {
  if (&__asan_address_is_poisoned != nullptr) return;
  for (BlockList& list : locals().blocks) list.room = kBlocksKeptOfEachSize;
}

void closeBlockCache() noexcept {
  for (BlockList& list : locals().blocks) {
    list.room = 0;
    while (list.head != nullptr) ::operator delete(std::exchange(list.head, list.head->next));
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
