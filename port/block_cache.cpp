// A thread keeps up to two batches of each size. When a submitter allocates what a worker frees,
// whole batches travel between them through a depot, at one lock for 256 tasks.
#include <forkjoin/port/block_cache.hpp>

#include <forkjoin/port/runtime.hpp>

#include <array>
#include <atomic>
#include <mutex>
#include <utility>

// Defined only when the program links AddressSanitizer, however this library was compiled.
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

using Block = BlockList::Block;

constexpr std::uint32_t kBatchLength = 256;

constexpr std::size_t sizeOfClass(std::size_t blockClass) {
  return (blockClass + 1) * kBlockGranule;
}

void freeBatch(Block* block) {
  while (block != nullptr) ::operator delete(std::exchange(block, block->next));
}

// Trivially destructible, since workers use it while the process exits.
class Depot {
 public:
  [[nodiscard]] bool seemsToHave(std::size_t blockClass) const {
    return batches_[blockClass].load(std::memory_order_relaxed) != nullptr;
  }

  Block* take(std::size_t blockClass) {
    const std::lock_guard lock(mutex_);
    Block* const batch = batches_[blockClass].load(std::memory_order_relaxed);
    if (batch == nullptr) return nullptr;
    batches_[blockClass].store(batch->nextBatch, std::memory_order_relaxed);
    bytes_ -= sizeOfClass(blockClass) * kBatchLength;
    return batch;
  }

  bool tryGive(std::size_t blockClass, Block* batch) {
    const std::lock_guard lock(mutex_);
    if (bytes_ >= kMostBytes) return false;
    batch->nextBatch = batches_[blockClass].exchange(batch, std::memory_order_relaxed);
    bytes_ += sizeOfClass(blockClass) * kBatchLength;
    return true;
  }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{32} << 20;

  std::mutex mutex_;
  std::array<std::atomic<Block*>, kBlockClasses> batches_{};
  std::size_t bytes_ = 0;
};

constinit Depot depot;

}  // namespace

void* allocateUncachedBlock(std::size_t blockClass) {
  BlockList& list = locals().blocks[blockClass];
  if (list.spareBatch == nullptr && depot.seemsToHave(blockClass)) {
    currentThread();  // opens the cache, and has it closed when the thread ends
    if (locals().keepsBlocks) list.spareBatch = depot.take(blockClass);
  }
  Block* const block = std::exchange(list.spareBatch, nullptr);
  if (block == nullptr) return ::operator new(sizeOfClass(blockClass));
  list.head = block->next;
  list.room = 1;
  return block;
}

void freeUncachedBlock(void* block, std::size_t blockClass) noexcept {
  if (!locals().keepsBlocks) {
    ::operator delete(block);
    return;
  }
  BlockList& list = locals().blocks[blockClass];
  Block* const surplus = std::exchange(list.spareBatch, list.head);
  // Only a worker gives, since only a worker is sure to empty the depot again.
  const bool gives = surplus != nullptr && locals().worker != nullptr;
  if (!gives || !depot.tryGive(blockClass, surplus)) freeBatch(surplus);
  list.head = ::new (block) Block(nullptr);
  list.room = kBatchLength - 1;
}

void openBlockCache() noexcept {
  if (&__asan_address_is_poisoned != nullptr) return;
  locals().keepsBlocks = true;
  for (BlockList& list : locals().blocks) list.room = kBatchLength;
}

void closeBlockCache() noexcept {
  locals().keepsBlocks = false;
  for (BlockList& list : locals().blocks) {
    freeBatch(list.head);
    freeBatch(list.spareBatch);
    list = {};
  }
}

void emptyBlockDepot() noexcept {
  for (std::size_t blockClass = 0; blockClass < kBlockClasses; ++blockClass) {
    while (depot.seemsToHave(blockClass)) freeBatch(depot.take(blockClass));
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
