#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace forkjoin::scenario {

inline bool sameIgnoringCase(std::string_view left, std::string_view right) {
  const auto same = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), same);
}

}  // namespace forkjoin::scenario
