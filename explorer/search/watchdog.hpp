// Last words for a run that takes the process with it: one that crashes, or whose thread waits for
// something that the explorer cannot see. Neither can be unwound, so there is no report to return.
#pragma once

#include "schedule.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace forkjoin::sim {

// While it exists it handles the signals of a crash, and then passes them on.
class Watchdog {
 public:
  explicit Watchdog(std::chrono::seconds stallLimit);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  // The schedule of the run under way, or null between runs.
  void follow(const Schedule* schedule) {
    schedule_ = schedule;
    pause();
  }
  void noteStart(int thread, const SourceLine& source);

  // From `resume` to the next call of either, `thread` is running on from its step at `source`.
  void resume(int thread, const SourceLine& source) {
    running_ = thread;
    lastStep_ = source;
    beat_.store(++beats_, std::memory_order_relaxed);
  }
  void pause() { beat_.store(kPaused, std::memory_order_relaxed); }
  [[nodiscard]] bool isPaused() const { return beat_.load(std::memory_order_relaxed) == kPaused; }

  static void onSanitizerReport() { speak("tripped a sanitizer"); }

 private:
  static constexpr std::uint64_t kPaused = 0;
  static constexpr std::array kCrashes = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

  static void onSignal(int signal, siginfo_t* info, void* context);
  static void speak(const char* event);
  void watch();
  void restoreSignals();

  static inline Watchdog* current_ = nullptr;

  const std::chrono::seconds stallLimit_;
  const pthread_t explorer_ = pthread_self();
  Watchdog* const outer_;
  const Schedule* schedule_ = nullptr;
  std::vector<SourceLine> starts_;  // by thread
  int running_ = 0;
  SourceLine lastStep_;
  std::uint64_t beats_ = 0;
  std::atomic<std::uint64_t> beat_{kPaused};
  std::atomic<bool> hasStalled_{false};
  std::atomic<bool> isSpeaking_{false};

  std::array<struct sigaction, kCrashes.size()> handlersBefore_{};
  bool lentSignalStack_ = false;

  std::mutex mutex_;
  std::condition_variable finishing_;
  bool isFinished_ = false;
  std::thread watcher_;
};

}  // namespace forkjoin::sim
