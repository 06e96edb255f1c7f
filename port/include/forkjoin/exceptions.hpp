// The exceptions that both variants throw. They are the same types on either back end.
#pragma once
#include <forkjoin/port/base/prologue.hpp>

#include <exception>
#include <stdexcept>
#include <string>

namespace forkjoin {

// A result was asked of a task that was cancelled.
class CancellationException : public std::runtime_error {
 public:
  explicit CancellationException(const std::string& message = "the task was cancelled")
      : std::runtime_error(message) {}
};

// What `get` throws when the task threw. Construct it inside the handler of the cause.
class ExecutionException : public std::runtime_error, public std::nested_exception {
 public:
  explicit ExecutionException(const std::string& message = "the task threw an exception")
      : std::runtime_error(message) {}

  [[nodiscard]] std::exception_ptr getCause() const noexcept { return nested_ptr(); }
};

class TimeoutException : public std::runtime_error {
 public:
  explicit TimeoutException(const std::string& message = "the wait for a result timed out")
      : std::runtime_error(message) {}
};

// A wait ended because its thread was interrupted. The interrupt flag is clear again.
class InterruptedException : public std::runtime_error {
 public:
  explicit InterruptedException(const std::string& message = "the thread was interrupted")
      : std::runtime_error(message) {}
};

// The pool is shut down, a queue is at its capacity limit, or no more threads are allowed.
class RejectedExecutionException : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// In a design with no common pool, `fork` and its relatives work only on a worker thread.
class NotInPoolException : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace forkjoin

#include <forkjoin/port/base/epilogue.hpp>
