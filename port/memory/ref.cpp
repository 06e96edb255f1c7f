#include <forkjoin/port/memory/ref.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// A stack whose first entries need no heap, so that a chain can be freed when memory has run out.
class PostponedDestructions {
 public:
  bool tryPush(const Counted* object) noexcept {
    if (nearCount_ < near_.size()) {
      near_[nearCount_++] = object;
      return true;
    }
    try {
      far_.push_back(object);
      return true;
    } catch (const std::bad_alloc&) {
      return false;
    }
  }

  // Null if there is none.
  const Counted* pop() noexcept {
    if (far_.empty()) return nearCount_ == 0 ? nullptr : near_[--nearCount_];
    const Counted* const object = far_.back();
    far_.pop_back();
    return object;
  }

 private:
  std::array<const Counted*, 32> near_{};
  std::size_t nearCount_ = 0;
  std::vector<const Counted*> far_;
};

void throwTaskNotMade() {
  throw std::invalid_argument(
      "the task was not created by make<T>(...), or is still being constructed");
}

void becomeLender() noexcept {
  static constinit std::atomic<std::uint32_t> last{0};
  Locals& own = locals();
  while (own.maker <= kAnyMaker || Mark{own.maker} == kNoMark) {
    own.maker = last.fetch_add(1, std::memory_order_relaxed);
  }
  own.deleter = Mark{own.maker};
}

void encumber(const Counted& task) noexcept {
  std::uint32_t seen = task.count_.load(std::memory_order_relaxed);
  while (!task.count_.compare_exchange_strong(seen, seen | Counted::kEncumbered)) {
  }
}

// Of the last two owners of a lent object, the first to go ends the loan, which leaves the other as
// the only one.
void Counted::release() const noexcept {
  while (!hasOneOwner()) {
    std::uint32_t count = count_.load(std::memory_order_acquire);
    std::uint32_t lent = kLent;
    if (othersIn(count) > 0
            ? count_.compare_exchange_strong(count, count - 1, std::memory_order_acq_rel)
            : state_.compare_exchange_strong(lent, kSettled, std::memory_order_acq_rel)) {
      return;
    }
    if (othersIn(count) == 0 && lent == kUnmade) break;  // a `Ref` has adopted a bare `new`
  }
  disposeInBoundedStack();
}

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
// So does one for which the collector has no room.
void Counted::disposeIteratively() const noexcept {
  PostponedDestructions*& collector = locals().postponedDestructions;
  if (collector != nullptr && collector->tryPush(this)) return;

  PostponedDestructions postponed;
  PostponedDestructions* const outer = std::exchange(collector, &postponed);
  dispose();
  while (const Counted* const next = postponed.pop()) next->dispose();
  collector = outer;
}

// Too late for an exception, and carrying on would be a use after free.
void Counted::abortIfStillReferenced() const noexcept {
  if (othersIn(count_.load(std::memory_order_acquire)) == 0) return;
  static_cast<void>(std::fputs(
      "forkjoin: a task is being destroyed while a Ref still points to it. Create tasks with "
      "make<T>(...), and do not hand out `this` in a constructor that then throws.\n",
      stderr));
  std::abort();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
