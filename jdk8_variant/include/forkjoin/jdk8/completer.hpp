// Tasks that complete when their pending count runs out, so that nobody has to block in `join`.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/jdk8/task.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/field.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <concepts>
#include <exception>
#include <type_traits>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::jdk8 {

// Java's `CountedCompleter<?>`. A task keeps its completer alive, so every pointer that is returned
// here is valid for as long as the task that was asked.
class CountedCompleterBase {
 public:
  CountedCompleterBase(const CountedCompleterBase&) = delete;
  CountedCompleterBase& operator=(const CountedCompleterBase&) = delete;

  // Returning from it does not complete the task: end with `tryComplete` or one of its relatives.
  virtual void compute() = 0;

  // `caller` is the task whose completion led here, which may be this one.
  virtual void onCompletion(CountedCompleterBase* caller);
  // Returns whether the completer should fail too.
  virtual bool onExceptionalCompletion(std::exception_ptr exception, CountedCompleterBase* caller);

  // The same object as a task, to fork, join, cancel or query it.
  [[nodiscard]] ForkJoinTaskBase& asTask() const { return task_; }

  [[nodiscard]] CountedCompleterBase* getCompleter() const { return completer_; }
  [[nodiscard]] CountedCompleterBase* getRoot();

  [[nodiscard]] int getPendingCount() const;
  void setPendingCount(int count);
  void addToPendingCount(int delta);
  bool compareAndSetPendingCount(int expected, int count);
  // Returns the count as it was.
  int decrementPendingCountUnlessZero();

  // Takes one off the count. If it was zero already, calls `onCompletion` instead and goes on to
  // the completer. Only a task with no completer is marked as done.
  void tryComplete();
  // The same without `onCompletion`.
  void propagateCompletion();

  // That walk, one task at a time: `for (auto* c = firstComplete(); c; c = c->nextComplete())`.
  CountedCompleterBase* firstComplete();
  CountedCompleterBase* nextComplete();

  void quietlyCompleteRoot();

  // Runs up to `maxTasks` queued tasks that have this one among their completers.
  void helpComplete(int maxTasks);

 protected:
  CountedCompleterBase(ForkJoinTaskBase& task, CountedCompleterBase* completer, int pending);
  virtual ~CountedCompleterBase();

  // Keeps this task, once its last `Ref` has gone, until its completer is destroyed. A parent and
  // its children can then reach each other by plain pointers, where `Ref`s would be a cycle. Call
  // it in the constructor.
  void liveAsLongAsCompleter() { livesWithCompleter_ = true; }

 private:
  template <class V, class... Value>
  friend class BasicCountedCompleter;
  friend class WorkQueue;

  [[nodiscard]] bool isOrCompletes(const CountedCompleterBase& ancestor) const;
  void completeRegardlessOfCount();
  void propagateException(port::Failure& failure);
  void handOverToCompleter();

  ForkJoinTaskBase& task_;
  CountedCompleterBase* completer_;
  port::Field<port::Int> pending_;  // any thread may change it

  bool livesWithCompleter_ = false;
  Ref<ForkJoinTaskBase> completerCount_;  // null once the completer owns this task instead
  // The children that it owns. Any thread that holds a count on it may add one, and that is no
  // step.
  port::Atomic<CountedCompleterBase*> newestChild_{nullptr};
  CountedCompleterBase* olderSibling_ = nullptr;
};

// Lets a `Ref<CountedCompleterBase>` share the task's count.
template <std::same_as<CountedCompleterBase> Completer>
const port::Counted& countedPartOf(const Completer& completer) {
  return completer.asTask();
}

// `Value` is `V`, or nothing for `void`.
template <class V, class... Value>
class BasicCountedCompleter : public ForkJoinTask<V>, public CountedCompleterBase {
 public:
  // Sets the result and completes this task whatever its count, then tries its completer.
  void complete(Value... value) override {
    const Ref<ForkJoinTaskBase> keepAlive(this);
    this->setRawResult(std::move(value)...);
    completeRegardlessOfCount();
  }

 protected:
  BasicCountedCompleter(CountedCompleterBase* completer, int pending)
      : CountedCompleterBase(*this, completer, pending) {}

  bool exec() final {
    compute();
    return false;
  }

 private:
  CountedCompleterBase* asCompleter() final { return this; }
  void internalPropagateException(port::Failure& failure) final { propagateException(failure); }

  void dispose() const noexcept final {
    if (livesWithCompleter_ && completerCount_) {
      const_cast<BasicCountedCompleter*>(this)->handOverToCompleter();
    } else {
      delete this;
    }
  }
};

template <class V>
using CountedCompleterOf =
    std::conditional_t<std::is_void_v<V>, BasicCountedCompleter<V>, BasicCountedCompleter<V, V>>;

// Unlike Java's, it stores what `setRawResult` or `complete` is given.
template <class V = void>
class CountedCompleter : public CountedCompleterOf<V> {
 protected:
  explicit CountedCompleter(CountedCompleterBase* completer = nullptr, int initialPendingCount = 0)
      : CountedCompleterOf<V>(completer, initialPendingCount) {}

  template <std::derived_from<CountedCompleterBase> Completer>
  explicit CountedCompleter(const Ref<Completer>& completer, int initialPendingCount = 0)
      : CountedCompleter(completer.get(), initialPendingCount) {}
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::jdk8

#include <forkjoin/port/base/epilogue.hpp>
