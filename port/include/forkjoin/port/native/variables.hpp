// `Atomic` and `Plain` on the native back end, where they add nothing. Part of atomic.hpp.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/base/native_use.hpp>

#include <atomic>
#include <concepts>
#include <string_view>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND {
namespace port {

// Naming it costs one store as the program starts, and none at the place that names it.
template <class User>
inline const bool kMarksNativeVariables = vocabulary::hasNativeVariables = true;

}  // namespace port

using std::atomic_thread_fence;

template <class T>
class Atomic : public std::atomic<T> {
 public:
  constexpr Atomic() noexcept : Atomic(T()) {}
  constexpr Atomic(T initial, std::string_view /*name*/ = {}) noexcept : std::atomic<T>(initial) {
    static_cast<void>(&port::kMarksNativeVariables<T>);
  }
  using std::atomic<T>::operator=;

  void setName(std::string_view /*name*/) {}
};

template <class T>
class Plain {
 public:
  Plain() : Plain(T()) {}
  Plain(T initial, std::string_view /*name*/ = {}) : held_(std::move(initial)) {
    static_cast<void>(&port::kMarksNativeVariables<T>);
  }

  void setName(std::string_view /*name*/) {}

  // NOLINTNEXTLINE(readability-const-return-type): a change to the copy would be lost.
  [[nodiscard]] const T get() const { return held_; }
  void set(T desired) { held_ = std::move(desired); }
  template <std::invocable<T&> Change>
  auto update(Change&& change) {
    return std::forward<Change>(change)(held_);
  }

 private:
  T held_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND
