// The weak-memory checks, by name.
#pragma once

#include <span>
#include <string_view>

namespace weak {

struct Check {
  std::string_view name;
  void (*body)();
};

using Checks = std::span<const Check>;

namespace designs {
#define FORKJOIN_DESIGN(name) extern const Checks name;
#include "designs.inc"
#undef FORKJOIN_DESIGN
}  // namespace designs

}  // namespace weak
