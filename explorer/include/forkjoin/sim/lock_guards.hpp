// The standard guards of one `Mutex`, so that its steps have the line that made the guard and not
// one of <mutex>. Part of mutex.hpp.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/mutex.hpp>

#include <mutex>
#include <system_error>
#include <utility>

template <>
class std::unique_lock<forkjoin::Mutex> {
  using Site = forkjoin::port::Site;

 public:
  using mutex_type = forkjoin::Mutex;

  unique_lock() noexcept = default;
  unique_lock(mutex_type& target, defer_lock_t /*tag*/, Site site = Site::here()) noexcept
      : mutex_(&target), site_(site) {}
  unique_lock(mutex_type& target, adopt_lock_t /*tag*/, Site site = Site::here()) noexcept
      : mutex_(&target), site_(site), owns_(true) {}
  unique_lock(mutex_type& target, try_to_lock_t /*tag*/, Site site = Site::here())
      : mutex_(&target), site_(site), owns_(target.try_lock(site)) {}
  explicit unique_lock(mutex_type& target, Site site = Site::here()) : mutex_(&target) {
    lock(site);
  }

  unique_lock(unique_lock&& other) noexcept { swap(other); }
  unique_lock& operator=(unique_lock&& other) noexcept {
    unique_lock(std::move(other)).swap(*this);
    return *this;
  }
  ~unique_lock() {
    if (owns_) mutex_->unlock(site_);
  }

  void lock(Site site = Site::here()) {
    prepareToLock(site);
    mutex_->lock(site);
    owns_ = true;
  }
  bool try_lock(Site site = Site::here()) {
    prepareToLock(site);
    owns_ = mutex_->try_lock(site);
    return owns_;
  }
  void unlock(Site site = Site::here()) {
    if (!owns_) throw system_error(make_error_code(errc::operation_not_permitted));
    mutex_->unlock(site);
    owns_ = false;
  }

  void swap(unique_lock& other) noexcept {
    std::swap(mutex_, other.mutex_);
    std::swap(site_, other.site_);
    std::swap(owns_, other.owns_);
  }
  mutex_type* release() noexcept {
    owns_ = false;
    return std::exchange(mutex_, nullptr);
  }

  [[nodiscard]] mutex_type* mutex() const noexcept { return mutex_; }
  [[nodiscard]] bool owns_lock() const noexcept { return owns_; }
  explicit operator bool() const noexcept { return owns_; }

 private:
  void prepareToLock(Site site) {
    if (mutex_ == nullptr) throw system_error(make_error_code(errc::operation_not_permitted));
    if (owns_) throw system_error(make_error_code(errc::resource_deadlock_would_occur));
    site_ = site;
  }

  mutex_type* mutex_ = nullptr;
  Site site_{};
  bool owns_ = false;
};

template <>
class std::lock_guard<forkjoin::Mutex> {
  using Site = forkjoin::port::Site;

 public:
  using mutex_type = forkjoin::Mutex;

  explicit lock_guard(mutex_type& target, Site site = Site::here()) : lock_(target, site) {}
  lock_guard(mutex_type& target, adopt_lock_t tag, Site site = Site::here())
      : lock_(target, tag, site) {}

 private:
  const unique_lock<mutex_type> lock_;
};

template <>
class std::scoped_lock<forkjoin::Mutex> {
  using Site = forkjoin::port::Site;

 public:
  using mutex_type = forkjoin::Mutex;

  explicit scoped_lock(mutex_type& target, Site site = Site::here()) : lock_(target, site) {}
  scoped_lock(adopt_lock_t tag, mutex_type& target, Site site = Site::here())
      : lock_(target, tag, site) {}

 private:
  const unique_lock<mutex_type> lock_;
};

#include <forkjoin/port/base/epilogue.hpp>
