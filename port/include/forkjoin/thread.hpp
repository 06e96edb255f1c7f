// Java's `Thread`: one that can be interrupted, and whose waits the pools and the simulator see.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/runnable.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/time.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <string>
#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND {

using port::availableProcessors;

class Thread {
 public:
  using State = port::ThreadState;

  // Starts `body`. An exception that leaves it is printed to standard error, as in Java.
  template <port::Callable F>
  explicit Thread(F body, port::Site site = port::Site::here())
      : Thread(port::Runnable(std::move(body)), site, Starting()) {}

  Thread(Thread&& other) noexcept;
  Thread& operator=(Thread&& other) noexcept;

  // Joins the thread, if this object started it.
  ~Thread();

  // A handle on the calling thread, whoever started it. Its destructor does not join.
  static Thread currentThread();

  // Waits for the thread to end. It cannot be interrupted.
  void join(port::Site site = port::Site::here()) const;

  void interrupt(port::Site site = port::Site::here()) const;
  [[nodiscard]] bool isInterrupted(port::Site site = port::Site::here()) const;

  // Whether the calling thread was interrupted. Clears its flag.
  static bool interrupted(port::Site site = port::Site::here());

  // Throws InterruptedException if the thread is interrupted before or during the sleep.
  static void sleep(port::Timeout duration, port::Site site = port::Site::here());
  static void yield(port::Site site = port::Site::here());

  [[nodiscard]] State getState(port::Site site = port::Site::here()) const;
  [[nodiscard]] bool isAlive(port::Site site = port::Site::here()) const;

  [[nodiscard]] std::string getName() const;
  void setName(std::string name) const;

  // Whether both stand for the same thread.
  bool operator==(const Thread& other) const { return record_ == other.record_; }

  // For the port's own use. Throws `std::logic_error` if this object was moved from.
  [[nodiscard]] port::ThreadRecord& record() const;

 protected:
  explicit Thread(port::Ref<port::ThreadRecord> record) : record_(std::move(record)) {}

 private:
  struct Starting {};
  Thread(port::Runnable body, port::Site site, Starting /*tag*/);

  void finish() noexcept;

  port::Ref<port::ThreadRecord> record_;
  bool startedHere_ = false;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND

#include <forkjoin/port/base/epilogue.hpp>
