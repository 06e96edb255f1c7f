#include "decode/decode.hpp"

#include <fmt/core.h>

#include <charconv>
#include <limits>
#include <stdexcept>

#include "decode/layouts.hpp"

namespace fjlab {
namespace {

const Layout& findLayout(std::string_view variant, std::string_view word) {
  std::string words;
  for (const Layout& layout : layouts()) {
    if (layout.variant != variant) continue;
    if (layout.word == word) return layout;
    words += fmt::format(" {}", layout.word);
  }
  throw std::invalid_argument(fmt::format("{} has no {}; it has:{}", variant, word, words));
}

template <class Integer>
std::optional<std::uint64_t> parseAs(std::string_view digits, int base) {
  Integer value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

std::optional<std::uint64_t> parseNumber(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text = text.substr(0, text.find_last_not_of(kSpace) + 1);
  if (text.empty()) return std::nullopt;
  text.remove_prefix(text.find_first_not_of(kSpace));
  if (text.ends_with('L') || text.ends_with('l')) text.remove_suffix(1);
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return parseAs<std::uint64_t>(text.substr(2), 16);
  }
  return text.starts_with('-') ? parseAs<std::int64_t>(text, 10) : parseAs<std::uint64_t>(text, 10);
}

// A 32-bit word may arrive signed, unsigned, or sign-extended to 64 bits.
std::int64_t parseWord(std::string_view text, const Layout& layout) {
  const std::optional<std::uint64_t> bits = parseNumber(text);
  if (bits) {
    const auto value = static_cast<std::int64_t>(*bits);
    if (layout.width == 64) return value;
    if (value >= std::numeric_limits<std::int32_t>::min() &&
        value <= std::numeric_limits<std::uint32_t>::max()) {
      return static_cast<std::int32_t>(value);
    }
  }
  throw std::invalid_argument(
      fmt::format("'{}' is not a {}-bit number, as {} is; write it in decimal, or in hex after 0x",
                  text, layout.width, layout.word));
}

}  // namespace

DecodedWord decode(std::string_view variant, std::string_view word, std::string_view text,
                   std::optional<int> parallelism) {
  const Layout& layout = findLayout(variant, word);
  const std::int64_t value = parseWord(text, layout);
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - layout.width);
  const std::uint64_t bits = static_cast<std::uint64_t>(value) & mask;
  DecodedWord decoded{layout.word, fmt::format("0x{:0{}x}", bits, layout.width / 4), value, {}, {}};
  layout.describe({bits, parallelism}, decoded);
  return decoded;
}

std::string formatDecoded(std::string_view variant, const DecodedWord& word) {
  constexpr std::string_view kRow = "  {:<7}{:<14}{:>6}  {}\n";
  std::string text = fmt::format("{} {} = {} = {}\n", variant, word.name, word.hex, word.decimal);
  text += fmt::format(kRow, "bits", "field", "value", "meaning");
  for (const DecodedField& field : word.fields) {
    text += fmt::format(kRow, field.bits, field.name, field.value, field.meaning);
  }
  for (const std::string& warning : word.warnings) text += fmt::format("  Warning: {}\n", warning);
  return text;
}

}  // namespace fjlab
