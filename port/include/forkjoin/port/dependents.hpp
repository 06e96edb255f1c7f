// Objects that have been handed to another, to be released when that one is destroyed.
#pragma once

#include <forkjoin/port/backend.hpp>

#include <atomic>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// A list through `T::nextDependent_`. Any thread that holds a count on the list's owner may add.
template <class T>
class Dependents {
 public:
  void add(T& dependent) {
    dependent.nextDependent_ = newest_.exchange(&dependent, std::memory_order_acq_rel);
  }

  // For the owner's destructor.
  template <class Release>
  void releaseAll(Release release) {
    for (T* dependent = newest_.load(std::memory_order_acquire); dependent != nullptr;) {
      T* const next = dependent->nextDependent_;
      release(*dependent);
      dependent = next;
    }
  }

 private:
  Atomic<T*> newest_{nullptr};
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
