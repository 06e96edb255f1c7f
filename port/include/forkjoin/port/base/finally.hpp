// Java's `finally`, for a clause that cannot throw.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Action>
class Finally {
 public:
  explicit Finally(Action action) : action_(std::move(action)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() {
    if (!isDismissed_) action_();
  }

  void dismiss() { isDismissed_ = true; }

 private:
  Action action_;
  bool isDismissed_ = false;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
