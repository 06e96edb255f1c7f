#include "diagnose/quoting.hpp"

#include <algorithm>

namespace fjlab::diagnose {

std::string code(std::string_view text) {
  std::size_t ticks = 0;
  std::size_t mostTicks = 0;
  std::string line;
  for (const char each : text) {
    line += each == '\n' ? std::string("\\u000a") : std::string(1, each);
    ticks = each == '`' ? ticks + 1 : 0;
    mostTicks = std::max(mostTicks, ticks);
  }
  const std::string fence(mostTicks + 1, '`');
  const char* const padding = mostTicks > 0 || text.empty() ? " " : "";
  return fence + padding + line + padding + fence;
}

std::string placeOf(std::string_view call, std::string_view from) {
  return (call.empty() ? "" : " in " + code(call)) + (from.empty() ? "" : " at " + code(from));
}

}  // namespace fjlab::diagnose
