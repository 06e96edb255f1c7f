// What a new thread inherits from the one that starts it, as far as it can be read and set again.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <pthread.h>

#include <cfenv>
#include <csignal>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// The floating-point environment and the signal mask. A platform that has more extends it.
class ThreadSettings {
 public:
  // Those that a thread would get if the caller started it now.
  ThreadSettings();
  virtual ~ThreadSettings() = default;

  // The creator's part: whatever the new thread needs in order to get a processor at all.
  virtual void placeNewThread(pthread_t /*thread*/) const noexcept {}

  // The new thread's part, which comes second. It unblocks signals last.
  virtual void adopt() const noexcept;

 private:
  std::fenv_t floatingPoint_{};
  sigset_t blockedSignals_{};
};

// From now on the calling thread takes no signal, and nor does a thread that it starts. Returns the
// mask that it had.
sigset_t blockSignals();

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
