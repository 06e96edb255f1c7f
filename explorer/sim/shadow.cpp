// What the machine makes of each access to shared memory, be it a step or not.
#include "machine.hpp"

#include <forkjoin/port/jvm/nameplate.hpp>

#include <algorithm>
#include <cstring>

namespace forkjoin {

constinit bool port::isShadowing = false;

void port::Shadow::report(Touch how, std::memory_order order, std::uint64_t flipped) const {
  if (sim::Machine* const machine = sim::Machine::stepping()) {
    machine->touch(*this, how, order, flipped);
  }
}

namespace sim {

// A shadow that outlives a run has a serial from before this run's first.
std::uint32_t Machine::wordOf(const port::Shadow& shadow) {
  if (shadow.serial <= shadowsBefore_) shadow.serial = ++shadowsEver_;
  return static_cast<std::uint32_t>(shadow.serial - shadowsBefore_) + Use::kLastFixed;
}

// A turn that leaves a word as it found it, as one that pins it does, has only read it. That is not
// so once it matters what happens before what, since such a write may still release.
void Machine::touch(const port::Shadow& shadow, port::Touch how, std::memory_order order,
                    std::uint64_t flipped) {
  const std::uint32_t word = wordOf(shadow);
  causality.onAtomic(self().number, word, how, order);
  if (!recordsFootprints) return;
  if (how == port::Touch::read) {
    footprint.push_back({word, false});
  } else if (flipped == port::Shadow::kUnknownChange || causality.isTracking()) {
    footprint.push_back({word, true});
  } else if (flipped != 0 && lastFlip_.first == flipped &&
             footprint[lastFlip_.second].word == word) {
    footprint[std::exchange(lastFlip_, {}).second].writes = false;
  } else {
    if (flipped != 0) lastFlip_ = {flipped, footprint.size()};
    footprint.push_back({word, flipped != 0});
  }
}

void Machine::noteChangeOfWait(const SimThread& thread) {
  if (!recordsFootprints) return;
  footprint.push_back({wordOf(thread.waitShadow), true});
  if (&thread != running_) footprint.push_back({Use::kOthersReadiness, true});
}

void Machine::accessPlain(const port::Shadow& shadow, const port::Nameplate& plate,
                          Race::Access access) {
  checkPlain(wordOf(shadow), plate, access);
}

void Machine::checkPlain(std::uint32_t word, const port::Nameplate& plate, Race::Access access) {
  port::isShadowing = true;
  use({word, access.writes});
  access.thread = self().number;
  const std::optional<Race::Access> earlier = causality.onPlain(word, access);
  if (earlier && !race) race = Race{plate.describe(), *earlier, access};
}

const SimThread* Machine::findStackOwner(const void* address) const {
  const auto owner = std::find_if(live.begin(), live.end(), [&](const SimThread* thread) {
    return thread->fiber->stackHolds(address);
  });
  return owner == live.end() ? nullptr : *owner;
}

// A constructor also writes the `Plain` that was there before. If that has been destroyed, its
// memory may have passed through the allocator, whose order no simulation sees. A stack's has not.
void Machine::writePlainWithoutStep(const port::Shadow& shadow, const port::Nameplate& plate,
                                    port::Variable::Write write, const SourceLine& source) {
  using enum port::Variable::Write;
  if (write == destroys && settings.switchedOff.has(port::Switch::misuseIsFound)) return;
  const char* const words = write == initialises ? "initialises"
                            : write == changes   ? "changes"
                                                 : "destroys";
  const Race::Access access{.writes = true, .source = source, .deed = words};
  accessPlain(shadow, plate, access);
  if (write == changes || settings.switchedOff.has(port::Switch::misuseIsFound)) return;

  const Tenant next{wordOf(shadow), findStackOwner(&plate), write == destroys};
  const Tenant before = std::exchange(tenants_[&plate], next);
  const bool isSameMemory =
      next.stackOwner == before.stackOwner && (!before.isDestroyed || next.stackOwner != nullptr);
  if (write == initialises && before.word != 0 && isSameMemory)
    checkPlain(before.word, plate, access);
}

int Machine::chooseStore(const port::Shadow& shadow, const port::Nameplate& plate,
                         std::memory_order order, std::span<std::byte> seen) {
  if (!causality.keepsOldStores()) return 0;
  const std::uint32_t word = wordOf(shadow);
  const int age =
      decide(Liberty::staleLoad, causality.oldestReadable(self().number, word, order, now));
  if (age == 0) return 0;
  std::memcpy(seen.data(), causality.valueOf(word, age).data(), seen.size());
  const Race::Access load{.thread = self().number, .source = self().source, .step = steps};
  staleLoads.push_back({plate.describe(), load, causality.originOf(word, age - 1)});
  return age;
}

void Machine::accessAtomic(const port::Shadow& shadow, const port::Variable::Access& access,
                           Race::Access place) {
  const std::memory_order order = access.order.value_or(std::memory_order_seq_cst);
  if (!causality.keepsOldStores()) return shadow.touch(access.touch, order);
  port::isShadowing = true;
  place.thread = self().number;
  if (access.touch == port::Touch::read) {
    causality.onLoad(place.thread, wordOf(shadow), order, access.age);
  } else {
    causality.onStore(place, wordOf(shadow), access.touch, order, access.before, now);
  }
  use({wordOf(shadow), place.writes});
}

}  // namespace sim
}  // namespace forkjoin
