// Turns a hang into a failure, so that no test needs a timeout of its own.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace conformance {

// For a timeout that is not meant to expire.
inline constexpr std::chrono::seconds kLong{40};
// For one that is, and for showing that something which only spins has not happened.
inline constexpr std::chrono::milliseconds kBrief{20};

// Aborts the process unless it is called again within `limit`. Each test starts with a call.
void feedWatchdog(std::string activity, std::chrono::milliseconds limit);

// Something for the watchdog to print when it fires.
class Watched {
 public:
  explicit Watched(std::function<std::string()> describe);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched();

  const std::function<std::string()> description;
};

// These two poll. A thread inside them counts as runnable, unlike one that waits on a latch.
void eventually(const std::function<bool()>& holds);
bool within(std::chrono::milliseconds limit, const std::function<bool()>& holds);

// Runs `body` in a new process, for whatever happens once in a process's life. The process must
// exit normally, and its standard error must match the regular expression.
void inFreshProcess(const std::function<void()>& body, const char* standardError = "");

// Whether pools follow the JDK step for step. FORKJOIN_COMMON_EXACT sets it for all of them.
bool exactMode();
inline bool isRepaired() { return !exactMode(); }

}  // namespace conformance
