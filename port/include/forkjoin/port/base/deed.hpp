// One thing that a repair does. It is the same type on every back end.
#pragma once

#include <compare>
#include <string_view>

namespace forkjoin::vocabulary {

struct Deed {
  int fault = 0;          // 5 for K5
  std::string_view text;  // such as "starts a spare"
  bool isPrecaution = false;

  auto operator<=>(const Deed& other) const = default;
};

}  // namespace forkjoin::vocabulary
