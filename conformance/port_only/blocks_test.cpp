// The memory that tasks live in.
#include "port/memory/slabs.hpp"
#include "support/heap.hpp"

#include <forkjoin/port/memory/block_cache.hpp>

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>
#include <span>
#include <thread>
#include <vector>

namespace conformance {
namespace {

namespace port = forkjoin::port;
using Block = port::BlockList::Block;

// A size that nothing else in this program uses.
constexpr std::size_t kBlockClass = port::kBlockClasses - 1;

std::vector<Block*> takeBlocks(std::size_t count) {
  std::vector<Block*> blocks;
  while (blocks.size() < count) {
    const auto missing = static_cast<std::uint32_t>(count - blocks.size());
    const port::BlockChain chain = port::takeFromSlabs(kBlockClass, missing);
    for (Block* block = chain.head; block != nullptr; block = block->next) blocks.push_back(block);
  }
  return blocks;
}

void returnBlocks(std::span<Block*> blocks, bool keepSpares) {
  Block* head = nullptr;
  for (Block* const block : blocks) head = ::new (block) Block(head);
  port::returnToSlabs(head, kBlockClass, keepSpares);
}

TEST(Blocks, ComeBackInAddressOrderHoweverTheyWereReturned) {
  std::vector<Block*> blocks = takeBlocks(50);
  const std::vector<Block*> original = blocks;
  EXPECT_TRUE(std::is_sorted(blocks.begin(), blocks.end(), std::less()));

  // The first stays out, so that the slab stays too.
  std::rotate(blocks.begin() + 1, blocks.begin() + 20, blocks.end());
  returnBlocks(std::span(blocks).subspan(1), false);
  blocks = takeBlocks(49);
  blocks.insert(blocks.begin(), original.front());
  EXPECT_EQ(blocks, original);
  returnBlocks(blocks, false);
}

TEST(Blocks, SpareSlabsAreKeptOnlyUntilTheyAreReleased) {
  const std::ptrdiff_t before = bytesInUse();
  for (const bool keepSpares : {false, true}) {
    std::vector<Block*> blocks = takeBlocks(2000);
    returnBlocks(blocks, keepSpares);
    EXPECT_EQ(bytesInUse() - before > 400'000, keepSpares);
  }
  port::freeSpareSlabs();
  EXPECT_LT(bytesInUse() - before, 100'000);
}

bool isResident(const void* address) {
  const auto pageSize = static_cast<std::uintptr_t>(getpagesize());
  const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(address) / pageSize * pageSize;
  unsigned char state = 0;
  return mincore(reinterpret_cast<void*>(page), 1, &state) == 0 && (state & 1) != 0;
}

TEST(Blocks, ManyWasteLittleAndTheirPagesGoBackThoughAFewStayOut) {
  constexpr std::size_t kCount = 100'000;
  constexpr std::size_t kBytes = kCount * port::kBlockClasses * port::kBlockGranule;
  std::vector<Block*> blocks = takeBlocks(kCount);
  std::vector<Block*> stragglers;
  std::size_t gaps = 0;
  for (std::size_t i = 1; i < kCount; ++i) {
    const std::uintptr_t step = reinterpret_cast<std::uintptr_t>(blocks[i]) -
                                reinterpret_cast<std::uintptr_t>(blocks[i - 1]);
    if (step > 1024) ++gaps;
  }
  EXPECT_LT(gaps * (16 << 10), kBytes / 5);

  for (std::size_t i = 0; i < kCount; i += 2000) {
    stragglers.push_back(std::exchange(blocks[i], nullptr));
  }
  std::erase(blocks, nullptr);
  returnBlocks(blocks, false);
  EXPECT_LT(std::count_if(blocks.begin(), blocks.end(), isResident), kCount / 4);
  returnBlocks(stragglers, false);
}

TEST(Blocks, AFailureToGetASlabLeavesTheStoreUsable) {
  port::freeSpareSlabs();
  {
    const AllocationLimit limit(0);
    EXPECT_THROW(port::takeFromSlabs(kBlockClass, 1), std::bad_alloc);
  }
  std::vector<Block*> blocks = takeBlocks(1);
  EXPECT_EQ(blocks.size(), 1);
  returnBlocks(blocks, false);
}

TEST(Blocks, OfEverySizeStayApartAndMayBeFreedByAnotherThread) {
  const std::ptrdiff_t before = bytesInUse();
  {
    std::vector<std::span<unsigned char>> blocks;
    for (std::size_t i = 0; i < 20'000; ++i) {
      const std::size_t size = 8 + i % 300;
      blocks.emplace_back(static_cast<unsigned char*>(port::allocateBlock(size)), size);
      std::memset(blocks.back().data(), static_cast<int>(i % 251), size);
    }
    std::thread([&] {
      for (std::size_t i = 0; i < blocks.size(); ++i) {
        EXPECT_EQ(blocks[i].front(), i % 251);
        EXPECT_EQ(blocks[i].back(), i % 251);
        port::freeBlock(blocks[i].data(), blocks[i].size());
      }
    }).join();
  }
  port::releaseSpareBlocks();
  EXPECT_LT(bytesInUse() - before, 100'000);
}

}  // namespace
}  // namespace conformance
