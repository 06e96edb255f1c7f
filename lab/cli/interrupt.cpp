#include "cli/interrupt.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <initializer_list>
#include <thread>

namespace fjlab {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> firstSignal{0};

sigset_t setOf(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

// A thread, not a handler. ThreadSanitizer puts a handler off until the interrupted thread next
// calls into it, and so loses the signal if that was a simulated thread about to end.
class Listener {
 public:
  Listener() {
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    thread_ = std::thread([this] { listen(); });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    isDismissed_ = true;
    pthread_kill(thread_.native_handle(), SIGINT);
    thread_.join();
  }

 private:
  // timeout(1) sends its signal twice in a row, so a repeat alone does not mean impatience.
  void listen() {
    Clock::time_point firstTime;
    for (int signal = 0; sigwait(&signals_, &signal) == 0 && !isDismissed_;) {
      if (firstSignal == 0) {
        firstTime = Clock::now();
        firstSignal = signal;
      } else if (Clock::now() - firstTime >= std::chrono::seconds(1)) {
        dieOf(signal);
      }
    }
  }

  const sigset_t signals_ = setOf({SIGINT, SIGTERM});
  std::atomic<bool> isDismissed_{false};
  std::thread thread_;
};

}  // namespace

void deferInterrupts() {
  // A shell's background job starts with SIGINT ignored, which some systems drop even if blocked.
  std::signal(SIGINT, SIG_DFL);
  static Listener listener;
}

int pendingInterrupt() { return firstSignal; }

void dieOf(int signal) {
  const sigset_t only = setOf({signal});
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
}

}  // namespace fjlab
