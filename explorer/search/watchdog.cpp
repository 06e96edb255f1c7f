#include "watchdog.hpp"

#include "token.hpp"

#include <forkjoin/sim/growing.hpp>

#include <execinfo.h>
#include <unistd.h>

#include <charconv>
#include <concepts>
#include <string_view>
#include <utility>

// A sanitizer ends the process without a signal. Its death callback could not be given back to the
// program or to libFuzzer, so the watchdog listens for reports instead. The first of these is null
// unless the program has AddressSanitizer.
extern "C" {
[[gnu::weak]] void __asan_set_error_report_callback(void (*callback)(const char* report));
void __ubsan_on_report() { forkjoin::sim::Watchdog::onSanitizerReport(); }
void __tsan_on_report(const void* /*report*/) { forkjoin::sim::Watchdog::onSanitizerReport(); }
}

namespace forkjoin::sim {
namespace {

// Standard error for a signal handler, which may neither allocate nor lock.
struct LastWords {
  const LastWords& operator<<(std::string_view text) const {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    return *this;
  }
  const LastWords& operator<<(std::integral auto number) const {
    std::array<char, 24> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    return *this << std::string_view(digits.data(), end);
  }
  const LastWords& operator<<(const SourceLine& source) const {
    return *this << source.file << ":" << source.line;
  }
};

// A thread that has overflowed its stack has no room for the handler.
bool lendSignalStack() {
  static std::array<char, std::size_t{256} << 10> room;
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return false;
  stack.ss_sp = room.data();
  stack.ss_size = room.size();
  stack.ss_flags = 0;
  return sigaltstack(&stack, nullptr) == 0;
}

}  // namespace

Watchdog::Watchdog(std::chrono::seconds stallLimit) : stallLimit_(stallLimit), outer_(current_) {
  if (stallLimit.count() > 0) watcher_ = std::thread([this] { watch(); });
  current_ = this;
  lentSignalStack_ = lendSignalStack();
  struct sigaction handler {};
  handler.sa_sigaction = onSignal;
  handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (std::size_t i = 0; i < kCrashes.size(); ++i) {
    sigaction(kCrashes[i], &handler, &handlersBefore_[i]);
  }
  if (&__asan_set_error_report_callback != nullptr) {
    __asan_set_error_report_callback([](const char* /*report*/) { onSanitizerReport(); });
  }
}

Watchdog::~Watchdog() {
  restoreSignals();
  if (lentSignalStack_) {
    stack_t none{};
    none.ss_flags = SS_DISABLE;
    sigaltstack(&none, nullptr);
  }
  current_ = outer_;
  if (outer_ == nullptr && &__asan_set_error_report_callback != nullptr)
    __asan_set_error_report_callback(nullptr);
  if (!watcher_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    isFinished_ = true;
  }
  finishing_.notify_one();
  watcher_.join();
}

void Watchdog::restoreSignals() {
  for (std::size_t i = 0; i < kCrashes.size(); ++i) {
    sigaction(kCrashes[i], &handlersBefore_[i], nullptr);
  }
}

void Watchdog::noteStart(int thread, const SourceLine& source) {
  entryFor(starts_, thread) = source;
}

// It counts its own wake-ups, so that time spent stopped, as in a debugger, counts as one second.
void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  std::uint64_t lastBeat = kPaused;
  std::chrono::seconds silence{0};
  while (!finishing_.wait_for(lock, std::chrono::seconds(1), [this] { return isFinished_; })) {
    const std::uint64_t beat = beat_.load(std::memory_order_relaxed);
    const bool isSilent = std::exchange(lastBeat, beat) == beat && beat != kPaused;
    silence = isSilent ? silence + std::chrono::seconds(1) : std::chrono::seconds(0);
    if (silence < stallLimit_) continue;
    hasStalled_ = true;
    pthread_kill(explorer_, SIGABRT);
    return;
  }
}

// A fault happens again when the handler returns, and then meets the program's own handler.
void Watchdog::onSignal(int signal, siginfo_t* info, void* /*context*/) {
  speak("crashed");
  current_->schedule_ = nullptr;
  current_->restoreSignals();
  const bool wasSent = info->si_code <= 0 || info->si_code == SI_USER || info->si_code == SI_QUEUE;
  if (wasSent || signal == SIGABRT || signal == SIGTRAP) raise(signal);
}

void Watchdog::speak(const char* event) {
  if (current_ == nullptr || pthread_equal(pthread_self(), current_->explorer_) == 0) return;
  const Watchdog& self = *current_;
  const Schedule* const schedule = self.schedule_;
  // A sanitizer may report on what this does in a signal handler.
  if (schedule == nullptr || current_->isSpeaking_.exchange(true)) return;

  const LastWords say;
  say << "\nforkjoin::explore: T" << self.running_;
  const auto place = static_cast<std::size_t>(self.running_);
  if (place > 0 && place < self.starts_.size() && self.starts_[place].line > 0) {
    say << ", started at " << self.starts_[place] << ",";
  }
  if (self.hasStalled_) {
    say << " has made no step for " << self.stallLimit_.count() << " s, since ";
  } else {
    say << " " << event << " after ";
  }
  if (self.lastStep_.line > 0) {
    say << "its step at " << self.lastStep_ << ".\n";
  } else {
    say << "it began.\n";
  }

  if (self.hasStalled_) {
    say << "It spins or blocks on something that the explorer cannot see, such as a std::atomic or "
           "a\nstd::mutex, so no other thread can run. Use forkjoin's Atomic, Mutex, "
           "ConditionVariable or\nSemaphore. If it is only slow, raise ExploreOptions::stallLimit. "
           "Its stack, for addr2line:\n";
    std::array<void*, 16> frames{};
    const auto depth = backtrace(frames.data(), frames.size());
    backtrace_symbols_fd(frames.data(), depth, STDERR_FILENO);
  }
  say << "Replay token: ";
  spellToken(*schedule, say);
  say << "\n";
  current_->isSpeaking_ = false;
}

}  // namespace forkjoin::sim
