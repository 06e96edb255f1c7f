// Lets a long command report what it has before SIGINT or SIGTERM ends it.
#pragma once

namespace fjlab {

// From now on those signals are only noted. One that comes a second or more after the first ends
// the process at once. Call it before any other thread starts.
void deferInterrupts();

// The signal that was noted, or 0.
int pendingInterrupt();

// A shell stops its script only if the command died of the signal.
void dieOf(int signal);

}  // namespace fjlab
