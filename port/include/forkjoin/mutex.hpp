// A lock whose waiters the pools' thread counts and the simulator see.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>

#include <string_view>

namespace forkjoin::inline FORKJOIN_BACKEND {

// Works with `std::lock_guard`. Not reentrant, and waiting for it cannot be interrupted.
class Mutex : private port::Object {
 public:
  Mutex(port::Site site = port::Site::here()) : Mutex({}, site) {}
  explicit Mutex(std::string_view name, port::Site site = port::Site::here())
      : Object(port::Kind::other), plate_("mutex", name, site) {}
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;

  // For the explorer's reports and traces.
  void setName(std::string_view name) { plate_.setName(name); }

  void lock(port::Site site = port::Site::here());
  bool try_lock(port::Site site = port::Site::here());
  void unlock(port::Site site = port::Site::here());

 private:
  bool take(port::Site site);

  bool held_ = false;  // guarded by this object's monitor
  [[no_unique_address]] port::Nameplate plate_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#ifdef FORKJOIN_SIM
#include <forkjoin/sim/lock_guards.hpp>
#endif

#include <forkjoin/port/base/epilogue.hpp>
