// Spreads objects over a fixed table, so that they need hold no lock of their own.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <cstdint>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

inline std::uint32_t hashAddress(const void* address, int bits) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const std::uint64_t hash = reinterpret_cast<std::uintptr_t>(address) * kGoldenRatio;
  return static_cast<std::uint32_t>(hash >> (64 - bits));
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
