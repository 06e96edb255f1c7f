// A stream of traces. Each is:
//
//   forkjoin-trace 1 VARIANT SEED STEP_LIMIT
//   the scenario, as one line of JSON
//   a line for each step; a tab and the Java source position may follow it
//   done | blocked | limit
#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/model.hpp"

namespace lockstep {

inline constexpr std::string_view kTraceMagic = "forkjoin-trace 1";

struct JavaStep {
  std::string line;
  std::string place;
};

struct Trace {
  std::string variant;
  std::string seed;
  forkjoin::scenario::Scenario scenario;
  std::vector<JavaStep> steps;
  std::string ending;
};

// Nothing at the end of the stream. Throws `std::runtime_error` if the text is not a trace.
std::optional<Trace> readTrace(std::istream& in);

}  // namespace lockstep
