// The graph of who waits for whom among the threads of one dump.
#pragma once

#include "diagnose/thread_dump.hpp"

namespace fjlab::diagnose {

// Sets `isStuck`, `owner` and `deadlock` in each thread.
void followWaits(Dump& dump);

}  // namespace fjlab::diagnose
