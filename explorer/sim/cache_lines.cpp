#include "cache_lines.hpp"

#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/sim/growing.hpp>

#include <algorithm>

namespace forkjoin::sim {
namespace {

constexpr int kLineSize = 64;
constexpr int kObjectAlignment = 8;
constexpr int kArrayHeader = 16;
constexpr int kReferenceSize = 4;
// Past every field that a layout lists.
constexpr int kFirstUnlisted = 8 * kLineSize;

}  // namespace

bool CacheLine::isHeldBy(int core, bool toWrite) const {
  if (holderCount_ == 0) return true;
  return holders_[static_cast<std::size_t>(core)] && (!toWrite || holderCount_ == 1);
}

Picos CacheLine::request(bool toWrite, Picos now, Picos transfer) {
  const Picos served = std::max(now, toWrite ? lastServed_ : lastWriteServed_) + transfer;
  lastServed_ = std::max(lastServed_, served);
  if (toWrite) lastWriteServed_ = served;
  return served;
}

void CacheLine::giveTo(int core, bool toWrite) {
  if (toWrite) {
    holders_.reset();
    holderCount_ = 0;
  }
  if (!holders_[static_cast<std::size_t>(core)]) ++holderCount_;
  holders_[static_cast<std::size_t>(core)] = true;
}

int CacheLines::offsetOf(const Step& step) {
  if (step.index >= 0) return kArrayHeader + kReferenceSize * step.index;
  if (step.field == nullptr) return 0;
  const Kind kind = step.object.kind;
  const auto [known, isNew] = offsets_.try_emplace({kind, step.field});
  if (!isNew) return known->second;

  for (const about::Placement& placement : layout_) {
    if (placement.object == kind && placement.field == step.field) {
      return known->second = placement.offset;
    }
  }
  const int next = kFirstUnlisted + kLineSize * static_cast<int>(unlistedFields_.size());
  return known->second = unlistedFields_.try_emplace({kind, step.field}, next).first->second;
}

CacheLine& CacheLines::of(const Step& step) {
  const auto [kind, number] = step.object;
  const std::uint64_t object =
      static_cast<std::uint64_t>(kind) << 32 | static_cast<std::uint32_t>(number);
  const auto place = port::splitMix(port::splitMix(seed_) ^ object) % kLineSize;
  // A task is so small that it nearly always lies within one line.
  const int start = kind == Kind::task ? 0 : static_cast<int>(place) & -kObjectAlignment;

  CacheLine*& line =
      entryFor(entryFor(objects_[kind], number), (start + offsetOf(step)) / kLineSize);
  if (line == nullptr) line = &lines_.emplace_back();
  return *line;
}

}  // namespace forkjoin::sim
