// What the port tells the optimiser about the path of a fork and a join that is not stolen.
#pragma once

// For a function on that path. Compilers take the whole path for too long to inline.
#ifdef __OPTIMIZE__
#define FORKJOIN_INLINE [[gnu::always_inline]] inline
#define FORKJOIN_INLINE_LAMBDA __attribute__((always_inline))
#else
#define FORKJOIN_INLINE inline
#define FORKJOIN_INLINE_LAMBDA
#endif

namespace forkjoin::hints {

FORKJOIN_INLINE void assume(bool holds) {
  if (!holds) __builtin_unreachable();
}

// The same pointer, which is not null. g++ would otherwise work out the address of each atomic
// member once, and keep them all in registers or on the stack across the calls in between.
template <class T>
FORKJOIN_INLINE T* afresh(T* pointer) {
  asm("" : "+r"(pointer));
  assume(pointer != nullptr);
  return pointer;
}

// Has the compiler take `object` for one that other code may write to.
FORKJOIN_INLINE void expose(auto& object) { asm volatile("" : : "r"(&object) : "memory"); }

}  // namespace forkjoin::hints
