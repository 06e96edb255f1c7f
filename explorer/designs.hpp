// The designs of this build. Each description says what it is; nothing else here does.
#pragma once

#include <forkjoin/port/base/description.hpp>
#include <forkjoin/sim/step.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace forkjoin::sim {

using Designs = std::vector<const about::Description*>;

// The released ones first.
std::span<const about::Description* const> designs();
// Null if there is none of that name.
const about::Description* findDesign(std::string_view name);

// Whose code makes a step, and what that code is for.
struct Author {
  const about::Description* design = nullptr;  // null for the port's code and a program's own
  about::Method method{};

  [[nodiscard]] bool does(about::Role role) const {
    return (method.roles & static_cast<int>(role)) != 0;
  }
};

Author authorOf(const SourceLine& source);

}  // namespace forkjoin::sim
