// Notices that a program uses `thread_local`, of which all simulated threads share one copy.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace forkjoin::sim {

// It sees the variables of the main program, and only where that is an ELF file. Those of a
// sanitizer that is linked in are among them.
class ThreadLocalWatch {
 public:
  ThreadLocalWatch();

  void look();
  // Whether any differed, at some look, from what it was at first.
  [[nodiscard]] bool hasSeenChange() const { return hasSeenChange_; }

 private:
  std::span<const std::byte> variables_;
  std::vector<std::byte> atFirst_;
  bool hasSeenChange_ = false;
};

}  // namespace forkjoin::sim
