// The simulated back end: every access is a step that knows its field, its mode and its line.
// Outside a run, accesses simply happen and nothing may block.
#pragma once

#define FORKJOIN_BACKEND simulated

#include <forkjoin/port/base/locals.hpp>
#include <forkjoin/sim/shadow.hpp>
#include <forkjoin/sim/step.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

namespace forkjoin::inline simulated::port {

template <class T>
T loadUnshared(const Atomic<T>& word) {
  return word.load(std::memory_order_relaxed);
}

inline constexpr bool kReusesBlocks = false;

struct Site : sim::SourceLine {
  static constexpr Site here(const char* callerFile = __builtin_FILE(),
                             int callerLine = __builtin_LINE(),
                             const char* caller = __builtin_FUNCTION()) {
    return {{callerFile, callerLine, caller}};
  }
};

// Unlike an address, it is never used again for another object.
struct Identity {
  Identity() = default;
  explicit Identity(Kind ofKind);
  bool operator==(const Identity& other) const { return serial == other.serial; }

  std::uint64_t serial = 0;  // 0 is null
  Kind kind = Kind::other;
};

struct Location {
  Location(Identity object, const char* name) : owner(object), field(name) {}
  Location(Identity array, std::int32_t element) : owner(array), index(element) {}

  Identity owner;
  const char* field = nullptr;
  std::int32_t index = -1;
};

// Returns when the scheduler has chosen this thread. The access follows at once.
void beginStep(Site site);
// The same, and a scheduler can see beforehand what the access will be.
void beginStep(Op op, const Location& location, Site site);

// What a step read or wrote: a number, an object or nothing.
using Operand = std::variant<std::monostate, std::int64_t, Identity>;

// `won` is for a CAS.
void endStep(Op op, const Location& location, Operand first, Operand second = {},
             std::optional<bool> won = std::nullopt);

struct MonitorState {};

extern Locals* runningLocals;
inline Locals& locals() { return *runningLocals; }

void* findOrCreateSingleton(const void* key, std::shared_ptr<void> (*create)());

// One for each simulation.
template <class T>
T& singleton() {
  static char key = 0;
  const auto create = []() -> std::shared_ptr<void> { return std::make_shared<T>(); };
  return *static_cast<T*>(findOrCreateSingleton(&key, create));
}

std::int32_t initialCapacity(std::int32_t javaValue);
std::int32_t maximumCapacity(std::int32_t javaValue);

bool isOn(Switch name);
// For code that is about to do right where it once had that fault.
void noteCorrected(Switch fault);

}  // namespace forkjoin::inline simulated::port
