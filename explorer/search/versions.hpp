// What a replay token's version means: which switches were on when the run was made.
#pragma once

#include <forkjoin/port/base/switches.hpp>

#include <string>
#include <vector>

namespace forkjoin::sim {

// A change to the steps of a released program needs a switch, and a version that no release has.
inline constexpr int kTokenVersion = 3;

vocabulary::Switches switchesOffIn(int version);

// Each of these faults in words.
std::vector<std::string> describeCorrected(vocabulary::Switches faults);

}  // namespace forkjoin::sim
