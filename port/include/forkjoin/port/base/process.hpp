// What the port needs to stay usable in a child of fork(2), and while the process exits.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <mutex>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// For a `constinit` object that workers may still use while static destructors run. It is needed
// even for a `std::mutex`, which libc++ destroys everywhere but on glibc.
template <class T>
union NeverDestroyed {
  constexpr NeverDestroyed() : value() {}
  constexpr ~NeverDestroyed() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  T value;
};

// How many forks lie between the start of the program and this process. Written only while the
// process has one thread.
extern constinit unsigned forkDepth;

// For names and settings, which are seldom touched. No fork happens while it is held.
extern constinit std::mutex& settingsMutex;

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
