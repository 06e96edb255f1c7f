// Random scenarios.
#pragma once

#include <cstdint>

#include "model.hpp"

namespace forkjoin::scenario {

// A released version never changes, since a replay token holds only its number and the seed.
inline constexpr int kGeneratorVersion = 3;

struct GeneratorOptions {
  // Only API that this variant has is used.
  Variant variant = Variant::jdk8;
  // A correct pool always brings a well-behaved scenario to its end: tasks join only their own
  // descendants, every latch is opened, whatever is taken from a queue is run or cancelled, and a
  // pool whose factory may refuse is stopped in the end. Other scenarios may deadlock or spin by
  // their own fault.
  bool wellBehaved = false;
  // From 1 to kGeneratorVersion. Only from 2 on is every operation used.
  int version = 1;
  // Leaves out what Java lacks.
  bool forLockstep = false;
};

// The same seed and options give the same scenario under every compiler. In both modes each task
// is scheduled at most once, so no body should run twice. Throws `std::invalid_argument` for an
// unknown version.
Scenario generate(std::uint64_t seed, const GeneratorOptions& options = {});

}  // namespace forkjoin::scenario
