#include "slabs.hpp"

#include <array>
#include <bit>
#include <mutex>
#include <new>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

using Block = BlockList::Block;

constexpr std::size_t kSlabSize = std::size_t{16} << 10;
constexpr std::size_t kMostSpareSlabs = (std::size_t{32} << 20) / kSlabSize;

struct Store;

// Aligned to its size, so that a block's address tells its slab.
class alignas(kSlabSize) Slab {
 public:
  static Slab& of(Block* block) {
    return *reinterpret_cast<Slab*>(reinterpret_cast<std::uintptr_t>(block) & ~(kSlabSize - 1));
  }

  // No block may be out.
  void cutUp(std::size_t blockClass) {
    const std::size_t granulesEach = blockClass + 1;
    free_ = {};
    capacity_ = freeCount_ = kGranules / granulesEach;
    for (std::size_t block = 0; block < capacity_; ++block) markFree(block * granulesEach);
  }

  [[nodiscard]] bool hasFreeBlocks() const { return freeCount_ != 0; }
  [[nodiscard]] bool isUnused() const { return freeCount_ == capacity_; }

  // Passes the lowest free blocks to `accept`, for as long as it returns true.
  template <class Accept>
  void takeWhile(Accept accept) {
    for (std::size_t word = 0; word < free_.size(); ++word) {
      for (std::uint64_t& bits = free_[word]; bits != 0;) {
        const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
        bits &= bits - 1;
        --freeCount_;
        if (!accept(&storage_[(word * kWordBits + bit) * kBlockGranule])) return;
      }
    }
  }

  void put(Block* block) {
    const auto offset = reinterpret_cast<std::byte*>(block) - storage_.data();
    markFree(static_cast<std::size_t>(offset) / kBlockGranule);
    ++freeCount_;
  }

  Store* owner = nullptr;  // each module that links the static library may have a store of its own
  Slab* next = nullptr;
  Slab* previous = nullptr;

 private:
  static constexpr std::size_t kHeaderSize = 192;
  static constexpr std::size_t kGranules = (kSlabSize - kHeaderSize) / kBlockGranule;
  static constexpr std::size_t kWordBits = 64;

  void markFree(std::size_t granule) {
    free_[granule / kWordBits] |= std::uint64_t{1} << (granule % kWordBits);
  }

  std::size_t capacity_ = 0;
  std::size_t freeCount_ = 0;
  // A bit for each granule, set where a free block starts.
  std::array<std::uint64_t, (kGranules + kWordBits - 1) / kWordBits> free_{};
  alignas(64) std::array<std::byte, kGranules * kBlockGranule> storage_;
};
static_assert(sizeof(Slab) == kSlabSize);

class SlabList {
 public:
  [[nodiscard]] Slab* first() const { return first_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  void add(Slab& slab) {
    slab.previous = nullptr;
    slab.next = std::exchange(first_, &slab);
    if (slab.next != nullptr) slab.next->previous = &slab;
    ++size_;
  }

  Slab& remove(Slab& slab) {
    (slab.previous != nullptr ? slab.previous->next : first_) = slab.next;
    if (slab.next != nullptr) slab.next->previous = slab.previous;
    --size_;
    return slab;
  }

 private:
  Slab* first_ = nullptr;
  std::size_t size_ = 0;
};

// Trivially destructible, since workers use it while the process exits. A slab whose blocks are all
// out is on no list.
struct Store {
  std::mutex mutex;
  std::array<SlabList, kBlockClasses> withFreeBlocks{};
  SlabList spares;
};
constinit Store store;

// The caller holds the owner's mutex.
void putBack(Store& owner, Block* block, std::size_t blockClass, bool keepSpares) {
  SlabList& slabs = owner.withFreeBlocks[blockClass];
  Slab& slab = Slab::of(block);
  if (!slab.hasFreeBlocks()) slabs.add(slab);
  slab.put(block);
  if (!slab.isUnused()) return;

  slabs.remove(slab);
  if (keepSpares && owner.spares.size() < kMostSpareSlabs) {
    owner.spares.add(slab);
  } else {
    delete &slab;
  }
}

}  // namespace

BlockChain takeFromSlabs(std::size_t blockClass, std::uint32_t most) {
  std::unique_lock lock(store.mutex);
  SlabList& slabs = store.withFreeBlocks[blockClass];
  if (slabs.first() == nullptr) {
    Slab* const spare = store.spares.first();
    if (spare != nullptr) store.spares.remove(*spare);
    lock.unlock();  // a new-handler may free tasks
    Slab& slab = spare != nullptr ? *spare : *new Slab;
    slab.owner = &store;
    slab.cutUp(blockClass);
    lock.lock();
    slabs.add(slab);
  }

  BlockChain chain;
  Block** end = &chain.head;
  while (chain.length < most && slabs.first() != nullptr) {
    Slab& slab = *slabs.first();
    slab.takeWhile([&](void* block) {
      *end = ::new (block) Block(nullptr);
      end = &(*end)->next;
      return ++chain.length < most;
    });
    if (!slab.hasFreeBlocks()) slabs.remove(slab);
  }
  return chain;
}

void returnToSlabs(Block* head, std::size_t blockClass, bool keepSpares) noexcept {
  while (head != nullptr) {
    Store& owner = *Slab::of(head).owner;
    const std::lock_guard lock(owner.mutex);
    while (head != nullptr && Slab::of(head).owner == &owner) {
      putBack(owner, std::exchange(head, head->next), blockClass, keepSpares);
    }
  }
}

void freeSpareSlabs() noexcept {
  const std::lock_guard lock(store.mutex);
  while (Slab* const spare = store.spares.first()) delete &store.spares.remove(*spare);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
