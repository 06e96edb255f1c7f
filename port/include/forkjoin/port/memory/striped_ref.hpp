// An owner that many threads can take a further count from without sharing a cache line.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <array>
#include <cstddef>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class T>
struct Held {
  T* operator->() const { return &object; }

  T& object;
  Ref<Counted> count;
};

// Each stripe has a count of its own, and holds one on the object.
class StripedRef {
 public:
  StripedRef() = default;
  explicit StripedRef(const Ref<Counted>& object);

  explicit operator bool() const { return static_cast<bool>(stripes_[0]); }

  // Keeps `object` alive even if this owner is destroyed meanwhile. An empty owner counts it
  // directly.
  template <class T>
  [[nodiscard]] Held<T> hold(T& object) const {
    if (!*this) return {object, Ref<Counted>(&object)};
    if (locals().stripe == 0) locals().stripe = nextStripe();
    return {object, stripes_[locals().stripe % kStripes]};
  }

 private:
  static constexpr std::size_t kStripes = 8;

  static unsigned nextStripe();

  std::array<Ref<Counted>, kStripes> stripes_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
