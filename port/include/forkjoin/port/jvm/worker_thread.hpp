// What the variants' `ForkJoinWorkerThread` classes need of a Java thread.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/ref.hpp>
#include <forkjoin/thread.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class ThreadGroup;

// A wait that a pool should know about, so that it can keep its parallelism up meanwhile.
class ManagedBlocker {
 public:
  virtual ~ManagedBlocker() = default;

  // Waits. Returns true if no more waiting is needed.
  virtual bool block() = 0;

  // Whether waiting has become unnecessary.
  virtual bool isReleasable() = 0;
};

inline void blockUntilReleased(ManagedBlocker& blocker) {
  while (!blocker.isReleasable() && !blocker.block()) {
  }
}

class WorkerThread : public Counted, public Thread {
 public:
  // Always true: a worker never keeps the process from exiting.
  [[nodiscard]] static bool isDaemon() { return true; }

 protected:
  WorkerThread() : Thread(newThread()) {}

  // The running thread holds a count on this object.
  void start(ThreadGroup& group, std::size_t stackSize, const about::Description& design,
             void* state, Site site = Site::here());

  // Sets Java's name and the short one that the operating system shows, which ends like `1-w3`.
  void setNames(const about::Description& design, const std::string& prefix, int poolNumber,
                int workerNumber);

  virtual void run() = 0;

 private:
  friend class ThreadGroup;

  void main(PoolFlags& poolFlags, const about::Description& design, void* state) noexcept;

  // Returns false if there is no handler.
  virtual bool dispatchUncaughtException(const std::exception_ptr& exception) = 0;

  // The last thing that runs as a worker.
  virtual void onExit() noexcept = 0;

  virtual void managedBlock(ManagedBlocker& blocker) = 0;
};

// Not a member, which would hide a user's type of its name from a class that derives from a worker.
template <class Worker>
using HandlerOf = std::function<void(Worker&, std::exception_ptr)>;

// The part that needs the class of a design's `Worker`.
template <class Worker>
class HandledWorkerThread : public WorkerThread {
 public:
  // The pool's, unless the factory or the worker itself has set another.
  [[nodiscard]] const HandlerOf<Worker>& getUncaughtExceptionHandler() const {
    return ownHandler_ ? ownHandler_ : poolsHandler_;
  }
  void setUncaughtExceptionHandler(HandlerOf<Worker> handler) { ownHandler_ = std::move(handler); }

 protected:
  HandledWorkerThread(Counted& pool, const HandlerOf<Worker>& handler)
      : countOnPool_(&pool), poolsHandler_(handler) {}

 private:
  bool dispatchUncaughtException(const std::exception_ptr& exception) final {
    const HandlerOf<Worker>& handler = getUncaughtExceptionHandler();
    if (handler) handler(static_cast<Worker&>(*this), exception);
    return static_cast<bool>(handler);
  }

  const Ref<Counted> countOnPool_;
  const HandlerOf<Worker>& poolsHandler_;
  HandlerOf<Worker> ownHandler_;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
