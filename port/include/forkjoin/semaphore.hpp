// `std::counting_semaphore`, with waiters that the pools' thread counts and the simulator see.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>
#include <forkjoin/port/jvm/time.hpp>

#include <cstddef>
#include <string_view>

namespace forkjoin::inline FORKJOIN_BACKEND {

// Any waiter may get a permit first, and a wait cannot be interrupted. A waiter may destroy the
// semaphore as soon as its wait returns, even while `release` has not.
class Semaphore : private port::Object {
 public:
  // This and `release` throw `std::invalid_argument` for a negative number.
  explicit Semaphore(std::ptrdiff_t permits, std::string_view name = {},
                     port::Site site = port::Site::here());
  Semaphore(const Semaphore&) = delete;
  Semaphore& operator=(const Semaphore&) = delete;

  // For the explorer's reports and traces.
  void setName(std::string_view name) { plate_.setName(name); }

  void acquire(port::Site site = port::Site::here());
  bool try_acquire(port::Site site = port::Site::here());
  bool try_acquire_for(port::Timeout timeout, port::Site site = port::Site::here());
  // Throws `std::overflow_error` if there would be too many to count.
  void release(std::ptrdiff_t permits = 1, port::Site site = port::Site::here());

 private:
  bool take();

  std::ptrdiff_t permits_;  // guarded by this object's monitor
  [[no_unique_address]] port::Nameplate plate_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#include <forkjoin/port/base/epilogue.hpp>
