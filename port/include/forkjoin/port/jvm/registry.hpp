// The array of a pool's queues. It is written under a lock and read without one.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/memory/hazard.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Each element owns a count. Java reads and writes the elements plainly.
template <class T>
class Registry : public Object {
 public:
  explicit Registry(Int length) : Object(Kind::registry), elements_(length.bits()) {}
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry() {
    for (auto& element : elements_) Ref<T>::adopt(element.load(std::memory_order_relaxed));
  }

  [[nodiscard]] Int length() const { return static_cast<std::int32_t>(elements_.size()); }
  [[nodiscard]] Int mask() const { return length() - 1; }

  // For any thread: the queue stays readable even if its worker retires meanwhile.
  [[nodiscard]] HazardPtr<T> protectPlain(Int index, Site site = Site::here()) const {
    beginStep(Op::ld, locate(index), site);
    HazardPtr<T> element = inspect(index);
    endStep(Op::ld, locate(index), identityOf(element.get()));
    return element;
  }

  // The same read, for a holder of the lock or for an element that is never removed.
  [[nodiscard]] T* getPlain(Int index, Site site = Site::here()) const {
    beginStep(Op::ld, locate(index), site);
    T* const element = elements_[index.bits()].load(std::memory_order_seq_cst);
    endStep(Op::ld, locate(index), identityOf(element));
    return element;
  }

  // The caller holds the lock, and a count on any element that this removes.
  void setPlain(Int index, Ref<T> element, Site site = Site::here()) {
    beginStep(Op::st, locate(index), site);
    const Identity stored = identityOf(element.get());
    Ref<T>::adopt(elements_[index.bits()].exchange(element.detach(), std::memory_order_seq_cst));
    endStep(Op::st, locate(index), stored);
  }

  // A copy of twice the length. The caller holds the lock. Readers may stay in this registry for as
  // long as a task runs, so it owns its successor, and the pool frees the whole line at its end.
  Registry& doubled() {
    successor_ = std::make_unique<Registry>(length() << 1);
    for (std::size_t i = 0; i < elements_.size(); ++i) {
      Ref<T> element(elements_[i].load(std::memory_order_relaxed));
      successor_->elements_[i].store(element.detach(), std::memory_order_relaxed);
    }
    return *successor_;
  }

  // No step.
  [[nodiscard]] HazardPtr<T> inspect(Int index) const {
    return HazardPtr<T>::read(elements_[index.bits()]);
  }

 private:
  [[nodiscard]] Location locate(Int index) const { return {identity(), index.value()}; }

  std::vector<Atomic<T*>> elements_;
  std::unique_ptr<Registry> successor_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
