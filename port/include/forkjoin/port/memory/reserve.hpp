// Memory for the port's own bookkeeping, at places where Java allocates nothing and so cannot fail.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <cstddef>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

inline constexpr std::size_t kReserveCellSize = 384;
inline constexpr std::size_t kReserveAlignment = 128;

// From the heap, or if that fails from a static reserve of 4,096 cells. Throws only when both are
// used up.
void* allocateWithReserve(std::size_t size);
void freeWithReserve(void* block) noexcept;

// Gives a class those two as its `new` and `delete`.
template <class Derived>
struct BackedByReserve {
  static void* operator new(std::size_t size) {
    static_assert(sizeof(Derived) <= kReserveCellSize);
    static_assert(alignof(Derived) <= kReserveAlignment);
    return allocateWithReserve(size);
  }
  static void operator delete(void* block) noexcept { freeWithReserve(block); }
};

// The same for the nodes of a `std::list`.
template <class T>
struct ReserveAllocator {
  using value_type = T;

  ReserveAllocator() = default;
  template <class U>
  ReserveAllocator(ReserveAllocator<U> /*other*/) {}
  bool operator==(const ReserveAllocator& other) const = default;

  T* allocate(std::size_t count) { return static_cast<T*>(allocateWithReserve(count * sizeof(T))); }
  void deallocate(T* block, std::size_t /*count*/) noexcept { freeWithReserve(block); }
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
