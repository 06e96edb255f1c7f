// A per-thread cache of memory, for objects as small and short-lived as tasks.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <cstddef>
#include <new>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

constexpr std::size_t blockClassOf(std::size_t size) { return (size - 1) / kBlockGranule; }

[[gnu::cold, gnu::returns_nonnull]] void* allocateUncachedBlock(std::size_t blockClass);
[[gnu::cold]] void freeUncachedBlock(void* block, std::size_t blockClass) noexcept;

// For a thread that ends, or has long been idle.
void emptyBlockCache() noexcept;

// Also frees what bursts of tasks have left behind, 32 MB at most. Each worker calls it as it ends.
void releaseSpareBlocks() noexcept;

// Has a worker free the spare slabs once it has been idle for a while. False if there is none.
// Each back end defines this.
bool askWorkerToTidy() noexcept;

inline void* allocateBlock(std::size_t size) {
  const std::size_t blockClass = blockClassOf(size);
  if (blockClass >= kBlockClasses) return ::operator new(size);

  BlockList& list = locals().blocks[blockClass];
  BlockList::Block* const block = list.head;
  if (block == nullptr) [[unlikely]] {
    return allocateUncachedBlock(blockClass);
  }
  list.head = block->next;
  ++list.room;
  return block;
}

// Any thread may free a block, whichever thread allocated it.
inline void freeBlock(void* block, std::size_t size) noexcept {
  const std::size_t blockClass = blockClassOf(size);
  if (blockClass >= kBlockClasses) {
    ::operator delete(block);
    return;
  }
  BlockList& list = locals().blocks[blockClass];
  if (--list.room < 0) [[unlikely]] {
    freeUncachedBlock(block, blockClass);
    return;
  }
  list.head = ::new (block) BlockList::Block(list.head);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
