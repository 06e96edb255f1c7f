// Java's `CountDownLatch`.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>
#include <forkjoin/port/jvm/time.hpp>

#include <string_view>

namespace forkjoin::inline FORKJOIN_BACKEND {

// A waiter may destroy the latch as soon as its wait returns, even while `countDown` has not.
// The pool is not told of a wait: use `managedBlock` to have a worker replaced meanwhile.
class Latch : private port::Object {
 public:
  explicit Latch(int count = 1, std::string_view name = {}, port::Site site = port::Site::here());
  Latch(const Latch&) = delete;
  Latch& operator=(const Latch&) = delete;

  // For the explorer's reports and traces.
  void setName(std::string_view name) { plate_.setName(name); }

  // Does nothing once the count is zero.
  void countDown(port::Site site = port::Site::here());
  [[nodiscard]] int getCount(port::Site site = port::Site::here()) const;

  // These two throw InterruptedException if the thread is interrupted before or during the wait.
  void await(port::Site site = port::Site::here()) const;
  // False if the time ran out first.
  bool await(port::Timeout timeout, port::Site site = port::Site::here()) const;

  // An interrupt is kept for later.
  void awaitUninterruptibly(port::Site site = port::Site::here()) const;

 private:
  int count_;  // guarded by this object's monitor
  [[no_unique_address]] port::Nameplate plate_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#include <forkjoin/port/base/epilogue.hpp>
