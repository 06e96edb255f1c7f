// Inline code of a user's, compiled for both back ends. The linker keeps the native copy.
#pragma once

#include <forkjoin/mutex.hpp>

#include <mutex>

[[gnu::noinline]] inline void lockSomething() {
  forkjoin::Mutex mutex;
  const std::lock_guard lock(mutex);
}

[[gnu::noinline]] inline void makeSomething() { [[maybe_unused]] const forkjoin::Mutex mutex; }

int useNatively();
