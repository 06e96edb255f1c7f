// Which characters of a user's text may be shown as they are.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace forkjoin::unicode {

struct Character {
  std::uint32_t code = 0;
  std::size_t length = 0;  // in bytes

  // It is no control, and it neither breaks its line nor changes the direction of what follows.
  [[nodiscard]] bool isPrintable() const {
    const auto isIn = [this](std::uint32_t first, std::uint32_t last) {
      return code >= first && code <= last;
    };
    return code >= ' ' && !isIn(0x7f, 0x9f) && code != 0x61c && !isIn(0x200e, 0x200f) &&
           !isIn(0x2028, 0x202e) && !isIn(0x2066, 0x206f);
  }
};

// Nothing unless `text`, which may not be empty, starts with valid UTF-8.
inline std::optional<Character> firstOf(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead, 1};

  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return std::nullopt;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return std::nullopt;
    code = (code << 6) | (byte & 0x3fU);
  }
  // Below these, an encoding is overlong.
  constexpr std::array<std::uint32_t, 3> kLowest = {0x80, 0x800, 0x10000};
  const bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLowest[length - 2] || code > 0x10ffff || isSurrogate) return std::nullopt;
  return Character{code, length};
}

}  // namespace forkjoin::unicode
