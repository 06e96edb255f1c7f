#include "token.hpp"

#include <cctype>
#include <charconv>
#include <locale>
#include <sstream>
#include <stdexcept>

namespace forkjoin::sim {
namespace {

// Removes `prefix` and a number from the front of `text`.
template <class Number>
bool consume(std::string_view& text, std::string_view prefix, Number& number) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc();
}

// Removes a deviation or a liberty from the front of `text`.
bool consumePart(std::string_view& text, Schedule& schedule) {
  std::string_view rest = text;
  if (Deviation deviation;
      consume(rest, "-", deviation.gap) && consume(rest, "t", deviation.thread)) {
    schedule.deviations.push_back(deviation);
    text = rest;
    return true;
  }
  TakenLiberty& liberty = schedule.liberties.emplace_back();
  if (!consume(text, "-", liberty.thread) || text.empty()) return false;
  liberty.kind = static_cast<Liberty>(text.front());
  return std::string_view("lfuwpk").find(text.front()) != std::string_view::npos &&
         consume(text, text.substr(0, 1), liberty.steps) && consume(text, "v", liberty.extent) &&
         liberty.extent > 0;
}

}  // namespace

std::string toToken(const Schedule& schedule) {
  std::ostringstream token;
  token.imbue(std::locale::classic());
  spellToken(schedule, token);
  return token.str();
}

std::string exampleToken() { return toToken({.seed = 7, .deviations = {{58, 1}}}); }

std::string plainToken(const std::string& token) {
  std::string plain;
  for (const char letter : token) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::isspace(code) == 0) plain += static_cast<char>(std::tolower(code));
  }
  return plain;
}

Schedule fromToken(const std::string& token) {
  const std::string plain = plainToken(token);
  std::string_view text = plain;
  Schedule schedule;
  int& version = schedule.version;
  bool valid = consume(text, "fj", version);
  if (valid && (version < 1 || version > kTokenVersion)) {
    throw std::invalid_argument("the replay token has version " + std::to_string(version) +
                                ", and this release reads versions 1 to " +
                                std::to_string(kTokenVersion));
  }
  valid = valid && consume(text, "-s", schedule.seed);
  while (valid && !text.empty()) valid = consumePart(text, schedule);
  if (valid) return schedule;
  throw std::invalid_argument("\"" + token + "\" is not a replay token, such as " + exampleToken());
}

}  // namespace forkjoin::sim
