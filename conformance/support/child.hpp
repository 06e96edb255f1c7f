// Running part of a test in a child of fork(2), which unlike a fresh process inherits everything.
#pragma once

#include "watchdog.hpp"

#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>

namespace conformance {

inline bool otherThreadsAreAsleep() {
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string stat;
    std::getline(std::ifstream(thread.path() / "stat"), stat);
    const bool isSelf = thread.path().filename() == std::to_string(syscall(SYS_gettid));
    if (!isSelf && stat.find(") S ") == std::string::npos) return false;
  }
  return true;
}

// The watchdog stays in the parent, so an alarm ends a child that hangs.
inline pid_t forkWithAlarm() {
  eventually(otherThreadsAreAsleep);  // a sanitizer's allocator does not survive a fork in mid-call
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  if (child == 0) alarm(kLong.count() / 2);
  return child;
}

inline int statusOf(pid_t child) {
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return status;
}

// A child leaves here, after the static objects of the tests have been destroyed. LeakSanitizer
// would come next, and take all that the parent's other threads own for a leak.
inline std::optional<int> childsVerdict;
inline const int kLeavesBeforeLeakCheck = std::atexit([] {
  static_cast<void>(std::fflush(nullptr));
  if (childsVerdict) std::_Exit(*childsVerdict);
});

// The child ends by `exit`, which destroys the static objects.
inline void inChild(const std::function<void()>& body) {
  const pid_t child = forkWithAlarm();
  if (child == 0) {
    body();
    childsVerdict = testing::Test::HasFailure() ? EXIT_FAILURE : EXIT_SUCCESS;
    std::exit(*childsVerdict);
  }
  EXPECT_EQ(statusOf(child), 0);
}

}  // namespace conformance
