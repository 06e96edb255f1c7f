// What a Java thread is doing, from its stack.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/evidence.hpp"

namespace fjlab::diagnose {

struct Frame {
  std::string_view type;  // with its package
  std::string_view method;
  std::string_view source;  // "Main.java:12" or "Native Method"
};

inline constexpr std::string_view kNative = "Native Method";

// Whether no frame can lie under this one, or on it.
bool isOutermost(const Frame& frame);
bool isInnermost(const Frame& frame);

inline std::string lockOfClass(std::string_view type) { return std::string("class ").append(type); }

// Java's Thread.State.
enum class Status : std::uint8_t { unknown, runnable, blocked, waiting, timed };

struct Stack {
  std::vector<Frame> frames;   // innermost first
  std::vector<Frame> mounted;  // of the virtual thread that this one carries
  Status status = Status::unknown;
  bool awaitsClass = false;  // unless it is in Object.wait, which older JDKs describe alike
  std::string_view awaited;  // the remark on what it waits for, which has that object's type
  bool isSaidToRun = false;  // by a heading, which is less sure than a status
  // How many frames come before a line of dots.
  std::optional<std::size_t> gap;
};

// Fills in what the stack says.
void describe(Thread& thread, const Stack& stack);

}  // namespace fjlab::diagnose
