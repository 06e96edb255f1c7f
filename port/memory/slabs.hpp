// The store behind the threads' block caches.
//
// A submitter allocates tasks that workers free. If their blocks simply went round, they would be
// shuffled further each time, until every task cost a cache miss at both ends. So a block always
// returns to the slab that it was cut from, and a slab hands out its blocks in address order.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

struct BlockChain {
  BlockList::Block* head = nullptr;
  std::uint32_t length = 0;
};

// At least one block, and at most `most`.
BlockChain takeFromSlabs(std::size_t blockClass, std::uint32_t most);

// A slab that has all its blocks back is freed, or with `keepSpares` kept for the next burst.
void returnToSlabs(BlockList::Block* head, std::size_t blockClass, bool keepSpares) noexcept;

// From 2 MB on, slabs come in chunks, and the pages of a freed one go back to the system.
bool storeIsLarge() noexcept;

std::size_t spareSlabBytes() noexcept;

// Returns whether there was one.
bool freeSpareSlab() noexcept;
void freeSpareSlabs() noexcept;

// To hold across a fork(2).
std::mutex& slabMutex();

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
