// A schedule as text.
#pragma once

#include "schedule.hpp"

#include <string>
#include <string_view>

namespace forkjoin::sim {

// `fj3-s7-58t1-12t0` is version 3, seed 7, and two deviations. A part such as `-1l5v2` may
// follow: T1, after 5 steps, takes the liberty with the letter `l` to the extent 2.
// Spaces and letter case do not matter, since tokens get pasted from wrapped text.
std::string plainToken(const std::string& token);
std::string toToken(const Schedule& schedule);
Schedule fromToken(const std::string& token);

// For a message about a text that is no token.
std::string exampleToken();

// Gives `out` the token piece by piece, with `<<`, and allocates nothing.
void spellToken(const Schedule& schedule, auto&& out) {
  out << "fj" << schedule.version << "-s" << schedule.seed;
  for (const Deviation& deviation : schedule.deviations) {
    out << "-" << deviation.gap << "t" << deviation.thread;
  }
  for (const TakenLiberty& liberty : schedule.liberties) {
    const auto letter = static_cast<char>(liberty.kind);
    out << "-" << liberty.thread << std::string_view(&letter, 1) << liberty.steps << "v"
        << liberty.extent;
  }
}

}  // namespace forkjoin::sim
