// Settings that come from outside, once for the life of the process.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/process.hpp>

#include <mutex>
#include <optional>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// A value that makes no sense is reported on standard error and
// then, as Java does with a system property, ignored.
std::optional<int> integerFromEnvironment(const char* name);
std::optional<bool> flagFromEnvironment(const char* name);

// A value that may be set until it is first read.
template <class T>
class SetOnce {
 public:
  bool trySet(T value) {
    const std::lock_guard lock(settingsMutex);
    if (!read_) std::swap(value_, value);
    return !read_;
  }

  const T& read() {
    const std::lock_guard lock(settingsMutex);
    read_ = true;
    return value_;
  }

 private:
  T value_{};
  bool read_ = false;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
