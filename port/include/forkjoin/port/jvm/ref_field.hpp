// A shared field that owns a reference, such as `currentSteal`. Every access is one step.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// `get` only sights the object; `hold` is the same Java read, and also takes a count.
template <class T>
class RefField {
 public:
  RefField(const Object& owner, const char* name) : location_(owner.identity(), name) {}

  [[nodiscard]] Sighting<T> getPlain(Site site = Site::here()) const {
    return sightStep(word_, location_, Op::ld, site);
  }
  [[nodiscard]] Sighting<T> getVolatile(Site site = Site::here()) const {
    return sightStep(word_, location_, Op::ldv, site);
  }
  [[nodiscard]] Ref<T> holdPlain(Site site = Site::here()) const {
    return holdStep(word_, location_, Op::ld, site);
  }
  [[nodiscard]] Ref<T> holdVolatile(Site site = Site::here()) const {
    return holdStep(word_, location_, Op::ldv, site);
  }

  void setPlain(Ref<T> value, Site site = Site::here()) { set(Op::st, std::move(value), site); }
  void putOrdered(Ref<T> value, Site site = Site::here()) { set(Op::str, std::move(value), site); }
  void setVolatile(Ref<T> value, Site site = Site::here()) { set(Op::stv, std::move(value), site); }

  // No step. Java may go on naming a finished task here, which costs only memory. In C++ it would
  // put off a destructor, so the field lets go. A simulated one keeps the task, as Java does.
  template <class IsDone>
  void letGoIf(IsDone isDone) {
    if constexpr (!kMakesSteps) {
      const Ref<T> task = word_.load();
      Ref<T> none;
      if (task && isDone(*task)) word_.compareAndSwap(task.get(), none);
    }
  }

  // No step.
  [[nodiscard]] Ref<T> inspect() const { return word_.load(); }

 private:
  // Only the owner stores anything but null, so a null word needs no CAS.
  void set(Op op, Ref<T> value, Site site) {
    beginStep(op, location_, site);
    const Identity stored = identityOf(value.get());
    Ref<T> previous;  // dropped only after the step, since its destructor may be the user's
    if (!value || word_.inspect() != nullptr) {
      previous = word_.exchange(std::move(value));
    } else if (op == Op::stv) {
      word_.template fill<std::memory_order_seq_cst>(std::move(value));
    } else {
      word_.template fill<std::memory_order_release>(std::move(value));
    }
    endStep(op, location_, stored);
  }

  CountedWord<T> word_;
  [[no_unique_address]] Location location_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
