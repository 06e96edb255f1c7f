// Objects that Java would drop for the collector, but whose tasks a pool must cancel at its end.
#pragma once

#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/memory/reserve.hpp>

#include <list>
#include <mutex>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class T>
class Orphans {
 public:
  using List = std::list<Ref<T>, ReserveAllocator<Ref<T>>>;

  // False if there is no memory.
  bool tryAdd(const Ref<T>& orphan) {
    const std::lock_guard lock(mutex_);
    return !attempt([&] { orphans_.push_back(orphan); });
  }

  List takeAll() {
    const std::lock_guard lock(mutex_);
    return std::exchange(orphans_, {});
  }

 private:
  InternalMutex mutex_;
  List orphans_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
