#include <forkjoin/port/memory/hazard.hpp>

#include <atomic>
#include <mutex>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// Slots are reused, not freed, so there are as many as were ever in use at one time.
struct HazardDomain {
  HazardDomain() = default;
  HazardDomain(const HazardDomain&) = delete;
  HazardDomain& operator=(const HazardDomain&) = delete;
  ~HazardDomain() {
    while (allSlots != nullptr) delete std::exchange(allSlots, allSlots->nextOfAll);
  }

  bool isGuarded(const HazardObject* object) const {
    for (const HazardSlot* slot = allSlots; slot != nullptr; slot = slot->nextOfAll) {
      if (slot->guarded.load(std::memory_order_seq_cst) == object) return true;
    }
    return false;
  }

  InternalMutex mutex;
  HazardSlot* allSlots = nullptr;
  HazardSlot* freeSlots = nullptr;
  const HazardObject* retired = nullptr;
  std::atomic<bool> lastSweepLeftAny{false};
};

HazardDomain& domain() { return singleton<HazardDomain>(); }

}  // namespace

// Makes sure of the domain now, while running out of memory can still be reported.
HazardObject::HazardObject() { domain(); }

void HazardObject::dispose() const noexcept {
  if (KeptHazards::find(this) != nullptr) KeptHazards::dropAll();
  {
    const std::lock_guard lock(domain().mutex);
    nextRetired_ = std::exchange(domain().retired, this);
  }
  sweep();
}

void HazardObject::sweep() noexcept {
  const HazardObject* unguarded = nullptr;
  {
    HazardDomain& hazards = domain();
    const std::lock_guard lock(hazards.mutex);
    const HazardObject* object = std::exchange(hazards.retired, nullptr);
    while (object != nullptr) {
      const HazardObject*& list = hazards.isGuarded(object) ? hazards.retired : unguarded;
      const HazardObject* const next = std::exchange(object->nextRetired_, list);
      list = std::exchange(object, next);
    }
    hazards.lastSweepLeftAny.store(hazards.retired != nullptr, std::memory_order_relaxed);
  }
  while (unguarded != nullptr) delete std::exchange(unguarded, unguarded->nextRetired_);
}

bool HazardObject::anyRetired() noexcept {
  return domain().lastSweepLeftAny.load(std::memory_order_relaxed);
}

InternalMutex& hazardMutex() { return domain().mutex; }

HazardSlot* newHazardSlot() {
  releaseLocalsAtEnd();
  HazardDomain& hazards = domain();
  std::unique_lock lock(hazards.mutex);
  if (hazards.freeSlots != nullptr) {
    return std::exchange(hazards.freeSlots, hazards.freeSlots->nextFree);
  }
  lock.unlock();  // a new-handler may retire something
  auto* const slot = new HazardSlot();
  lock.lock();
  slot->nextOfAll = std::exchange(hazards.allSlots, slot);
  return slot;
}

void KeptHazards::keep(const HazardObject* object, HazardSlot& slot) noexcept {
  KeptHazards* const own = locals().keptHazards;
  if (own == nullptr) return;
  ++slot.users;
  const Entry evicted = std::exchange(own->entryFor(object), {object, &slot});
  if (evicted.slot != nullptr) evicted.slot->leave();
}

void KeptHazards::dropAll() noexcept {
  KeptHazards* const own = locals().keptHazards;
  if (own == nullptr) return;
  for (Entry& entry : own->entries_) {
    if (entry.slot != nullptr) std::exchange(entry, {}).slot->leave();
  }
}

void returnHazardSlots() noexcept {
  HazardSlot*& own = locals().freeHazardSlots;
  if (own == nullptr) return;
  {
    const std::lock_guard lock(domain().mutex);
    while (own != nullptr) {
      HazardSlot* const slot = std::exchange(own, own->nextFree);
      slot->nextFree = std::exchange(domain().freeSlots, slot);
    }
  }
  HazardObject::sweep();  // this thread may have been the last to guard something
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
