// The kinds of object and the kinds of step. They are the same on every back end.
#pragma once

#include <cstdint>

namespace forkjoin::vocabulary {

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
