// Reading and writing scenario files.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model.hpp"

namespace forkjoin::scenario {

// The newest. Version 2 adds what only JDKs after 8 act on.
inline constexpr int kFormatVersion = 2;
inline constexpr std::size_t kMaxFileBytes = 1 << 20;
inline constexpr int kMaxNesting = 32;
inline constexpr int kMaxParallelism = 64;

// The message gives the file, the place in it and the cause.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What to take in place of the file's own values.
struct Overrides {
  // For a file that has a `size`.
  std::optional<int> size{};
  // Of the scenario's pool and of the common pool.
  std::optional<int> parallelism{};
};

// `origin` names the text in error messages.
Scenario parse(std::string_view text, const std::string& origin = "scenario");
Scenario parse(std::string_view text, const std::string& origin, const Overrides& overrides);
Scenario load(const std::string& path);
Scenario load(const std::string& path, const Overrides& overrides);

// One line of JSON with every name in its declared spelling and every default written out. It
// has the oldest version that can say it.
std::string write(const Scenario& scenario);

}  // namespace forkjoin::scenario
