// `std::condition_variable` for a `Mutex`, with waiters that the pools' thread counts and the
// simulator see.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/mutex.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/nameplate.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/time.hpp>

#include <chrono>
#include <concepts>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <string_view>

namespace forkjoin::inline FORKJOIN_BACKEND {

// As the standard allows, `notify_one` may wake any waiter and a wait may end for no reason, and
// the explorer tries both. No interrupt ends a wait. It may be destroyed once every waiter has been
// notified.
class ConditionVariable : private port::Object {
 public:
  ConditionVariable(port::Site site = port::Site::here()) : ConditionVariable({}, site) {}
  explicit ConditionVariable(std::string_view name, port::Site site = port::Site::here())
      : Object(port::Kind::other), plate_("condition variable", name, site) {}
  ConditionVariable(const ConditionVariable&) = delete;
  ConditionVariable& operator=(const ConditionVariable&) = delete;
  ~ConditionVariable();

  // For the explorer's reports and traces.
  void setName(std::string_view name) { plate_.setName(name); }

  void notify_one(port::Site site = port::Site::here());
  void notify_all(port::Site site = port::Site::here());

  // Each wait throws `std::logic_error` unless `lock` owns its mutex.
  void wait(std::unique_lock<Mutex>& lock, port::Site site = port::Site::here()) {
    await(lock, std::nullopt, site);
  }

  template <std::predicate Ready>
  void wait(std::unique_lock<Mutex>& lock, Ready ready, port::Site site = port::Site::here()) {
    while (!ready()) wait(lock, site);
  }

  std::cv_status wait_for(std::unique_lock<Mutex>& lock, port::Timeout timeout,
                          port::Site site = port::Site::here()) {
    return await(lock, timeout, site) ? std::cv_status::no_timeout : std::cv_status::timeout;
  }

  template <std::predicate Ready>
  bool wait_for(std::unique_lock<Mutex>& lock, port::Timeout timeout, Ready ready,
                port::Site site = port::Site::here()) {
    const port::Long deadline = port::nanoTime(site) + timeout.nanosToDeadline();
    while (!ready()) {
      const std::chrono::nanoseconds left((deadline - port::nanoTime(site)).value());
      if (!await(lock, left, site)) return ready();
    }
    return true;
  }

 private:
  void forgetEarlierRun();
  // False if the time ran out first.
  bool await(std::unique_lock<Mutex>& lock, std::optional<port::Timeout> timeout, port::Site site);

  // Each points to a flag that says that its thread has been notified. Guarded by the monitor.
  std::list<bool*> waiters_;
  [[no_unique_address]] port::Nameplate plate_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#include <forkjoin/port/base/epilogue.hpp>
