// What one line of a thread dump says, whichever tool wrote it and whatever stands before it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "diagnose/stack.hpp"

namespace fjlab::diagnose {

// A line of a stack: a frame, or a remark between frames.
struct StackLine {
  enum class Kind : std::uint8_t { frame, status, entersMonitor, parks, waits, holds, awaitsClass };

  Kind kind;
  std::string_view prefix;  // a logger's, and the indent
  std::string_view rest;    // of a remark, after its fixed words
  Frame frame = {};
};

struct Heading {
  std::string_view name;
  std::string_view rest;  // the line after the name
  std::string_view id = {};
  bool isQuoted = false;
};

std::optional<StackLine> readStackLine(std::string_view line);

// A heading is told from other text by the `prefix` of the stack under it.
std::optional<Heading> readHeading(std::string_view line, std::string_view prefix);
std::string_view withoutPrefix(std::string_view line, std::string_view prefix);

// Whether the frames that follow are those of an exception.
bool namesThrowable(std::string_view text);

// Such as "...", "[...]" and "... 12 more".
bool marksGap(std::string_view text);

// Each of these is empty or unknown if the text has none.
std::string_view idIn(std::string_view text);
std::string_view addressIn(std::string_view text);
Status statusIn(std::string_view text);

// The release in a dump's banner.
std::optional<int> javaOf(std::string_view banner);

}  // namespace fjlab::diagnose
