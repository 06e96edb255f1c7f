// Relacy, behind plain functions. Its headers redefine `new`, `delete` and the memory orders, so
// only checker.cpp includes them.
#pragma once

#include <forkjoin/sim/step.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace weak {

// The first runs the test. The others are there for the threads that it starts.
constexpr int kThreads = 4;

using Place = forkjoin::sim::SourceLine;

// Where the calling thread's next accesses are, for the history that a failure prints.
void setPlace(Place place);

int threadIndex();
void yield();
void fence(std::memory_order order);
void require(bool holds, const char* complaint);

// Holds one of Relacy's objects.
class Opaque {
 public:
  Opaque() = default;
  Opaque(const Opaque&) = delete;
  Opaque& operator=(const Opaque&) = delete;

 protected:
  template <class T>
  T& as() const {
    static_assert(sizeof(T) <= sizeof storage_);
    return *reinterpret_cast<T*>(storage_.data());
  }

 private:
  alignas(std::uint64_t) mutable std::array<std::byte, 80> storage_;
};

// A load may give any value that the C++ memory model allows, among the last three.
class Word : Opaque {
 public:
  explicit Word(std::uint64_t initial);
  ~Word();

  [[nodiscard]] std::uint64_t load(std::memory_order order) const;
  void store(std::uint64_t value, std::memory_order order);
  std::uint64_t exchange(std::uint64_t value, std::memory_order order);
  std::uint64_t fetchAdd(std::uint64_t delta, std::memory_order order);
  bool compareExchange(std::uint64_t& expected, std::uint64_t desired, std::memory_order order);
};

// Not atomic: two accesses that are not ordered, or one after its destruction, fail the test.
class Data : Opaque {
 public:
  explicit Data(int initial = 0);
  ~Data();

  [[nodiscard]] int read() const;
  void write(int value);
};

class Semaphore : Opaque {
 public:
  explicit Semaphore(unsigned count = 0);
  ~Semaphore();

  void acquire();
  void release();
};

// What each thread does in each schedule, and what comes before and after all of them.
struct Program {
  void (*before)();
  void (*thread)(int index);
  void (*after)();
};

// Returns false, after printing the history, if any schedule fails.
bool check(const Program& program, std::uint64_t schedules);

}  // namespace weak
