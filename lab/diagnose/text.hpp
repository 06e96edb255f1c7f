// Taking lines apart without copying them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace fjlab::diagnose {

inline constexpr std::size_t kNowhere = std::string_view::npos;
inline constexpr std::string_view kDigits = "0123456789";

using Phrases = std::initializer_list<std::string_view>;

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNowhere;
}

inline bool isOneOf(std::string_view text, Phrases choices) {
  return std::ranges::find(choices, text) != choices.end();
}

inline bool startsWithOneOf(std::string_view text, Phrases starts) {
  return std::ranges::any_of(starts, [text](auto start) { return text.starts_with(start); });
}

// What follows the first `mark`, or nothing.
inline std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == kNowhere ? std::string_view() : text.substr(at + mark.size());
}

// Up to the first of these characters, or all of it.
inline std::string_view upTo(std::string_view text, std::string_view stops) {
  return text.substr(0, text.find_first_of(stops));
}

// After the last of these characters, or all of it.
inline std::string_view afterLast(std::string_view text, std::string_view stops) {
  return text.substr(text.find_last_of(stops) + 1);
}

// The two below remove what they have read from `text`.
inline bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

// Refuses a number so large that sums of such might overflow.
inline bool take(std::string_view& text, std::int64_t& number) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 56;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() && number > -kLargest && number < kLargest;
}

// One such as "12.5" at the start, or "12,5" as some locales write it.
inline std::optional<double> numberIn(std::string_view text) {
  std::int64_t whole = 0;
  if (!take(text, whole)) return std::nullopt;
  auto number = static_cast<double>(whole);
  if (!take(text, ".") && !take(text, ",")) return number;
  double unit = 1;
  for (const char digit : text.substr(0, text.find_first_not_of(kDigits))) {
    unit /= 10;
    number += unit * (digit - '0');
  }
  return number;
}

}  // namespace fjlab::diagnose
