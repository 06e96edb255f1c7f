#include "diagnose/quoting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace fjlab::diagnose {
namespace {

// The length of the control or bidirectional character that starts `text`, or 0.
std::size_t controlLength(std::string_view text) {
  // UTF-8 sorts as its code points do.
  constexpr std::pair<std::string_view, std::string_view> kRanges[] = {
      {{"\0", 1}, "\x1f"},
      {"\x7f", "\x7f"},
      {"\xc2\x80", "\xc2\x9f"},
      {"\xd8\x9c", "\xd8\x9c"},
      {"\xe2\x80\x8e", "\xe2\x80\x8f"},
      {"\xe2\x80\xa8", "\xe2\x80\xae"},
      {"\xe2\x81\xa6", "\xe2\x81\xa9"}};
  for (const auto& [first, last] : kRanges) {
    const std::string_view start = text.substr(0, first.size());
    if (start.size() == first.size() && first <= start && start <= last) return start.size();
  }
  return 0;
}

}  // namespace

std::string visible(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = controlLength(text);
    if (length == 0) shown += text.front();
    for (const char byte : text.substr(0, length)) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::string code(std::string_view text) {
  std::size_t ticks = 0;
  std::size_t mostTicks = 0;
  for (const char each : text) {
    ticks = each == '`' ? ticks + 1 : 0;
    mostTicks = std::max(mostTicks, ticks);
  }
  const std::string fence(mostTicks + 1, '`');
  const char* const padding = mostTicks > 0 || text.empty() ? " " : "";
  return fence + padding + visible(text) + padding + fence;
}

std::string placeOf(std::string_view call, std::string_view from) {
  return (call.empty() ? "" : " in " + code(call)) + (from.empty() ? "" : " at " + code(from));
}

}  // namespace fjlab::diagnose
