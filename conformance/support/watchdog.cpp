#include "watchdog.hpp"

#include <forkjoin/port/jvm/environment.hpp>

#include <gtest/gtest.h>

#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>
#include <thread>

namespace conformance {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kTestLimit{90};
constexpr std::chrono::seconds kSlowTestLimit{560};

struct Watchdog {
  void watch() {
    std::unique_lock lock(mutex);
    while (Clock::now() < deadline) changed.wait_until(lock, Clock::time_point(deadline));
    std::cerr << "watchdog: " << activity << " hangs\n";
    for (const Watched* each : watched) std::cerr << each->description() << '\n';
    std::abort();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::string activity = "a fresh process";
  Clock::time_point deadline = Clock::now() + kTestLimit / 2;
  std::set<const Watched*> watched;
};

// Never destroyed: a process can hang while it exits, too.
Watchdog& watchdog() {
  static auto* const instance = new Watchdog();
  return *instance;
}

class FeedAtEachTest : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    const std::string name = std::string(test.test_suite_name()) + "." + test.name();
    feedWatchdog(name, name.starts_with("Slow") ? kSlowTestLimit : kTestLimit);
  }
};

// GoogleTest prints nothing in a child process, so its failures go to the parent this way.
[[noreturn]] void exitWithVerdict() {
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  std::exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace

void feedWatchdog(std::string activity, std::chrono::milliseconds limit) {
  const std::lock_guard lock(watchdog().mutex);
  watchdog().activity = std::move(activity);
  watchdog().deadline = Clock::now() + limit;
  watchdog().changed.notify_one();
}

Watched::Watched(std::function<std::string()> describe) : description(std::move(describe)) {
  const std::lock_guard lock(watchdog().mutex);
  watchdog().watched.insert(this);
}

Watched::~Watched() {
  const std::lock_guard lock(watchdog().mutex);
  watchdog().watched.erase(this);
}

bool within(std::chrono::milliseconds limit, const std::function<bool()>& holds) {
  const Clock::time_point deadline = Clock::now() + limit;
  while (!holds()) {
    if (Clock::now() > deadline) return holds();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return true;
}

void eventually(const std::function<bool()>& holds) {
  while (!within(kLong, holds)) {
  }
}

void inFreshProcess(const std::function<void()>& body, const char* standardError) {
  EXPECT_EXIT((body(), exitWithVerdict()), testing::ExitedWithCode(0), standardError);
}

bool exactMode() {
  static const bool exact =
      forkjoin::port::flagFromEnvironment("FORKJOIN_COMMON_EXACT").value_or(false);
  return exact;
}

}  // namespace conformance

// With a thread still alive, ThreadSanitizer would wait a second at the end of every process.
// It would also end a child of fork(2) that starts a thread.
extern "C" const char* __tsan_default_options() { return "atexit_sleep_ms=20:die_after_fork=0"; }

int main(int argc, char** argv) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new conformance::FeedAtEachTest());
  conformance::exactMode();  // before any test changes the environment
  std::thread([] { conformance::watchdog().watch(); }).detach();
  return RUN_ALL_TESTS();
}
