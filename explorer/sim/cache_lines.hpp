// Which cores hold each cache line, and when a core that lacks one can have it.
//
// Any number of cores may hold a line to read it, and one alone to write it. Requests for a line
// are served in the order of their arrival, and each takes one transfer. Reads overlap each other,
// but nothing overlaps a write. Caches never fill, and a line that no core holds comes for nothing.
#pragma once

#include <forkjoin/port/base/description.hpp>
#include <forkjoin/sim/step.hpp>

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace forkjoin::sim {

// Picoseconds, so that a cost of half a nanosecond adds up exactly.
using Picos = std::int64_t;

inline constexpr int kMostCores = 128;

class CacheLine {
 public:
  [[nodiscard]] bool isHeldBy(int core, bool toWrite) const;
  // Queues a request that is made at `now`, and gives the time at which it is served.
  Picos request(bool toWrite, Picos now, Picos transfer);
  void giveTo(int core, bool toWrite);

 private:
  std::bitset<kMostCores> holders_;
  int holderCount_ = 0;
  Picos lastWriteServed_ = 0;
  Picos lastServed_ = 0;
};

// An object's fields share lines as they do in the JVM. That aligns an object to 8 bytes only, so
// the seed chooses where in a line each begins. No two objects share a line.
class CacheLines {
 public:
  CacheLines(std::span<const about::Placement> layout, std::uint64_t seed)
      : layout_(layout), seed_(seed) {}

  // Of the step's field or element, or else of its object's monitor. The reference stays valid.
  CacheLine& of(const Step& step);

 private:
  [[nodiscard]] int offsetOf(const Step& step);

  std::span<const about::Placement> layout_;
  std::uint64_t seed_;
  std::map<std::pair<Kind, const char*>, int> offsets_;
  std::map<std::pair<Kind, std::string_view>, int> unlistedFields_;
  // By kind, object and line.
  std::map<Kind, std::vector<std::vector<CacheLine*>>> objects_;
  std::deque<CacheLine> lines_;
};

}  // namespace forkjoin::sim
