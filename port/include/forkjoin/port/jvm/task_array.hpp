// The ring of task slots behind a queue, and the field that points to it.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <atomic>
#include <memory>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// One slot of a ring. It owns a count on the task in it. Every call is one step.
//
// `get` only sights the task; `hold` is the same Java read, and also takes a count. Whatever
// removes a task returns the slot's count, so nothing is returned if the CAS is lost.
template <class T>
class Slot {
 public:
  Slot(CountedWord<T>& word, Location location) : word_(word), location_(location) {}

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

  // `getPlain`, and then `read` of the task unless it is null or `known`. `read` makes one load.
  template <class Read>
  Sighting<T> getPlainAndRead(const T& known, Read read, Site site = Site::here()) const {
    if constexpr (!kMakesSteps) {
      if (word_.inspect() == &known) return &known;
      return word_.inspect([&](T& task) {
        if (&task != &known) read(task);
      });
    } else {
      const Ref<T> task = holdPlain(site);  // no pin may span a simulated step
      if (task && task != &known) read(*task);
      return task.get();
    }
  }

  // The slot must be empty.
  void putOrdered(Ref<T> task, Site site = Site::here()) const {
    fill<std::memory_order_release>(Op::str, std::move(task), site);
  }
  void setVolatile(Ref<T> task, Site site = Site::here()) const {
    fill<std::memory_order_seq_cst>(Op::stv, std::move(task), site);
  }

  [[nodiscard]] Ref<T> compareAndSet(Sighting<T> expected, Ref<T> replacement,
                                     Site site = Site::here()) const {
    beginStep(Op::cas, location_, site);
    const Identity desired = identityOf(replacement.get());
    const bool won = isStill(expected) && word_.compareAndSwap(expected.address(), replacement);
    endStep(Op::cas, location_, expected.identity(), desired, won);
    return won ? std::move(replacement) : Ref<T>();
  }

  [[nodiscard]] Ref<T> compareAndClear(Sighting<T> expected, Site site = Site::here()) const {
    return compareAndSet(expected, nullptr, site);
  }

  // The same CAS for a thief, who read `base == position` a moment ago. If it has stalled since,
  // the ring may have lapped and the same address may be in the slot again; it would then win and
  // move `base` backwards. So `base` is checked once more while the slot is pinned.
  [[nodiscard]] Ref<T> compareAndClearAtBase(Sighting<T> expected, const Field<Int>& base,
                                             Int position, Site site = Site::here()) const {
    beginStep(Op::cas, location_, site);
    const auto baseUnmoved = [&] { return base.inspect() == position; };
    Ref<T> taken = isStill(expected) ? word_.takeIf(expected.address(), baseUnmoved) : Ref<T>();
    endStep(Op::cas, location_, expected.identity(), Identity(), static_cast<bool>(taken));
    return taken;
  }

  [[nodiscard]] Ref<T> getAndClear(Site site = Site::here()) const {
    beginStep(Op::xchg, location_, site);
    Ref<T> taken = word_.exchange(nullptr);
    endStep(Op::xchg, location_, Identity(), identityOf(taken.get()));
    return taken;
  }

  // No step.
  [[nodiscard]] Ref<T> inspect() const { return word_.load(); }

 private:
  // Natively always true: a new task at the address of the old one is as good to take. A simulated
  // run tells them apart, as Java would, so that its steps do not depend on the allocator.
  [[nodiscard]] bool isStill(Sighting<T> expected) const {
    if constexpr (!kMakesSteps) {
      return true;
    } else {
      return identityOf(word_.inspect()) == expected.identity();
    }
  }

  template <std::memory_order kOrder>
  void fill(Op op, Ref<T> task, Site site) const {
    beginStep(op, location_, site);
    const Identity stored = identityOf(task.get());
    word_.template fill<kOrder>(std::move(task));
    endStep(op, location_, stored);
  }

  CountedWord<T>& word_;
  [[no_unique_address]] Location location_;
};

template <class T>
class TaskArray final : public Object {
 public:
  // `length` is a power of two. The slots follow the object, which saves each access a load.
  static std::unique_ptr<TaskArray> withLength(Int length) {
    void* const block = ::operator new(sizeof(TaskArray) + length.bits() * sizeof(Word));
    return std::unique_ptr<TaskArray>(::new (block) TaskArray(length));
  }
  static void operator delete(void* block) { ::operator delete(block); }
  ~TaskArray() { std::destroy_n(words(), length().bits()); }

  [[nodiscard]] Int length() const { return mask_ + 1; }
  [[nodiscard]] Int mask() const { return mask_; }

  // The slot for a value of `base` or `top`, which count on for ever.
  Slot<T> at(Int position) {
    const Int index = position & mask_;
    return {words()[index.bits()], Location(identity(), index.value())};
  }

 private:
  template <class>
  friend class ArrayField;

  using Word = CountedWord<T>;

  explicit TaskArray(Int length) : Object(Kind::array), mask_(length - 1) {
    std::uninitialized_default_construct_n(words(), length.bits());
  }
  Word* words() { return reinterpret_cast<Word*>(this + 1); }

  const Int mask_;
  std::unique_ptr<TaskArray> outgrown_;
};

// A plain field in Java. It has one writer at a time: the queue's owner, or the holder of its lock.
//
// Readers may stay in an outgrown array for as long as a task runs, so each array owns the one that
// it replaced, and all go with the queue. Together the outgrown ones are smaller than the newest.
template <class T>
class ArrayField {
 public:
  using Array = TaskArray<T>;

  ArrayField(const Object& owner, const char* name, std::unique_ptr<Array> initial = nullptr)
      : array_(initial.release()), location_(owner.identity(), name) {}
  ArrayField(const ArrayField&) = delete;
  ArrayField& operator=(const ArrayField&) = delete;
  ~ArrayField() { delete array_.load(std::memory_order_relaxed); }

  [[nodiscard]] Array* getPlain(Site site = Site::here()) const {
    beginStep(Op::ld, location_, site);
    Array* const array = inspect();
    endStep(Op::ld, location_, identityOf(array));
    return array;
  }

  Array& setPlain(std::unique_ptr<Array> owned, Site site = Site::here()) {
    beginStep(Op::st, location_, site);
    Array& array = *owned.release();
    array.outgrown_.reset(array_.load(std::memory_order_relaxed));
    array_.store(&array, std::memory_order_seq_cst);
    endStep(Op::st, location_, array.identity());
    return array;
  }

  // No step.
  [[nodiscard]] Array* inspect() const { return array_.load(std::memory_order_seq_cst); }

 private:
  Atomic<Array*> array_;
  [[no_unique_address]] Location location_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
