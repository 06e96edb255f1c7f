// The words that every back end shares: kinds of object and kinds of step.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace forkjoin::about {
struct Description;
}

namespace forkjoin::vocabulary {

// Something that the repair of K`fault` does, such as "starts a spare".
struct Deed {
  int fault = 0;
  std::string_view text;
  bool isPrecaution = false;

  auto operator<=>(const Deed& other) const = default;
};

// In a program with both back ends, the linker may hand a simulated thread the native copy of an
// inline function. The simulator sets this while such a thread runs, and it does not return.
using Refusal = void (*)();
inline constinit thread_local Refusal onNativeUse = nullptr;
inline void refuseSimulatedCaller() {
  if (onNativeUse != nullptr) onNativeUse();
}
// The program holds native code for an `Atomic` or a `Plain`, which makes no such call.
inline constinit bool hasNativeVariables = false;

// The value is the letter that starts the object's name in a trace.
enum class Kind : char {
  thread = 'T',
  pool = 'p',
  queue = 'q',
  registry = 'r',
  array = 'a',
  task = 't',
  other = 'o',
  variable = 'v',  // an `Atomic` or a `Plain` of the program's
};

// Spelled as in a trace. The memory operations state Java's access mode.
enum class Op : std::uint8_t {
  ld,   // plain load
  st,   // plain store
  ldv,  // volatile load
  stv,  // volatile store
  str,  // putOrdered: a release store
  cas,
  xchg,
  add,

  lock,
  unlock,
  notify,
  wait,
  wake,

  start,
  begin,
  end,
  join,
  await,  // waits for a condition in the port's own bookkeeping; Java has no such step
  yield,
  park,
  unpark,
  intr,
  isintr,
  clrintr,
  blocked,

  time,
  rand,
  note,
};

}  // namespace forkjoin::vocabulary
