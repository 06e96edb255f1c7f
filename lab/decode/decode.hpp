// Explains the packed words of a design, field by field.
#pragma once

#include <forkjoin/port/base/description.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fjlab {

struct DecodedField {
  std::string_view name;
  std::string bits;  // "63-48", or "31"
  std::int64_t value;
  std::string meaning;
};

struct DecodedWord {
  std::string_view name;
  std::string hex;
  std::int64_t decimal;  // signed, as Java shows it
  std::vector<DecodedField> fields;
  std::vector<std::string> warnings;  // reasons to doubt that a pool ever held this value
  std::vector<std::string> notes;     // how the arguments were understood, where that is in doubt
};

// Throws `std::invalid_argument` if the design has no such word, or if `text` is not a number of
// that word's width.
DecodedWord decode(const forkjoin::about::Description& design, std::string_view word,
                   std::string_view text, std::optional<int> parallelism);

std::string formatDecoded(std::string_view variant, const DecodedWord& word);

}  // namespace fjlab
