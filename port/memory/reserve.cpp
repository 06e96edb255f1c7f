#include <forkjoin/port/memory/reserve.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <new>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

struct alignas(kReserveAlignment) Cell {
  std::array<std::byte, kReserveCellSize> bytes;
};

// They take up no memory until they are written to.
constexpr std::size_t kCells = 4096;
constinit std::array<Cell, kCells> cells{};
constinit std::array<std::atomic<bool>, kCells> cellIsTaken{};

}  // namespace

void* allocateWithReserve(std::size_t size) {
  try {
    return ::operator new(size, std::align_val_t(kReserveAlignment));
  } catch (const std::bad_alloc&) {
    for (std::size_t index = 0; index < kCells && size <= kReserveCellSize; ++index) {
      if (!cellIsTaken[index].exchange(true)) return &cells[index];
    }
    throw;
  }
}

void freeWithReserve(void* block) noexcept {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(cells.data());
  if (offset < sizeof cells) {
    cellIsTaken[offset / sizeof(Cell)].store(false);
  } else {
    ::operator delete(block, std::align_val_t(kReserveAlignment));
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
