#include "slabs.hpp"

#include "../base/list.hpp"

#include <forkjoin/port/base/process.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <new>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

using Block = BlockList::Block;

constexpr std::size_t kSlabSize = std::size_t{16} << 10;
constexpr std::size_t kMostSpareSlabs = (std::size_t{32} << 20) / kSlabSize;
constexpr std::size_t kSlabsOfSmallStore = (std::size_t{2} << 20) / kSlabSize;

struct Store;
class Chunk;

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
  Chunk* chunk = nullptr;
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

// Room for several slabs, in one allocation: aligning each by itself would waste as much again.
class Chunk {
 public:
  static constexpr std::size_t kMostSlabs = 64;

  explicit Chunk(std::size_t slabs)
      : memory_(static_cast<std::byte*>(::operator new(slabs* kSlabSize, kAlignment))),
        slabs_(slabs),
        vacant_(~std::uint64_t{0} >> (kMostSlabs - slabs)) {}
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk() { ::operator delete(memory_, kAlignment); }

  [[nodiscard]] bool isFull() const { return vacant_ == 0; }
  [[nodiscard]] bool isEmpty() const { return std::cmp_equal(std::popcount(vacant_), slabs_); }

  // Touches no page, so that the caller can fault them in without its lock.
  void* occupy() {
    const auto place = static_cast<std::size_t>(std::countr_zero(vacant_));
    vacant_ &= vacant_ - 1;
    return memory_ + place * kSlabSize;
  }

  // The pages go back to the system at once: a neighbour may keep the chunk alive, and the heap
  // may keep what is freed. The slabs of a small store are not worth the system calls.
  void vacate(Slab& slab) {
    auto* const start = reinterpret_cast<std::byte*>(&slab);
    vacant_ |= std::uint64_t{1} << (static_cast<std::size_t>(start - memory_) / kSlabSize);
#ifdef MADV_DONTNEED
    if (slabs_ > 1 && std::cmp_less_equal(sysconf(_SC_PAGESIZE), kSlabSize)) {
      madvise(start, kSlabSize, MADV_DONTNEED);
    }
#endif
  }

  Chunk* next = nullptr;
  Chunk* previous = nullptr;

 private:
  static constexpr std::align_val_t kAlignment{kSlabSize};

  std::byte* const memory_;
  const std::size_t slabs_;
  std::uint64_t vacant_;  // a bit for each place
};

using SlabList = List<Slab>;

// A slab whose blocks are all out is on no list, and nor is a chunk that is full.
struct Store {
  void addSpare(Slab& slab) {
    spares.add(slab);
    ++spareCount;
  }

  Slab* takeSpare() {
    if (spares.first() == nullptr) return nullptr;
    --spareCount;
    return &spares.remove(*spares.first());
  }

  void discard(Slab& slab) {
    Chunk& chunk = *slab.chunk;
    if (chunk.isFull()) withRoom.add(chunk);
    chunk.vacate(slab);
    --slabCount;
    if (chunk.isEmpty()) delete &withRoom.remove(chunk);
  }

  std::mutex mutex;
  std::array<SlabList, kBlockClasses> withFreeBlocks{};
  SlabList spares;
  List<Chunk> withRoom;
  // These are also read without the mutex.
  alignas(64) std::atomic<std::size_t> slabCount{0};
  std::atomic<std::size_t> spareCount{0};
};
constinit NeverDestroyed<Store> lastingStore;
constexpr Store& store = lastingStore.value;

// Returns with the store unlocked.
Slab& spareOrNewSlab(std::unique_lock<std::mutex>& lock) {
  if (Slab* const spare = store.takeSpare()) {
    lock.unlock();
    return *spare;
  }
  if (store.withRoom.first() == nullptr) {
    // One block can keep a chunk alive, so chunks stay small beside the store.
    const std::size_t slabs = storeIsLarge() ? std::min(store.slabCount / 8, Chunk::kMostSlabs) : 1;
    lock.unlock();  // a new-handler may free tasks
    auto* const fresh = new Chunk(slabs);
    lock.lock();
    store.withRoom.add(*fresh);
  }
  Chunk& chunk = *store.withRoom.first();
  void* const place = chunk.occupy();
  if (chunk.isFull()) store.withRoom.remove(chunk);
  ++store.slabCount;
  lock.unlock();

  Slab& slab = *::new (place) Slab;
  slab.owner = &store;
  slab.chunk = &chunk;
  return slab;
}

// The caller holds the owner's mutex.
void putBack(Store& owner, Block* block, std::size_t blockClass, bool keepSpares) {
  SlabList& slabs = owner.withFreeBlocks[blockClass];
  Slab& slab = Slab::of(block);
  if (!slab.hasFreeBlocks()) slabs.add(slab);
  slab.put(block);
  if (!slab.isUnused()) return;

  slabs.remove(slab);
  if (keepSpares && owner.spareCount.load() < kMostSpareSlabs) {
    owner.addSpare(slab);
  } else {
    owner.discard(slab);
  }
}

}  // namespace

BlockChain takeFromSlabs(std::size_t blockClass, std::uint32_t most) {
  std::unique_lock lock(store.mutex);
  SlabList& slabs = store.withFreeBlocks[blockClass];
  if (slabs.first() == nullptr) {
    Slab& slab = spareOrNewSlab(lock);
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

bool storeIsLarge() noexcept { return store.slabCount >= kSlabsOfSmallStore; }
std::size_t spareSlabBytes() noexcept { return store.spareCount * kSlabSize; }

bool freeSpareSlab() noexcept {
  const std::lock_guard lock(store.mutex);
  Slab* const spare = store.takeSpare();
  if (spare != nullptr) store.discard(*spare);
  return spare != nullptr;
}

void freeSpareSlabs() noexcept {
  while (freeSpareSlab()) {
  }
}

std::mutex& slabMutex() { return store.mutex; }

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
