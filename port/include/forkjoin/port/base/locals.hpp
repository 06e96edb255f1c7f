// Everything that the port keeps for each thread. A back end's header includes this one.
#pragma once

#include <forkjoin/port/base/steps.hpp>
#include <forkjoin/port/base/switches.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace forkjoin::about {
struct Description;
}

namespace forkjoin::inline FORKJOIN_BACKEND::port {

using vocabulary::Kind;
using vocabulary::Op;
using vocabulary::Switch;

class KeptHazards;
class PostponedDestructions;
class RunningBody;
class ThreadRecord;
class WorkerThread;
struct HazardSlot;
struct PoolFlags;
struct SpareLimit;

// Freed blocks of one size, kept for the next allocation on this thread.
struct BlockList {
  struct Block {
    explicit Block(Block* following) : next(following) {}
    Block* next;
  };
  Block* head = nullptr;
  std::int32_t room = 0;  // how many more may be kept
};

inline constexpr std::size_t kBlockGranule = 16;
inline constexpr std::size_t kBlockClasses = 16;

// What `make` writes in an object, on a thread that lends no references (see `Counted`).
inline constexpr std::uint32_t kAnyMaker = 2;
// A type of its own, so that the compiler knows that no field of a task is one.
enum class Mark : std::uint32_t {};
inline constexpr Mark kNoMark{~0U};

inline constexpr unsigned kUnknownCount = ~0U;

// Trivially destructible, so that it is still usable while static destructors run.
struct Locals {
  // Of the running worker, which is an outsider to every other design.
  const about::Description* workerDesign = nullptr;
  void* workerState = nullptr;
  WorkerThread* worker = nullptr;
  ThreadRecord* thread = nullptr;             // owns a count
  PoolFlags* poolFlags = nullptr;             // a worker's
  RunningBody* body = nullptr;                // of a lambda form
  const unsigned* uncaught = &kUnknownCount;  // the C++ runtime's count of exceptions in flight
  std::uint64_t lastBodySerial = 0;
  SpareLimit* spareLimit = nullptr;
  HazardSlot* freeHazardSlots = nullptr;
  std::uint32_t maker = kAnyMaker;  // a worker has a mark of its own
  Mark deleter{kAnyMaker};          // the same, but none inside a task's destructor
  std::uint32_t destructionDepth = 0;
  unsigned stripe = 0;                // of a StripedRef; 0 until it is needed
  std::int32_t submittedAt = 0;       // the position of its last submission, for repair K20
  std::int32_t claimsSinceSweep = 0;  // see `sweepNowAndThen`
  PostponedDestructions* postponedDestructions = nullptr;
  std::array<BlockList, kBlockClasses> blocks{};
  KeptHazards* keptHazards = nullptr;  // a worker's
};

// For whoever puts something in `Locals`: has `releaseLocals` called when this thread ends.
void releaseLocalsAtEnd();
// Gives back all that the calling thread's `Locals` hold. A back end calls it as the thread ends.
void releaseLocals() noexcept;

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
