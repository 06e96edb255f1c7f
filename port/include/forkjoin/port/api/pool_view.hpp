// What `getPool()` returns.
#pragma once

#include <forkjoin/port/base/backend.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// A non-owning pointer to a pool, valid while one of its workers lives.
//
// A task may destroy its own pool object, so this cannot be that object's address. It points to a
// stand-in that lives as long as the workers do, and compares equal to `&pool` all the same.
template <class Pool>
class PoolView {
 public:
  PoolView() = default;
  explicit PoolView(Pool& pool) : standIn_(&pool.standIn()) {}

  Pool* operator->() const { return standIn_; }
  Pool& operator*() const { return *standIn_; }
  explicit operator bool() const { return standIn_ != nullptr; }

  bool operator==(const PoolView& other) const = default;
  bool operator==(const Pool* pool) const {
    return standIn_ == (pool == nullptr ? nullptr : &pool->standIn());
  }

 private:
  Pool* standIn_ = nullptr;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
