// Hazard pointers, for the queues, which every scan reads and which go when their workers retire.
//
// A count for each probe would make scanners write to each other's cache lines. Instead a reader
// names the object in a slot of its own, and an object whose last reference has gone is not deleted
// while any slot names it.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/ref.hpp>
#include <forkjoin/port/memory/reserve.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Two cache lines, because processors fetch them in pairs.
inline constexpr std::size_t kContended = 128;

class HazardObject : public Counted {
 public:
  // Deletes each unreferenced object that is no longer guarded.
  static void sweep() noexcept;
  // Whether any may be waiting for a sweep.
  static bool anyRetired() noexcept;

 protected:
  HazardObject();

 private:
  void dispose() const noexcept final;

  mutable const HazardObject* nextRetired_ = nullptr;
};

struct alignas(kContended) HazardSlot : BackedByReserve<HazardSlot> {
  Atomic<const HazardObject*> guarded{nullptr};
  HazardSlot* nextFree = nullptr;
  HazardSlot* nextOfAll = nullptr;
  unsigned users = 0;  // all on one thread

  void leave() noexcept {
    if (--users != 0) return;
    guarded.store(nullptr, std::memory_order_release);
    nextFree = std::exchange(locals().freeHazardSlots, this);
  }
};

HazardSlot* newHazardSlot();
void returnHazardSlots() noexcept;

// To hold across a fork(2).
InternalMutex& hazardMutex();

// Naming an object costs a fence, and a worker's scans read the same few over and over. So until it
// parks, it leaves the latest in their slots.
class KeptHazards {
 public:
  // A simulation keeps none, so that what it frees does not depend on addresses.
  KeptHazards() {
    if constexpr (!kMakesSteps) locals().keptHazards = this;
  }
  KeptHazards(const KeptHazards&) = delete;
  KeptHazards& operator=(const KeptHazards&) = delete;
  ~KeptHazards() {
    dropAll();
    locals().keptHazards = nullptr;
  }

  // A slot that has named `object` since before the caller read its address, or null.
  [[nodiscard]] static HazardSlot* find(const HazardObject* object) {
    KeptHazards* const own = locals().keptHazards;
    if (own == nullptr) return nullptr;
    const Entry& entry = own->entryFor(object);
    return entry.object == object ? entry.slot : nullptr;
  }

  static void keep(const HazardObject* object, HazardSlot& slot) noexcept;
  static void dropAll() noexcept;

 private:
  struct Entry {
    const HazardObject* object = nullptr;
    HazardSlot* slot = nullptr;
  };

  static constexpr int kBits = 5;

  Entry& entryFor(const HazardObject* object) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(object) * kGoldenRatio;
    return entries_[static_cast<std::size_t>(hash >> (64 - kBits))];
  }

  std::array<Entry, 1U << kBits> entries_{};
};

// Keeps an object readable. It may be held across user code, but stays on its thread. No `Ref` may
// be made from it: the count may already be zero.
template <class T>
class HazardPtr {
 public:
  HazardPtr() = default;
  HazardPtr(HazardPtr&& other) noexcept
      : object_(std::exchange(other.object_, nullptr)),
        slot_(std::exchange(other.slot_, nullptr)) {}
  HazardPtr& operator=(HazardPtr other) noexcept {
    std::swap(object_, other.object_);
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~HazardPtr() {
    if (slot_ != nullptr) slot_->leave();
  }

  // Guards what `source` points to. `source` owns a count.
  static HazardPtr read(const Atomic<T*>& source) {
    HazardPtr guard;
    guard.object_ = source.load(std::memory_order_seq_cst);
    if (guard.object_ == nullptr) return guard;
    guard.slot_ = KeptHazards::find(guard.object_);
    if (guard.slot_ != nullptr) [[likely]] {
      ++guard.slot_->users;
      return guard;
    }
    return readAfresh(source, guard.object_);
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  [[gnu::noinline]] static HazardPtr readAfresh(const Atomic<T*>& source, T* seen) {
    HazardPtr guard;
    guard.takeSlot();
    do {
      // If the source still has the object after this store, any sweep that could free it sees it.
      guard.object_ = seen;
      guard.slot_->guarded.store(seen, std::memory_order_seq_cst);
      seen = source.load(std::memory_order_seq_cst);
    } while (seen != guard.object_);
    if (seen != nullptr) KeptHazards::keep(seen, *guard.slot_);
    return guard;
  }

  void takeSlot() {
    HazardSlot*& free = locals().freeHazardSlots;
    slot_ = free == nullptr ? newHazardSlot() : std::exchange(free, free->nextFree);
    slot_->users = 1;
  }

  T* object_ = nullptr;
  HazardSlot* slot_ = nullptr;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
