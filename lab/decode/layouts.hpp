// Where each word keeps its fields.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "decode/decode.hpp"

namespace fjlab {

struct RawWord {
  std::uint64_t bits;
  std::optional<int> parallelism;
};

struct Layout {
  std::string_view variant;
  std::string_view word;
  int width;
  void (*describe)(const RawWord& raw, DecodedWord& decoded);
};

std::span<const Layout> layouts();

}  // namespace fjlab
