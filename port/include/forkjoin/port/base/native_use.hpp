// Lets the simulator notice that a simulated thread has run native code. In a program with both
// back ends, the linker may hand it the native copy of an inline function.
#pragma once

namespace forkjoin::vocabulary {

// The simulator sets this while one of its threads runs. It does not return.
using Refusal = void (*)();
inline constinit thread_local Refusal onNativeUse = nullptr;

inline void refuseSimulatedCaller() {
  if (onNativeUse != nullptr) onNativeUse();
}

// The program holds native code for an `Atomic` or a `Plain`, which makes no such call.
inline constinit bool hasNativeVariables = false;

}  // namespace forkjoin::vocabulary
