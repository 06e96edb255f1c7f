#include <forkjoin/port/ref.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

void Counted::disposeInBoundedStack() const noexcept {
  std::uint32_t& depth = locals().destructionDepth;
  if (depth >= kMaxDestructionDepth) {
    disposeIteratively();
    return;
  }
  ++depth;
  dispose();
  --depth;
}

// The first call at the depth limit collects everything below it, and works that off in a loop.
void Counted::disposeIteratively() const noexcept {
  std::vector<const Counted*>*& collector = locals().postponedDestructions;
  if (collector != nullptr) {
    try {
      collector->push_back(this);
    } catch (const std::bad_alloc&) {
      dispose();
    }
    return;
  }

  std::vector<const Counted*> postponed;
  collector = &postponed;
  dispose();
  while (!postponed.empty()) {
    const Counted* const next = postponed.back();
    postponed.pop_back();
    next->dispose();
  }
  collector = nullptr;
}

// Too late for an exception, and carrying on would be a use after free.
void Counted::abortIfStillReferenced() const noexcept {
  if (count_.load(std::memory_order_acquire) == 1) return;
  static_cast<void>(std::fputs(
      "forkjoin: a task is being destroyed while a Ref still points to it. Create tasks with "
      "make<T>(...), and do not hand out `this` in a constructor that then throws.\n",
      stderr));
  std::abort();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
