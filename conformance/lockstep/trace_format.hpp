// A stream of traces. Each is:
//
//   forkjoin-trace 1 VARIANT SEED STEP_LIMIT
//   the scenario, as one line of JSON
//   a line for each step; a tab and the Java source position may follow it
//   done | blocked | limit
#pragma once

#include <string_view>

namespace lockstep {

inline constexpr std::string_view kTraceMagic = "forkjoin-trace 1";

}  // namespace lockstep
