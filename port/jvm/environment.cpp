#include <forkjoin/port/jvm/environment.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iostream>
#include <locale>
#include <sstream>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// Reads the whole of a variable as one `T`. Unset and blank are the same.
template <class T, class Interpret>
auto fromEnvironment(const char* name, const char* expected, Interpret interpret)
    -> decltype(interpret(T())) {
  const char* const text = std::getenv(name);
  std::istringstream stream(text == nullptr ? "" : text);
  stream.imbue(std::locale::classic());
  if ((stream >> std::ws).eof()) return std::nullopt;

  T token{};
  if (stream >> token && (stream.eof() || (stream >> std::ws).eof())) {
    if (const auto value = interpret(token)) return value;
  }
  std::cerr << "forkjoin: ignoring " << name << "=\"" << text << "\": expected " << expected
            << '\n';
  return std::nullopt;
}

}  // namespace

std::optional<int> integerFromEnvironment(const char* name) {
  return fromEnvironment<int>(name, "a whole number, 0 or more", [](int number) {
    return number >= 0 ? std::optional(number) : std::nullopt;
  });
}

std::optional<bool> flagFromEnvironment(const char* name) {
  return fromEnvironment<std::string>(
      name, "1, 0, true or false", [](std::string word) -> std::optional<bool> {
        std::transform(word.begin(), word.end(), word.begin(),
                       [](unsigned char letter) { return std::tolower(letter); });
        if (word == "1" || word == "true") return true;
        if (word == "0" || word == "false") return false;
        return std::nullopt;
      });
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
