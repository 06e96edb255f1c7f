// A stack to run on. All simulated threads share one real thread, and switch without the kernel's
// scheduler.
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace forkjoin::sim {

class Fiber {
 public:
  // Stands for the calling thread's own stack.
  Fiber();
  // `entry` calls `arrive` first, and ends with `exitTo`. A `stackSize` of 0 is the default.
  Fiber(void (*entry)(), std::size_t stackSize);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  void switchTo(Fiber& next);
  [[noreturn]] void exitTo(Fiber& next);
  void arrive();

  [[nodiscard]] bool stackHolds(const void* address) const {
    const auto distance =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stackBottom_);
    return distance < stackSize_;
  }

  // Every word that a suspended fiber could still use, so that a leak checker can follow them.
  [[nodiscard]] std::vector<std::uintptr_t> copyRoots() const;
  // For one that will never resume. Its frames stay where they are, since objects that outlive the
  // run may point into them, and only the stack under them is used again.
  void abandon();

 private:
  // The C++ runtime's per-thread record of the exceptions being thrown and handled.
  struct ExceptionState {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  void depart(Fiber& next, bool forGood);

  ucontext_t context_{};
  ExceptionState exceptions_;
  bool ownsStack_ = false;
  const void* stackBottom_ = nullptr;
  std::size_t stackSize_ = 0;
  const void* deepestInUse_ = nullptr;

  Fiber* cameFrom_ = nullptr;
  void* asanFakeStack_ = nullptr;
  void* tsanFiber_ = nullptr;
};

}  // namespace forkjoin::sim
